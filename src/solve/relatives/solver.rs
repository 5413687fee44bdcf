//! The solver for a run with other ciphers or wrappings. Caesar's goes first, and only the messages
//! that it leaves in doubt are searched.

use super::scale::{Hypothesis, Parts};
use super::search::{Effort, Search};
use crate::cipher::{Key, Plan, Recipe};
use crate::kernel::{OddPairs, Swatch, Texture};
use crate::options::Cipher;
use crate::score::{Oddness, first_odd_pairs};
use crate::solve::caesar::Cascade;
use crate::solve::menu::Menu;
use crate::solve::setup::Setup;
use crate::solve::solver::{Detail, Solver, Texts};
use crate::solve::verdict::{Answer, CERTAIN, Standing, Verdict, Verdicts};

/// An answer this sure may be leaned on.
const SURE: u16 = 9990;
/// With fewer bytes than this, all letters but for a last mark, only a shift can be told from chance.
const SHORTEST: usize = 8;
/// A sure shift is checked on this many of its last bytes.
const FELT_BYTES: usize = 64;

/// What the texture of a message says, if its pairs fit its shift.
#[derive(Clone, Copy)]
struct Look {
    is_prose: bool,
    has_strays: bool,
}

pub struct Relatives<'a> {
    setup: &'a Setup,
    menu: &'a Menu,
    cascade: Option<Cascade<'a>>,
    search: Search<'a>,
    odd_pairs: Vec<OddPairs>,
    /// For each message, and the same in one language.
    looks: [Vec<Option<Look>>; 2],
}

impl Hypothesis {
    pub fn answer(&self) -> Answer {
        let (key, standing) = (
            self.recipe.key(),
            if self.confidence >= SURE { Standing::Sure } else { Standing::Plain },
        );
        let verdict = Verdict { key, lang: self.lang, standing, confidence: self.confidence };
        Answer { verdict, plan: key.is_planned.then_some(Plan::Recipe(self.recipe)) }
    }
}

impl<'a> Relatives<'a> {
    pub fn new(setup: &'a Setup, menu: &'a Menu) -> Self {
        let cascade = menu.has(Cipher::Caesar).then(|| Cascade::new(setup));
        Self {
            setup,
            menu,
            cascade,
            search: Search::new(setup, menu),
            odd_pairs: first_odd_pairs(&setup.languages, Oddness::MILD),
            looks: Default::default(),
        }
    }

    /// Notes how each message that is sure of its shift looks, in the first language that it fits.
    fn feel(&mut self, texts: Texts, verdicts: &[Verdict]) {
        let look = |texture: Texture, len| {
            (12 * texture.odd <= texture.letters + 12).then_some(Look {
                is_prose: (texture.has_space | (len < 2 * SHORTEST))
                    & (2 * texture.letters as usize > len),
                has_strays: texture.has_strays,
            })
        };
        let [looks, more] = &mut self.looks;
        looks.clear();
        looks.resize(verdicts.len(), None);
        more.resize(verdicts.len(), None);
        for pairs in self.odd_pairs.iter().filter(|_| self.menu.cribs.is_empty()) {
            let all = texts.messages.iter().zip(verdicts).zip(&*looks);
            let swatches = all.map(|((message, verdict), look)| {
                let len = message.len().min(FELT_BYTES);
                let (shift, start) = (verdict.key.shift, message.end as usize - len);
                (look.is_none() & (verdict.standing == Standing::Sure) & verdict.key.is_usual())
                    .then_some(Swatch { pairs, shift, start, len })
            });
            self.setup.kernel.feel(texts.bytes, swatches, look, more);
            looks.iter_mut().zip(&*more).for_each(|(look, &more)| *look = look.or(more));
        }
    }

    /// Whether the shift `key` of `text`, which has this `look`, is beyond the doubt of other ciphers.
    #[inline]
    fn stands(&self, text: &[u8], key: Key, look: Option<Look>) -> bool {
        if text.len() < SHORTEST {
            return text
                .iter()
                .rev()
                .skip(1)
                .all(|&byte| byte.is_ascii_alphabetic() || byte == b' ');
        }
        let Some(Look { is_prose, has_strays }) = look else { return false };
        // A small shift of all symbols leaves most letters among the letters, but not the marks.
        let is_tidy = !has_strays
            & matches!(text[text.len() - 1], b'.' | b'?' | b'!' | b'"' | b'\'')
            & (text[0].is_ascii_alphabetic() | (text[0] == b'"'));
        // A reversed text has much the same pairs, but starts with its full stop or ends in a capital.
        let may_be_reversed = || self.menu.unwrap && !text[0].is_ascii_uppercase();
        is_prose && (is_tidy || !(may_be_reversed() || self.search.has_rival(text, key)))
    }
}

/// The answer for `parts`, whose `own` verdict is that of Caesar's solver, or blank if it has none.
pub fn conclude(search: &mut Search, parts: Parts, own: Verdict) -> Answer {
    let shift = search.menu().has(Cipher::Caesar).then_some(own.key);
    match search.run(parts, shift, Effort::Enough).map(|found| found.answer()) {
        Some(Answer { plan: None, .. }) | None
            if own.standing == Standing::Blank && search.is_letterless() =>
        {
            own.into()
        }
        // Among shifts, Caesar's solver knows best.
        Some(Answer { plan: None, .. }) if shift.is_some() => {
            let others: u16 = search
                .found()
                .iter()
                .filter(|found| found.recipe.key().is_planned)
                .map(|found| found.confidence)
                .sum();
            Verdict { confidence: own.confidence.min(CERTAIN.saturating_sub(others)), ..own }.into()
        }
        Some(answer) => answer,
        None => Verdict { key: Key::default(), standing: Standing::Withheld, confidence: 0, ..own }
            .into(),
    }
}

impl Solver for Relatives<'_> {
    fn solve(&mut self, texts: Texts, detail: Detail, verdicts: &mut Verdicts) {
        if let ([rule], false) = (&self.menu.told[..], self.menu.unwrap) {
            let recipe = Recipe::PLAIN.with(*rule);
            let verdict = Verdict { key: recipe.key(), ..self.setup.told(0) };
            return self.impose(
                &Answer { verdict, plan: Some(Plan::Recipe(recipe)) },
                texts,
                detail,
                verdicts,
            );
        }
        match &mut self.cascade {
            Some(cascade) => cascade.solve(texts, detail, verdicts),
            None => verdicts.fill(texts.messages.len(), self.setup.blank()),
        }
        verdicts.may_borrow = true;
        self.feel(texts, &verdicts.list);
        for (index, text) in texts.iter().enumerate().filter(|entry| !entry.1.is_empty()) {
            let own = verdicts.list[index];
            if self.cascade.is_none() || !self.stands(text, own.key, self.looks[0][index]) {
                let parts = self.search.parts(text);
                verdicts.set(index, conclude(&mut self.search, parts, own));
            }
        }
    }
}
