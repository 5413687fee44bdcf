//! Writing a message under a key, whatever its quoting.

use std::ops::Range;
use std::sync::Arc;

use crate::base::{Buffer, Quoting, limits::KEPT_BYTES, terminal};
use crate::cipher::{Caesar, Direction, Plan, Recipe, Span, Spec, Treatment};
use crate::format::{Change, Fault, Format, Frame, Lens, Place, Resize, Stretch, align};
use crate::options::{Case, Digits};
use crate::solve::ciphers::CipherSet;

/// What stands before and after a decoded stretch, for a terminal's writer to turn into colour. No
/// text has these bytes, where it might well have a colour code.
pub const HIGHLIGHT: [&[u8]; 2] = [b"\0\xFF\xFE[", b"\0\xFF\xFE]"];

/// A text, and the matches of the pattern in it if those are known.
type Picked<'a> = (&'a [u8], Option<&'a [Range<usize>]>);
/// Where each span of a message lies in its old text, and in what was written.
type Marks = Vec<Resize>;

/// Room for one message without its quoting, and for what a key makes of it.
#[derive(Default)]
pub struct Room {
    old: Buffer,
    new: Buffer,
    resizes: Vec<Resize>,
    /// Those of the last message.
    pub marks: Marks,
}

impl Room {
    /// Gives back the memory that a huge message took.
    pub fn shrink(&mut self) {
        self.old.reset(KEPT_BYTES);
        self.new.reset(KEPT_BYTES);
    }
}

pub struct MessageWriter {
    /// Whether keys change only letters, and shift 0 nothing at all.
    pub spares_frames: bool,
    /// Whether spans are written between the marks of [`HIGHLIGHT`].
    pub highlights: bool,
    /// Whether each message is a whole file, with no line end after it.
    pub writes_files: bool,
    /// For each alphabet.
    caesars: Vec<Caesar>,
    ciphers: Arc<CipherSet>,
    /// Whether only spans are shifted, and their places are wanted.
    has_spans: bool,
    spec: Spec,
    lens: Lens,
    /// The lens through which the places of a plan were found.
    plan_lens: Lens,
}

/// One message of a batch, with what is known of it.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub format: &'a dyn Format,
    pub place: Place<'a>,
    pub picks: Option<&'a [Range<usize>]>,
}

impl MessageWriter {
    pub(super) fn new(spec: Spec, lens: Lens, ciphers: Arc<CipherSet>, has_spans: bool) -> Self {
        let alphabets = ciphers.context.languages.families.iter().map(|family| &family.alphabet);
        let is_bare = spec.digits == Digits::Keep && spec.case == Case::Keep;
        Self {
            spares_frames: is_bare && alphabets.clone().all(|alphabet| alphabet.keeps_case()),
            highlights: false,
            writes_files: false,
            caesars: alphabets.map(|alphabet| Caesar::new(alphabet, spec)).collect(),
            plan_lens: if ciphers.is_wide { lens.blind() } else { lens.clone() },
            ciphers,
            has_spans,
            spec,
            lens,
        }
    }

    pub fn direction(&self) -> Direction {
        self.spec.direction
    }

    /// The cipher of the usual keys, if it applies to the whole of every message in `bytes`.
    pub fn usual(&self, bytes: &[u8], lacks_escapes: bool) -> Option<&Caesar> {
        let is_simple = !self.has_spans || (self.spec.digits == Digits::Keep && !self.highlights);
        (is_simple && self.lens.covers(bytes, lacks_escapes)).then_some(&self.caesars[0])
    }

    /// All of `text` under a key.
    pub fn whole(&self, text: &[u8], how: Treatment) -> Vec<u8> {
        let mut out = Buffer::default();
        self.write((text, None), how, &mut Vec::new(), &mut out);
        out.into()
    }

    /// Appends `text`, which has no quoting. `marks` gets the places of any spans.
    pub fn write(&self, text: Picked, how: Treatment, marks: &mut Marks, out: &mut Buffer) {
        marks.clear();
        match how {
            Treatment::Leave => out.push(text.0),
            Treatment::Shift(key) if !self.has_spans => {
                self.each_stretch(&self.lens, text, out, |_, range, out| {
                    self.caesars[usize::from(key.family)].apply(key.shift, text.0, range, out);
                })
            }
            Treatment::Shift(key) => {
                let whole = Plan::whole(Recipe::of_shift(key));
                self.write_spans(text, &whole.spans[..usize::from(key.shift != 0)], marks, out);
            }
            Treatment::Plan(plan) => self.write_spans(text, &plan.spans, marks, out),
        }
    }

    /// Copies what no key may touch, and calls `shift` with each other range of `text`, after its
    /// offset in the text that was scored.
    fn each_stretch(
        &self,
        lens: &Lens,
        (text, picks): Picked,
        out: &mut Buffer,
        mut shift: impl FnMut(usize, Range<usize>, &mut Buffer),
    ) {
        let (mut from, mut scored, mut has_gap) = (0, 0, false);
        lens.stretches(text, picks, |kind, stretch| {
            from += stretch.len();
            if kind == Stretch::Shifted {
                scored += usize::from(std::mem::take(&mut has_gap)) + stretch.len();
                return shift(scored - stretch.len(), from - stretch.len()..from, out);
            }
            has_gap |= kind == Stretch::Unpicked && scored > 0;
            self.push_in_case(0, stretch, out);
        });
    }

    /// Appends `text` in the case that was asked for, by the alphabet of `family`.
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

    /// Appends `text` under `recipe`, or as it is if it lacks one of the layers.
    fn write_recipe(&self, recipe: &Recipe, text: &[u8], is_ended: bool, out: &mut Buffer) {
        let (rule, mut hidden) = (&recipe.rule, Buffer::default());
        let keeps_case = self.spec.case == Case::Keep
            || (self.spec.direction == Direction::Encrypt && rule.cipher.moves_bytes());
        if recipe.layers().next().is_some() {
            let plain = self.ciphers.undo(recipe, text, is_ended);
            self.push_in_case(rule.family, plain.as_deref().unwrap_or(text), out);
        } else if keeps_case {
            self.ciphers.apply(rule, self.spec.direction, text, out);
        } else {
            self.ciphers.apply(rule, self.spec.direction, text, &mut hidden);
            self.push_in_case(rule.family, &hidden, out);
        }
    }

    fn write_spans(&self, picked: Picked, spans: &[Span], marks: &mut Marks, out: &mut Buffer) {
        let (text, mut next) = (picked.0, 0);
        let [lit, unlit] =
            HIGHLIGHT.map(|code| if self.highlights && self.has_spans { code } else { b"" });
        self.each_stretch(&self.plan_lens, picked, out, |scored, range, out| {
            let place =
                |offset: usize| range.start + offset.saturating_sub(scored).min(range.len());
            let mut done = range.start;
            while let Some(span) =
                spans.get(next).filter(|span| span.bytes.start < scored + range.len())
            {
                self.push_in_case(0, &text[done..place(span.bytes.start)], out);
                done = place(span.bytes.end);
                out.push(lit);
                // A span that goes on past an escape sequence keeps its start.
                let old = place(span.bytes.start)..done;
                marks.resize(next + 1, Resize { old, new: out.len()..out.len() });
                let is_ended = !self.writes_files || done < text.len();
                let hidden = &text[place(span.bytes.start)..done];
                self.write_recipe(&span.recipe, hidden, is_ended, out);
                marks[next].old.end = done;
                marks[next].new.end = out.len();
                out.push(unlit);
                if span.bytes.end > scored + range.len() {
                    break;
                }
                next += 1;
            }
            self.push_in_case(0, &text[done..range.end], out);
        });
    }

    /// Appends the text of a message, without its quoting.
    #[inline]
    pub fn write_text(&self, passage: Passage, how: Treatment, room: &mut Room, out: &mut Buffer) {
        let Passage { format, place, picks } = passage;
        let message = place.message();
        match how {
            Treatment::Shift(key)
                if message.quoting == Quoting::None
                    && !self.has_spans
                    && self.lens.covers(place.source(), place.found.lacks_escapes) =>
            {
                let caesar = &self.caesars[usize::from(key.family)];
                caesar.apply(key.shift, place.bytes, message.range(), out);
            }
            _ => self.write((format.text(place, &mut room.old), picks), how, &mut room.marks, out),
        }
    }

    /// Appends the source of a message, with the changes spliced in that `how` makes to its text. If
    /// the format cannot hold the new text, the source is appended as it was.
    pub fn write_source(
        &self,
        passage: Passage,
        how: Treatment,
        room: &mut Room,
        out: &mut Buffer,
    ) -> Result<(), Fault> {
        let Passage { format, place, picks } = passage;
        let is_shift = matches!(how, Treatment::Shift(_));
        if is_shift && format.frame() == Frame::LineEnds {
            self.write_text(passage, how, room, out);
            return Ok(());
        }
        let old = format.text(place, &mut room.old);
        room.new.truncate(0);
        self.write((old, picks), how, &mut room.marks, &mut room.new);
        let new = &*room.new;
        if new == old {
            out.push(place.source());
            return Ok(());
        }
        room.resizes.clear();
        let end = Resize { old: old.len()..old.len(), new: new.len()..new.len() };
        let mut done = &Resize { old: 0..0, new: 0..0 };
        for span in room.marks.iter().chain([&end]) {
            let gap =
                Resize { old: done.old.end..span.old.start, new: done.new.end..span.new.start };
            align(old, new, gap, &mut room.resizes);
            align(old, new, span.clone(), &mut room.resizes);
            done = span;
        }
        let change = Change { old, new, resizes: &room.resizes, direction: self.spec.direction };
        let start = out.len();
        let outcome = format.splice(place, change, out);
        if let Err(Fault::Unwritable(_)) = outcome {
            out.truncate(start);
            out.push(place.source());
        }
        outcome
    }
}
