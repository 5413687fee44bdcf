//! Pricing stretches, and having `decide` choose among the accounts of the same bytes: a hidden
//! string under one key or another, a plain string, or machine code and other data.

use std::cmp::Reverse;
use std::ops::Range;

use super::costs::{is_end, is_printable};
use super::key::{ByteKey, Width};
use super::stretch::Stretch;
use crate::base::Eighths;
use crate::recipe::Key;
use crate::score::noise::LONGEST_DATA;
use crate::score::{Price, Scorer};
use crate::solve::candidate::{Candidate, Candidates, Kind};
use crate::solve::decide::decide;
use crate::solve::prior::Prior;
use crate::tuning::strings::*;

/// A string that was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HiddenString {
    /// Where the string lies in the bytes that were searched.
    pub bytes: Range<usize>,
    pub key: ByteKey,
    pub width: Width,
    /// The chance, in ten-thousandths, that the string was hidden under `key`.
    pub confidence: u16,
    /// The plaintext, which is printable ASCII and tabs.
    pub text: Vec<u8>,
}

/// A stretch with its scores. Each is the log of the odds of one account against data.
struct Priced<'a> {
    stretch: Stretch<'a>,
    /// The characters of the stretch that were priced.
    text: Vec<u8>,
    /// The score of the hidden string, which has paid for its key and its rarity.
    hidden: Eighths,
    /// The score of the bytes as plain strings.
    plain: Eighths,
}

impl Priced<'_> {
    /// How far the hidden string is ahead of the better account in which nothing is hidden.
    fn lead(&self) -> Eighths {
        self.hidden - self.plain.max(0)
    }
}

/// The price of `text` as strings, with the bytes that no string has between them.
fn as_strings(scorer: &mut Scorer, text: &[u8]) -> Price {
    let between = text.iter().filter(|&&byte| !is_printable(byte));
    let between = between.map(|&byte| if is_end(byte) { BETWEEN_STRINGS } else { UNPRINTABLE });
    let mut sum = Price { total: between.sum(), ..Price::default() };
    for string in text.split(|&byte| !is_printable(byte)).filter(|string| !string.is_empty()) {
        let price = scorer.price(string);
        sum.total += price.total;
        sum.score += price.score;
    }
    sum
}

/// The cost of `bytes` as data, by the scorer's codes that know nothing beforehand.
fn as_data(scorer: &mut Scorer, bytes: &[u8]) -> Eighths {
    bytes.chunks(LONGEST_DATA).map(|part| scorer.as_data(part)).sum()
}

/// Prices `stretch`, unless it is so far behind data that it can neither win nor cast doubt.
fn price<'a>(scorer: &mut Scorer, stretch: Stretch<'a>) -> Option<Priced<'a>> {
    let reading = stretch.reading;
    let key = reading.key;
    let text = Vec::from_iter(stretch.plaintext().take(LONGEST_PRICED));
    let letters = text.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    if letters * CHARACTERS_FOR_A_LETTER < text.len() && stretch.crib.is_none() {
        return None;
    }
    let words = as_strings(scorer, &text);
    let mut cost = words.total + key.cost() + HIDDEN_STRING;
    let mut plain_refund = 0;
    if let Some(crib) = &stretch.crib {
        // The user has supplied the word, so the string does not pay for spelling it. Nor does a
        // plain string that has the word in another case.
        let stored = Vec::from_iter(reading.ciphertext(crib.bytes.clone()));
        let word = Vec::from_iter(stored.iter().map(|&byte| key.decrypt(byte)));
        cost += CRIB_MATCH - as_strings(scorer, &word).total;
        cost += if crib.is_as_typed { 0 } else { CRIB_IN_OTHER_CASE };
        if stored.eq_ignore_ascii_case(&word) {
            plain_refund = as_strings(scorer, &stored).total;
        }
    }

    // A table may keep to a narrow range, which the key has turned into random letters.
    let narrow_table = key.cost() + NARROW_TABLE;
    let as_random_letters = words.total + words.score + narrow_table;
    let as_code = text.len() as Eighths * BYTE_OF_CODE;
    let is_negligible = |data: Eighths| data - cost < -NEGLIGIBLE && stretch.crib.is_none();
    if is_negligible(as_code.min(as_random_letters)) {
        return None;
    }
    let ciphertext = Vec::from_iter(reading.ciphertext(stretch.bytes.clone()).take(LONGEST_PRICED));
    let steps = Vec::from_iter(ciphertext.array_windows().map(|&[a, b]| b.wrapping_sub(a)));
    let mut data = as_code.min(as_random_letters);
    for (bytes, extra) in [(&text, narrow_table), (&steps, COUNTING_TABLE), (&ciphertext, 0)] {
        data = data.min(as_data(scorer, bytes) + extra);
        if is_negligible(data) {
            return None;
        }
    }
    let plain = data - as_strings(scorer, &ciphertext).total + plain_refund;
    Some(Priced { stretch, text, hidden: data - cost, plain })
}

/// Adds `stretch` to `priced`. If the stretch loses as a whole, it may have grown into a table beside
/// a hidden string, so each of its long strings is added in its place.
fn add_priced<'a>(scorer: &mut Scorer, stretch: Stretch<'a>, priced: &mut Vec<Priced<'a>>) {
    let whole = price(scorer, stretch.clone());
    let stands = stretch.crib.is_some() || whole.as_ref().is_some_and(|whole| whole.lead() > 0);
    if stands || stretch.plaintext().all(is_printable) {
        return priced.extend(whole);
    }
    for (bytes, text) in stretch.strings() {
        if text.len() >= SHORTEST {
            priced.extend(price(scorer, Stretch { bytes, ..stretch.clone() }));
        }
    }
}

/// What `decide` makes of the first of several rivals.
struct Weighed {
    confidence: u16,
    is_chosen: bool,
}

/// Weighs the first of `rivals` against the others, against the plain string and against data.
fn weigh(rivals: &[Priced], prior: &Prior) -> Weighed {
    let leader = &rivals[0];
    let mut candidates = Candidates::default();
    for (number, rival) in rivals.iter().enumerate() {
        // A rival with the leader's text or the leader's key casts no doubt on the leader.
        let agrees =
            rival.text == leader.text || rival.stretch.reading.key == leader.stretch.reading.key;
        if number == 0 || !agrees {
            // The rivals' bytes differ at their ends, so each keeps only its lead.
            let score = rival.lead() + leader.plain.max(0);
            let shift = Candidate::shift(Key::default(), 0, score);
            // The score has paid for the key, as a recipe's does. No plan is ever asked for.
            candidates.list.push(Candidate { kind: Kind::Recipe(0), ..shift });
        }
    }
    candidates.list.push(Candidate::shift(Key::default(), 0, leader.plain));
    let decision = decide(&candidates, prior);
    Weighed {
        confidence: decision.confidence(&candidates, Some(0)),
        is_chosen: decision.choice == Some(0),
    }
}

/// Adds the strings of `stretch` to `found`. If the stretch `is_chosen`, those are all its strings
/// that read as text. Otherwise only a string that holds a crib is added.
fn add_strings(stretch: &Stretch, confidence: u16, is_chosen: bool, found: &mut Vec<HiddenString>) {
    let reading = stretch.reading;
    for (bytes, text) in stretch.strings() {
        let has_crib = stretch.crib.as_ref().is_some_and(|crib| bytes.contains(&crib.bytes.start));
        let is_changed = !reading.ciphertext(bytes.clone()).eq(text.iter().copied());
        let is_text = text.len() >= SHORTEST || reading.gain(bytes.start, &text) >= SHORT_GAIN;
        if has_crib || (is_chosen && is_changed && is_text) {
            found.push(HiddenString {
                bytes,
                key: reading.key,
                width: reading.width,
                confidence,
                text,
            });
        }
    }
}

/// Decides on `group`, whose stretches overlap in a chain, and adds their strings to `found`.
fn judge_group(mut group: Vec<Priced>, prior: &Prior, found: &mut Vec<HiddenString>) {
    group.sort_by_key(|priced| (Reverse(priced.lead()), priced.stretch.reading.key));
    while let Some(leader) = group.first().map(|leader| leader.stretch.clone()) {
        let is_rival = |other: &mut Priced| other.stretch.is_rival_of(&leader);
        let mut rivals = Vec::from_iter(group.extract_if(.., is_rival));
        let Weighed { mut confidence, is_chosen } = weigh(&rivals, prior);
        if !is_chosen {
            // A crib is listed even if it may be there by chance, under the likeliest of its keys.
            let Some(place) = rivals.iter().position(|rival| rival.stretch.crib.is_some()) else {
                continue;
            };
            rivals.swap(0, place);
            confidence = weigh(&rivals, prior).confidence;
        }
        add_strings(&rivals[0].stretch, confidence, is_chosen, found);
    }
}

/// The hidden strings among `stretches`, in the order of their offsets.
pub fn judge(scorer: &mut Scorer, prior: &Prior, stretches: Vec<Stretch>) -> Vec<HiddenString> {
    let mut all = Vec::new();
    stretches.into_iter().for_each(|stretch| add_priced(scorer, stretch, &mut all));
    all.sort_by_key(|priced| priced.stretch.bytes.start);
    let mut found = Vec::new();
    let mut group = Vec::new();
    let mut group_end = 0;
    for priced in all {
        if priced.stretch.bytes.start >= group_end {
            judge_group(std::mem::take(&mut group), prior, &mut found);
        }
        group_end = group_end.max(priced.stretch.bytes.end);
        group.push(priced);
    }
    judge_group(group, prior, &mut found);
    found.sort_by_key(|string| string.bytes.start);
    found
}
