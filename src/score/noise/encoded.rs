//! Telling encoded data, such as Base64, at sight. Reading such data as words would cost as much as
//! hundreds of sentences, and find nothing.

use super::data::is_coded;
use crate::kernel::{LONGEST_SAMPLED, PairSample, WHOLE_SAMPLE};
use crate::tuning::noise::*;
use crate::tuning::pairs::FITS;
use crate::tuning::spans::SHORTEST_CODING;

/// How like encoded data a message looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noisy {
    Maybe,
    Surely,
}

/// Whether `text` is one long run of Base64's characters in random case, whose pairs did not fit.
#[inline]
pub fn looks_noisy(text: &[u8], sample: PairSample) -> Option<Noisy> {
    // Most text has a space, and one branch on that is easier to predict than one on the margin.
    let opening = text.first_chunk::<WHOLE_SAMPLE>().filter(|_| text.len() > WHOLE_SAMPLE)?;
    if opening.iter().fold(sample.margin >= 3 * FITS, |found, &byte| found | (byte == b' ')) {
        return None;
    }
    let [humps, digits, seen] = humps(text)?;
    let is_random = humps * BYTES_FOR_A_SURE_HUMP >= seen && digits * BYTES_FOR_A_DIGIT >= seen;
    let is_sure = sample.margin == 0 && is_random && text.len() <= LONGEST_SAMPLED;
    (humps * BYTES_FOR_A_HUMP >= seen && (text.len() <= LONGEST_SAMPLED || !text.contains(&b' ')))
        .then_some(if is_sure { Noisy::Surely } else { Noisy::Maybe })
}

/// Whether a `text` of any length, which gives no words under any shift, looks like Base64.
pub fn looks_coded(text: &[u8]) -> bool {
    let is_hump = |[a, b]: &&[u8; 2]| a.is_ascii_lowercase() && b.is_ascii_uppercase();
    text.len() >= SHORTEST_CODING
        && (text.len().is_multiple_of(4) || !text.iter().all(u8::is_ascii_alphabetic))
        && text.iter().all(|&byte| is_coded(byte))
        && text.array_windows().filter(is_hump).count() * BYTES_FOR_A_HUMP
            >= text.len().max(2 * BYTES_FOR_A_HUMP)
}

/// The humps in the opening of `text`, its digits before letters, and the places tried, if it has
/// only Base64's characters.
fn humps(text: &[u8]) -> Option<[usize; 3]> {
    // Sums of a fixed number of bytes compile to vector code. The last of them overlap.
    let (mut humps, mut digits, mut seen) = (0, 0, 0);
    for start in (0..text.len().min(LONGEST_SAMPLED) - 1).step_by(32) {
        let Some(part) = text[start.min(text.len() - 33)..].first_chunk::<33>() else { break };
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
    Some([humps, digits, seen])
}
