//! Gathering the candidates for one message from everything that proposes any.

use super::candidate::{Candidates, Kind};
use super::cascade::{Cascade, Request, Rescorer};
use super::findings::Known;
use super::other_ciphers::{Search, looks_symbol_shifted};
use super::prior::Prior;
use super::spans::{self, CodedSpan, Spanner, Tools};
use super::verdict::{Detail, Text};
use crate::config::Config;
use crate::options::Cipher;
use crate::recipe::Key;
use crate::score::Scorer;

/// Which candidates are wanted besides the shifts of the whole message and the known recipes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Scope {
    pub spans: bool,
    /// Shifts of all symbols, as rivals that cannot be written.
    pub symbols: bool,
}

pub struct Proposer<'a> {
    config: &'a Config,
    pub scorer: Scorer<'a>,
    pub cascade: Cascade<'a>,
    spanner: Spanner<'a>,
    /// The result of the last call.
    pub candidates: Candidates,
    /// The last message's shifts with its recipes, which are measured against those shifts.
    recipes: Candidates,
}

impl<'a> Proposer<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self {
            config,
            scorer: Scorer::new(&config.languages, config.kernel),
            cascade: Cascade::new(config),
            spanner: Spanner::new(config),
            candidates: Candidates::default(),
            recipes: Candidates::default(),
        }
    }

    /// Replaces the candidates with the shifts of all of `text`.
    #[inline]
    pub fn shifts(&mut self, text: &[u8], known: &Known, prior: &Prior) {
        let Self { config, scorer, cascade, candidates, .. } = self;
        let languages = prior.outlook.languages;
        let is_current =
            languages == cascade.expected && config.languages.expected_models().len() == 1;
        match *known {
            Known { recipes: Some(all), .. } if !config.has_shifts(prior.outlook.given) => {
                all.copy_shifts_to(candidates)
            }
            Known { lanes: Some(lanes), .. } if is_current || known.is_encoded() => {
                cascade.propose_lanes(lanes, &cascade.expected, text, Some(prior), candidates);
            }
            Known { shifts: Some(all), .. }
                if is_current && prior.favoured_keys().all(|key| all.covers(key)) =>
            {
                candidates.clone_from(all);
            }
            _ => cascade.propose(scorer, text, prior, candidates),
        }
        prior.keep_allowed(config, candidates);
    }

    /// Replaces the candidates with every shift of `text`, however hopeless.
    pub fn every_shift(&mut self, text: &[u8], prior: &Prior) {
        let keys = self
            .config
            .languages
            .shifts_where(|_, family| !family.models.is_empty() && family.occurs_in(text));
        let finds = &self.config.find_cribs(text);
        let request =
            Request { keys: &keys, finds, languages: prior.outlook.languages, is_contest: false };
        Rescorer::default().propose(&mut self.scorer, text, request, &mut self.candidates);
    }

    /// The stretches of `text` that are under other ciphers or codings, if those are searched for.
    pub fn coded_spans(&mut self, message: Text, known: &Known, prior: &Prior) -> Vec<CodedSpan> {
        let text = message.bytes;
        if !(self.config.options.spans && self.config.is_beyond_caesar) {
            return Vec::new();
        }
        let mut coded = spans::find_coded(
            &mut Search::new(self.config, &mut self.scorer, prior.outlook.given),
            message,
        );
        // A stretch that is as good as the whole message has been proposed as that.
        let ciphers = self.config;
        if let ([CodedSpan { span, .. }], Some(whole)) = (&coded[..], known.recipes)
            && whole.list.iter().any(|own| whole.recipe(own) == span.recipe)
            && let Some(inside) = ciphers.undo(&span.recipe, &text[span.bytes.clone()], true)
            && ciphers.undo(&span.recipe, text, true)
                == Some([&text[..span.bytes.start], &inside, &text[span.bytes.end..]].concat())
        {
            coded.clear();
        }
        coded
    }

    /// Adds shifts of all symbols to the recipes, if `text` looks as if it had one. Returns whether it does.
    fn symbol_shifts(&mut self, text: Text) -> bool {
        let key = self.candidates.best_shift().map_or(Key::default(), |best| best.key);
        let is_open =
            !self.config.is_beyond_caesar && self.config.languages.family(key).alphabet.is_latin();
        if !is_open || !looks_symbol_shifted(text.bytes, key.shift) {
            return false;
        }
        let mut search = Search::new(self.config, &mut self.scorer, &[]);
        search.ciphers = &[Cipher::Ascii94, Cipher::Ascii95];
        self.recipes.clone_from(&self.candidates);
        search.propose_recipes(Search::parts(text), &mut self.recipes);
        true
    }

    /// Adds to the candidates, which are the shifts of `text`, all others within `scope`.
    #[inline]
    pub fn others(
        &mut self,
        text: Text,
        known: &Known,
        coded: &[CodedSpan],
        scope: Scope,
        prior: &Prior,
        detail: Detail,
    ) {
        let has_symbols = scope.symbols && self.symbol_shifts(text);
        let borrows = known.borrowed != [None; 2];
        if borrows {
            let [before, after] = known.borrowed;
            let cost = prior.borrowing_cost(before.zip(after).is_some_and(|(a, b)| a != b));
            let mut search = Search::new(self.config, &mut self.scorer, prior.outlook.given);
            self.recipes.clone_from(&self.candidates);
            for recipe in [before, after.filter(|_| after != before)].into_iter().flatten() {
                search.borrow(text, recipe, cost, &mut self.recipes);
            }
        }
        if scope.spans {
            let tools =
                Tools { scorer: &mut self.scorer, cascade: &mut self.cascade, prior, detail };
            self.spanner.propose(tools, text.bytes, coded, &mut self.candidates);
        }
        for recipes in
            known.recipes.into_iter().chain((has_symbols || borrows).then_some(&self.recipes))
        {
            self.candidates.add_recipes_of(recipes);
        }
        for candidate in self.candidates.list.iter_mut().filter(|_| has_symbols) {
            candidate.is_rival |= matches!(candidate.kind, Kind::Recipe(_));
        }
    }
}
