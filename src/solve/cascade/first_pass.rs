//! The first pass of a batch through the cascade.
//!
//! The pair sample looks at every message and settles most. The messages that it leaves open are
//! read by word rows, a group at a time, unless a glance is enough. Any message that is still open
//! goes to `slow_path.rs`.
//!
//! Which way a message goes is hard to predict, so many conditions here are joined by `&` and `|`,
//! which do not branch.

use super::code::looks_like_code;
use super::glance::{Glance, glance};
use super::read::{Readings, is_clear, is_exact, is_final, needs_no_rescorer};
use super::sample::{Need, Sampler, Vote};
use super::slow_path::{FirstPass, Route};
use super::standing::{Leads, by_leads, by_pairs, is_prose};
use super::steps::{Cascade, LatinSteps};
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
fn route_of_long(sampler: &Sampler, sample: PairSample, index: u32, text: &[u8]) -> Route {
    if text.len() > LONGEST_SAMPLED
        && let Some(Vote { shift, margin, .. }) = sampler.vote(index)
    {
        return Route::Settled { shift, margin };
    }
    match noise::looks_noisy(text, sample) {
        Some(noisy) => Route::Noise(noisy),
        None if text.len() > LONGEST_TEXT => Route::Screen,
        None => Route::WordRows,
    }
}

/// Fills in the route of each open message of `group`, and the range that word rows are `to_read`
/// for it. A message that goes another way gets an empty range, so that the group keeps its places.
///
/// `unseen` is what remains of [`Sampler::unseen`]. The group's messages are taken off its front.
#[inline(always)]
fn route_group(
    sampler: &Sampler,
    texts: Texts,
    group: &[(u32, PairSample)],
    unseen: &mut &[u32],
    routes: &mut [Route; GROUP],
    to_read: &mut [Message; GROUP],
) {
    for ((&(index, sample), route), message) in group.iter().zip(routes).zip(to_read) {
        *route = Route::WordRows;
        *message = texts.messages[index as usize];
        let is_unseen = unseen.first() == Some(&index);
        if (message.len() > WHOLE_SAMPLE) | is_unseen {
            *route = if is_unseen {
                *unseen = &unseen[1..];
                Route::Screen
            } else {
                route_of_long(sampler, sample, index, texts.get(index as usize))
            };
            message.end =
                if matches!(route, Route::WordRows) { message.end } else { message.start };
        }
    }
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
        // The letters among figures may be of few kinds, which only a decision will see.
        verdict.confidence = 0;
    }
    let needs_lanes = verdict.needs_backing()
        | (index < pass.with_little_context)
        | (is_full & (verdict.confidence == 0));
    let has_usable_lanes = is_exact(scores) || (needs_lanes && looks_like_code(text));
    pass.findings.keep(readings.lanes(place, index), needs_lanes & has_usable_lanes);
    pass.verdicts.list[index] = verdict;

    // A message that scores poorly for its length may be in another language, or have two keys.
    let scores_poorly = (scores.words >= FEWEST_UNEVEN_WORDS)
        & (Eighths::from(scores.score) < FLUENT_BYTE * text.len() as Eighths);
    if scores_poorly & !is_clear(scores) && is_prose(text) {
        pass.findings.unexplained.push(index as u32);
    }
    if scores_poorly
        && let Some(rows) = &mut scorer.rows
        && rows.best_rival_gain(0, place, scores.best).map_or(0, Eighths::from) >= UNEVEN
    {
        pass.findings.uneven.push(index as u32);
        pass.verdicts.list[index].standing = Standing::Unsure;
        // The lanes are needed now, and are kept unless they were kept above.
        pass.findings.keep(readings.lanes(place, index), !needs_lanes & has_usable_lanes);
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
        let LatinSteps { sampler, readings } = latin;
        self.sample_batch(sampler, texts, pass);
        // Word rows read only ASCII.
        let languages = self.config.languages.for_ascii(self.expected_languages, 0, true);
        let mut unseen = &sampler.unseen[..];
        let mut routes = [Route::WordRows; GROUP];
        let mut to_read = [Message::default(); GROUP];
        for group in sampler.open.chunks(GROUP) {
            route_group(sampler, texts, group, &mut unseen, &mut routes, &mut to_read);
            if let Some(rows) = &mut scorer.rows {
                let messages = &to_read[..group.len()];
                readings.read(rows, texts.bytes, messages, &languages, false);
            }
            for (place, (&(index, sample), &route)) in group.iter().zip(&routes).enumerate() {
                let index = index as usize;
                let message = OpenMessage { index, place, text: texts.get(index), sample, route };
                self.settle_open(scorer, readings, message, pass);
            }
        }
    }

    /// Gives each message the verdict of its pair sample, and has `sampler` list the open messages,
    /// whose verdicts are yet to be replaced.
    fn sample_batch(&mut self, sampler: &mut Sampler, texts: Texts, pass: &mut FirstPass) {
        let need = if pass.detail == Detail::Full { Need::Confidence } else { Need::Key };
        sampler.sample(texts, need);
        let lang = Verdict::blank(self.config).lang;
        pass.verdicts.fill(0, Verdict::default());
        let by_shift: [Verdict; LANES] =
            std::array::from_fn(|shift| by_pairs(Key::caesar(0, shift as u8), lang));
        let verdicts = sampler.shifts.iter().map(|&shift| by_shift[usize::from(shift) % LANES]);
        pass.verdicts.list.extend(verdicts);
        self.answer_at_a_glance(&mut sampler.open, texts, pass);
        sampler.sample_quarters(texts);
        sampler.find_unseen(self.config, texts);
        pass.findings.reserve(sampler.open.len(), texts.messages.len());
    }

    /// Takes the messages off `open` whose words need not be read, and gives them their verdicts.
    fn answer_at_a_glance(
        &self,
        open: &mut Vec<(u32, PairSample)>,
        texts: Texts,
        pass: &mut FirstPass,
    ) {
        let blank = Verdict::blank(self.config);
        let no_leads = Leads { over_rivals: 0, over_noise: 0, plain_gap: 0, hidden_gap: 0 };
        let seems_plain = by_leads(blank.key, blank.lang, no_leads);
        open.retain(|&(index, sample)| {
            let index = index as usize;
            let text = texts.get(index);
            pass.verdicts.list[index] = match glance(text, sample) {
                Some(Glance::Blank) => blank,
                Some(Glance::HexTable(shift)) => {
                    Verdict { confidence: 0, ..by_pairs(Key::caesar(0, shift), blank.lang) }
                }
                // The pairs of A to Z say nothing of other letters.
                Some(Glance::SeemsPlain)
                    if index >= pass.with_little_context && (texts.is_ascii || text.is_ascii()) =>
                {
                    seems_plain
                }
                _ => return true,
            };
            false
        });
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
        let is_answered = is_final(scores, text, Sampler::if_taken(sample, text.len()));
        if pass.detail == Detail::Full
            && !matches!(route, Route::Screen)
            && Sampler::settled_shift(sample, text.len()).is_some()
        {
            // The sample has settled the key, and the words were read only for the confidence.
            let verdict = by_pairs(Key::caesar(0, sample.best), Verdict::blank(self.config).lang);
            pass.verdicts.list[index] = Verdict { confidence: 0, ..verdict };
            pass.findings.keep(readings.lanes(place, index), needs_no_rescorer(scores, text));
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
