//! The first pass of a batch through the cascade.
//!
//! The pair sample looks at every message and settles most. The messages that it leaves open are
//! read by word rows, a group at a time, unless a glance is enough. Any message that is still open
//! goes to `slow_path.rs`. A message's *lanes* are its scores under all 26 shifts.
//!
//! Which way a message goes is hard to predict, so many conditions here are joined by `&` and `|`,
//! which do not branch.

use super::by_words::{ByWords, Columns};
use super::code::{looks_like_code, shift_of_hex_table};
use super::glance::glance;
use super::read::{Readings, is_clear, is_exact, needs_no_rescorer};
use super::sample::{Need, Sampler, Vote};
use super::slow_path::{FirstPass, Route};
use super::standing::{Leads, by_leads, by_pairs, is_prose};
use super::steps::{Cascade, LatinSteps};
use crate::base::mask::{MASK_BITS, keep_where, places};
use crate::base::{Eighths, Message};
use crate::kernel::{Kernel, LANES, LONGEST_SAMPLED, WHOLE_SAMPLE};
use crate::model::reading::is_in_groups;
use crate::recipe::Key;
use crate::score::{GROUP, LONGEST_TEXT, Scorer, Scores, noise};
use crate::solve::findings::Lanes;
use crate::solve::verdict::{Detail, Standing, Texts, Verdict};
use crate::tuning::pairs::LONGEST_DEFERRED;
use crate::tuning::spans::UNEVEN;

/// Up to 32 messages that their pair samples have left open, once word rows have read them. A
/// message's *place* is its index in each of the slices.
#[derive(Clone, Copy)]
struct OpenMessages<'m> {
    /// The texts of the whole batch.
    texts: Texts<'m>,
    /// The number of each message in its batch.
    indexes: &'m [u32],
    routes: &'m [Route],
    readings: &'m Readings<'m>,
    /// The place of the first message among the `readings`.
    first_reading: usize,
}

impl OpenMessages<'_> {
    #[inline(always)]
    fn index(&self, place: usize) -> usize {
        self.indexes[place] as usize
    }

    #[inline(always)]
    fn text(&self, place: usize) -> &[u8] {
        self.texts.get(self.index(place))
    }

    #[inline(always)]
    fn scores(&self, place: usize) -> &Scores {
        &self.readings.scores[self.first_reading + place]
    }

    #[inline(always)]
    fn lanes(&self, place: usize) -> Lanes {
        self.readings.lanes(self.first_reading + place, self.index(place))
    }

    /// What the words of all the messages say, beside the samples that `sampler` has of them.
    #[inline(always)]
    fn by_words(&self, kernel: Kernel, sampler: &Sampler) -> ByWords {
        let mut columns = Columns::default();
        let langs = &self.readings.langs[self.first_reading..];
        let readings = self.readings.scores[self.first_reading..].iter().zip(langs);
        for ((place, &index), (scores, langs)) in (0..MASK_BITS).zip(self.indexes).zip(readings) {
            let len = self.texts.messages[index as usize].len();
            columns.set(place, len, sampler.get(index as usize), scores, langs);
        }
        columns.test(kernel)
    }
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

/// Looks again at the message at `place`, which word rows have answered with a poor score for its
/// length. Returns whether a stretch of the message reads far better under another shift.
#[inline]
fn record_poor_score(
    scorer: &mut Scorer,
    open: OpenMessages,
    place: usize,
    pass: &mut FirstPass,
) -> bool {
    let index = open.index(place);
    let scores = open.scores(place);
    if !is_clear(scores) && is_prose(open.text(place)) {
        pass.findings.unexplained.push(index as u32);
    }
    let is_uneven = scorer.rows.as_mut().is_some_and(|rows| {
        Eighths::from(rows.rival_gains(0, open.first_reading + place, scores.best).any) >= UNEVEN
    });
    if is_uneven {
        pass.findings.uneven.push(index as u32);
        pass.verdicts.list[index].standing = Standing::Unsure;
    }
    is_uneven
}

/// Takes the confidence from those of the `answered` messages that have odd words. A text such as
/// `a1 b2 a3` may be noise made of a few letters, which only a decision tests for. Returns the mask
/// of the answered messages whose confidence is yet to be worked out.
#[inline]
fn doubt_odd_words(open: OpenMessages, answered: u32, pass: &mut FirstPass) -> u32 {
    let mut in_doubt = 0;
    for place in places(answered) {
        let confidence = &mut pass.verdicts.list[open.index(place)].confidence;
        *confidence = if open.scores(place).odd_words > 0 { 0 } else { *confidence };
        in_doubt |= u32::from(*confidence == 0) << place;
    }
    in_doubt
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
            for (indexes, first_reading) in group.chunks(MASK_BITS).zip((0..).step_by(MASK_BITS)) {
                let routes = &routes[first_reading..];
                let open = OpenMessages { texts, indexes, routes, readings, first_reading };
                self.settle_open(scorer, sampler, open, pass);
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

    /// Gives the `open` messages their first verdicts, and keeps what the second pass will need.
    #[inline(always)]
    fn settle_open(
        &mut self,
        scorer: &mut Scorer,
        sampler: &Sampler,
        open: OpenMessages,
        pass: &mut FirstPass,
    ) {
        let is_full = pass.detail == Detail::Full;
        let all = u32::MAX >> (MASK_BITS - open.indexes.len());
        let found = open.by_words(self.config.kernel, sampler);
        for (&index, &verdict) in open.indexes.iter().zip(&found.verdicts) {
            pass.verdicts.list[index as usize] = verdict;
        }

        // Under full detail, some messages were read only for their confidence.
        let with_sampled_key = if is_full { all & found.has_sampled_key } else { 0 };
        let sampled =
            keep_where(with_sampled_key, |place| !matches!(open.routes[place], Route::Screen));
        for place in places(sampled) {
            let shift = sampler.get(open.index(place)).best;
            let verdict = by_pairs(Key::caesar(0, shift), Verdict::blank(self.config).lang);
            pass.verdicts.list[open.index(place)] = Verdict { confidence: 0, ..verdict };
            let has_usable_lanes = needs_no_rescorer(open.scores(place), open.text(place));
            pass.findings.keep(open.lanes(place), has_usable_lanes);
        }

        // A message that was not routed to word rows has no words here, and so is not answered.
        let unsampled = all & !sampled;
        let in_groups =
            keep_where(unsampled & found.may_need_joining, |place| is_in_groups(open.text(place)));
        let answered = unsampled & found.is_final & !in_groups;
        let mut needs_lanes = found.needs_backing;
        // The lists of the findings are in the order of the messages, so one loop fills them.
        for place in places(unsampled & (!answered | found.scores_poorly)) {
            if answered >> place & 1 != 0 {
                needs_lanes |= u32::from(record_poor_score(scorer, open, place, pass)) << place;
            } else {
                self.settle_unanswered(scorer, open, place, in_groups >> place & 1 != 0, pass);
            }
        }

        if is_full {
            needs_lanes |= doubt_odd_words(open, answered, pass);
        }
        if open.index(0) < pass.with_little_context {
            needs_lanes |= keep_where(all, |place| open.index(place) < pass.with_little_context);
        }
        for place in places(answered & needs_lanes) {
            let are_usable = is_exact(open.scores(place)) || looks_like_code(open.text(place));
            pass.findings.keep(open.lanes(place), are_usable);
        }
    }

    /// Gives the message at `place` its first verdict, since the verdict by words that the message
    /// has so far is not final.
    #[inline(always)]
    fn settle_unanswered(
        &mut self,
        scorer: &mut Scorer,
        open: OpenMessages,
        place: usize,
        is_in_groups: bool,
        pass: &mut FirstPass,
    ) {
        let index = open.index(place);
        let text = open.text(place);
        let has_words = (open.scores(place).words > 0) & !is_in_groups;
        let unsure =
            Verdict { standing: Standing::Unsure, confidence: 0, ..pass.verdicts.list[index] };
        if has_words && looks_like_code(text) {
            // The context of a line of a program will settle its key, by the scores kept here. The
            // letters among figures spell short words by chance, which is no sign of a hidden source.
            pass.verdicts.list[index] = Verdict { hiddenness: unsure.hiddenness.min(0), ..unsure };
            pass.findings.keep(open.lanes(place), true);
        } else if has_words & (text.len() <= LONGEST_DEFERRED) {
            // The other ways to read a short, odd message are left to the second pass. Among plain
            // messages, such as a column of names, that pass never asks for them.
            pass.verdicts.list[index] = unsure;
            pass.findings.unexplained.push(index as u32);
        } else {
            self.settle_slowly(scorer, index, text, open.routes[place], pass);
        }
    }
}
