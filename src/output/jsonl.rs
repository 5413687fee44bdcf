//! `--format jsonl`: a JSON object on a line for each message. The objects are put together from
//! bytes, since serde_json would take most of the run's time.
//!
//! An object has three parts: the fields up to the opening quote of `text`, the plaintext, and the
//! rest. A message that is too long for one batch gets the first part from its first batch and the
//! last part from its last batch.

use super::cracked::Span;
use super::json_string::{push_escaped, push_string};
use super::message::Scratch;
use super::plaintexts::Plaintexts;
use super::report::Report;
use crate::base::Buffer;
use crate::kernel::Kernel;
use crate::options::Cipher;
use crate::recipe::{Key, Layer, Plan};
use crate::solve::verdict::{Answer, CERTAIN, SUREST, Standing, Verdict};

/// A batch of up to this many messages does without [`UsualFields`], which would cost more to
/// prepare than they save.
const MANY_MESSAGES: usize = 100;

/// The fields from `shift` to the opening quote of `text`, prepared for the usual verdict: a Caesar
/// key over the first alphabet, in the first language, with the highest confidence.
struct UsualFields {
    lang: u8,
    /// The fields for each shift. This is empty if preparing them would not pay.
    fields: Vec<Buffer>,
}

impl UsualFields {
    fn new(report: &Report) -> Self {
        let first = &report.config.languages.families[0];
        let lang = first.models.first().map_or(0, |model| model.lang);
        let pays = report.verdicts.len() > MANY_MESSAGES && report.ranked.is_empty();
        let fields = first.all_shifts().iter().filter(|_| pays).map(|shift| {
            let key = Key::caesar(0, shift);
            let mut out = Buffer::default();
            out.push(b",");
            let sure =
                Verdict { key, lang, standing: Standing::Sure, hiddenness: 0, confidence: SUREST };
            push_verdict(report, sure, None, &mut out);
            out.push(b",\"text\":\"");
            out
        });
        Self { lang, fields: fields.collect() }
    }

    /// The prepared fields for `verdict`, if it is a usual one.
    #[inline]
    fn get(&self, verdict: Verdict) -> Option<&Buffer> {
        let is_usual = (verdict.confidence == SUREST)
            & (verdict.lang == self.lang)
            & verdict.applied().is_some_and(Key::is_usual);
        self.fields.get(usize::from(verdict.key.shift)).filter(|_| is_usual)
    }
}

/// Writes line numbers quickly. Most numbers differ from the one before in the last digit alone, so
/// the other digits are kept.
#[derive(Default)]
struct LineNumbers {
    /// The last number that was written, without its last digit.
    tens: u64,
    /// The digits of `tens`, or nothing if that is zero.
    digits: Buffer,
}

impl LineNumbers {
    #[inline(always)]
    fn push(&mut self, number: u64, out: &mut Buffer) {
        if number / 10 != self.tens {
            self.tens = number / 10;
            self.digits.truncate(0);
            self.digits
                .push(itoa::Buffer::new().format(self.tens).trim_start_matches('0').as_bytes());
        }
        out.push_from(self.digits.padded(), 0..self.digits.len());
        out.push(&[b'0' + (number % 10) as u8]);
    }
}

/// Appends an object for each selected message of `report`.
pub fn write(report: &Report, scratch: &mut Scratch, out: &mut Buffer) {
    let kernel = report.config.kernel;
    let opening = object_opening(report);
    let usual_fields = UsualFields::new(report);
    let mut line_numbers = LineNumbers::default();
    let mut plaintexts = Plaintexts::new(report);
    let mut plain = Buffer::default();

    for (index, (&message, &verdict)) in
        report.batch.messages.iter().zip(report.verdicts).enumerate()
    {
        // `plaintexts` must be asked for every message, even for one that is not selected.
        let prepared = plaintexts.next(report, index);
        if !report.is_selected(index) {
            continue;
        }
        let plan = report.plan(index);
        if report.batch.opens {
            out.push_from(opening.padded(), 0..opening.len());
            line_numbers.push(report.line(message), out);
            push_field_and_sender(report, index, out);
            if let Some(fields) = usual_fields.get(verdict) {
                out.push_from(fields.padded(), 0..fields.len());
            } else {
                out.push(b",");
                push_verdict(report, verdict, plan, out);
                if let Some(candidates) = report.ranked.get(index) {
                    push_candidates(report, index, candidates, scratch, &mut plain, out);
                }
                out.push(if report.ranked.is_empty() { b",\"text\":\"" } else { b"],\"text\":\"" });
            }
        }
        let (padded, len) = prepared.unwrap_or_else(|| {
            report.plaintext(index, verdict.treatment(plan), scratch, &mut plain);
            (plain.padded(), plain.len())
        });
        push_escaped(kernel, padded, len, out);
        if report.batch.closes && Span::are_listed(report.config, plan) {
            let spans = Span::all(report.config, verdict, plan, &scratch.marks);
            close_with_spans(report, &plain, spans, out);
        } else if report.batch.closes {
            out.push(b"\"}\n");
        }
    }
}

/// The bytes that every object of `report` starts with, up to the value of `line`.
fn object_opening(report: &Report) -> Buffer {
    let mut opening = Buffer::default();
    opening.push(b"{\"file\":");
    push_string(report.config.kernel, report.file, &mut opening);
    opening.push(b",\"line\":");
    opening
}

/// Appends `field` if message `index` has a named column or path, and `group` under `--key-by`.
#[inline(always)]
fn push_field_and_sender(report: &Report, index: usize, out: &mut Buffer) {
    let kernel = report.config.kernel;
    if let Some(field) = report.field(index) {
        out.push(b",\"field\":");
        push_string(kernel, &field, out);
    }
    if let Some(senders) = report.senders {
        out.push(b",\"group\":");
        match senders.name(index) {
            Some(name) => push_string(kernel, &String::from_utf8_lossy(name), out),
            None => out.push(b"null"),
        }
    }
}

/// Appends the array of the `candidates` of message `index`, without its closing bracket. `plain`
/// is working memory.
#[inline]
fn push_candidates(
    report: &Report,
    index: usize,
    candidates: &[Answer],
    scratch: &mut Scratch,
    plain: &mut Buffer,
    out: &mut Buffer,
) {
    for (rank, candidate) in candidates.iter().enumerate() {
        out.push(if rank == 0 { b",\"candidates\":[{" } else { b",{" });
        push_verdict(report, candidate.verdict, candidate.plan.as_ref(), out);
        out.push(b",\"text\":\"");
        report.candidate_text(index, candidate, scratch, plain);
        push_escaped(report.config.kernel, plain.padded(), plain.len(), out);
        out.push(b"\"}");
    }
}

/// Appends the fields that describe `verdict`, from `shift` on, with no comma before the first.
fn push_verdict(report: &Report, verdict: Verdict, plan: Option<&Plan>, out: &mut Buffer) {
    let kernel = report.config.kernel;
    let recipe = report.config.as_named(verdict.recipe(plan));
    out.push(b"\"shift\":");
    out.push(itoa::Buffer::new().format(verdict.key.shift).as_bytes());
    push_confidence(verdict.confidence, out);
    out.push(b",\"lang\":");
    push_string(kernel, report.config.languages.name(verdict.lang), out);
    if let Some(alphabet) = report.alphabet(verdict) {
        out.push(b",\"alphabet\":");
        push_string(kernel, alphabet, out);
    }
    if report.config.names_ciphers() {
        let key = report.config.show_key(recipe.rule);
        let layers: Vec<_> = recipe.layers().map(Layer::name).collect();
        push_recipe(kernel, recipe.rule.cipher, &key, &layers, out);
    }
    if !verdict.is_explained() {
        out.push(b",\"decoded\":false");
    }
}

/// Appends the fields `cipher`, `key` and `layers`.
fn push_recipe(kernel: Kernel, cipher: Cipher, key: &str, layers: &[&str], out: &mut Buffer) {
    out.push(b",\"cipher\":");
    push_string(kernel, Cipher::NAMES[cipher as usize], out);
    out.push(b",\"key\":");
    push_string(kernel, key, out);
    out.push(b",\"layers\":[");
    for (number, layer) in layers.iter().enumerate() {
        if number > 0 {
            out.push(b",");
        }
        push_string(kernel, layer, out);
    }
    out.push(b"]");
}

/// Appends the field `confidence` with four decimals. The argument is in ten-thousandths.
pub(super) fn push_confidence(confidence: u16, out: &mut Buffer) {
    out.push(b",\"confidence\":");
    let digit = |place: u16| b'0' + (confidence / place % 10) as u8;
    out.push(&[digit(CERTAIN), b'.', digit(1000), digit(100), digit(10), digit(1)]);
}

/// Ends an object whose text was `plain`, with the array of its `spans`.
fn close_with_spans(
    report: &Report,
    plain: &[u8],
    spans: impl Iterator<Item = Span>,
    out: &mut Buffer,
) {
    // The offsets are those of the text that a reader gets, in which U+FFFD has replaced any
    // invalid bytes. They are asked for in order, so each stretch of `plain` is measured once.
    let mut measured = 0;
    let mut reader_offset = 0;
    let mut push_offset = |offset: usize, out: &mut Buffer| {
        reader_offset += String::from_utf8_lossy(&plain[measured..offset]).len();
        measured = offset;
        out.push(itoa::Buffer::new().format(reader_offset).as_bytes());
    };
    out.push(b"\",\"spans\":[");
    for (number, span) in spans.enumerate() {
        out.push(if number == 0 { b"{\"start\":" } else { b",{\"start\":" });
        push_offset(span.start, out);
        out.push(b",\"end\":");
        push_offset(span.end, out);
        out.push(b",\"shift\":");
        out.push(itoa::Buffer::new().format(span.shift).as_bytes());
        push_confidence((span.confidence * f64::from(CERTAIN)).round() as u16, out);
        if report.config.is_beyond_caesar {
            push_recipe(report.config.kernel, span.cipher, &span.key, &span.layers, out);
        }
        out.push(b"}");
    }
    out.push(b"]}\n");
}
