//! The first verdict on a message, from its own scores alone. Its neighbours go by that verdict, and
//! the message itself keeps the verdict unless it is unsure or breaks with its neighbours.

use crate::base::{BIT, Eighths};
use crate::recipe::Key;
use crate::solve::candidate::{Candidate, Candidates};
use crate::solve::verdict::{SUREST, Standing, Verdict};
use crate::tuning::context::{CHANCE_ODDS, LEAST_HIDDENNESS, MOST_HIDDENNESS, SETTLED_HIDDENNESS};
use crate::tuning::doubt::{AMONG_SHIFTS, BEYOND_DOUBT, CLEAR, FEWEST_FOREIGN, SURE_OVER_NOISE};

/// The scores of a message that its first verdict depends on.
pub struct Leads {
    /// How far the best key is ahead of the next, and of noise.
    pub over_rivals: Eighths,
    pub over_noise: Eighths,
    /// How far plain text is behind the best key, and how far the best other key is.
    pub plain_gap: Eighths,
    pub hidden_gap: Eighths,
}

/// The first verdict on a message whose best key is `key`. Its confidence is the highest if the
/// scores leave no doubt, and otherwise 0 until a decision sets it.
#[inline(always)]
pub fn by_leads(key: Key, lang: u8, leads: Leads) -> Verdict {
    let Leads { over_rivals, over_noise, plain_gap, hidden_gap } = leads;
    let is_sure = (over_rivals >= CLEAR) & (over_noise >= SURE_OVER_NOISE);
    // One of 25 keys is the best by chance, and a plain source may be all codes and figures.
    let hidden = over_noise - hidden_gap - AMONG_SHIFTS;
    let plain = (over_noise - plain_gap).max(0);
    // Noise that is alike from line to line would add up small odds by chance.
    let odds = (hidden - plain).min((hidden - plain - CHANCE_ODDS).max(0));
    // Neighbours are seldom as independent as they are taken to be, so half of the odds count.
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

/// The first verdict on a message that has these `candidates`, and the best of those.
pub fn first_verdict(candidates: &Candidates) -> Option<(Verdict, Candidate)> {
    let best = candidates.list.iter().rev().max_by_key(|own| own.score)?;
    let gap = |wanted: &dyn Fn(&Candidate) -> bool| {
        let scores = candidates.list.iter().filter(|own| wanted(own)).map(|own| own.score);
        scores.max().map_or(u8::MAX.into(), |score| best.score - score)
    };
    let leads = Leads {
        over_rivals: gap(&|own| !(std::ptr::eq(own, best) || (own.is_plain() && best.is_plain()))),
        over_noise: best.score - candidates.noise,
        plain_gap: gap(&Candidate::is_plain),
        hidden_gap: gap(&|own| !own.is_plain()),
    };
    Some((by_leads(best.key, best.lang, leads), *best))
}

/// Whether `text` is mostly words, and enough of them to show a language.
#[inline]
pub fn is_prose(text: &[u8]) -> bool {
    if text.len() <= FEWEST_FOREIGN {
        return false;
    }
    let words = text[..text.len().min(128)].trim_ascii();
    let letters: u8 =
        words.iter().map(|byte| u8::from(byte.is_ascii_alphabetic() | !byte.is_ascii())).sum();
    usize::from(letters) >= FEWEST_FOREIGN.max(words.len() * 7 / 10) && words.contains(&b' ')
}
