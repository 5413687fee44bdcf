//! Plain text: each message under its key, in its place or on a line of its own.

use super::message::Scratch;
use super::report::BatchView;
use crate::base::{Buffer, Message, Note, Quoting};
use crate::format::Frame;
use crate::recipe::{Direction, Key, Treatment};
use crate::solve::verdict::Verdict;

/// Writes the messages of `batch` under their `verdicts`. Returns the notes on the messages that could
/// not be written as they should be.
pub fn write(
    batch: BatchView,
    frame: Frame,
    verdicts: &[Verdict],
    scratch: &mut Scratch,
    out: &mut Buffer,
) -> Vec<Note> {
    let BatchView { bytes, messages, writer, .. } = batch;
    let listed = frame == Frame::Dropped;
    // Ciphertext goes through its format, which checks that it can be read back.
    let spares_frames = writer.spares_frames && writer.direction() == Direction::Decrypt;
    let caesar = writer
        .usual(bytes, batch.found.lacks_escapes)
        .filter(|_| batch.closes && (frame != Frame::Kept || spares_frames));
    let mut notes = Vec::new();
    let start_of = |i: usize| messages.get(i).map_or(bytes.len(), |message| message.start as usize);
    if !listed {
        out.push(&bytes[..start_of(0)]);
    }
    let mut done = 0;
    while done < messages.len() {
        // A run of usual keys goes to the kernel in one call. No key changes a line end, so a line
        // is rotated up to the next, which the last lacks.
        let last = if caesar.is_some() { messages.len() - usize::from(!listed) } else { done };
        let rest = messages[done..last].iter().zip(&verdicts[done..]);
        let has_usual_key = |verdict: &Verdict| verdict.applied().is_some_and(Key::is_usual);
        let is_bare = |m: &Message| m.quoting == Quoting::None;
        let in_place = |m: &Message| m.quoting <= Quoting::Marks;
        let end = done
            + match frame {
                Frame::Kept => {
                    rest.take_while(|(m, verdict)| has_usual_key(verdict) & in_place(m)).count()
                }
                _ => rest.take_while(|(m, verdict)| has_usual_key(verdict) & is_bare(m)).count(),
            };
        if let Some(caesar) = caesar.filter(|_| end > done) {
            let shift_of = |verdict: &Verdict| verdict.applied().unwrap_or_default().shift;
            let shifts = verdicts[done..end].iter().map(shift_of);
            let (mut start, total) = (start_of(done), start_of(end) - start_of(done) + end - done);
            if listed {
                let texts = messages[done..end].iter().map(|message| message.range());
                caesar.apply_each::<true>(bytes, texts.zip(shifts), total, out);
            } else if frame == Frame::Kept {
                // What stands between two messages goes along under shift 0.
                let piece = |number: usize| match (messages[done + number / 2], number % 2) {
                    (message, 0) => (message.range(), shift_of(&verdicts[done + number / 2])),
                    (message, _) => (message.end as usize..start_of(done + number / 2 + 1), 0),
                };
                caesar.apply_each::<false>(bytes, (0..2 * (end - done)).map(piece), total, out);
            } else {
                let lines = messages[done + 1..=end]
                    .iter()
                    .map(move |next| std::mem::replace(&mut start, next.start as usize)..start);
                caesar.apply_each::<false>(bytes, lines.zip(shifts), total, out);
            }
            done = end;
            continue;
        }
        let how = Treatment::of(verdicts[done].applied(), batch.plan(done));
        if listed {
            writer.write_text(batch.passage(done), how, scratch, out);
            out.push(&b"\n"[..usize::from(batch.closes)]);
        } else {
            batch.write_source(done, how, scratch, out, &mut notes);
            out.push(&bytes[messages[done].end as usize..start_of(done + 1)]);
        }
        done += 1;
    }
    notes
}
