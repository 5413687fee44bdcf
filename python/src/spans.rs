//! The spans of a result, with offsets that slice a Python `str` or `bytes`.

use decaesar::Span;

/// `spans` with their offsets in `text` counted as Python counts them: in characters if the message
/// `is_text`, and otherwise in bytes.
pub fn with_python_offsets(text: &[u8], spans: &[Span], is_text: bool) -> Vec<Span> {
    let mut spans = spans.to_vec();
    if !is_text {
        return spans;
    }
    let mut counted_bytes = 0;
    let mut characters = 0;
    for offset in spans.iter_mut().flat_map(|span| [&mut span.start, &mut span.end]) {
        characters += String::from_utf8_lossy(&text[counted_bytes..*offset]).chars().count();
        counted_bytes = std::mem::replace(offset, characters);
    }
    spans
}
