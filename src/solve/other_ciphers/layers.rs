//! Finding the layers that show in a text as it stands, such as Base64 around a cipher.

use super::judge::JUDGED_BYTES;
use super::peeled::{COUNTED_BYTES, OPENING, Peeled};
use crate::recipe::{Layer, Notations};
use crate::tuning::search::SHORTEST;

/// No layer is taken off a text of more bytes than this.
pub const LONGEST_TEXT: usize = 1 << 20;
/// The most texts that one message is unfolded into.
const MOST_TEXTS: usize = 12;

/// How many bytes of `text` pass a test. The count must fit in a byte, which makes for fast vector
/// code.
#[inline(always)]
pub fn count(text: &[u8], is_in: impl Fn(&u8) -> bool) -> usize {
    text.iter().map(|byte| u8::from(is_in(byte))).sum::<u8>().into()
}

/// Whether `bytes` can be the start of a text: UTF-8 with no low control character but white space.
/// The last character may be cut short.
#[inline]
pub fn opens_text(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| *byte >= b' ' || b"\t\r\n".contains(byte))
        && str::from_utf8(bytes).map_or_else(|bad| bad.error_len().is_none(), |_| true)
}

/// The layers that are worth trying to take off `text`.
fn likely_layers(text: &Peeled) -> impl Iterator<Item = Layer> {
    let len = text.len();
    let opening = text.opening(COUNTED_BYTES);
    // Hex digits are symbols of the other codings too, but no text gives so many of them alone.
    let is_hex = len >= OPENING && count(&opening, u8::is_ascii_hexdigit) == opening.len();
    // A list without separators looks like hex. Its only letter is the one in `0b`.
    let fewest_digits = if is_hex { opening.len() - 1 } else { opening.len().div_ceil(5) };
    let is_list = count(&opening, u8::is_ascii_digit) >= fewest_digits && !text.is_reversed();
    let is_likely = move |layer: &Layer| match layer {
        _ if len < SHORTEST => false,
        Layer::Base64 | Layer::Base32 => !is_hex,
        Layer::Utf16 => text.recipe.has_coding() && !text.is_reversed(),
        Layer::Hex | Layer::Dump(_) => true,
        _ => is_list,
    };
    let codings =
        Layer::CODINGS.into_iter().chain(Layer::LISTS).chain([Layer::Utf16]).chain(Layer::DUMPS);
    let may_be_escaped = (SHORTEST..=LONGEST_TEXT).contains(&len) && !text.is_reversed();
    let first = text.parts.first().filter(|_| may_be_escaped);
    // Under a key, what another layer leaves may look like an escape by chance. Only the judge can
    // tell, so such an escape must lie within the part that the judge reads.
    let searched = if text.recipe.layers().next().is_some() { JUDGED_BYTES } else { LONGEST_TEXT };
    let notations = first.map(|part| Notations::seen_in(&part[..part.len().min(searched)]));
    let notations = notations.unwrap_or_default();
    let reverse = (!text.is_reversed() && !text.was_only_quoted).then_some(Layer::Reverse);
    let layers = codings.filter(is_likely).chain(notations.iter().map(Layer::Escapes));
    layers.chain(reverse).filter(move |_| len <= LONGEST_TEXT)
}

/// What the bytes of a coding unpack to, or else those bytes themselves. A message is unpacked only
/// once, so that the limit on its size holds.
fn unpacked(text: Peeled, is_inner: bool) -> Peeled {
    if text.is_unpacked() || text.is_reversed() || opens_text(&text.opening(OPENING)) {
        return text;
    }
    Layer::COMPRESSIONS.into_iter().find_map(|layer| text.peel(layer, is_inner)).unwrap_or(text)
}

/// Adds to `texts` what is left of them once up to three layers are taken off, with the fewest
/// layers first. The layers lie inside the cipher if `is_inner`.
pub fn unfold(texts: &mut Vec<Peeled>, is_inner: bool) {
    let is_plausible = |text: &Peeled| {
        if is_inner {
            // Inside the cipher, each layer gives plain text or another coding.
            !text.was_only_quoted
                && text.parts.iter().all(|part| opens_text(&part[..part.len().min(OPENING)]))
        } else {
            !text.recipe.has_coding() || text.may_be_text()
        }
    };
    let mut next = 0;
    while let Some(text) = texts.get(next) {
        let peeled = likely_layers(text).filter_map(|layer| text.peel(layer, is_inner));
        let more: Vec<_> =
            peeled.map(|text| unpacked(text, is_inner)).filter(is_plausible).collect();
        for new in more {
            // Two layers may read a text alike, as hex and percent escapes do.
            if texts.len() < MOST_TEXTS && texts.iter().all(|known| known.parts != new.parts) {
                texts.push(new);
            }
        }
        next += 1;
    }
}

/// Whether `text` is a coding, such as Base64, of something that may be a text under some key.
pub fn is_wrapped(text: &[u8]) -> bool {
    let mut texts = vec![Peeled::as_it_came(vec![text.to_vec()])];
    unfold(&mut texts, false);
    texts
        .iter()
        .any(|peeled| peeled.recipe.has_coding() && !peeled.was_only_quoted && !peeled.is_data())
}
