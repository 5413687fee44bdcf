//! The early exit for encoded data, such as Base64. Reading it as words would cost as much as
//! hundreds of sentences, and find nothing.

use super::finding::FITS;
use super::screen::Screen;
use crate::base::bits::{BIT, Eighths, FINE_BIT};
use crate::kernel::{Glance, LONGEST_GLANCE, WHOLE_GLANCE};
use crate::tuning::spans::SHORTEST_CODING;

/// Base64 has a capital after a small letter in one place out of six. Even camelCase seldom has in
/// one of this many, and its pairs then fit.
const BYTES_FOR_A_HUMP: usize = 20;

/// Nearly all of Base64 has one in this many, and a digit before a letter in one of that many.
/// camelCase may have the humps, and pairs as bad as noise, but not the digits too.
const BYTES_FOR_A_SURE_HUMP: usize = 10;
const BYTES_FOR_A_DIGIT: usize = 20;
/// Noise is taken to be at least this far behind "not language", as its words would be.
pub const NOISE_SCORE: Eighths = -20 * BIT;

/// How like encoded data a message looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noisy {
    Maybe,
    Surely,
}

/// Whether `text` is one long run of Base64's characters in random case, whose pairs did not fit.
#[inline]
pub fn looks_noisy(text: &[u8], glance: Glance) -> Option<Noisy> {
    // Most text has a space, and one branch on that is easier to predict than one on the margin.
    let opening = text.first_chunk::<WHOLE_GLANCE>().filter(|_| text.len() > WHOLE_GLANCE)?;
    if opening.iter().fold(glance.margin >= 3 * FITS, |found, &byte| found | (byte == b' ')) {
        return None;
    }
    let [humps, digits, seen] = humps(text)?;
    let is_random = humps * BYTES_FOR_A_SURE_HUMP >= seen && digits * BYTES_FOR_A_DIGIT >= seen;
    let is_sure = glance.margin == 0 && is_random && text.len() <= LONGEST_GLANCE;
    (humps * BYTES_FOR_A_HUMP >= seen && (text.len() <= LONGEST_GLANCE || !text.contains(&b' ')))
        .then_some(if is_sure { Noisy::Surely } else { Noisy::Maybe })
}

/// The same for a text of any length that is known to give no words under any shift.
pub fn looks_coded(text: &[u8]) -> bool {
    let is_hump = |[a, b]: &&[u8; 2]| a.is_ascii_lowercase() && b.is_ascii_uppercase();
    text.len() >= SHORTEST_CODING
        && text.iter().all(|&byte| is_coded(byte))
        && text.array_windows().filter(is_hump).count() * BYTES_FOR_A_HUMP
            >= text.len().max(2 * BYTES_FOR_A_HUMP)
}

#[inline(always)]
fn is_coded(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
        | (byte == b'+')
        | (byte == b'/')
        | (byte == b'=')
        | (byte == b'-')
        | (byte == b'_')
}

/// The humps in the opening of `text`, its digits before letters, and the places tried, if it has
/// only Base64's characters.
fn humps(text: &[u8]) -> Option<[usize; 3]> {
    // Sums of a fixed number of bytes compile to vector code. The last of them overlap.
    let (mut humps, mut digits, mut seen) = (0, 0, 0);
    for start in (0..text.len().min(LONGEST_GLANCE) - 1).step_by(32) {
        let Some(part) = text[start.min(text.len() - 33)..].first_chunk::<33>() else { break };
        if (0..32).map(|i| u8::from(is_coded(part[i]))).sum::<u8>() < 32 {
            return None;
        }
        humps += usize::from(
            (0..32)
                .map(|i| u8::from(part[i].is_ascii_lowercase() & part[i + 1].is_ascii_uppercase()))
                .sum::<u8>(),
        );
        digits += usize::from(
            (0..32)
                .map(|i| u8::from(part[i].is_ascii_digit() & part[i + 1].is_ascii_alphabetic()))
                .sum::<u8>(),
        );
        seen += 32;
    }
    Some([humps, digits, seen])
}

/// The score of the best shift, if all pairs of `text` put "not language" ahead of it.
pub fn is_noise(screen: &mut Screen, text: &[u8]) -> Option<Eighths> {
    let best = screen.margin(text)?;
    (best < 0).then(|| (best / FINE_BIT).max(-100) as Eighths * BIT + NOISE_SCORE)
}

#[test]
fn base64_is_noise_and_long_names_are_not() {
    let setup = crate::solve::Setup::english();
    let mut screen = Screen::new(&setup);
    let mut check = |text: &str| {
        looks_noisy(text.as_bytes(), Glance::default()).is_some_and(|noisy| {
            noisy == Noisy::Surely || is_noise(&mut screen, text.as_bytes()).is_some()
        })
    };
    assert!(check("q83vEjRWeJq83vEjRWeJCrze8SNFZ4mrzvEjRWeJq83vEjRWkZxQ+/Pw=="));
    for text in [
        "AbstractSingletonProxyFactoryBeanLocator",
        "tHeFeRrYlEaVeSaTnOoNaNdWeShAlLbEoNiT",
        "the key is q83vEjRWeJq83vEjRWeJCrze8SNFZ4mrzv",
    ] {
        assert!(!check(text), "{text}");
    }
}
