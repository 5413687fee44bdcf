//! Writing a message under a key, whatever its quoting.

use std::ops::Range;

use crate::base::limits::KEPT_BYTES;
use crate::base::{Buffer, Message, Quoting, terminal};
use crate::cipher::{Caesar, Direction, Plan, Recipe, Span, Spec, Treatment};
use crate::options::{Case, Digits};
use crate::record::{Lens, Stretch, quoting};

/// What stands before and after a decoded stretch, for a terminal's writer to turn into colour. No
/// text has these bytes, where it might well have a colour code.
pub const HIGHLIGHT: [&[u8]; 2] = [b"\0\xFF\xFE[", b"\0\xFF\xFE]"];

/// Room for one message without its quoting, and for what a key makes of it.
#[derive(Default)]
pub struct Room {
    old: Buffer,
    new: Buffer,
    /// Where the spans of the last message lie in what was written.
    pub marks: Vec<Range<usize>>,
}

impl Room {
    /// Gives back the memory that a huge message took.
    pub fn shrink(&mut self) {
        self.old.reset(KEPT_BYTES);
        self.new.reset(KEPT_BYTES);
    }
}

pub struct Pen {
    /// Whether keys change only letters, and shift 0 nothing at all.
    pub spares_frames: bool,
    /// Whether spans are written between the marks of [`HIGHLIGHT`].
    pub highlights: bool,
    /// Whether each message is a whole file, with no line end after it.
    pub writes_files: bool,
    /// For each alphabet.
    ciphers: Vec<Caesar>,
    /// If only spans are shifted: for the rest, where no digit moves.
    resting: Option<Caesar>,
    digits: Digits,
    lens: Lens,
    /// For recipes, which look after escape sequences themselves.
    blind_lens: Lens,
    direction: Direction,
    case: Case,
}

/// One message of a batch, with what is known of it.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub bytes: &'a [u8],
    pub message: Message,
    pub picks: Option<&'a [Range<usize>]>,
    pub lacks_escapes: bool,
}

impl Pen {
    /// `specs` differ only in their alphabets.
    pub(super) fn new(specs: Vec<Spec>, lens: Lens, spans: bool) -> Self {
        let Spec { digits, case, direction, .. } = specs[0];
        let (has_only_letters, moves_digits) =
            (specs.iter().all(|spec| spec.alphabet.keeps_case()), digits != Digits::Keep);
        Self {
            spares_frames: has_only_letters && !moves_digits && case == Case::Keep,
            highlights: false,
            writes_files: false,
            resting: spans.then(|| Caesar::new(Spec { digits: Digits::Keep, ..specs[0].clone() })),
            ciphers: specs.into_iter().map(Caesar::new).collect(),
            digits,
            blind_lens: lens.blind(),
            lens,
            direction,
            case,
        }
    }

    /// The cipher of the usual keys, if it applies to the whole of every message in `bytes`.
    pub fn usual(&self, bytes: &[u8], lacks_escapes: bool) -> Option<&Caesar> {
        let is_simple = self.resting.is_none() || (self.digits == Digits::Keep && !self.highlights);
        (is_simple && self.lens.covers(bytes, lacks_escapes)).then_some(&self.ciphers[0])
    }

    /// Appends `text`, which has no quoting. If only spans are shifted, `marks` gets their places.
    pub fn write(
        &self,
        text: &[u8],
        picks: Option<&[Range<usize>]>,
        how: Treatment,
        marks: &mut Vec<Range<usize>>,
        out: &mut Buffer,
    ) {
        marks.clear();
        match (how, &self.resting) {
            (Treatment::Leave, _) => out.push(text),
            (Treatment::Shift(key), None) => {
                self.each_stretch(text, picks, out, |_, range, out| {
                    self.ciphers[usize::from(key.family)].apply(key.shift, text, range, out);
                })
            }
            (Treatment::Shift(key), Some(_)) => {
                let whole =
                    (key.shift != 0).then_some(Span { bytes: 0..usize::MAX, key, confidence: 0 });
                self.write_spans(text, picks, whole.as_slice(), marks, out);
            }
            (Treatment::Plan(Plan::Recipe(recipe)), _) => {
                self.write_recipe(text, picks, recipe, out)
            }
            (Treatment::Plan(Plan::Spans(spans)), _) => {
                self.write_spans(text, picks, spans, marks, out)
            }
        }
    }

    /// Copies what no key may touch, and calls `shift` with each other range of `text`, after its
    /// offset in the text that was scored.
    fn each_stretch(
        &self,
        text: &[u8],
        picks: Option<&[Range<usize>]>,
        out: &mut Buffer,
        mut shift: impl FnMut(usize, Range<usize>, &mut Buffer),
    ) {
        let (mut from, mut scored, mut has_gap) = (0, 0, false);
        self.lens.stretches(text, picks, |kind, stretch| {
            let (start, range) = (out.len(), from..from + stretch.len());
            from = range.end;
            if kind == Stretch::Shifted {
                scored += usize::from(std::mem::take(&mut has_gap)) + stretch.len();
                return shift(scored - stretch.len(), range, out);
            }
            out.push(stretch);
            has_gap |= kind == Stretch::Unpicked && scored > 0;
            if kind == Stretch::Unpicked && self.case == Case::Upper {
                out[start..].make_ascii_uppercase();
            }
        });
    }

    /// A stretch that lacks one of the recipe's layers stays as it is.
    fn write_recipe(
        &self,
        text: &[u8],
        picks: Option<&[Range<usize>]>,
        recipe: &Recipe,
        out: &mut Buffer,
    ) {
        self.blind_lens.stretches(text, picks, |kind, stretch| {
            let changed = match (kind, self.direction) {
                (Stretch::Shifted, Direction::Decrypt) => {
                    recipe.undo(stretch, !self.writes_files, |text| self.apply(recipe, text))
                }
                (Stretch::Shifted, Direction::Encrypt) => Some(self.apply(recipe, stretch)),
                _ => None,
            };
            let written = changed.as_deref().unwrap_or(stretch);
            let is_text = self.direction == Direction::Decrypt || !recipe.rule.cipher.moves_bytes();
            match self.case == Case::Upper && is_text {
                true => self.capitalise(recipe.rule.family, written, out),
                false => out.push(written),
            }
        });
    }

    fn apply(&self, Recipe { rule, .. }: &Recipe, text: &[u8]) -> Vec<u8> {
        let (alphabet, mut out) = (self.ciphers[usize::from(rule.family)].alphabet(), Vec::new());
        rule.apply((alphabet, self.digits), self.direction, text, &mut out);
        out
    }

    fn capitalise(&self, family: u8, text: &[u8], out: &mut Buffer) {
        let (alphabet, start) = (self.ciphers[usize::from(family)].alphabet(), out.len());
        for chunk in text.utf8_chunks() {
            chunk
                .valid()
                .chars()
                .for_each(|c| out.push_char(alphabet.turn(c, 0, true).to_ascii_uppercase()));
            out.push(chunk.invalid());
        }
        if out.len() - start == text.len() {
            terminal::sequences(text)
                .for_each(|range| out[start..][range.clone()].copy_from_slice(&text[range]));
        }
    }

    fn write_spans(
        &self,
        text: &[u8],
        picks: Option<&[Range<usize>]>,
        spans: &[Span],
        marks: &mut Vec<Range<usize>>,
        out: &mut Buffer,
    ) {
        let (resting, mut next) = (self.resting.as_ref().unwrap_or(&self.ciphers[0]), 0);
        let [lit, unlit] = HIGHLIGHT.map(|code| if self.highlights { code } else { b"" });
        self.each_stretch(text, picks, out, |scored, range, out| {
            let place =
                |offset: usize| range.start + offset.saturating_sub(scored).min(range.len());
            let mut done = range.start;
            while let Some(span) =
                spans.get(next).filter(|span| span.bytes.start < scored + range.len())
            {
                resting.apply(0, text, done..place(span.bytes.start), out);
                done = place(span.bytes.end);
                out.push(lit);
                // A span that goes on past an escape sequence keeps its start.
                marks.resize(next + 1, out.len()..out.len());
                self.ciphers[usize::from(span.key.family)].apply(
                    span.key.shift,
                    text,
                    place(span.bytes.start)..done,
                    out,
                );
                marks[next].end = out.len();
                out.push(unlit);
                if span.bytes.end > scored + range.len() {
                    break;
                }
                next += 1;
            }
            resting.apply(0, text, done..range.end, out);
        });
    }

    /// Appends a message without its quoting.
    #[inline]
    pub fn write_text(&self, passage: Passage, how: Treatment, room: &mut Room, out: &mut Buffer) {
        let Passage { bytes, message, picks, lacks_escapes } = passage;
        let raw = &bytes[message.range()];
        match how {
            Treatment::Shift(key)
                if message.quoting == Quoting::None
                    && self.resting.is_none()
                    && self.lens.covers(raw, lacks_escapes) =>
            {
                self.ciphers[usize::from(key.family)].apply(key.shift, bytes, message.range(), out);
            }
            _ => self.write(
                quoting::unquote(raw, message.quoting, &mut room.old),
                picks,
                how,
                &mut room.marks,
                out,
            ),
        }
    }

    /// Appends a message as its record needs it to be quoted.
    pub fn write_quoted(
        &self,
        mut passage: Passage,
        how: Treatment,
        room: &mut Room,
        out: &mut Buffer,
    ) {
        let (raw, quoting) = (&passage.bytes[passage.message.range()], passage.message.quoting);
        if matches!(quoting, Quoting::None | Quoting::Returns) {
            passage.message.quoting = Quoting::None;
            return self.write_text(passage, how, room, out);
        }
        let old = quoting::unquote(raw, quoting, &mut room.old);
        room.new.truncate(0);
        self.write(old, passage.picks, how, &mut room.marks, &mut room.new);
        let is_aligned = !matches!(how, Treatment::Plan(Plan::Recipe(_)));
        quoting::requote([raw, old, &room.new], (quoting, is_aligned), self.direction, out);
    }
}
