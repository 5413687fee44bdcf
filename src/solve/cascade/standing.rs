//! The first verdict on a message, from its own scores alone. Its neighbours go by that verdict,
//! and the message itself keeps the verdict unless it is unsure or breaks with its neighbours.

use crate::base::{BIT, Eighths};
use crate::recipe::Key;
use crate::solve::candidate::{Candidate, Candidates};
use crate::solve::verdict::{SUREST, Standing, Verdict};
use crate::tuning::context::{CHANCE_ODDS, LEAST_HIDDENNESS, MOST_HIDDENNESS, SETTLED_HIDDENNESS};
use crate::tuning::doubt::{
    AMONG_SHIFTS, BEYOND_DOUBT, CLEAR, FEWEST_FOREIGN, LETTERS_FOR_A_NAME, SURE_OVER_NOISE,
};

/// The scores of a message that its first verdict depends on.
pub struct Leads {
    /// How far the best key is ahead of the next best.
    pub over_rivals: Eighths,
    /// How far the best key is ahead of noise.
    pub over_noise: Eighths,
    /// How far plain text is behind the best key. This is 0 if plain text is the best.
    pub plain_gap: Eighths,
    /// How far the best key that changes the text is behind the best key of all.
    pub hidden_gap: Eighths,
}

/// The first verdict on a message whose best key is `key`. The confidence is the highest if the
/// scores leave no doubt, and otherwise 0 until a decision sets it.
#[inline(always)]
pub fn by_leads(key: Key, lang: u8, leads: Leads) -> Verdict {
    let Leads { over_rivals, over_noise, plain_gap, hidden_gap } = leads;
    let is_sure = (over_rivals >= CLEAR) & (over_noise >= SURE_OVER_NOISE);
    // One of 25 keys is the best by chance, so a hidden message pays for the choice of its key.
    let hidden = over_noise - hidden_gap - AMONG_SHIFTS;
    // A plain source may be all codes and figures, so plain text is never worse than noise.
    let plain = (over_noise - plain_gap).max(0);
    // Noise that is alike from line to line would add up small odds by chance. So odds for being
    // hidden are cut by `CHANCE_ODDS`, though not to less than even.
    let odds = (hidden - plain).min((hidden - plain - CHANCE_ODDS).max(0));
    // Neighbours are seldom as independent as they are taken to be, so only half of the odds
    // count: each whole bit becomes a half bit.
    let hiddenness = (odds / BIT).clamp(LEAST_HIDDENNESS, MOST_HIDDENNESS) as i8;
    let standing = if is_sure { Standing::Sure } else { Standing::Unsure };
    let confidence = if over_rivals.min(over_noise) >= BEYOND_DOUBT { SUREST } else { 0 };
    Verdict { key, lang, standing, hiddenness, confidence }
}

/// The first verdict on a message whose letter pairs have settled its `key`.
#[inline(always)]
pub fn by_pairs(key: Key, lang: u8) -> Verdict {
    let hiddenness = if key.shift == 0 { LEAST_HIDDENNESS } else { SETTLED_HIDDENNESS } as i8;
    Verdict { key, lang, standing: Standing::Sure, hiddenness, confidence: SUREST }
}

/// The first verdict on a message that has these `candidates`, and the best candidate. Returns
/// `None` if there are no candidates.
pub fn first_verdict(candidates: &Candidates) -> Option<(Verdict, Candidate)> {
    let best = candidates.list.iter().rev().max_by_key(|candidate| candidate.score)?;
    let gap_to_best_of = |wanted: &dyn Fn(&Candidate) -> bool| {
        let list = candidates.list.iter().filter(|candidate| wanted(candidate));
        list.map(|candidate| candidate.score)
            .max()
            .map_or(u8::MAX.into(), |score| best.score - score)
    };
    // Plain text in one alphabet is no rival to plain text in another.
    let is_rival = |candidate: &Candidate| {
        !(std::ptr::eq(candidate, best) || (candidate.is_plain() && best.is_plain()))
    };
    let leads = Leads {
        over_rivals: gap_to_best_of(&is_rival),
        over_noise: best.score - candidates.noise,
        plain_gap: gap_to_best_of(&Candidate::is_plain),
        hidden_gap: gap_to_best_of(&|candidate| !candidate.is_plain()),
    };
    Some((by_leads(best.key, best.lang, leads), *best))
}

/// Whether `text` is mostly words, and has enough letters to show a language. Only the first 128
/// bytes are looked at, so that the count of letters fits a byte.
#[inline]
pub fn is_prose(text: &[u8]) -> bool {
    if text.len() <= FEWEST_FOREIGN {
        return false;
    }
    let opening = text[..text.len().min(128)].trim_ascii();
    let letters: u8 =
        opening.iter().map(|byte| u8::from(byte.is_ascii_alphabetic() | !byte.is_ascii())).sum();
    usize::from(letters) >= FEWEST_FOREIGN.max(opening.len() * 7 / 10)
        && opening.contains(&b' ')
        && count_signs_of_names(opening) * LETTERS_FOR_A_NAME <= usize::from(letters)
}

/// How often `opening`, of at most 128 bytes, has a hump, an underscore, a brace or a backslash, as
/// the names in a program have.
fn count_signs_of_names(opening: &[u8]) -> usize {
    let is_sign = |[a, b]: &[u8; 2]| {
        (a.is_ascii_lowercase() & b.is_ascii_uppercase()) | matches!(b, b'_' | b'{' | b'\\')
    };
    opening.array_windows().map(|pair| u8::from(is_sign(pair))).sum::<u8>().into()
}
