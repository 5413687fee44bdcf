//! Gathering the candidates for one message from everything that proposes any.
//!
//! A caller first asks for the shifts of the whole message, and then adds the spans and recipes,
//! which are measured against those shifts.

use super::candidate::{Candidate, Candidates, Kind};
use super::cascade::{Cascade, Request, Rescorer, is_unrivalled, shift_of_hex_table};
use super::findings::{Known, Lanes};
use super::other_ciphers::{Search, leaves_no_spans, looks_symbol_shifted};
use super::prior::Prior;
use super::spans::{self, CodedSpan, SpanContext, SpanProposer, WholeMessage};
use super::verdict::{Detail, Text, Verdict};
use crate::config::Config;
use crate::options::Cipher;
use crate::recipe::{Key, Recipe};
use crate::score::Scorer;
use crate::tuning::doubt::BEYOND_DOUBT;
use crate::tuning::signs::FEWEST_ODD_PAIRS;

/// Which candidates are wanted besides the shifts of the whole message and the known recipes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Scope {
    /// Stretches of the message that have their own shift.
    pub stretches: bool,
    /// One shift around the message's names, markup and coded spans. `stretches` includes this.
    pub holes: bool,
    /// Shifts of all symbols, as rivals that cannot be written.
    pub symbols: bool,
}

pub struct Proposer<'a> {
    config: &'a Config,
    pub scorer: Scorer<'a>,
    pub cascade: Cascade<'a>,
    span_proposer: SpanProposer<'a>,
    /// The candidates that have been proposed for the current message.
    pub candidates: Candidates,
    /// Working memory: a copy of the current message's shifts, to which a search adds recipes.
    recipes: Candidates,
}

impl<'a> Proposer<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self {
            config,
            scorer: Scorer::new(&config.languages, config.kernel),
            cascade: Cascade::new(config),
            span_proposer: SpanProposer::new(config),
            candidates: Candidates::default(),
            recipes: Candidates::default(),
        }
    }

    /// Replaces the candidates with the shifts of all of `text`. The `known` scores of the first
    /// pass are used if they still hold under `prior`.
    #[inline]
    pub fn propose_shifts(&mut self, text: &[u8], known: &Known, prior: &Prior) {
        let Self { config, scorer, cascade, candidates, .. } = self;
        let languages = prior.outlook.languages;
        let expects_one = config.languages.expected_models().len() == 1;
        let is_same_language = expects_one && languages == cascade.expected_languages;
        let still_hold = |lanes: &Lanes| {
            is_same_language
                || known.is_encoded()
                || (expects_one && is_unrivalled(lanes.score.into(), text, &languages))
        };
        match *known {
            Known { recipes: Some(all), .. } if !config.has_shifts(prior.outlook.given) => {
                all.copy_shifts_to(candidates)
            }
            // Whether lanes were kept depends on the detail, so they must not overrule a hex table.
            Known { lanes: Some(lanes), .. }
                if still_hold(lanes) && shift_of_hex_table(text).is_none() =>
            {
                cascade.propose_lanes(
                    lanes,
                    &cascade.expected_languages,
                    text,
                    Some(prior),
                    candidates,
                );
            }
            Known { shifts: Some(all), .. }
                if is_same_language && prior.favoured_keys().all(|key| all.covers(key)) =>
            {
                candidates.clone_from(all);
            }
            _ => cascade.propose(scorer, text, prior, candidates),
        }
        prior.keep_allowed(config, candidates);
    }

    /// Replaces the candidates with the shift of the `first` verdict on `text`, which is beyond
    /// doubt, and with that shift around the text's names and markup. Only those parts are read.
    pub fn propose_around_holes(&mut self, text: &[u8], first: Verdict, prior: &Prior) {
        let Self { scorer, cascade, candidates, span_proposer, .. } = self;
        candidates.clear();
        candidates.list.push(Candidate::shift(first.key, first.lang, 2 * BEYOND_DOUBT));
        let tools = SpanContext { scorer, cascade, prior, detail: Detail::Key, seeks_path: false };
        span_proposer.propose_around_holes(tools, text, candidates);
    }

    /// Replaces the candidates with every shift of `text`, however hopeless. A national alphabet
    /// is listed only if the `chosen` key is one of its own, or if the text has its own letters.
    pub fn propose_every_shift(&mut self, text: &[u8], chosen: Key, prior: &Prior) {
        let keys = self.config.languages.shifts_where(|number, family| {
            let is_in_question = number == chosen.family || family.has_own_letters(text);
            !family.models.is_empty()
                && family.occurs_in(text)
                && (!family.is_national() || is_in_question)
        });
        let finds = &self.config.find_cribs(text);
        let request =
            Request { keys: &keys, finds, languages: prior.outlook.languages, is_contest: false };
        Rescorer::default().propose(&mut self.scorer, text, request, &mut self.candidates);
    }

    /// The stretches of `message` that are under other ciphers or codings, if those are searched
    /// for. `key` is the message's best key as a whole, under which it has `odd_count` odd pairs.
    pub fn coded_spans(
        &mut self,
        message: Text,
        key: Key,
        odd_count: Option<u8>,
        known: &Known,
        prior: &Prior,
    ) -> Vec<CodedSpan> {
        let text = message.bytes;
        let whole = known.best_recipe();
        if !(self.config.options.spans && self.config.is_beyond_caesar)
            || leaves_no_spans(&whole, text)
        {
            return Vec::new();
        }
        let mut search = Search::new(self.config, &mut self.scorer, prior.outlook.given);
        search.is_sparing = !prior.expects_recipes() && !search.is_narrow();
        let languages = &prior.outlook.languages;
        let has_few_odd_pairs = odd_count.is_some_and(|odd| odd < FEWEST_ODD_PAIRS);
        let mut coded = spans::find_coded(
            &mut search,
            message,
            WholeMessage { key, languages, has_few_odd_pairs },
        );
        // A recipe for the whole message takes its escapes off wherever they stand.
        coded.retain(|part| !(whole.only_unescapes() && part.span.recipe == whole));
        if coded.is_empty() {
            return coded;
        }
        // A search knows no national alphabet, and may have taken a shift over one for another cipher.
        self.propose_shifts(text, known, prior);
        let shift = self.candidates.best_shift().map_or(Key::default(), |best| best.key);
        let mut search = Search::new(self.config, &mut self.scorer, prior.outlook.given);
        let mut coded = spans::weigh_against_whole(&mut search, message, coded, whole, shift);
        // A lone stretch that is as good as the whole message has been proposed as that.
        if let [CodedSpan { span, .. }] = &coded[..]
            && let Some(whole) = known.recipes
            && whole.list.iter().any(|candidate| whole.recipe(candidate) == span.recipe)
            && let Some(inside) = self.config.undo(&span.recipe, &text[span.bytes.clone()], true)
            && self.config.undo(&span.recipe, text, true)
                == Some([&text[..span.bytes.start], &inside, &text[span.bytes.end..]].concat())
        {
            coded.clear();
        }
        coded
    }

    /// The shifts of `text`, and all that a full search for other ciphers and layers finds.
    pub fn search_in_full(&mut self, text: Text, known: &Known, prior: &Prior) -> Candidates {
        self.propose_shifts(text.bytes, known, prior);
        let mut candidates = self.candidates.clone();
        Search::new(self.config, &mut self.scorer, prior.outlook.given)
            .propose_recipes(Search::parts(text), &mut candidates);
        candidates
    }

    /// Searches `text` for shifts of all symbols, such as ROT47, if it looks as if it had one and
    /// the run does not search for those anyway. Returns whether `recipes` now holds the result.
    fn search_symbol_shifts(&mut self, text: Text) -> bool {
        let key = self.candidates.best_shift().map_or(Key::default(), |best| best.key);
        let is_applicable =
            !self.config.is_beyond_caesar && self.config.languages.family(key).alphabet.is_latin();
        if !is_applicable || !looks_symbol_shifted(text.bytes, key.shift) {
            return false;
        }
        let mut search = Search::new(self.config, &mut self.scorer, &[]);
        search.ciphers = &[Cipher::Ascii94, Cipher::Ascii95];
        self.recipes.clone_from(&self.candidates);
        search.propose_recipes(Search::parts(text), &mut self.recipes);
        true
    }

    /// Replaces `recipes` with the shifts of `text` and the `borrowed` recipes of its neighbours.
    #[inline]
    fn try_borrowed(&mut self, text: Text, borrowed: &[Option<Recipe>; 2], prior: &Prior) {
        let [before, after] = *borrowed;
        let is_disputed = before.zip(after).is_some_and(|(before, after)| before != after);
        let cost = prior.borrowing_cost(is_disputed);
        let mut search = Search::new(self.config, &mut self.scorer, prior.outlook.given);
        self.recipes.clone_from(&self.candidates);
        for recipe in [before, after.filter(|_| after != before)].into_iter().flatten() {
            search.borrow(text, recipe, cost, &mut self.recipes);
        }
    }

    /// Adds to the candidates, which must be the shifts of `text`, the `known` recipes and all that
    /// lies within `scope`. `coded` is the result of [`coded_spans`](Self::coded_spans).
    #[inline]
    pub fn add_others(
        &mut self,
        text: Text,
        known: &Known,
        coded: &[CodedSpan],
        scope: Scope,
        prior: &Prior,
        detail: Detail,
    ) {
        let has_symbols = scope.symbols && self.search_symbol_shifts(text);
        let borrows = known.borrowed != [None; 2];
        if borrows {
            self.try_borrowed(text, &known.borrowed, prior);
        }
        // Escapes that a cipher of symbols has made are no markup.
        let is_taken_whole = |whole: Recipe| {
            (whole.has_only_escapes() && whole.rule.cipher.moves_bytes() && coded.is_empty())
                || leaves_no_spans(&whole, text.bytes)
        };
        if (scope.stretches || scope.holes) && !is_taken_whole(known.best_recipe()) {
            let tools = SpanContext {
                scorer: &mut self.scorer,
                cascade: &mut self.cascade,
                prior,
                detail,
                seeks_path: scope.stretches,
            };
            self.span_proposer.propose(tools, text.bytes, coded, &mut self.candidates);
        }
        let new_recipes = (has_symbols || borrows).then_some(&self.recipes);
        // Coded spans that are left have beaten the best recipe for the whole message, whose score
        // may yet be higher, since it supposes that all of the message reads as its opening does.
        let has_coded_spans = !coded.is_empty() && self.candidates.has_recipe();
        let is_beaten = has_coded_spans && known.best_recipe().key().is_planned;
        for recipes in known.recipes.filter(|_| !is_beaten).into_iter().chain(new_recipes) {
            self.candidates.add_recipes_of(recipes);
        }
        // A run that searches only for Caesar's cipher cannot write a shift of symbols.
        if has_symbols {
            for candidate in &mut self.candidates.list {
                candidate.is_rival |= matches!(candidate.kind, Kind::Recipe(_));
            }
        }
    }
}
