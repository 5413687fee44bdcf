//! Whether what is encrypted can be read back. A cipher of bytes may make a line end, or bytes that
//! JSON cannot hold.

use crate::base::{Buffer, Note, Severity};
use crate::cipher::{Key, Plan, Treatment};
use crate::cracker::Room;
use crate::options::Cipher;
use crate::output::Page;
use crate::record::Splitter;

const LINE_END: &str = "this key turns a byte into a line end, so the output will not split into the same messages; choose another key, or --split whole";
const NUL: &str = "this key turns a byte into NUL, so the output will not split into the same messages; choose another key";
const NOT_TEXT: &str = "this key gives bytes that JSON cannot hold; passed through, not encrypted";

/// A note for each message of `page` that would not come back, whose key is taken away if it cannot
/// be written at all.
pub fn check(
    page: Page,
    splitter: &Splitter,
    keys: &mut [Option<Key>],
    room: &mut Room,
) -> Vec<Note> {
    let is_risky = |plan: &&Plan| {
        plan.recipe()
            .is_some_and(|recipe| matches!(recipe.rule.cipher, Cipher::Bytes | Cipher::Xor))
    };
    let (mut notes, mut written) = (Vec::new(), Buffer::default());
    let Some(plan) = page.plans.common.as_ref().filter(is_risky) else { return notes };
    for (index, key) in keys.iter_mut().enumerate().filter(|entry| entry.1.is_some()) {
        written.truncate(0);
        page.pen.write_text(page.passage(index), Treatment::Plan(plan), room, &mut written);
        let cause = match splitter {
            Splitter::Whole | Splitter::Csv(_) => continue,
            Splitter::Nul if written.contains(&0) => NUL,
            Splitter::Nul => continue,
            Splitter::Jsonl(_) if str::from_utf8(&written).is_ok() => continue,
            Splitter::Jsonl(_) => {
                *key = None;
                NOT_TEXT
            }
            _ if memchr::memchr2(b'\n', b'\r', &written).is_some() => LINE_END,
            _ => continue,
        };
        notes.push(Note::at(Severity::Broken, page.messages[index].line as usize, cause));
    }
    notes
}
