//! One text part of a mail: taking its codings off, and putting another text in under the same.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use mailparse::body::Body;
use mailparse::{MailHeaderMap, ParsedMail, parse_mail};

use super::html;
use crate::base::Buffer;

/// The encoding that a part's text must be turned from and back into. Text that claims to be ASCII
/// or UTF-8, or is not what it claims, is taken as the bytes that it is.
fn decoded(part: &ParsedMail) -> Result<(Vec<u8>, Option<&'static Encoding>), String> {
    let (bytes, label) =
        (part.get_body_raw().map_err(|error| error.to_string())?, &part.ctype.charset);
    let encoding = Encoding::for_label_no_replacement(label.as_bytes());
    let Some(encoding) =
        encoding.filter(|&own| own != UTF_8 && !label.eq_ignore_ascii_case("us-ascii"))
    else {
        return Ok((bytes, None));
    };
    if encoding.output_encoding() != encoding {
        return Err(format!("its charset, {}, cannot be written", encoding.name()));
    }
    let text =
        encoding.decode_without_bom_handling_and_without_replacement(&bytes).map(Cow::into_owned);
    Ok(text.map_or((bytes, None), |text| (text.into_bytes(), Some(encoding))))
}

/// Why the text of `part` cannot be read.
pub fn fault(part: &ParsedMail) -> Option<String> {
    let coding = part.headers.get_first_value("Content-Transfer-Encoding").unwrap_or_default();
    let is_known = ["", "7bit", "8bit", "binary"].contains(&coding.trim().to_lowercase().as_str());
    match part.get_body_encoded() {
        Body::SevenBit(_) if !is_known => {
            Some(format!("its transfer encoding, '{coding}', is unknown"))
        }
        _ => decoded(part).err(),
    }
}

/// `text` with one `>` more or less before each line that a mailbox could take for an envelope.
fn with_from_lines(text: &[u8], are_escaped: bool) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let marks = line.iter().take_while(|&&byte| byte == b'>').count();
        let is_envelope = line[marks..].starts_with(b"From ");
        out.extend((is_envelope && are_escaped).then_some(b'>'));
        out.extend(&line[usize::from(is_envelope && !are_escaped && marks > 0)..]);
    }
    out
}

fn unescaped(raw: &[u8], is_boxed: bool) -> Cow<'_, [u8]> {
    let has_escapes = is_boxed && memchr::memmem::find(raw, b">From ").is_some();
    if has_escapes { with_from_lines(raw, false).into() } else { raw.into() }
}

fn is_html(part: &ParsedMail) -> bool {
    part.ctype.mimetype == "text/html"
}

/// Appends the text of the part `raw`, which `is_boxed` if it is in a mailbox.
pub fn read(raw: &[u8], is_boxed: bool, out: &mut Buffer) {
    let raw = unescaped(raw, is_boxed);
    let Ok(part) = parse_mail(&raw) else { return };
    let text = decoded(&part).unwrap_or_default().0;
    // A line end is one byte in the text, however the part has it.
    let text = if is_html(&part) { text } else { with_line_ends(&text, b"\n") };
    if is_html(&part) { html::strip(&text, out) } else { out.push(&text) }
}

fn with_line_ends(text: &[u8], end: &[u8]) -> Vec<u8> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let line = |line: &'_ [u8]| {
        line.strip_suffix(b"\n")
            .map_or(line.to_vec(), |own| [own.strip_suffix(b"\r").unwrap_or(own), end].concat())
    };
    lines.flat_map(line).collect()
}

/// The line end that `text` has first.
fn line_end(text: &[u8]) -> &'static [u8] {
    if memchr::memchr(b'\n', text).is_some_and(|at| text[..at].ends_with(b"\r")) {
        b"\r\n"
    } else {
        b"\n"
    }
}

/// Appends the part `raw` with `new` for its text.
pub fn write(raw: &[u8], new: &[u8], is_boxed: bool, out: &mut Buffer) {
    let whole = unescaped(raw, is_boxed);
    let Some((part, (old, encoding))) =
        parse_mail(&whole).ok().and_then(|part| decoded(&part).ok().map(|old| (part, old)))
    else {
        return out.push(raw);
    };
    let text =
        if is_html(&part) { html::restore(&old, new) } else { with_line_ends(new, line_end(&old)) };
    let bytes = encoding.map_or(Cow::from(&text), |own| {
        own.encode(&String::from_utf8_lossy(&text)).0.into_owned().into()
    });
    let end = line_end(raw);
    let (written, body) = match part.get_body_encoded() {
        Body::Base64(body) => {
            let (written, coded) = (body.get_raw(), data_encoding::BASE64.encode(&bytes));
            let lines = coded.as_bytes().chunks(76).collect::<Vec<_>>().join(end);
            (written, [&lines, &written[written.trim_ascii_end().len()..]].concat())
        }
        Body::QuotedPrintable(body) => (
            body.get_raw(),
            with_line_ends(&quoted_printable::encode(with_line_ends(&bytes, b"\r\n")), end),
        ),
        Body::SevenBit(body) | Body::EightBit(body) => (body.get_raw(), bytes.into_owned()),
        Body::Binary(body) => (body.get_raw(), bytes.into_owned()),
    };
    out.push(&whole[..whole.len() - written.len()]);
    out.push(&if is_boxed { with_from_lines(&body, true) } else { body });
}
