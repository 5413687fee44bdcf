//! The way of a batch through the steps, and the way of a single message.

use super::kin::differing_words;
use super::read::{Readings, is_clear, is_exact, is_final};
use super::rescore::{Request, Rescorer};
use super::sample::{Need, Sampler};
use super::screen::{Finding, Screen};
use super::standing::{Leads, by_leads, by_pairs, first_verdict, is_prose};
use crate::base::{Eighths, Fine, Message, fine};
use crate::config::Config;
use crate::kernel::{LANES, PairSample, WHOLE_SAMPLE};
use crate::recipe::Key;
use crate::score::noise::{self, Noisy};
use crate::score::{GROUP, KeySet, LONGEST_TEXT, LanguageCosts, Scorer, Scores, ShiftSet};
use crate::solve::candidate::{Candidate, Candidates};
use crate::solve::findings::{Findings, Lanes};
use crate::solve::prior::Prior;
use crate::solve::verdict::{Detail, SUREST, Standing, Texts, Verdict, Verdicts};
use crate::tuning::doubt::{CLEAR, DRAWN_OUT};
use crate::tuning::noise::{DIGITS_ALONE, ENCODED};
use crate::tuning::pairs::{BEYOND_DOUBT, LONGEST_DEFERRED};
use crate::tuning::spans::{FEWEST_UNEVEN_WORDS, FLUENT_BYTE, UNEVEN};

/// The steps that take a whole batch over A to Z at a time.
struct Front<'a> {
    sampler: Sampler<'a>,
    readings: Readings<'a>,
}

pub struct Cascade<'a> {
    config: &'a Config,
    /// There is none unless the first alphabet is A to Z.
    front: Option<Box<Front<'a>>>,
    pub screen: Screen<'a>,
    pub rescorer: Rescorer,
    /// The languages of the first pass, which are those that the user expects.
    pub expected: LanguageCosts,
    candidates: Candidates,
}

/// Where a message goes after its sample.
#[derive(Clone, Copy)]
enum Way {
    /// Nowhere, since its quarters have settled this shift by this margin.
    Settled(u8, Fine),
    /// To its word rows.
    Read,
    /// To the test for encoded data, unless that is sure.
    Noise(Noisy),
    /// To the screen, since it is long, or has a crib or another alphabet, which a sample cannot see.
    Screen,
}

/// What the first pass over a batch fills in.
pub struct FirstPass<'a> {
    pub verdicts: &'a mut Verdicts,
    pub findings: &'a mut Findings,
    /// With full detail, the scores of a sure message are kept too, unless they leave no doubt.
    pub detail: Detail,
}

fn is_long_row(row: &[u8]) -> bool {
    row.len() >= 2 * DRAWN_OUT && row[0].is_ascii_alphabetic()
}

/// Where an open message goes that is too long to have been sampled whole.
#[inline]
fn way_of_long(sampler: &Sampler, sample: PairSample, bytes: &[u8], message: Message) -> Way {
    if let Some((shift, margin)) = sampler.quarters(bytes, message) {
        return Way::Settled(shift, margin);
    }
    match noise::looks_noisy(&bytes[message.range()], sample) {
        Some(noisy) => Way::Noise(noisy),
        None if message.len() > LONGEST_TEXT => Way::Screen,
        None => Way::Read,
    }
}

impl<'a> Cascade<'a> {
    pub fn new(config: &'a Config) -> Self {
        let front = Sampler::new(config)
            .map(|sampler| Box::new(Front { sampler, readings: Readings::new(config) }));
        Self {
            config,
            front,
            screen: Screen::new(config),
            rescorer: Rescorer::default(),
            expected: config.languages.costs.up_to(0, config.languages.expected_models().len()),
            candidates: Candidates::default(),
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

    /// Replaces `candidates` with those of a text that no key changes but for its digits, which say
    /// nothing of their key.
    pub fn propose_letterless(&self, has_digits: bool, candidates: &mut Candidates) {
        self.propose_evenly(0, candidates);
        candidates.list.retain(|own| has_digits || own.is_plain());
        candidates.noise = if has_digits { DIGITS_ALONE } else { 0 };
    }

    /// What the letter pairs of `text` say. A long row of one letter counts as one letter, or pairs
    /// would take it for the best of evidence.
    fn screened(&mut self, text: &[u8]) -> Finding {
        if text.chunk_by(u8::eq).any(is_long_row) {
            let rows =
                text.chunk_by(u8::eq).map(|row| if is_long_row(row) { &row[..1] } else { row });
            return self.screened(&rows.collect::<Vec<_>>().concat());
        }
        let finding = self.screen.middle(text).or_else(|| self.screen.excerpt(text));
        finding.or_else(|| self.screen.whole(text))
    }

    /// Replaces `candidates` with these `keys` of `text`, and with plain text.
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
    /// `costs`, leave in the running. With a `prior`, only those that could be chosen are listed.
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

    /// Replaces `candidates` with the shifts of one `text`. All that letter pairs leave in the running
    /// are among them, and so are plain text and the keys that the `prior` favours.
    pub fn propose(
        &mut self,
        scorer: &mut Scorer,
        text: &[u8],
        prior: &Prior,
        candidates: &mut Candidates,
    ) {
        let languages = prior.outlook.languages;
        let families = &self.config.languages.families;
        let is_simple = text.len() <= LONGEST_TEXT
            && scorer.slots_for(text) == LANES
            && self.config.find_cribs(text).is_empty();
        if let Some((front, rows)) =
            self.front.as_mut().zip(scorer.rows.as_mut()).filter(|_| is_simple)
        {
            front.readings.read(rows, text, &[Message::new(0..text.len(), 0)], &languages, true);
            if is_final(&front.readings.scores[0], text, None)
                && is_exact(&front.readings.scores[0])
            {
                let lanes = front.readings.lanes(0, 0);
                return self.propose_lanes(&lanes, &languages, text, None, candidates);
            }
        }
        let mut keys = match self.screened(text) {
            Finding::Open => {
                return self.propose_letterless(self.config.has_digits(text), candidates);
            }
            Finding::Contenders(keys) => keys,
            Finding::Settled(key, _) => only(key, families.len()),
        };
        let is_possible = |key: &Key| {
            let family = self.config.languages.family(*key);
            usize::from(key.shift) < family.alphabet.len() && family.occurs_in(text)
        };
        for key in prior.favoured_keys().filter(is_possible) {
            keys[usize::from(key.family)].insert(key.shift);
        }
        // All shifts of A to Z cost no more to score than one does.
        if self.front.is_some()
            && text.len() <= LONGEST_TEXT
            && text.is_ascii()
            && !keys[0].is_empty()
        {
            keys[0] = families[0].all_shifts();
        }
        self.rescore(scorer, text, keys, languages, candidates);
    }

    /// The first verdict on `text`, whose pairs have settled `key` by this `margin`, unless noise of a
    /// few letters could have done that.
    fn settled(&self, text: &[u8], key: Key, margin: Fine) -> Option<Verdict> {
        let lang = self.config.languages.family(key).models[0].0;
        let confidence = if margin >= fine(BEYOND_DOUBT) { SUREST } else { 0 };
        let is_noisy = key.shift != 0 && noise::score(&self.config.languages, key.family, text) > 0;
        (!is_noisy).then_some(Verdict { confidence, ..by_pairs(key, lang) })
    }

    /// Takes a message that word rows have not answered through the other steps.
    #[inline(never)]
    fn follow(
        &mut self,
        scorer: &mut Scorer,
        index: usize,
        text: &[u8],
        way: Way,
        pass: &mut FirstPass,
    ) {
        let blank = Verdict::blank(self.config);
        let is_encoded = match way {
            Way::Noise(Noisy::Surely) => true,
            Way::Noise(Noisy::Maybe) => self.screen.margin(text).is_some_and(|margin| margin < 0),
            Way::Read if text.is_ascii() && !text.iter().any(u8::is_ascii_alphanumeric) => {
                return pass.verdicts.list[index] = blank;
            }
            Way::Read => text.iter().any(u8::is_ascii_alphabetic) && noise::is_data(text),
            _ => false,
        };
        if is_encoded {
            let gaps = std::array::from_fn(|lane| if lane < 26 { 0 } else { u8::MAX });
            let lanes = Lanes {
                message: index as u32,
                score: ENCODED as i16,
                gaps,
                langs: [blank.lang; LANES],
            };
            let leads = Leads { over_rivals: 0, over_noise: ENCODED, plain_gap: 0, hidden_gap: 0 };
            pass.verdicts.list[index] = by_leads(blank.key, blank.lang, leads);
            return pass.findings.keep(lanes, true);
        }
        let finding = match way {
            Way::Settled(shift, margin) => Finding::Settled(Key::caesar(0, shift), margin),
            _ => self.screened(text),
        };
        let mut candidates = std::mem::take(&mut self.candidates);
        let families = self.config.languages.families.len();
        match finding {
            Finding::Open if !self.config.has_digits(text) => candidates.clear(),
            Finding::Open => self.propose_letterless(true, &mut candidates),
            Finding::Settled(key, margin) => {
                if let Some(verdict) = self.settled(text, key, margin) {
                    self.candidates = candidates;
                    return pass.verdicts.list[index] = verdict;
                }
                self.rescore(scorer, text, only(key, families), self.expected, &mut candidates);
            }
            Finding::Contenders(keys) => {
                match differing_words(&self.config.languages, &self.screen.evidence, &keys, text) {
                    Some((words, lead)) => {
                        let finds = &Default::default();
                        let request = Request {
                            keys: &keys,
                            finds,
                            languages: self.expected,
                            is_contest: false,
                        };
                        self.rescorer.propose(scorer, &words, request, &mut candidates);
                        candidates.list.iter_mut().for_each(|own| own.score += lead);
                    }
                    None => self.rescore(scorer, text, keys, self.expected, &mut candidates),
                }
            }
        }
        let verdict = first_verdict(&candidates).map_or(blank, |first| first.0);
        if verdict.standing == Standing::Unsure
            || (verdict.confidence == 0 && pass.detail == Detail::Full)
        {
            pass.findings.shifts.push((index as u32, candidates.clone()));
        }
        let is_close = |own: &&Candidate| {
            candidates.best_shift().is_some_and(|best| best.score - own.score < CLEAR)
        };
        if verdict.standing == Standing::Unsure
            && is_prose(text)
            && candidates.list.iter().filter(is_close).nth(1).is_some()
        {
            pass.findings.unexplained.push(index as u32);
        }
        pass.verdicts.list[index] = verdict;
        self.candidates = candidates;
    }

    /// The first verdict on a message by the `scores` of its word rows.
    #[inline(always)]
    fn read(scores: &Scores, lang: u8) -> Verdict {
        let is_plain = scores.best == 0;
        let leads = Leads {
            over_rivals: scores.lead.into(),
            over_noise: scores.score.into(),
            plain_gap: scores.gaps[0].into(),
            hidden_gap: Eighths::from(scores.lead) * Eighths::from(is_plain),
        };
        by_leads(Key::caesar(0, scores.best), lang, leads)
    }

    /// Gives each message the verdict of its sample, and lists those that need more.
    fn sample(&mut self, sampler: &mut Sampler, texts: Texts, pass: &mut FirstPass) {
        sampler.look(texts, if pass.detail == Detail::Full { Need::Confidence } else { Need::Key });
        let lang = Verdict::blank(self.config).lang;
        pass.verdicts.fill(0, Verdict::default());
        let settled: [Verdict; LANES] =
            std::array::from_fn(|shift| by_pairs(Key::caesar(0, shift as u8), lang));
        pass.verdicts
            .list
            .extend(sampler.shifts.iter().map(|&shift| settled[usize::from(shift) % LANES]));
        sampler.find_unseen(self.config, texts);
        pass.findings.reserve(sampler.open.len());
    }

    fn settle_with(
        &mut self,
        front: &mut Front,
        scorer: &mut Scorer,
        texts: Texts,
        pass: &mut FirstPass,
    ) {
        let Front { sampler, readings } = front;
        self.sample(sampler, texts, pass);
        let mut unseen = &sampler.unseen[..];
        let mut ways = [Way::Read; GROUP];
        let mut to_read = [Message::default(); GROUP];
        for group in sampler.open.chunks(GROUP) {
            for ((&(index, sample), way), to_read) in group.iter().zip(&mut ways).zip(&mut to_read)
            {
                *way = Way::Read;
                *to_read = texts.messages[index as usize];
                if (to_read.len() > WHOLE_SAMPLE) | (unseen.first() == Some(&index)) {
                    *way = match unseen {
                        [first, rest @ ..] if *first == index => {
                            unseen = rest;
                            Way::Screen
                        }
                        _ => way_of_long(sampler, sample, texts.bytes, *to_read),
                    };
                    to_read.end =
                        if matches!(way, Way::Read) { to_read.end } else { to_read.start };
                }
            }
            if let Some(rows) = &mut scorer.rows {
                readings.read(rows, texts.bytes, &to_read[..group.len()], &self.expected, false);
            }
            for (number, (&(index, sample), &way)) in group.iter().zip(&ways).enumerate() {
                let index = index as usize;
                let text = texts.get(index);
                let scores = &readings.scores[number];
                let is_read = is_final(scores, text, Sampler::taken(sample, text.len()));
                // With full detail, a message that its sample has settled may be read for its confidence.
                if pass.detail == Detail::Full
                    && !matches!(way, Way::Screen)
                    && Sampler::settled(sample, text.len()).is_some()
                {
                    pass.verdicts.list[index] = Verdict {
                        confidence: 0,
                        ..by_pairs(Key::caesar(0, sample.best), Verdict::blank(self.config).lang)
                    };
                    pass.findings.keep(readings.lanes(number, index), is_read & is_exact(scores));
                } else if is_read {
                    let lang = readings.langs[number][usize::from(scores.best) % LANES];
                    let mut verdict = Self::read(scores, lang);
                    if pass.detail == Detail::Full && scores.odd_words > 0 {
                        // The letters among figures may be of few kinds, which a decision will see.
                        verdict.confidence = 0;
                    }
                    let is_unsure = verdict.standing == Standing::Unsure;
                    let is_wanted =
                        is_unsure | ((pass.detail == Detail::Full) & (verdict.confidence == 0));
                    pass.findings.keep(readings.lanes(number, index), is_wanted & is_exact(scores));
                    pass.verdicts.list[index] = verdict;
                    let is_halting = (scores.words >= FEWEST_UNEVEN_WORDS)
                        & (Eighths::from(scores.score) < FLUENT_BYTE * text.len() as Eighths);
                    if is_halting & !is_clear(scores) && is_prose(text) {
                        pass.findings.unexplained.push(index as u32);
                    }
                    if is_halting
                        && let Some(rows) = &mut scorer.rows
                        && rows.best_rival_gain(0, number, scores.best).map_or(0, Eighths::from)
                            >= UNEVEN
                    {
                        pass.findings.uneven.push(index as u32);
                        pass.verdicts.list[index].standing = Standing::Unsure;
                        pass.findings
                            .keep(readings.lanes(number, index), !is_wanted & is_exact(scores));
                    }
                } else if (scores.words > 0) & (text.len() <= LONGEST_DEFERRED) {
                    // Among plain names, say, nobody will ask for the other readings of an odd one.
                    let lang = readings.langs[number][usize::from(scores.best) % LANES];
                    let verdict = Self::read(scores, lang);
                    pass.verdicts.list[index] =
                        Verdict { standing: Standing::Unsure, confidence: 0, ..verdict };
                    pass.findings.unexplained.push(index as u32);
                } else if text.is_empty() {
                    pass.verdicts.list[index] = Verdict::blank(self.config);
                } else {
                    self.follow(scorer, index, text, way, pass);
                }
            }
        }
    }

    /// Gives each of `texts` its first verdict, and keeps the scores that a decision will need.
    pub fn settle(&mut self, scorer: &mut Scorer, texts: Texts, mut pass: FirstPass) {
        if let Some(mut front) = self.front.take() {
            self.settle_with(&mut front, scorer, texts, &mut pass);
            return self.front = Some(front);
        }
        pass.verdicts.fill(texts.messages.len(), Verdict::blank(self.config));
        for (index, text) in texts.iter().enumerate() {
            self.follow(scorer, index, text, Way::Screen, &mut pass);
        }
    }
}

/// The set that has only `key`, among this many `families`.
pub fn only(key: Key, families: usize) -> KeySet {
    let mut keys = KeySet::from_elem(ShiftSet::default(), families);
    keys[usize::from(key.family)].insert(key.shift);
    keys
}
