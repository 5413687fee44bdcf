//! The first pass of a batch through the cascade.
//!
//! The pair sample looks at every message and settles most. The messages that it leaves open are
//! read by word rows, a group at a time, unless a glance is enough. Any message that is still open
//! goes to `slow_path.rs`. A message's *lanes* are its scores under all 26 shifts.
//!
//! Which way a message goes is hard to predict, so many conditions here are joined by `&` and `|`,
//! which do not branch.

use super::code::{looks_like_code, shift_of_hex_table};
use super::glance::glance;
use super::read::{Readings, is_clear, is_exact, is_final, must_be_joined, needs_no_rescorer};
use super::sample::{Need, Sampler, Vote, if_taken};
use super::slow_path::{FirstPass, Route};
use super::standing::{Leads, by_leads, by_pairs, is_prose};
use super::steps::{Cascade, LatinSteps};
use crate::base::mask::{MASK_BITS, places};
use crate::base::{Eighths, Message};
use crate::kernel::{LANES, LONGEST_SAMPLED, PairSample, WHOLE_SAMPLE};
use crate::recipe::Key;
use crate::score::{GROUP, LONGEST_TEXT, Scorer, noise};
use crate::solve::verdict::{Detail, Standing, Texts, Verdict};
use crate::tuning::pairs::LONGEST_DEFERRED;
use crate::tuning::spans::{FEWEST_UNEVEN_WORDS, FLUENT_BYTE, UNEVEN};

/// A message that its pair sample has left open, once word rows have read its group.
#[derive(Clone, Copy)]
struct OpenMessage<'t> {
    /// The number of the message in its batch.
    index: usize,
    /// The place of the message in its group, and so in the [`Readings`].
    place: usize,
    text: &'t [u8],
    sample: PairSample,
    route: Route,
}

/// Where the open message `index` goes, whose `text` is too long to have been sampled whole.
#[inline]
fn route_of_long(sampler: &Sampler, index: u32, text: &[u8]) -> Route {
    if text.len() > LONGEST_SAMPLED
        && let Some(Vote { shift, margin, .. }) = sampler.vote(index)
    {
        return Route::Settled { shift, margin };
    }
    match noise::looks_noisy(text, sampler.get(index as usize)) {
        Some(noisy) => Route::Noise(noisy),
        None if text.len() > LONGEST_TEXT => Route::Screen,
        None => Route::WordRows,
    }
}

/// Fills in the route of each open message of `group`, and the range that word rows are `to_read`
/// for it. A message that goes another way gets an empty range, so that the group keeps its places.
///
/// `unseen` is what remains of the messages that a sample cannot judge. The group's messages are
/// taken off its front.
#[inline(always)]
fn route_group(
    sampler: &Sampler,
    texts: Texts,
    group: &[u32],
    unseen: &mut &[u32],
    routes: &mut [Route; GROUP],
    to_read: &mut [Message; GROUP],
) {
    for ((&index, route), message) in group.iter().zip(routes).zip(to_read) {
        *route = Route::WordRows;
        *message = texts.messages[index as usize];
        let is_unseen = unseen.first() == Some(&index);
        if (message.len() > WHOLE_SAMPLE) | is_unseen {
            *route = if is_unseen {
                *unseen = &unseen[1..];
                Route::Screen
            } else {
                route_of_long(sampler, index, texts.get(index as usize))
            };
            message.end =
                if matches!(route, Route::WordRows) { message.end } else { message.start };
        }
    }
}

/// The first verdict on a table of hex numbers under this `shift`.
#[inline]
fn verdict_on_hex_table(shift: u8, lang: u8) -> Verdict {
    Verdict { confidence: 0, ..by_pairs(Key::caesar(0, shift), lang) }
}

/// The first verdict on the message at this `place` of the `readings`, by its words.
#[inline(always)]
fn verdict_by_words(readings: &Readings, place: usize) -> Verdict {
    let scores = &readings.scores[place];
    let lang = readings.langs[place][usize::from(scores.best) % LANES];
    let is_plain = scores.best == 0;
    let leads = Leads {
        over_rivals: scores.lead.into(),
        over_noise: scores.score.into(),
        plain_gap: scores.gaps[0].into(),
        hidden_gap: Eighths::from(scores.lead) * Eighths::from(is_plain),
    };
    by_leads(Key::caesar(0, scores.best), lang, leads)
}

/// Records the verdict on a `message` that word rows have answered, and keeps what the second pass
/// will need.
#[inline(always)]
fn record_words(
    scorer: &mut Scorer,
    readings: &Readings,
    message: OpenMessage,
    pass: &mut FirstPass,
) {
    let OpenMessage { index, place, text, .. } = message;
    let scores = &readings.scores[place];
    let is_full = pass.detail == Detail::Full;
    let mut verdict = verdict_by_words(readings, place);
    if is_full && scores.odd_words > 0 {
        // A text such as `a1 b2 a3` may be noise made of a few letters, which only a decision tests
        // for.
        verdict.confidence = 0;
    }
    let needs_lanes = verdict.needs_backing()
        | (index < pass.with_little_context)
        | (is_full & (verdict.confidence == 0));
    let has_usable_lanes = || is_exact(scores) || looks_like_code(text);
    pass.findings.keep(readings.lanes(place, index), needs_lanes && has_usable_lanes());
    pass.verdicts.list[index] = verdict;

    // A message that scores poorly for its length may be in another language, or have two keys.
    let scores_poorly = (scores.words >= FEWEST_UNEVEN_WORDS)
        & (Eighths::from(scores.score) < FLUENT_BYTE * text.len() as Eighths);
    if scores_poorly & !is_clear(scores) && is_prose(text) {
        pass.findings.unexplained.push(index as u32);
    }
    if scores_poorly
        && let Some(rows) = &mut scorer.rows
        && Eighths::from(rows.rival_gains(0, place, scores.best).any) >= UNEVEN
    {
        pass.findings.uneven.push(index as u32);
        pass.verdicts.list[index].standing = Standing::Unsure;
        // The lanes are needed now, and are kept unless they were kept above.
        pass.findings.keep(readings.lanes(place, index), !needs_lanes && has_usable_lanes());
    }
}

/// Records the verdict on a line of a program, whose words leave its key in doubt. Its context will
/// settle the key, by the scores that are kept here.
#[inline(always)]
fn record_code(readings: &Readings, message: OpenMessage, pass: &mut FirstPass) {
    let OpenMessage { index, place, .. } = message;
    let verdict = verdict_by_words(readings, place);
    // The letters among figures spell short words by chance, which is no sign of a hidden source.
    let hiddenness = verdict.hiddenness.min(0);
    pass.verdicts.list[index] =
        Verdict { standing: Standing::Unsure, hiddenness, confidence: 0, ..verdict };
    pass.findings.keep(readings.lanes(place, index), true);
}

impl Cascade<'_> {
    /// Gives each of `texts` its first verdict, and keeps the scores that a decision will need.
    pub fn settle(&mut self, scorer: &mut Scorer, texts: Texts, mut pass: FirstPass) {
        if let Some(mut latin) = self.latin.take() {
            self.settle_latin(&mut latin, scorer, texts, &mut pass);
            self.latin = Some(latin);
            return;
        }
        pass.verdicts.fill(texts.messages.len(), Verdict::blank(self.config));
        for (index, text) in texts.iter().enumerate() {
            self.settle_slowly(scorer, index, text, Route::Screen, &mut pass);
        }
    }

    /// The first pass of a run whose first alphabet is A to Z.
    fn settle_latin(
        &mut self,
        latin: &mut LatinSteps,
        scorer: &mut Scorer,
        texts: Texts,
        pass: &mut FirstPass,
    ) {
        let LatinSteps { sampler, unseen, open, readings } = latin;
        let need = if pass.detail == Detail::Full { Need::CONFIDENCE } else { Need::KEY };
        sampler.sample(texts, need);
        self.answer_by_samples(sampler, texts.messages.len(), pass);
        self.answer_at_a_glance(sampler, need, texts, open, pass);
        unseen.find(self.config, texts);
        self.answer_hex_escapes(&unseen.with_hex_escapes, texts, open, pass);
        if !unseen.numbers.is_empty() {
            open.extend(&unseen.numbers);
            open.sort();
            open.dedup();
        }
        pass.findings.reserve(open.len(), texts.messages.len());

        // Word rows read only ASCII.
        let languages = self.config.languages.for_ascii(self.expected_languages, 0, true);
        let mut unseen = &unseen.numbers[..];
        let mut routes = [Route::WordRows; GROUP];
        let mut to_read = [Message::default(); GROUP];
        for group in open.chunks(GROUP) {
            route_group(sampler, texts, group, &mut unseen, &mut routes, &mut to_read);
            if let Some(rows) = &mut scorer.rows {
                let messages = &to_read[..group.len()];
                readings.read(rows, texts.bytes, messages, &languages, false);
            }
            for (place, (&index, &route)) in group.iter().zip(&routes).enumerate() {
                let index = index as usize;
                let sample = sampler.get(index);
                let message = OpenMessage { index, place, text: texts.get(index), sample, route };
                self.settle_open(scorer, readings, message, pass);
            }
        }
    }

    /// Gives each of `count` messages the verdict of its pair sample. That of an open message is
    /// yet to be replaced.
    fn answer_by_samples(&self, sampler: &Sampler, count: usize, pass: &mut FirstPass) {
        let lang = Verdict::blank(self.config).lang;
        let by_shift: [Verdict; LANES] =
            std::array::from_fn(|shift| by_pairs(Key::caesar(0, shift as u8), lang));
        pass.verdicts.fill(0, Verdict::default());
        for samples in &sampler.groups {
            let verdicts = samples.bests.iter().map(|&best| by_shift[usize::from(best) % LANES]);
            pass.verdicts.list.extend(verdicts);
        }
        pass.verdicts.list.truncate(count);
    }

    /// Gives their verdicts to the open messages whose words need not be read, and lists the others
    /// in `to_read`. A message is open unless its sample meets `need`.
    fn answer_at_a_glance(
        &self,
        sampler: &Sampler,
        need: Need,
        texts: Texts,
        to_read: &mut Vec<u32>,
        pass: &mut FirstPass,
    ) {
        let blank = Verdict::blank(self.config);
        let no_leads = Leads { over_rivals: 0, over_noise: 0, plain_gap: 0, hidden_gap: 0 };
        let unread = by_leads(blank.key, blank.lang, no_leads);
        to_read.clear();
        for (samples, first) in sampler.groups.iter().zip((0..).step_by(MASK_BITS)) {
            let end = texts.messages.len().min(first + MASK_BITS);
            let mut open = !need.met_in(samples) & u32::MAX >> (first + MASK_BITS - end);
            if open == 0 {
                continue;
            }
            let group = Texts { messages: &texts.messages[first..end], ..texts };
            let verdicts = &mut pass.verdicts.list[first..end];
            let shown = glance(self.config.kernel, group, samples, open);
            for place in places(shown.may_be_hex_table) {
                if let Some(shift) = shift_of_hex_table(group.get(place)) {
                    verdicts[place] = verdict_on_hex_table(shift, blank.lang);
                    open &= !(1 << place);
                }
            }
            let with_little_context = pass.with_little_context.saturating_sub(first).min(MASK_BITS);
            let is_unread =
                shown.seems_plain & open & u32::MAX.unbounded_shl(with_little_context as u32);
            places(is_unread).for_each(|place| verdicts[place] = unread);
            places(shown.is_blank).for_each(|place| verdicts[place] = blank);
            open &= !(is_unread | shown.is_blank);
            to_read.extend(places(open).map(|place| (first + place) as u32));
        }
    }

    /// Gives their verdicts to the plain tables of hex numbers among the messages `with_escapes`, whatever
    /// their samples have said, and takes those messages off `to_read`.
    fn answer_hex_escapes(
        &self,
        with_escapes: &[u32],
        texts: Texts,
        to_read: &mut Vec<u32>,
        pass: &mut FirstPass,
    ) {
        let plain = verdict_on_hex_table(0, Verdict::blank(self.config).lang);
        let mut answered = Vec::new();
        for &index in with_escapes {
            let verdict = &mut pass.verdicts.list[index as usize];
            if *verdict != plain && shift_of_hex_table(texts.get(index as usize)) == Some(0) {
                *verdict = plain;
                answered.push(index);
            }
        }
        if !answered.is_empty() {
            to_read.retain(|index| answered.binary_search(index).is_err());
        }
    }

    /// Gives an open `message` its first verdict.
    #[inline(always)]
    fn settle_open(
        &mut self,
        scorer: &mut Scorer,
        readings: &Readings,
        message: OpenMessage,
        pass: &mut FirstPass,
    ) {
        let OpenMessage { index, place, text, sample, route } = message;
        let scores = &readings.scores[place];
        // A message that was not routed to word rows has no words here, and so goes on to the slow
        // path.
        let is_answered = is_final(scores, text.len(), if_taken(sample, text.len()));
        if pass.detail == Detail::Full
            && !matches!(route, Route::Screen)
            && Need::KEY.is_met(sample, text.len())
        {
            // The sample has settled the key, and the words were read only for the confidence.
            let verdict = by_pairs(Key::caesar(0, sample.best), Verdict::blank(self.config).lang);
            pass.verdicts.list[index] = Verdict { confidence: 0, ..verdict };
            pass.findings.keep(readings.lanes(place, index), needs_no_rescorer(scores, text));
        } else if must_be_joined(scores, text) {
            self.settle_slowly(scorer, index, text, route, pass);
        } else if is_answered {
            record_words(scorer, readings, message, pass);
        } else if (scores.words > 0) && looks_like_code(text) {
            record_code(readings, message, pass);
        } else if (scores.words > 0) & (text.len() <= LONGEST_DEFERRED) {
            // The other ways to read a short, odd message are left to the second pass. Among plain
            // messages, such as a column of names, that pass never asks for them.
            let verdict = verdict_by_words(readings, place);
            pass.verdicts.list[index] =
                Verdict { standing: Standing::Unsure, confidence: 0, ..verdict };
            pass.findings.unexplained.push(index as u32);
        } else {
            self.settle_slowly(scorer, index, text, route, pass);
        }
    }
}
