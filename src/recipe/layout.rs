//! Layout: the parts of a message that only arrange its ciphertext, and are under no cipher.
//!
//! Classical ciphertext is a *block* of letters in one case, which is dealt into equal groups or
//! folded into lines without spaces, and may have a *title* above it or a signature below. Any text
//! may also have characters of no width between its letters. What is left of a message without its
//! layout is the *content*.

use std::ops::Range;

use crate::base::text::{char_ranges, chars, has_no_width};
use crate::tuning::layers::{FEWEST_GROUPS, FEWEST_UNSPACED};

/// How a line of a block is written.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Grouping {
    /// The letters of a group, or `None` if the line has no spaces.
    size: Option<usize>,
    is_in_capitals: bool,
}

/// The number of letters in `group`, if all its characters are letters in the given case.
fn count_letters(group: &[u8], is_in_capitals: bool) -> Option<usize> {
    let fits = |c: char| if is_in_capitals { c.is_uppercase() } else { c.is_lowercase() };
    chars(group).try_fold(0, |count, c| fits(c).then_some(count + 1))
}

fn groups(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|group| !group.is_empty())
}

impl Grouping {
    /// How `line` is written, if the line is long and regular enough to be no row of words.
    fn of(line: &[u8]) -> Option<Self> {
        let is_in_capitals = chars(line.trim_ascii_start()).next()?.is_uppercase();
        let mut sizes = groups(line).map(|group| count_letters(group, is_in_capitals));
        let first = sizes.next()??;
        let Some(second) = sizes.next() else {
            return (first >= FEWEST_UNSPACED).then_some(Self { size: None, is_in_capitals });
        };
        let size = second?;
        let grouping = Self { size: Some(size), is_in_capitals };
        let full_groups = usize::from(first == size) + 1;
        let full_groups = full_groups + sizes.take_while(|&next| next == Some(size)).count();
        (full_groups >= FEWEST_GROUPS && grouping.fits(line)).then_some(grouping)
    }

    /// Whether `line`, which may be short, is written this way. A fold may have cut the first group
    /// of the line and the last.
    fn fits(self, line: &[u8]) -> bool {
        let last = groups(line).count().saturating_sub(1);
        groups(line).enumerate().all(|(number, group)| {
            count_letters(group, self.is_in_capitals).is_some_and(|len| match self.size {
                Some(size) => len == size || (len < size && (number == 0 || number == last)),
                None => last == 0,
            })
        })
    }
}

/// Whether `line` is letters of one case, in equal groups or with no spaces at all.
pub fn is_block_line(line: &[u8]) -> bool {
    Grouping::of(line).is_some()
}

/// Where the first block of `text` lies.
fn find_block(text: &[u8]) -> Option<Range<usize>> {
    let mut start = 0;
    let mut lines = text.split_inclusive(|byte| b"\r\n".contains(byte)).map(|line| {
        start += line.len();
        start - line.len()..start - line.len() + line.trim_ascii_end().len()
    });
    let (grouping, mut block) =
        lines.find_map(|line| Some((Grouping::of(&text[line.clone()])?, line)))?;
    let width = block.len();
    // A short line continues the block only straight after a full line.
    let mut may_be_short = true;
    for line in lines {
        if line.is_empty() {
            may_be_short &= text[block.end..line.start].ends_with(b"\r");
            continue;
        }
        let letters = &text[line.clone()];
        if Grouping::of(letters) != Some(grouping) && !(may_be_short && grouping.fits(letters)) {
            break;
        }
        block.end = line.end;
        may_be_short = line.len() + 1 >= width;
    }
    Some(block)
}

/// Whether a character of no width follows a letter or a sign of `text`. Within an emoji, such a
/// character is part of the content.
fn has_hidden_gaps(text: &[u8]) -> bool {
    let is_hidden_gap = |(before, c): (char, char)| {
        has_no_width(c) && (before.is_alphabetic() || before.is_ascii_graphic())
    };
    // In UTF-8, every character of no width opens with one of these two bytes.
    memchr::memchr2(0xE2, 0xEF, text).is_some()
        && chars(text).zip(chars(text).skip(1)).any(is_hidden_gap)
}

/// The layout of one message.
pub struct Layout<'t> {
    text: &'t [u8],
    /// Where the content lies, with the gaps within it.
    body: Range<usize>,
    /// Whether a character of the body is a gap, and so no content.
    is_gap: fn(char) -> bool,
}

impl<'t> Layout<'t> {
    /// The layout of `text`, or `None` if the text is all content. A block counts only if it is the
    /// greater part of the text.
    pub fn of(text: &'t [u8]) -> Option<Self> {
        if has_hidden_gaps(text) {
            return Some(Self { text, body: 0..text.len(), is_gap: has_no_width });
        }
        let body = find_block(text).filter(|block| 2 * block.len() > text.len())?;
        let layout = Self { text, body, is_gap: |c| c.is_ascii_whitespace() };
        let is_bare = !text.trim_ascii().iter().any(u8::is_ascii_whitespace);
        (!is_bare).then_some(layout)
    }

    /// The title and whatever follows the block, joined together and trimmed.
    pub fn title(&self) -> Vec<u8> {
        [&self.text[..self.body.start], &self.text[self.body.end..]].concat().trim_ascii().to_vec()
    }

    pub fn content(&self) -> Vec<u8> {
        let body = &self.text[self.body.clone()];
        let kept = char_ranges(body).filter(|&(c, _)| !(self.is_gap)(c));
        kept.flat_map(|(_, range)| &body[range]).copied().collect()
    }

    /// The text with new `content` in the place of its own. The gaps stay if the new content has as
    /// many characters as the old.
    pub fn refill(&self, content: &[u8]) -> Vec<u8> {
        let body = &self.text[self.body.clone()];
        let mut text = self.text[..self.body.start].to_vec();
        if chars(body).filter(|&c| !(self.is_gap)(c)).count() == chars(content).count() {
            let mut new_chars = char_ranges(content).map(|(_, range)| &content[range]);
            for (c, range) in char_ranges(body) {
                let new = if (self.is_gap)(c) { None } else { new_chars.next() };
                text.extend(new.unwrap_or(&body[range]));
            }
        } else {
            text.extend(content);
        }
        text.extend(&self.text[self.body.end..]);
        text
    }
}

#[test]
fn a_block_is_told_from_its_title_and_from_words() {
    let content = |text: &str| Layout::of(text.as_bytes()).map(|layout| layout.content());
    let text = "ORDERS\r\n\r\nABCDE FGHIJ KLMNO PQRST UV\r\nWXY ZA\r\nJO\r\n";
    assert_eq!(content(text).unwrap(), b"ABCDEFGHIJKLMNOPQRSTUVWXYZA");
    let layout = Layout::of(text.as_bytes()).unwrap();
    assert_eq!(layout.refill(&layout.content()), text.as_bytes());
    assert_eq!(content("a\u{200B}b c").unwrap(), b"ab c");
    for words in ["THE FERRY LEAVES AT NOON", "ABCDEFGHIJKLMNOPQRSTUVWXYZ\n", "👩\u{200D}🚀", ""]
    {
        assert_eq!(content(words), None, "{words}");
    }
}
