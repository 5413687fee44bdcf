//! Writing a message under a key, whatever its quoting.

use std::ops::Range;

use crate::base::{Buffer, Quoting, limits::KEPT_BYTES, terminal};
use crate::config::Config;
use crate::format::{Change, Fault, Format, Frame, Place, Resize, align};
use crate::options::{Case, Digits};
use crate::recipe::{Caesar, Direction, Plan, Recipe, Span, Spec, Treatment};
use crate::selection::{Selection, Stretch};

/// The matches of the pattern in a text, if those are known.
type KnownPicks<'a> = Option<&'a [Range<usize>]>;
/// Where each span of a message lies in its old text, and in what was written.
type Marks = Vec<Resize>;

/// Working memory for one message without its quoting, and for what a key makes of it.
#[derive(Default)]
pub struct Scratch {
    old: Buffer,
    new: Buffer,
    resizes: Vec<Resize>,
    /// The spans of the last message.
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

pub struct MessageWriter<'a> {
    /// Whether keys change only letters, and shift 0 nothing at all.
    pub spares_frames: bool,
    /// Whether the places of decoded spans in the output are noted.
    pub highlights: bool,
    /// Whether each message is a whole file, with no line end after it.
    pub writes_files: bool,
    /// For each alphabet.
    caesars: Vec<Caesar>,
    config: &'a Config,
    /// Whether only spans are shifted, and their places are wanted.
    has_spans: bool,
    spec: Spec,
    selection: Selection,
    /// The selection through which the places of a plan were found.
    plan_selection: Selection,
}

/// One message of a batch, with what is known of it.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub format: &'a dyn Format,
    pub place: Place<'a>,
    pub picks: Option<&'a [Range<usize>]>,
}

impl<'a> MessageWriter<'a> {
    pub fn new(config: &'a Config, direction: Direction, case: Case) -> Self {
        let spec = Spec { digits: config.options.digits, case, direction, kernel: config.kernel };
        let selection = config.selection.clone();
        Self {
            spares_frames: spec.digits == Digits::Keep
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
                selection.blind()
            } else {
                selection.clone()
            },
            selection,
        }
    }

    pub fn direction(&self) -> Direction {
        self.spec.direction
    }

    /// The cipher of the usual keys, if it applies to the whole of every message in `bytes`.
    pub fn usual(&self, bytes: &[u8], lacks_escapes: bool) -> Option<&Caesar> {
        let is_simple = !self.has_spans || (self.spec.digits == Digits::Keep && !self.highlights);
        (is_simple && self.selection.covers(bytes, lacks_escapes)).then_some(&self.caesars[0])
    }

    /// Appends `text`, which has no quoting. `marks` gets the places of any spans.
    pub fn write(
        &self,
        text: &[u8],
        picks: KnownPicks,
        how: Treatment,
        marks: &mut Marks,
        out: &mut Buffer,
    ) {
        marks.clear();
        match how {
            Treatment::Leave => out.push(text),
            Treatment::Shift(key) if !self.has_spans => {
                self.each_stretch(&self.selection, text, picks, out, |_, range, out| {
                    self.caesars[usize::from(key.family)].apply(key.shift, text, range, out);
                })
            }
            Treatment::Shift(key) => {
                let whole = Plan::whole(Recipe::of_shift(key));
                self.write_spans(
                    text,
                    picks,
                    &whole.spans[..usize::from(key.shift != 0)],
                    marks,
                    out,
                );
            }
            Treatment::Plan(plan) => self.write_spans(text, picks, &plan.spans, marks, out),
        }
    }

    /// Copies what no key may touch, and calls `shift` with each other range of `text`, after its
    /// offset in the text that was scored.
    fn each_stretch(
        &self,
        selection: &Selection,
        text: &[u8],
        picks: KnownPicks,
        out: &mut Buffer,
        mut shift: impl FnMut(usize, Range<usize>, &mut Buffer),
    ) {
        let (mut from, mut scored, mut has_gap) = (0, 0, false);
        selection.stretches(text, picks, |kind, stretch| {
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
            let plain = self.config.undo(recipe, text, is_ended);
            self.push_in_case(rule.family, plain.as_deref().unwrap_or(text), out);
        } else if keeps_case {
            self.config.apply(rule, self.spec.direction, text, out);
        } else {
            self.config.apply(rule, self.spec.direction, text, &mut hidden);
            self.push_in_case(rule.family, &hidden, out);
        }
    }

    fn write_spans(
        &self,
        text: &[u8],
        picks: KnownPicks,
        spans: &[Span],
        marks: &mut Marks,
        out: &mut Buffer,
    ) {
        let mut next = 0;
        self.each_stretch(&self.plan_selection, text, picks, out, |scored, range, out| {
            let place =
                |offset: usize| range.start + offset.saturating_sub(scored).min(range.len());
            let mut done = range.start;
            while let Some(span) =
                spans.get(next).filter(|span| span.bytes.start < scored + range.len())
            {
                self.push_in_case(0, &text[done..place(span.bytes.start)], out);
                done = place(span.bytes.end);
                // A span that goes on past an escape sequence keeps its start.
                let old = place(span.bytes.start)..done;
                marks.resize(next + 1, Resize { old, new: out.len()..out.len() });
                let is_ended = !self.writes_files || done < text.len();
                let hidden = &text[place(span.bytes.start)..done];
                self.write_recipe(&span.recipe, hidden, is_ended, out);
                marks[next].old.end = done;
                marks[next].new.end = out.len();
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
    pub fn write_text(
        &self,
        passage: Passage,
        how: Treatment,
        scratch: &mut Scratch,
        out: &mut Buffer,
    ) {
        let Passage { format, place, picks } = passage;
        let message = place.message();
        match how {
            Treatment::Shift(key)
                if message.quoting == Quoting::None
                    && !self.has_spans
                    && self.selection.covers(place.source(), place.found.lacks_escapes) =>
            {
                let caesar = &self.caesars[usize::from(key.family)];
                caesar.apply(key.shift, place.bytes, message.range(), out);
            }
            _ => {
                self.write(
                    format.text(place, &mut scratch.old),
                    picks,
                    how,
                    &mut scratch.marks,
                    out,
                );
                self.note_highlights(scratch, 0);
            }
        }
    }

    /// Appends the source of a message, with the changes spliced in that `how` makes to its text. If
    /// the format cannot hold the new text, the source is appended as it was.
    pub fn write_source(
        &self,
        passage: Passage,
        how: Treatment,
        scratch: &mut Scratch,
        out: &mut Buffer,
    ) -> Result<(), Fault> {
        let Passage { format, place, picks } = passage;
        let is_shift = matches!(how, Treatment::Shift(_));
        if is_shift && format.frame() == Frame::LineEnds {
            self.write_text(passage, how, scratch, out);
            return Ok(());
        }
        let old = format.text(place, &mut scratch.old);
        scratch.new.truncate(0);
        self.write(old, picks, how, &mut scratch.marks, &mut scratch.new);
        let new = &*scratch.new;
        if new == old {
            out.push(place.source());
            return Ok(());
        }
        scratch.resizes.clear();
        let end = Resize { old: old.len()..old.len(), new: new.len()..new.len() };
        let mut done = &Resize { old: 0..0, new: 0..0 };
        for span in scratch.marks.iter().chain([&end]) {
            let gap =
                Resize { old: done.old.end..span.old.start, new: done.new.end..span.new.start };
            align(old, new, gap, &mut scratch.resizes);
            align(old, new, span.clone(), &mut scratch.resizes);
            done = span;
        }
        let change = Change { old, new, resizes: &scratch.resizes, direction: self.spec.direction };
        let start = out.len();
        let outcome = format.splice(place, change, out);
        if let Err(Fault::Unwritable(_)) = outcome {
            out.truncate(start);
            out.push(place.source());
        } else if out[start..] == *new {
            self.note_highlights(scratch, start);
        }
        outcome
    }

    /// Notes the spans of the last message, whose marks count from this `offset` of the output.
    fn note_highlights(&self, scratch: &mut Scratch, offset: usize) {
        if self.highlights && self.has_spans {
            scratch.highlights.extend(
                scratch.marks.iter().map(|mark| offset + mark.new.start..offset + mark.new.end),
            );
        }
    }
}
