//! The solver of one thread, and its first pass over a batch.
//!
//! The first pass gives each message a verdict on its own evidence. The solver's other methods are
//! in `observe.rs` (the sample of the input), `conclude.rs` and `case.rs` (the second pass), and
//! `rank.rs`.

use super::candidate::{Candidate, Candidates};
use super::cascade::{FirstPass, Request, first_verdict, is_prose};
use super::context::{Context, Grouping};
use super::counting::Counting;
use super::findings::{Findings, Known};
use super::other_ciphers::{
    Doubted, Filter, Search, is_sealed, looks_like_a_code, shows_layer, signs,
};
use super::outlook::Outlook;
use super::prior::Prior;
use super::proposer::Proposer;
use super::scratch::Scratch;
use super::triage::Triage;
use super::verdict::{Answer, Detail, Standing, Texts, Verdict, Verdicts};
use crate::config::Config;
use crate::recipe::{Plan, Recipe, Rule};
use crate::score::{Family, KeySet, noise};
use crate::tuning::context::LEAST_HIDDENNESS;
use crate::tuning::noise::ENCODED;

/// All that is known of the messages of a batch.
#[derive(Default)]
pub struct Solution {
    pub verdicts: Verdicts,
    pub context: Context,
    pub(super) findings: Findings,
    /// The rule that was found for all of the input, if only the spans of messages may have it.
    pub(super) pooled: Option<Rule>,
    /// Whether each message has one key as a whole, as a block of a programming judge's input has.
    pub keeps_whole: bool,
    /// How many of the first messages lie in the opening of their input, or have no neighbours.
    pub with_little_context: usize,
}

impl Solution {
    /// Forgets the last batch.
    pub fn clear(&mut self) {
        self.verdicts.fill(0, Verdict::default());
        self.context.clear();
        self.with_little_context = usize::MAX;
    }

    /// Takes back what the first verdicts say for a shift of those `texts` that are a few capitals. One
    /// code may fill a whole column, and would count as evidence again in each row.
    fn doubt_codes(&mut self, texts: Texts) {
        for (verdict, text) in self.verdicts.list.iter_mut().zip(texts.iter()) {
            if verdict.key.shift != 0 && !verdict.key.is_planned && noise::is_capital_code(text) {
                let hiddenness = verdict.hiddenness.min(0);
                *verdict =
                    Verdict { standing: Standing::Unsure, hiddenness, confidence: 0, ..*verdict };
            }
        }
    }

    /// Fills the context with what the first pass has found in `texts`. `group_of` gives each message's
    /// group.
    pub fn gather_context(
        &mut self,
        texts: Texts,
        grouping: Grouping,
        group_of: impl Fn(usize) -> Option<u64>,
    ) {
        if grouping == Grouping::Fields {
            self.doubt_codes(texts);
        }
        self.context.gather(&self.verdicts, &self.findings, grouping, group_of);
    }
}

/// Finds the verdicts on batch after batch. It holds one thread's caches and working memory.
pub struct Solver<'a> {
    pub(super) config: &'a Config,
    pub(super) detail: Detail,
    pub(super) proposer: Proposer<'a>,
    pub(super) triage: Triage<'a>,
    pub(super) scratch: Scratch,
    /// This is `None` unless the chosen method counts single letters.
    pub(super) counting: Option<Counting<'a>>,
    /// Picks the messages that are searched for other ciphers and layers, if the run has any.
    filter: Option<Filter<'a>>,
}

impl<'a> Solver<'a> {
    pub fn new(config: &'a Config, detail: Detail) -> Self {
        Self {
            config,
            detail,
            proposer: Proposer::new(config),
            triage: Triage::new(config, detail),
            scratch: Scratch::default(),
            counting: Counting::new(config),
            filter: config.is_beyond_caesar.then(|| Filter::new(config)),
        }
    }

    /// Gives each text its first verdict. A `pooled` answer is the key of all of the input.
    ///
    /// If the key is known or letters are only counted, the verdicts are final at once.
    pub fn settle(&mut self, texts: Texts, pooled: Option<&Answer>, solution: &mut Solution) {
        let config = self.config;
        let Solution { verdicts, findings, context, .. } = solution;
        let count = texts.messages.len();
        let with_little_context = solution.with_little_context;
        findings.clear();
        context.clear();
        solution.pooled = pooled.map(|answer| answer.verdict.recipe(answer.plan.as_ref()).rule);
        let given = solution.pooled.as_ref().map_or(&config.given[..], std::slice::from_ref);
        // With spans, a known key still leaves open which stretches have the key.
        let covers_whole = !config.options.spans;
        if covers_whole && let Some(pooled) = pooled {
            verdicts.fill(count, pooled.verdict);
            verdicts.plans.common.clone_from(&pooled.plan);
        } else if covers_whole
            && let &[rule] = given
            && config.is_cipher_known()
        {
            let recipe = Recipe::PLAIN.with(rule);
            verdicts.fill(count, Verdict { key: recipe.key(), ..Verdict::given(config, 0) });
            verdicts.plans.common = Some(Plan::whole(recipe));
        } else if covers_whole
            && let Some(shift) = config.options.shift
            && !config.is_beyond_caesar
        {
            self.take_given_shift(shift, texts, verdicts);
        } else if let Some(counting) = &mut self.counting {
            counting.solve(&mut self.proposer, texts, self.detail, verdicts);
        } else {
            if config.has_shifts(given) {
                let pass =
                    FirstPass { verdicts, findings, detail: self.detail, with_little_context };
                self.proposer.cascade.settle(&mut self.proposer.scorer, texts, pass);
            } else {
                verdicts.fill(count, Verdict::blank(config));
            }
            self.search_other_ciphers(texts, given, verdicts, findings);
            return;
        }
        verdicts.is_final = true;
    }

    /// Gives every text the `shift` that the user gave, and finds only its alphabet and language.
    fn take_given_shift(&mut self, shift: i64, texts: Texts, verdicts: &mut Verdicts) {
        let given_verdict = Verdict::given(self.config, shift);
        let families = &self.config.languages.families;
        verdicts.fill(texts.messages.len(), given_verdict);
        if families.len() == 1 && (self.detail == Detail::Key || families[0].models.len() <= 1) {
            return;
        }
        let Proposer { scorer, cascade, candidates, .. } = &mut self.proposer;
        for (verdict, text) in verdicts.list.iter_mut().zip(texts.iter()) {
            let shifts_of = |family: &Family| {
                family.occurs_in(text).then(|| family.alphabet.reduce(shift)).into_iter().collect()
            };
            let keys: &KeySet = &families.iter().map(shifts_of).collect();
            let finds = &self.config.find_cribs(text);
            let request =
                Request { keys, finds, languages: self.config.languages.costs, is_contest: false };
            cascade.rescorer.propose(scorer, text, request, candidates);
            if let Some(Candidate { key, lang, .. }) = candidates.best_shift() {
                *verdict = Verdict { key, lang, ..given_verdict };
            }
        }
    }

    /// Searches for other ciphers and layers in the messages that no shift explains, and gives
    /// those messages new first verdicts.
    fn search_other_ciphers(
        &mut self,
        texts: Texts,
        given: &[Rule],
        verdicts: &mut Verdicts,
        findings: &mut Findings,
    ) {
        let Some(filter) = &mut self.filter else { return };
        let config = self.config;
        let proposer = &mut self.proposer;
        let has_shifts = config.has_shifts(given);
        let languages = proposer.cascade.expected_languages;
        let prior = Prior::alone(Outlook { languages, ..Outlook::alone(config, given) });
        let is_narrow = Search::new(config, &mut proposer.scorer, given).is_narrow();
        let unexplained =
            Verdict { standing: Standing::Unexplained, confidence: 0, ..Verdict::blank(config) };
        let is_sparing = has_shifts && !is_narrow;
        let rows = proposer.scorer.rows.as_mut().filter(|_| has_shifts && given.is_empty());
        for &Doubted { index, has_strong_words } in
            filter.open(rows, is_narrow, texts, &verdicts.list)
        {
            let text = texts.get(index);
            let is_sealed = is_sealed(text);
            let is_code = is_sealed || looks_like_a_code(text);
            // A small shift of all symbols may leave a text pronounceable, but its letters then
            // have a clear shift.
            let first = verdicts.list[index];
            let is_shifted = first.standing == Standing::Sure && first.key.shift != 0;
            let is_unreadable = || {
                (is_shifted || !signs::is_plain_language(text))
                    && !noise::is_other_script(&config.languages, text)
            };
            let has_signs = || {
                (signs::may_be_ciphertext(text) && is_unreadable()) || is_code || shows_layer(text)
            };
            if has_strong_words || (is_sparing && !has_signs()) {
                findings.unsearched.push(index as u32);
                continue;
            }
            let mut candidates = if has_shifts {
                first_pass_shifts(config, proposer, text, findings.known(index), &prior)
            } else {
                Candidates::default()
            };
            let mut search = Search::new(config, &mut proposer.scorer, given);
            search.is_sparing = is_sparing;
            search.propose_recipes(Search::parts(texts.text(index)), &mut candidates);
            let has_spared = search.has_spared;
            findings.unsearched.extend(has_spared.then_some(index as u32));
            if is_sealed && !candidates.best_recipe().has_coding() {
                verdicts.list[index] = unexplained;
                continue;
            }
            let has_letters = config.languages.families.iter().any(|family| family.occurs_in(text));
            if !candidates.has_recipe() {
                // A code that could not be read must not pass for a text with nothing to hide.
                if is_code {
                    // A code that a whole search has not read is data, and plain sources have
                    // those.
                    let hiddenness = if has_spared { 0 } else { LEAST_HIDDENNESS as i8 };
                    verdicts.list[index] = Verdict { hiddenness, ..unexplained };
                }
                if has_shifts || !has_letters {
                    continue;
                }
            }
            if candidates.list.is_empty() {
                // No allowed cipher reads the letters, so the message counts as data.
                let Verdict { key, lang, .. } = Verdict::blank(config);
                candidates.list.push(Candidate::shift(key, lang, ENCODED));
            }
            if let Some((verdict, best)) = first_verdict(&candidates) {
                verdicts.set(index, Answer { verdict, plan: candidates.plan(&best) });
            }
            findings.recipes.push((index as u32, candidates));
        }
    }

    /// Whether a folded `block`, which opens with `lines`, is one message.
    pub fn reads_as_one(&mut self, block: &[u8], lines: &[&[u8]]) -> bool {
        Search::new(self.config, &mut self.proposer.scorer, &self.config.given)
            .reads_as_one(block, lines)
    }

    /// Whether `block`, which is lines of letters, is one ciphertext.
    pub fn is_one_ciphertext(&mut self, block: &[u8]) -> bool {
        Search::new(self.config, &mut self.proposer.scorer, &self.config.given)
            .is_one_ciphertext(block)
    }
}

/// The allowed shifts of `text`, for other ciphers to be measured against. The text is scored again
/// only if no scores of it are `known`.
#[inline]
fn first_pass_shifts(
    config: &Config,
    proposer: &mut Proposer,
    text: &[u8],
    known: Known,
    prior: &Prior,
) -> Candidates {
    let Proposer { scorer, cascade, .. } = proposer;
    let mut candidates = Candidates::default();
    match known {
        Known { lanes: Some(lanes), .. } => {
            cascade.propose_lanes(lanes, &cascade.expected_languages, text, None, &mut candidates)
        }
        Known { shifts: Some(shifts), .. } => candidates.clone_from(shifts),
        _ => cascade.propose(scorer, text, prior, &mut candidates),
    }
    // A shift over a national alphabet is a substitution of most letters of A to Z, and must not be
    // taken for one.
    if candidates.best_shift().is_some_and(|best| best.key.shift != 0) && is_prose(text) {
        let outlook = Outlook { languages: config.languages.costs, ..prior.outlook };
        cascade.add_national(scorer, text, &Prior::alone(outlook), &mut candidates);
    }
    prior.keep_allowed(config, &mut candidates);
    candidates
}
