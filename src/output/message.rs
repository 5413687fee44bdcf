//! Writing one message under its key.
//!
//! A message's source is its bytes as the input has them, and its text is the source without any
//! quoting. [`MessageWriter`] has an entry for each need: `write` takes and gives bare text,
//! `write_text` takes a message of a batch and gives its text, and `write_source` gives the message
//! quoted again as its format requires.

use std::ops::Range;

use crate::base::{Buffer, Quoting, limits::KEPT_BYTES, terminal};
use crate::config::Config;
use crate::format::{Change, Format, Frame, MessageRef, Resize, SpliceError, align};
use crate::options::{Case, Digits};
use crate::recipe::{Caesar, CaesarSettings, Direction, Plan, Recipe, Span, Treatment};
use crate::selection::{Selection, Stretch};

/// The matches of `--only` in a text, if they were kept from scoring. That saves a second search.
type KnownPicks<'a> = Option<&'a [Range<usize>]>;
/// For each span of a message: where the span lies in the old text, and in the buffer written to.
type Marks = Vec<Resize>;

/// Working memory that is used again for each message.
#[derive(Default)]
pub struct Scratch {
    /// The message's text before the key, where that differs from its source.
    old: Buffer,
    /// The message's text after the key.
    new: Buffer,
    /// Where `old` and `new` differ in length.
    resizes: Vec<Resize>,
    /// The places of the spans of the message that was written last.
    pub marks: Marks,
    /// Where the decoded spans of the batch lie in its output, if they are to be shown in colour.
    pub highlights: Vec<Range<usize>>,
}

impl Scratch {
    /// Gives back the memory that a huge message took.
    pub fn shrink(&mut self) {
        self.old.reset(KEPT_BYTES);
        self.new.reset(KEPT_BYTES);
    }
}

/// Applies keys to messages, in one direction and one case.
pub struct MessageWriter<'a> {
    /// Whether keys change only letters, and shift 0 changes nothing at all. The syntax around the
    /// messages can then go through the kernel with them.
    pub preserves_frames: bool,
    /// Whether to record the places of decoded spans in [`Scratch::highlights`].
    pub highlights: bool,
    /// Whether each message is a whole file, with no line end after it.
    pub writes_files: bool,
    /// Caesar's cipher over each alphabet, indexed by a key's family.
    caesars: Vec<Caesar>,
    config: &'a Config,
    /// Whether only spans are shifted, and their places are wanted.
    has_spans: bool,
    spec: CaesarSettings,
    /// Which stretches of a message a shift applies to.
    selection: Selection,
    /// The selection that the messages were scored through. The offsets of a plan's spans count in
    /// the text that this selects.
    plan_selection: Selection,
}

/// One message of a batch, with what is needed to read its text.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub format: &'a dyn Format,
    pub place: MessageRef<'a>,
    /// The matches of `--only` in the message's text, if they were kept from scoring.
    pub picks: Option<&'a [Range<usize>]>,
}

impl<'a> MessageWriter<'a> {
    pub fn new(config: &'a Config, direction: Direction, case: Case) -> Self {
        let spec = CaesarSettings {
            digits: config.options.digits,
            case,
            direction,
            kernel: config.kernel,
        };
        let selection = config.selection.clone();
        Self {
            preserves_frames: spec.digits == Digits::Keep
                && case == Case::Keep
                && config.has_only_letters(),
            highlights: false,
            writes_files: false,
            caesars: config
                .languages
                .families
                .iter()
                .map(|family| Caesar::new(&family.alphabet, spec))
                .collect(),
            config,
            has_spans: config.lists_spans() && direction == Direction::Decrypt,
            spec,
            plan_selection: if config.is_beyond_caesar {
                selection.shifting_escapes()
            } else {
                selection.clone()
            },
            selection,
        }
    }

    pub fn direction(&self) -> Direction {
        self.spec.direction
    }

    /// Caesar's cipher over the first alphabet, if such a key applies to the whole of every message
    /// in `bytes`. `lacks_escapes` is set if `bytes` are known to hold no terminal escape sequence.
    pub fn usual_cipher(&self, bytes: &[u8], lacks_escapes: bool) -> Option<&Caesar> {
        let is_simple = !self.has_spans || (self.spec.digits == Digits::Keep && !self.highlights);
        (is_simple && self.selection.covers(bytes, lacks_escapes)).then_some(&self.caesars[0])
    }

    /// Appends `text`, which has no quoting, under `treatment`. `marks` gets the places of any
    /// spans.
    pub fn write(
        &self,
        text: &[u8],
        picks: KnownPicks,
        treatment: Treatment,
        marks: &mut Marks,
        out: &mut Buffer,
    ) {
        marks.clear();
        match treatment {
            Treatment::Leave => out.push(text),
            Treatment::Shift(key) if !self.has_spans => {
                self.each_stretch(&self.selection, text, picks, out, |_, range, out| {
                    self.caesars[usize::from(key.family)].apply(key.shift, text, range, out);
                })
            }
            Treatment::Shift(key) => {
                let whole = Plan::whole(Recipe::of_shift(key));
                // A plain message has no span.
                let spans = &whole.spans[..usize::from(key.shift != 0)];
                self.write_spans(text, picks, spans, marks, out);
            }
            Treatment::Plan(plan) => self.write_spans(text, picks, &plan.spans, marks, out),
        }
    }

    /// Goes through `text` in order. A stretch that no key may touch is copied to `out`. For any
    /// other stretch, `shift` gets the stretch's offset in the text that was scored, and its range
    /// in `text`.
    fn each_stretch(
        &self,
        selection: &Selection,
        text: &[u8],
        picks: KnownPicks,
        out: &mut Buffer,
        mut shift: impl FnMut(usize, Range<usize>, &mut Buffer),
    ) {
        let mut text_end = 0;
        let mut scored_end = 0;
        // In the scored text, one byte stands for the gap between two matches of `--only`.
        let mut has_gap = false;
        selection.stretches(text, picks, |kind, stretch| {
            text_end += stretch.len();
            if kind == Stretch::Shifted {
                scored_end += usize::from(std::mem::take(&mut has_gap)) + stretch.len();
                return shift(scored_end - stretch.len(), text_end - stretch.len()..text_end, out);
            }
            has_gap |= kind == Stretch::Unpicked && scored_end > 0;
            self.push_in_case(0, stretch, out);
        });
    }

    /// Appends `text` unshifted, in the case that was asked for. The alphabet of `family` says what
    /// the capitals are. Terminal escape sequences keep their case.
    fn push_in_case(&self, family: u8, text: &[u8], out: &mut Buffer) {
        if self.spec.case == Case::Keep {
            return out.push(text);
        }
        let alphabet = self.caesars[usize::from(family)].alphabet();
        terminal::outside_sequences(text, out, |part, out| {
            for chunk in part.utf8_chunks() {
                let capitals = chunk.valid().chars().map(|c| alphabet.turn(c, 0, true));
                capitals.for_each(|c| out.push_char(c.to_ascii_uppercase()));
                out.push(chunk.invalid());
            }
        });
    }

    /// Appends `text` under `recipe`, or unchanged if the text lacks one of the recipe's layers.
    /// `is_ended` says whether a line end or more text follows, so that a line end inside the
    /// layers is not wanted.
    fn push_under_recipe(&self, recipe: &Recipe, text: &[u8], is_ended: bool, out: &mut Buffer) {
        let rule = &recipe.rule;
        // Changing the case of a byte cipher's output would destroy the ciphertext.
        let keeps_case = self.spec.case == Case::Keep
            || (self.spec.direction == Direction::Encrypt && rule.cipher.moves_bytes());
        if recipe.layers().next().is_some() {
            let plain = self.config.undo(recipe, text, is_ended);
            self.push_in_case(rule.family, plain.as_deref().unwrap_or(text), out);
        } else if keeps_case {
            self.config.apply(rule, self.spec.direction, text, out);
        } else {
            let mut keyed = Buffer::default();
            self.config.apply(rule, self.spec.direction, text, &mut keyed);
            self.push_in_case(rule.family, &keyed, out);
        }
    }

    /// Appends `text` with each of `spans` under its own recipe, and records their places in
    /// `marks`.
    fn write_spans(
        &self,
        text: &[u8],
        picks: KnownPicks,
        spans: &[Span],
        marks: &mut Marks,
        out: &mut Buffer,
    ) {
        // The first span that has not been written to its end.
        let mut next = 0;
        self.each_stretch(&self.plan_selection, text, picks, out, |scored_start, range, out| {
            let scored_end = scored_start + range.len();
            // From an offset in the scored text to the nearest offset in this stretch of `text`.
            let in_text =
                |offset: usize| range.start + offset.saturating_sub(scored_start).min(range.len());
            let mut done = range.start;
            while let Some(span) = spans.get(next).filter(|span| span.bytes.start < scored_end) {
                let start = in_text(span.bytes.start);
                self.push_in_case(0, &text[done..start], out);
                done = in_text(span.bytes.end);
                // A span that began in an earlier stretch has its mark already, and keeps that
                // start.
                marks.resize(next + 1, Resize { old: start..done, new: out.len()..out.len() });
                let is_ended = !self.writes_files || done < text.len();
                self.push_under_recipe(&span.recipe, &text[start..done], is_ended, out);
                marks[next].old.end = done;
                marks[next].new.end = out.len();
                if span.bytes.end > scored_end {
                    break;
                }
                next += 1;
            }
            self.push_in_case(0, &text[done..range.end], out);
        });
    }

    /// Appends the text of a message under `treatment`, without the message's quoting.
    #[inline]
    pub fn write_text(
        &self,
        passage: Passage,
        treatment: Treatment,
        scratch: &mut Scratch,
        out: &mut Buffer,
    ) {
        let Passage { format, place, picks } = passage;
        let message = place.message();
        match treatment {
            _ if message.quoting == Quoting::Null => {
                scratch.marks.clear();
                format.read(place, out);
            }
            Treatment::Shift(key)
                if message.quoting == Quoting::None
                    && !self.has_spans
                    && self.selection.covers(place.source(), place.found.lacks_escapes) =>
            {
                let caesar = &self.caesars[usize::from(key.family)];
                caesar.apply(key.shift, place.bytes, message.range(), out);
            }
            _ => {
                let text = format.text(place, &mut scratch.old);
                self.write(text, picks, treatment, &mut scratch.marks, out);
                self.record_highlights(scratch, 0);
            }
        }
    }

    /// Appends the source of a message, with the changes that `treatment` makes to its text spliced
    /// in. If the format cannot hold the new text, the source is appended as it was, and the fault
    /// says why.
    pub fn write_source(
        &self,
        passage: Passage,
        treatment: Treatment,
        scratch: &mut Scratch,
        out: &mut Buffer,
    ) -> Result<(), SpliceError> {
        let Passage { format, place, picks } = passage;
        let is_shift = matches!(treatment, Treatment::Shift(_));
        if is_shift && format.frame() == Frame::LineEnds {
            self.write_text(passage, treatment, scratch, out);
            return Ok(());
        }
        let old = format.text(place, &mut scratch.old);
        scratch.new.truncate(0);
        self.write(old, picks, treatment, &mut scratch.marks, &mut scratch.new);
        let new = &*scratch.new;
        if new == old {
            out.push(place.source());
            return Ok(());
        }
        find_resizes(old, new, &scratch.marks, &mut scratch.resizes);
        let change = Change { old, new, resizes: &scratch.resizes, direction: self.spec.direction };
        let start = out.len();
        let outcome = format.splice(place, change, out);
        if let Err(SpliceError::Unwritable(_)) = outcome {
            out.truncate(start);
            out.push(place.source());
        } else if out[start..] == *new {
            // The marks are offsets in `new`, so they hold only if the format added no quoting.
            self.record_highlights(scratch, start);
        }
        outcome
    }

    /// Records the spans of the last message as highlights, if those are wanted. The message's
    /// marks count from this `offset` of the output.
    fn record_highlights(&self, scratch: &mut Scratch, offset: usize) {
        if self.highlights && self.has_spans {
            scratch.highlights.extend(
                scratch.marks.iter().map(|mark| offset + mark.new.start..offset + mark.new.end),
            );
        }
    }
}

/// Replaces `resizes` with the places where the texts `old` and `new` differ in length. Each of the
/// spans in `marks`, and each gap around them, is aligned on its own.
#[inline]
fn find_resizes(old: &[u8], new: &[u8], marks: &[Resize], resizes: &mut Vec<Resize>) {
    resizes.clear();
    let end = Resize { old: old.len()..old.len(), new: new.len()..new.len() };
    let mut previous = &Resize { old: 0..0, new: 0..0 };
    for span in marks.iter().chain([&end]) {
        let gap =
            Resize { old: previous.old.end..span.old.start, new: previous.new.end..span.new.start };
        align(old, new, gap, resizes);
        align(old, new, span.clone(), resizes);
        previous = span;
    }
}
