//! The cascade's state, and how it proposes the shifts of a single message. `first_pass.rs` and
//! `slow_path.rs` have its methods for a whole batch.

use super::accents::Accents;
use super::code::shift_of_hex_table;
use super::read::{Readings, needs_no_rescorer};
use super::rescore::{Request, Rescorer};
use super::sample::Sampler;
use super::screen::{PairOutcome, Screen};
use super::standing::is_prose;
use super::unseen::Unseen;
use crate::base::{Eighths, Message, fine, text::without_no_width};
use crate::config::Config;
use crate::kernel::LANES;
use crate::recipe::Key;
use crate::score::{
    Excerpt, GROUP, KeySet, LONGEST_TEXT, LanguageCosts, Scorer, ShiftSet, Tally, noise,
};
use crate::solve::candidate::{Candidate, Candidates};
use crate::solve::findings::Lanes;
use crate::solve::prior::Prior;
use crate::solve::verdict::{Texts, Verdict};
use crate::tuning::context::DEAREST_LANGUAGE;
use crate::tuning::doubt::DRAWN_OUT;
use crate::tuning::noise::{DIGITS_ALONE, ENCODED};
use crate::tuning::pairs::{BEYOND_DOUBT, HEX_TABLE};

/// The steps that know only A to Z, and take many messages at a time.
pub(super) struct LatinSteps<'a> {
    pub sampler: Sampler<'a>,
    pub unseen: Unseen,
    /// The numbers of the last batch's messages that neither their sample nor a glance has
    /// answered, in order.
    pub open: Vec<u32>,
    pub readings: Readings<'a>,
}

/// The steps that score the shifts of whole messages, with one thread's working memory.
pub struct Cascade<'a> {
    pub(super) config: &'a Config,
    /// This is `None` unless the first alphabet is A to Z.
    pub(super) latin: Option<Box<LatinSteps<'a>>>,
    pub screen: Screen<'a>,
    pub rescorer: Rescorer,
    /// The languages of the first pass, which are those that the user expects.
    pub expected_languages: LanguageCosts,
    pub(super) accents: Accents,
    /// Working memory for the first pass.
    pub(super) candidates: Candidates,
    /// Working memory for the letter pairs of a national alphabet.
    pub(super) national_tally: Tally,
    /// Working memory for the part of a long text whose national pairs are tallied.
    pub(super) national_excerpt: Excerpt,
}

/// The set that has only `key`, in a run with this many `families`.
pub fn key_set_of(key: Key, families: usize) -> KeySet {
    let mut keys = KeySet::from_elem(ShiftSet::default(), families);
    keys[usize::from(key.family)].insert(key.shift);
    keys
}

/// Whether `run`, which is one byte over and over, is a letter that is drawn out very far.
fn is_long_run(run: &[u8]) -> bool {
    run.len() >= 2 * DRAWN_OUT && run[0].is_ascii_alphabetic()
}

/// A quick test that nearly every text without a [long run](is_long_run) fails. Any such run covers
/// a whole one of the parts of four bytes that are tested, and the test becomes vector code.
fn may_have_long_run(text: &[u8]) -> bool {
    let is_one_letter = |part: &[u8; 4]| {
        let bytes = u32::from_le_bytes(*part);
        (bytes == bytes.rotate_left(8)) & (bytes & 0x40 != 0)
    };
    text.as_chunks().0.iter().fold(false, |found, part| found | is_one_letter(part))
}

impl<'a> Cascade<'a> {
    pub fn new(config: &'a Config) -> Self {
        let latin = Sampler::new(config).map(|sampler| {
            let readings = Readings::new(config);
            Box::new(LatinSteps { sampler, unseen: Unseen::default(), open: Vec::new(), readings })
        });
        let languages = &config.languages;
        Self {
            config,
            latin,
            screen: Screen::new(config),
            rescorer: Rescorer::default(),
            expected_languages: languages.costs.up_to(0, languages.expected_models().len()),
            accents: Accents::default(),
            candidates: Candidates::default(),
            national_tally: Tally::default(),
            national_excerpt: Excerpt::default(),
        }
    }

    /// Replaces `candidates` with every shift of the first alphabet, all at one `score`.
    fn propose_evenly(&self, score: Eighths, candidates: &mut Candidates) {
        let lang = Verdict::blank(self.config).lang;
        let shifts = self.config.languages.families[0].all_shifts().iter();
        candidates.clear();
        candidates
            .list
            .extend(shifts.map(|shift| Candidate::shift(Key::caesar(0, shift), lang, score)));
    }

    /// Replaces `candidates` with the shifts of a table of hex numbers, which shows its `shift` by
    /// the prefixes of the numbers. Words would find only what those few letters spell by chance.
    fn propose_hex_table(&self, shift: u8, candidates: &mut Candidates) {
        self.propose_evenly(ENCODED, candidates);
        candidates.list[usize::from(shift)].score = HEX_TABLE;
    }

    /// Replaces `candidates` with those of a text that no key changes but for its digits, which say
    /// nothing of their key.
    pub fn propose_letterless(&self, has_digits: bool, candidates: &mut Candidates) {
        self.propose_evenly(0, candidates);
        candidates.list.retain(|candidate| has_digits || candidate.is_plain());
        candidates.noise = if has_digits { DIGITS_ALONE } else { 0 };
    }

    /// What the letter pairs of `text` say. A long run of one letter counts as one letter, or the
    /// pairs would take the run for the best of evidence. Characters of no width are left out.
    pub(super) fn screen_text(&mut self, text: &[u8]) -> PairOutcome {
        if let Some(visible) = without_no_width(text) {
            return self.screen_text(&visible);
        }
        if may_have_long_run(text) && text.chunk_by(u8::eq).any(is_long_run) {
            let runs =
                text.chunk_by(u8::eq).map(|run| if is_long_run(run) { &run[..1] } else { run });
            return self.screen_text(&runs.collect::<Vec<_>>().concat());
        }
        self.screen.excerpt(text).or_else(|| self.screen.whole(text))
    }

    /// Replaces `candidates` with these `keys` of `text`, and with plain text. If no key beats
    /// random letters and the text looks like a coding, all shifts get the score of encoded data.
    pub fn rescore(
        &mut self,
        scorer: &mut Scorer,
        text: &[u8],
        mut keys: KeySet,
        languages: LanguageCosts,
        candidates: &mut Candidates,
    ) {
        keys.iter_mut().filter(|shifts| !shifts.is_empty()).for_each(|shifts| shifts.insert(0));
        let finds = &self.config.find_cribs(text);
        let request = Request { keys: &keys, finds, languages, is_contest: true };
        self.rescorer.propose(scorer, text, request, candidates);
        if candidates.best_shift().is_some_and(|best| best.score < 0) && noise::looks_coded(text) {
            self.propose_evenly(ENCODED, candidates);
        }
    }

    /// Replaces `candidates` with the shifts of `text` that its `lanes`, which were scored at these
    /// `costs`, leave in the running. With a `prior`, only the shifts that could be chosen are
    /// listed.
    #[inline]
    pub fn propose_lanes(
        &self,
        lanes: &Lanes,
        costs: &LanguageCosts,
        text: &[u8],
        prior: Option<&Prior>,
        candidates: &mut Candidates,
    ) {
        candidates.clear();
        match prior {
            Some(prior) => lanes.propose_likeliest(prior, costs, candidates),
            None => (0..26).for_each(|shift| lanes.propose(shift, costs, 0.0, candidates)),
        }
        let is_read = Eighths::from(lanes.score) != ENCODED;
        candidates.noise = if is_read { noise::score(&self.config.languages, 0, text) } else { 0 };
    }

    /// Replaces `candidates` with the shifts of one `text`. The candidates include every key that
    /// letter pairs leave in the running, plain text, and the keys that the `prior` favours.
    pub fn propose(
        &mut self,
        scorer: &mut Scorer,
        text: &[u8],
        prior: &Prior,
        candidates: &mut Candidates,
    ) {
        if !self.propose_seen_national(scorer, text, prior, candidates) {
            self.propose_common(scorer, text, prior, candidates);
            self.add_national(scorer, text, prior, candidates);
        }
    }

    /// The languages of `prior` that `text` is worth reading in. A text in ASCII is spared those
    /// that have many accents, once the sample has made them dear.
    #[inline]
    pub(super) fn worth_reading(&self, text: &[u8], prior: &Prior) -> LanguageCosts {
        let costs = prior.outlook.languages;
        if costs == self.expected_languages || !text.is_ascii() {
            return costs;
        }
        self.config.languages.for_ascii(costs, DEAREST_LANGUAGE + 1, !is_prose(text))
    }

    /// Does what [`propose`](Self::propose) does, but only over the common alphabets.
    fn propose_common(
        &mut self,
        scorer: &mut Scorer,
        text: &[u8],
        prior: &Prior,
        candidates: &mut Candidates,
    ) {
        let languages = self.worth_reading(text, prior);
        let families = self.config.languages.common();
        if let Some(shift) = shift_of_hex_table(text).filter(|_| self.latin.is_some()) {
            return self.propose_hex_table(shift, candidates);
        }
        if let Some(lanes) = self.read_by_rows(scorer, text, &languages) {
            return self.propose_lanes(&lanes, &languages, text, None, candidates);
        }
        let finding = self.screen_text(text);
        let are_pairs_sure =
            matches!(finding, PairOutcome::Settled(_, margin) if margin >= fine(BEYOND_DOUBT));
        let mut keys = match finding {
            PairOutcome::Open => {
                return self.propose_letterless(self.config.has_digits(text), candidates);
            }
            PairOutcome::Contenders(keys) => keys,
            PairOutcome::Settled(key, _) => key_set_of(key, families.len()),
        };
        let is_possible = |key: &Key| {
            let family = self.config.languages.family(*key);
            !family.is_national()
                && usize::from(key.shift) < family.alphabet.len()
                && family.occurs_in(text)
        };
        for key in prior.favoured_keys().filter(is_possible) {
            keys[usize::from(key.family)].insert(key.shift);
        }
        // All shifts of A to Z cost no more to score than one does, unless a text has accents. The
        // pairs know only the expected languages, so they may have ruled out the key of another.
        let is_cheap = text.len() <= LONGEST_TEXT && text.is_ascii();
        let may_be_misjudged =
            !are_pairs_sure && languages.count() > self.expected_languages.count();
        if self.latin.is_some() && (is_cheap || may_be_misjudged) && !keys[0].is_empty() {
            keys[0] = families[0].all_shifts();
        }
        self.rescore(scorer, text, keys, languages, candidates);
    }

    /// Appends to `lanes` the scores, in the expected languages, of the `texts` with these
    /// `indexes`. These must be short and in ASCII. A text is left out if the rescorer could add to
    /// its scores.
    pub fn read_late(
        &mut self,
        scorer: &mut Scorer,
        texts: Texts,
        indexes: &[u32],
        lanes: &mut Vec<Lanes>,
    ) {
        let Some((latin, rows)) = self.latin.as_mut().zip(scorer.rows.as_mut()) else { return };
        let readings = &mut latin.readings;
        let mut messages = [Message::default(); GROUP];
        for group in indexes.chunks(GROUP) {
            for (message, &index) in messages.iter_mut().zip(group) {
                *message = texts.messages[index as usize];
            }
            readings.read(
                rows,
                texts.bytes,
                &messages[..group.len()],
                &self.expected_languages,
                true,
            );
            for (place, &index) in group.iter().enumerate() {
                if needs_no_rescorer(&readings.scores[place], texts.get(index as usize)) {
                    lanes.push(readings.lanes(place, index as usize));
                }
            }
        }
    }

    /// The scores of `text` by word rows, if those can read the text and leave the rescorer nothing
    /// to add.
    #[inline]
    fn read_by_rows(
        &mut self,
        scorer: &mut Scorer,
        text: &[u8],
        languages: &LanguageCosts,
    ) -> Option<Lanes> {
        let is_simple = text.len() <= LONGEST_TEXT
            && scorer.slots_for(text, Key::default()) == LANES
            && self.config.find_cribs(text).is_empty();
        let readings = &mut self.latin.as_mut().filter(|_| is_simple)?.readings;
        let rows = scorer.rows.as_mut()?;
        readings.read(rows, text, &[Message::new(0..text.len(), 0)], languages, true);
        needs_no_rescorer(&readings.scores[0], text).then(|| readings.lanes(0, 0))
    }
}
