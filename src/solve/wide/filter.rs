//! Which messages of a batch need the search. A sure shift that gives tidy prose stands without it.

use super::judge::Reading;
use super::search::{Search, may_be_symbol_shift};
use crate::cipher::Key;
use crate::kernel::{OddPairs, PairCounts, Shifted};
use crate::options::Cipher;
use crate::score::{Oddness, first_odd_pairs};
use crate::solve::ciphers::Parts;
use crate::solve::setup::Setup;
use crate::solve::verdict::{Answer, CERTAIN, Standing, Texts, Verdict, Verdicts};
use crate::tuning::search::{ENOUGH_LETTERS, LONGEST_WORD, SHORTEST};

/// A sure shift is checked on this many of its last bytes.
const SCANNED_BYTES: usize = 64;

pub struct Filter<'a> {
    setup: &'a Setup,
    odd_pairs: Vec<OddPairs>,
    /// For each message that is prose under its shift: whether it has marks that lie just beside the
    /// letters. And the same in one language.
    strays: [Vec<Option<bool>>; 2],
}

impl<'a> Filter<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let odd_pairs = first_odd_pairs(&setup.languages, Oddness::MILD);
        Self { setup, odd_pairs, strays: Default::default() }
    }

    /// Scans each message that is sure of its shift, until one language fits it.
    fn scan(&mut self, texts: Texts, verdicts: &[Verdict]) {
        let strays = |PairCounts { odd, letters, has_space, has_strays, .. }, len| {
            let is_word = letters as usize == len && len <= LONGEST_WORD;
            let has_enough = (2 * letters as usize > len) | (letters >= ENOUGH_LETTERS);
            ((12 * odd <= letters + 12) & has_enough & (has_space | is_word)).then_some(has_strays)
        };
        let [all, more] = &mut self.strays;
        all.clear();
        all.resize(verdicts.len(), None);
        more.resize(verdicts.len(), None);
        for pairs in &self.odd_pairs {
            let wanted = texts.messages.iter().zip(verdicts).zip(&*all).map(|((m, own), known)| {
                let (shift, len) = (own.key.shift, m.len().min(SCANNED_BYTES));
                let is_open =
                    known.is_none() & (own.standing == Standing::Sure) & own.key.is_usual();
                is_open.then_some(Shifted { pairs, shift, start: m.end as usize - len, len })
            });
            self.setup.kernel.count_pairs(texts.bytes, wanted, strays, more);
            all.iter_mut().zip(&*more).for_each(|(known, &more)| *known = known.or(more));
        }
    }

    /// Whether the `shift` that makes `text` prose is beyond the doubt of other ciphers.
    #[inline]
    fn stands(&self, text: &[u8], shift: u8, has_strays: bool) -> bool {
        // A small shift of all symbols leaves most letters among the letters, but not the marks.
        let is_tidy = !has_strays
            & matches!(text, [.., b'.' | b'?' | b'!'] | [.., b'.' | b'?' | b'!', b'"' | b'\''])
            & (text[0].is_ascii_alphabetic() | (text[0] == b'"'));
        // A reversed text has much the same pairs, but starts with its last word or its full stop.
        let may_be_reversed = self.setup.ciphers.unwrap
            && matches!(text[0], b'a'..=b'z' | b'.' | b'?' | b'!' | b'"' | b')' | b'\'');
        is_tidy || !(may_be_reversed || may_be_symbol_shift(text, shift))
    }

    /// Searches the messages whose verdict on Caesar's cipher does not stand.
    pub fn widen(&mut self, search: &mut Search, texts: Texts, verdicts: &mut Verdicts) {
        verdicts.may_borrow = true;
        self.scan(texts, &verdicts.list);
        for (index, text) in texts.iter().enumerate().filter(|entry| !entry.1.is_empty()) {
            let own = verdicts.list[index];
            let stands = |strays| self.stands(text, own.key.shift, strays);
            // In a word or two, no other key can pay for itself.
            let is_short =
                || text.len() < SHORTEST && !search.is_narrow() && !may_be_symbol_shift(text, 1);
            if !self.strays[0][index].is_some_and(stands) && !is_short() {
                let parts = search.parts(text);
                verdicts.set(index, conclude(search, parts, own));
            }
        }
    }
}

/// The answer for `parts`, whose `own` verdict is that on Caesar's cipher, or blank if it has none.
pub fn conclude(search: &mut Search, parts: Parts, own: Verdict) -> Answer {
    let setup = search.setup;
    let shift = search.ciphers.contains(&Cipher::Caesar).then_some(own.key);
    let has_letters =
        |part: &Vec<u8>| setup.languages.families.iter().any(|family| family.occurs_in(part));
    let is_blank =
        own.standing == Standing::Blank && search.told.is_empty() && !parts.iter().any(has_letters);
    match search.run(parts, shift).as_ref().map(Reading::answer) {
        Some(Answer { plan: None, .. }) | None if is_blank => own.into(),
        // The judge has seen only the best shift, and the cascade has weighed that against the rest.
        Some(Answer { verdict, plan: None })
            if shift
                .is_some_and(|key| key == verdict.key || (key.shift | verdict.key.shift) == 0) =>
        {
            let is_sure = own.standing == Standing::Sure && verdict.confidence > CERTAIN / 2;
            let standing = if is_sure { Standing::Sure } else { Standing::Unsure };
            Verdict { confidence: own.confidence.min(verdict.confidence), standing, ..own }.into()
        }
        Some(answer) => answer,
        None => Verdict { key: Key::default(), standing: Standing::Withheld, confidence: 0, ..own }
            .into(),
    }
}
