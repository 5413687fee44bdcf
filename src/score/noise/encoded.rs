//! Telling encoded data, such as Base64, at sight. Reading such data as words would cost as much as
//! hundreds of sentences, and find nothing.
//!
//! The main sign of Base64 is its many *humps*, which are capitals that follow a small letter.

use super::data::is_coded;
use crate::base::text::{has_any, is_one_of};
use crate::kernel::{LONGEST_SAMPLED, PairSample, WHOLE_SAMPLE};
use crate::tuning::noise::*;
use crate::tuning::pairs::FITS;
use crate::tuning::spans::SHORTEST_CODING;

/// How like encoded data a message looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noisy {
    /// The message has the humps of Base64, but camelCase may have as many.
    Maybe,
    /// The message has the humps and the digits of Base64, and no shift makes its pairs beat noise.
    Surely,
}

/// Whether `text` is one long run of Base64's characters in random case. Returns `None` if the text
/// is not, or if its `sample` of letter pairs fits some shift well.
#[inline]
pub fn looks_noisy(text: &[u8], sample: PairSample) -> Option<Noisy> {
    // Most text has a space, so one branch on both tests is easier to predict than a branch on the
    // margin.
    let opening = text.first_chunk::<WHOLE_SAMPLE>().filter(|_| text.len() > WHOLE_SAMPLE)?;
    if opening.iter().fold(sample.margin >= 3 * FITS, |found, &byte| found | (byte == b' ')) {
        return None;
    }
    let Signs { humps, digits, seen } = count_signs(text)?;
    let is_random = humps * BYTES_FOR_A_SURE_HUMP >= seen && digits * BYTES_FOR_A_DIGIT >= seen;
    let is_sure = sample.margin == 0 && is_random && text.len() <= LONGEST_SAMPLED;
    // Only the opening of a long text has been counted, so the rest must at least have no space.
    (humps * BYTES_FOR_A_HUMP >= seen && (text.len() <= LONGEST_SAMPLED || !text.contains(&b' ')))
        .then_some(if is_sure { Noisy::Surely } else { Noisy::Maybe })
}

/// Whether `text` looks like Base64. Unlike [`looks_noisy`], this takes short texts too, so the
/// caller must know that no shift gives words.
pub fn looks_coded(text: &[u8]) -> bool {
    let is_hump = |[a, b]: &&[u8; 2]| a.is_ascii_lowercase() && b.is_ascii_uppercase();
    text.len() >= SHORTEST_CODING
        && (text.len().is_multiple_of(4) || !text.iter().all(u8::is_ascii_alphabetic))
        && text.iter().all(|&byte| is_coded(byte))
        && text.array_windows().filter(is_hump).count() * BYTES_FOR_A_HUMP
            >= text.len().max(2 * BYTES_FOR_A_HUMP)
}

/// Whether `text` is whole groups of four of Base64's characters, as each line of folded Base64 is.
#[inline]
pub fn is_whole_base64(text: &[u8]) -> bool {
    text.len().is_multiple_of(4) && text.iter().all(|&byte| is_coded(byte))
}

/// Whether `text` is longer than any name, and has only the characters of a coding, many of which are
/// digits. Such a text may lack humps, as Base32 does. Some stretch of it spells words by chance.
#[inline]
pub fn is_long_coding(text: &[u8]) -> bool {
    text.len() > LONGEST_SAMPLED
        && !has_any(text, |byte| !is_coded(byte) & !is_one_of(byte, b"\r\n"))
        && text.iter().filter(|byte| byte.is_ascii_digit()).count() * BYTES_FOR_A_DIGIT
            >= text.len()
}

/// The signs of Base64 among the pairs of bytes in the opening of a text.
struct Signs {
    humps: usize,
    /// The number of digits that a letter follows.
    digits: usize,
    /// The number of pairs that were looked at.
    seen: usize,
}

/// Counts the signs in the opening of `text`, which must have more than 32 bytes. Returns `None` if
/// the opening has a character that Base64 lacks.
fn count_signs(text: &[u8]) -> Option<Signs> {
    let mut humps = 0;
    let mut digits = 0;
    let mut seen = 0;
    // Sums over a fixed number of bytes compile to vector code. So the last part has the full
    // length too, and may overlap the part before it.
    for start in (0..text.len().min(LONGEST_SAMPLED) - 1).step_by(32) {
        let Some(part) = text[start.min(text.len() - 33)..].first_chunk::<33>() else { break };
        // Counts the pairs whose bytes pass the two tests.
        macro_rules! count {
            ($first:expr, $second:expr) => {
                (0..32).map(|i| u8::from($first(&part[i]) & $second(&part[i + 1]))).sum::<u8>()
            };
        }
        if count!(|&byte| is_coded(byte), |_| true) < 32 {
            return None;
        }
        humps += usize::from(count!(u8::is_ascii_lowercase, u8::is_ascii_uppercase));
        digits += usize::from(count!(u8::is_ascii_digit, u8::is_ascii_alphabetic));
        seen += 32;
    }
    Some(Signs { humps, digits, seen })
}
