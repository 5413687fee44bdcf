//! JSON Lines, written by hand: serde_json would take most of the run's time.

use super::cracked::Span;
use super::message::Scratch;
use super::plaintexts::Plaintexts;
use super::report::Report;
use crate::base::{Buffer, text::first_char, text::is_unprintable};
use crate::kernel::Kernel;
use crate::options::Cipher;
use crate::recipe::{Key, Layer, Plan};
use crate::solve::verdict::{CERTAIN, SUREST, Standing, Verdict};

/// With fewer messages than this, writing out the usual fields costs more than it saves.
const MANY_MESSAGES: usize = 100;

/// The fields from `shift` to the opening of `text`, for each shift of the commonest verdict.
struct Usual {
    lang: u8,
    fields: Vec<Buffer>,
}

impl Usual {
    fn new(report: &Report) -> Self {
        let first = &report.config.languages.families[0];
        let lang = first.models.first().map_or(0, |model| model.0);
        let pays = report.verdicts.len() > MANY_MESSAGES && report.ranked.is_empty();
        let fields = first.all_shifts().iter().filter(|_| pays).map(|shift| {
            let (key, mut out) = (Key::caesar(0, shift), Buffer::default());
            out.push(b",");
            let sure =
                Verdict { key, lang, standing: Standing::Sure, hiddenness: 0, confidence: SUREST };
            push_verdict(report, sure, None, &mut out);
            out.push(b",\"text\":\"");
            out
        });
        Self { lang, fields: fields.collect() }
    }

    #[inline]
    fn get(&self, verdict: Verdict) -> Option<&Buffer> {
        let is_usual = (verdict.confidence == SUREST)
            & (verdict.lang == self.lang)
            & verdict.applied().is_some_and(Key::is_usual);
        self.fields.get(usize::from(verdict.key.shift)).filter(|_| is_usual)
    }
}

/// Writes line numbers, most of which differ from the one before in the last digit alone.
#[derive(Default)]
struct Counter {
    /// The number without that digit, and its text.
    tens: u64,
    digits: Buffer,
}

impl Counter {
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

pub fn write(report: &Report, scratch: &mut Scratch, out: &mut Buffer) {
    let kernel = report.config.kernel;
    let (mut opening, mut plain) = (Buffer::default(), Buffer::default());
    opening.push(b"{\"file\":");
    push_string(kernel, report.file, &mut opening);
    opening.push(b",\"line\":");
    let (usual, mut line) = (Usual::new(report), Counter::default());
    let mut plaintexts = Plaintexts::new(report);

    for (index, (&message, &verdict)) in
        report.batch.messages.iter().zip(report.verdicts).enumerate()
    {
        let ready = plaintexts.next(report, index);
        if !report.is_selected(index) {
            continue;
        }
        let plan = report.plan(index);
        if report.batch.opens {
            out.push_from(opening.padded(), 0..opening.len());
            line.push(report.line(message), out);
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
            if let Some(fields) = usual.get(verdict) {
                out.push_from(fields.padded(), 0..fields.len());
            } else {
                out.push(b",");
                push_verdict(report, verdict, plan, out);
                for (rank, candidate) in report.ranked.get(index).into_iter().flatten().enumerate()
                {
                    out.push(if rank == 0 { b",\"candidates\":[{" } else { b",{" });
                    push_verdict(report, candidate.verdict, candidate.plan.as_ref(), out);
                    out.push(b",\"text\":\"");
                    report.candidate(index, candidate, scratch, &mut plain);
                    push_escaped(kernel, plain.padded(), plain.len(), out);
                    out.push(b"\"}");
                }
                out.push(if report.ranked.is_empty() { b",\"text\":\"" } else { b"],\"text\":\"" });
            }
        }
        let (bytes, len) = ready.unwrap_or_else(|| {
            report.plaintext(index, verdict.treatment(plan), scratch, &mut plain);
            (plain.padded(), plain.len())
        });
        push_escaped(kernel, bytes, len, out);
        if report.batch.closes && Span::are_listed(report.config, plan) {
            push_spans(
                report,
                &plain,
                Span::all(report.config, verdict, plan, &scratch.marks),
                out,
            );
        } else if report.batch.closes {
            out.push(b"\"}\n");
        }
    }
}

fn push_verdict(report: &Report, verdict: Verdict, plan: Option<&Plan>, out: &mut Buffer) {
    let (kernel, recipe) = (report.config.kernel, report.config.as_named(verdict.recipe(plan)));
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
        let (key, layers) = (report.config.show_key(recipe.rule), recipe.layers().map(Layer::name));
        push_recipe(kernel, (recipe.rule.cipher, &key), &Vec::from_iter(layers), out);
    }
    if !verdict.is_explained() {
        out.push(b",\"decoded\":false");
    }
}

fn push_recipe(kernel: Kernel, (cipher, key): (Cipher, &str), layers: &[&str], out: &mut Buffer) {
    out.push(b",\"cipher\":");
    push_string(kernel, Cipher::NAMES[cipher as usize], out);
    out.push(b",\"key\":");
    push_string(kernel, key, out);
    out.push(b",\"layers\":[");
    for (number, layer) in layers.iter().enumerate() {
        out.push(&b","[..usize::from(number > 0)]);
        push_string(kernel, layer, out);
    }
    out.push(b"]");
}

fn push_confidence(confidence: u16, out: &mut Buffer) {
    out.push(b",\"confidence\":");
    let digit = |place: u16| b'0' + (confidence / place % 10) as u8;
    out.push(&[digit(CERTAIN), b'.', digit(1000), digit(100), digit(10), digit(1)]);
}

/// Ends a record whose text was `plain`. Offsets are those of the text as a reader gets it.
fn push_spans(report: &Report, plain: &[u8], spans: impl Iterator<Item = Span>, out: &mut Buffer) {
    let (mut done, mut offset) = (0, 0);
    out.push(b"\",\"spans\":[");
    for (number, span) in spans.enumerate() {
        for (name, to) in
            [(&b",{\"start\":"[usize::from(number == 0)..], span.start), (b",\"end\":", span.end)]
        {
            offset += String::from_utf8_lossy(&plain[std::mem::replace(&mut done, to)..to]).len();
            out.push(name);
            out.push(itoa::Buffer::new().format(offset).as_bytes());
        }
        out.push(b",\"shift\":");
        out.push(itoa::Buffer::new().format(span.shift).as_bytes());
        push_confidence((span.confidence * f64::from(CERTAIN)).round() as u16, out);
        if report.config.is_beyond_caesar {
            push_recipe(report.config.kernel, (span.cipher, &span.key), &span.layers, out);
        }
        out.push(b"}");
    }
    out.push(b"]}\n");
}

fn push_string(kernel: Kernel, text: &str, out: &mut Buffer) {
    out.push(b"\"");
    push_escaped(kernel, text.as_bytes(), text.len(), out);
    out.push(b"\"");
}

/// Appends the first `len` of `bytes` as the inside of a JSON string.
#[inline(always)]
fn push_escaped(kernel: Kernel, bytes: &[u8], len: usize, out: &mut Buffer) {
    let mut at = 0;
    loop {
        at += kernel.copy_until_escape(&bytes[at..], len - at, out);
        if at == len {
            return;
        }
        at += push_special(&bytes[at..len], out);
    }
}

/// Appends the character that stopped a copy, and any more outside ASCII. Returns their length.
/// What a terminal would act on, and what some readers take for a line end, is escaped.
fn push_special(bytes: &[u8], out: &mut Buffer) -> usize {
    let is_plain =
        |c: char| !c.is_ascii() && !is_unprintable(c) && !matches!(c, '\u{2028}' | '\u{2029}');
    let mut plain = 0;
    while let Some((_, len)) = first_char(&bytes[plain..]).filter(|&(c, _)| is_plain(c)) {
        plain += len;
    }
    if plain > 0 {
        out.push(&bytes[..plain]);
        return plain;
    }
    let Some((c, len)) = first_char(bytes) else {
        out.push("\u{FFFD}".as_bytes());
        let near = &bytes[..bytes.len().min(4)];
        return near.utf8_chunks().next().map_or(1, |chunk| chunk.invalid().len().max(1));
    };
    match c {
        '"' | '\\' => out.push(&[b'\\', c as u8]),
        '\n' => out.push(b"\\n"),
        '\r' => out.push(b"\\r"),
        '\t' => out.push(b"\\t"),
        _ => {
            let hex = |bits: u32| b"0123456789abcdef"[(u32::from(c) >> bits & 15) as usize];
            out.push(&[b'\\', b'u', hex(12), hex(8), hex(4), hex(0)]);
        }
    }
    len
}
