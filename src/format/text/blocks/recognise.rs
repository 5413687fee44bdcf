//! Reading the first bytes of an input, to tell whether the input is in blocks between `START` and
//! `END` lines, and where the title above the first block ends.

use smallvec::SmallVec;

use super::marker::{Marker, is_empty, marker};
use crate::base::{Note, Severity};
use crate::format::contract::Sight;
use crate::format::lines::{is_blank, lines_from};

/// How many lines of title, not counting blank ones, may stand above the first block.
const TITLE_LINES: usize = 20;

/// How much of an input is searched for text outside blocks, if its markers are not in capitals.
const SEARCHED_BYTES: usize = 64 << 10;

const SKIPPED_TITLE: &str = "skipped the title above the first START";

/// Whether an input that starts with `head` is in blocks, or `None` to see more of the input.
///
/// A `START` near the top and a later `END` settle the matter if they are in capitals. Ordinary
/// text can have lines that read `start` and `end`, so those count only if no text lies outside the
/// blocks.
pub fn recognise(head: &[u8], sight: Sight) -> Option<bool> {
    let lines = || lines_from(head, 0, sight == Sight::All).map(|line| &head[line.text]);
    let mut markers = lines().filter(|line| !is_blank(line)).map(marker);
    let top: SmallVec<[_; 24]> = markers.by_ref().take(TITLE_LINES + 1).collect();
    let Some(start) = top.iter().position(|&marker| marker == Some(Marker::Start)) else {
        return match sight {
            // A lone ENDOFINPUT is an input of this format with no blocks at all.
            Sight::All => Some(top[..] == [Some(Marker::EndOfInput)]),
            Sight::Most => Some(false),
            Sight::Some => (top.len() > TITLE_LINES).then_some(false),
            Sight::Live => (!top.is_empty()).then_some(false),
        };
    };
    let has_end =
        top[start..].iter().copied().chain(markers).any(|marker| marker == Some(Marker::End));
    let are_capitals = || {
        let mut first_markers = lines().filter(|line| marker(line).is_some()).take(2);
        first_markers.all(|line| !line.iter().any(u8::is_ascii_lowercase))
    };
    match sight {
        _ if has_end && are_capitals() => Some(true),
        Sight::Some if head.len() <= SEARCHED_BYTES => None,
        _ if has_end => Some(!has_text_outside(head, sight)),
        Sight::All => Some(false),
        Sight::Some => None,
        // The END is too far off to wait for, so only a START on the first line counts.
        Sight::Most | Sight::Live => Some(start == 0),
    }
}

/// Whether text follows or lies between the blocks that `head` opens with.
fn has_text_outside(head: &[u8], sight: Sight) -> bool {
    let searched = &head[..head.len().min(SEARCHED_BYTES)];
    let lines = lines_from(searched, 0, sight == Sight::All && searched.len() == head.len());
    let mut is_after_end = false;
    let mut has_text = false;
    for line in lines.map(|line| &head[line.text]).filter(|line| !is_blank(line)) {
        match marker(line) {
            None => has_text = is_after_end,
            // Text after an END is part of its block if another END comes before the next START.
            Some(Marker::End) => {
                is_after_end = true;
                has_text = false;
            }
            Some(_) if has_text => break,
            Some(marker) => is_after_end = marker == Marker::EndOfInput,
        }
    }
    has_text
}

/// What stands above the first `START`. The default is no title.
#[derive(Default)]
pub struct Title {
    /// The number of bytes before the first `START`.
    pub len: usize,
    /// A note that the title is skipped, if the title has any text.
    pub note: Option<Note>,
}

/// The title of an input that opens with `head`, or `None` to see more of the input. Text that goes
/// on for more than [`TITLE_LINES`] lines is no title.
pub fn title(head: &[u8], sight: Sight) -> Option<Title> {
    let mut first_text_line = None;
    let lines = lines_from(head, 0, sight == Sight::All).enumerate();
    let filled = lines.filter(|(_, line)| !is_empty(&head[line.text.clone()]));
    for (filled_above, (number, line)) in filled.enumerate() {
        match marker(&head[line.text.clone()]) {
            _ if filled_above > TITLE_LINES => return Some(Title::default()),
            Some(Marker::Start) => {
                let note = first_text_line
                    .map(|number| Note::at(Severity::Skipped, number, SKIPPED_TITLE));
                return Some(Title { len: line.text.start, note });
            }
            Some(_) => {}
            None => first_text_line = first_text_line.or(Some(number)),
        }
    }
    matches!(sight, Sight::All | Sight::Most).then(Title::default)
}
