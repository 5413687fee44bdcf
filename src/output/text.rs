//! Plain text output of a whole batch: each message under its key, either in its place among the
//! input's other bytes or on a line of its own.
//!
//! This is the output of most runs, so consecutive usual messages go to the kernel in one call. A
//! usual message has a Caesar key over the first alphabet, and no quoting that a shift could harm.

use std::ops::Range;

use super::message::Scratch;
use super::report::BatchView;
use crate::base::{Buffer, Message, Note, Quoting};
use crate::format::Frame;
use crate::recipe::{Caesar, Direction, Key, Treatment};
use crate::solve::verdict::Verdict;

/// Writes the messages of `batch` under their `verdicts`. Returns the notes on the messages that
/// could not be written as they should be.
pub fn write(
    batch: BatchView,
    frame: Frame,
    verdicts: &[Verdict],
    scratch: &mut Scratch,
    out: &mut Buffer,
) -> Vec<Note> {
    let BatchView { bytes, messages, writer, .. } = batch;
    let drops_frame = frame == Frame::Dropped;
    // Ciphertext always goes through its format, which checks that the text can be read back.
    let may_shift_in_frame = writer.preserves_frames && writer.direction() == Direction::Decrypt;
    let caesar = writer
        .usual_cipher(bytes, batch.found.lacks_escapes)
        .filter(|_| batch.closes && (frame != Frame::Kept || may_shift_in_frame));
    // In a frame, a run reaches to the start of the next message, so the last message is in no run.
    let runs_end = messages.len().saturating_sub(usize::from(!drops_frame));

    let mut notes = Vec::new();
    let is_plain = |all: bool, verdict: &Verdict| all & (verdict.key == Key::default());
    if frame == Frame::LineEnds
        && caesar.is_some_and(Caesar::keeps_plain_text)
        && verdicts.chunks(64).all(|some| some.iter().fold(true, is_plain))
    {
        out.push(bytes);
        return notes;
    }
    if !drops_frame {
        out.push(&bytes[..start_of(&batch, 0)]);
    }
    let mut done = 0;
    while done < messages.len() {
        if let Some(caesar) = caesar {
            let end = done + count_usual(&messages[done..runs_end], &verdicts[done..], frame);
            if end > done {
                write_usual_run(&batch, frame, verdicts, done..end, caesar, out);
                done = end;
                continue;
            }
        }
        let treatment = Treatment::of(verdicts[done].applied(), batch.plan(done));
        if drops_frame {
            writer.write_text(batch.passage(done), treatment, scratch, out);
            out.push(&b"\n"[..usize::from(batch.closes)]);
        } else {
            batch.write_source(done, treatment, scratch, out, &mut notes);
            out.push(&bytes[messages[done].end as usize..start_of(&batch, done + 1)]);
        }
        done += 1;
    }
    notes
}

/// Where message `index` starts in the batch, or the batch's end if there is no such message.
#[inline(always)]
fn start_of(batch: &BatchView, index: usize) -> usize {
    batch.messages.get(index).map_or(batch.bytes.len(), |message| message.start as usize)
}

/// How many of the first `messages` are usual ones. The tests are joined by `&` to spare a branch.
#[inline(always)]
fn count_usual(messages: &[Message], verdicts: &[Verdict], frame: Frame) -> usize {
    let has_usual_key = |verdict: &Verdict| verdict.applied().is_some_and(Key::is_usual);
    let pairs = messages.iter().zip(verdicts);
    match frame {
        // The source is what gets written, so escaped marks can stay as they are.
        Frame::Kept => pairs
            .take_while(|(message, verdict)| {
                has_usual_key(verdict) & (message.quoting <= Quoting::Marks)
            })
            .count(),
        Frame::LineEnds | Frame::Dropped => pairs
            .take_while(|(message, verdict)| {
                has_usual_key(verdict) & (message.quoting == Quoting::None)
            })
            .count(),
    }
}

/// Appends the usual messages whose numbers are in `run`, each with what follows it in the output,
/// in one call of the kernel.
#[inline(always)]
fn write_usual_run(
    batch: &BatchView,
    frame: Frame,
    verdicts: &[Verdict],
    run: Range<usize>,
    caesar: &Caesar,
    out: &mut Buffer,
) {
    let BatchView { bytes, messages, .. } = *batch;
    let Range { start: first, end } = run;
    let shift_of = |verdict: &Verdict| verdict.applied().unwrap_or_default().shift;
    let shifts = verdicts[first..end].iter().map(shift_of);
    let mut start = start_of(batch, first);
    // The bound allows for a line feed after each message.
    let most_bytes = start_of(batch, end) - start + end - first;
    match frame {
        Frame::Dropped => {
            let texts = messages[first..end].iter().map(|message| message.range());
            caesar.apply_each::<true>(bytes, texts.zip(shifts), most_bytes, out);
        }
        Frame::Kept => {
            // Even pieces are messages. Odd pieces are the frame between them, under shift 0.
            let piece = |number: usize| {
                let index = first + number / 2;
                let message = messages[index];
                match number % 2 {
                    0 => (message.range(), shift_of(&verdicts[index])),
                    _ => (message.end as usize..start_of(batch, index + 1), 0),
                }
            };
            caesar.apply_each::<false>(bytes, (0..2 * (end - first)).map(piece), most_bytes, out);
        }
        Frame::LineEnds => {
            // No key changes a line end, so each line is shifted up to the start of the next line.
            let lines = messages[first + 1..=end]
                .iter()
                .map(move |next| std::mem::replace(&mut start, next.start as usize)..start);
            caesar.apply_each::<false>(bytes, lines.zip(shifts), most_bytes, out);
        }
    }
}
