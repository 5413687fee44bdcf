//! The solver for `spans`. Word rows show quickly that most messages are plain; the others get a path.

use super::found::Found;
use super::path::{OPEN, PLAIN, Path, Start};
use crate::base::Message;
use crate::base::bits::{BIT, Eighths, cost};
use crate::base::text::cut_at_a_gap;
use crate::cipher::{Key, Plan};
use crate::kernel::{BARRED, LANES, OddPairs, Swatch, Texture};
use crate::score::{Family, LONGEST_TEXT, Oddness, Scores, ShiftSet, Strip, WordRows, odd_pairs};
use crate::solve::cascade::{GROUP, Judge, KeySet, is_clear, is_final, is_in_groups};
use crate::solve::odds::{self, CLEAR, HOPELESS, LONE_SPAN};
use crate::solve::setup::Setup;
use crate::solve::solver::{Detail, Solver, Texts};
use crate::solve::verdict::{Answer, Doubt, Odds, SUREST, Standing, Verdict, Verdicts, confidence};

/// A longer message is taken this many bytes at a time, so that memory stays flat. The last words of
/// each window are decided again in the next, which sees what follows them.
const WINDOW: usize = 4096;
const OVERLAP: usize = 24;
/// What a span inside a message pays beyond [`OPEN`], for its two seams.
const INSIDE: Eighths = 6 * BIT;
/// With this many letters and a smooth texture, a message is taken for plain without being read.
const FEWEST_LETTERS: u32 = 16;
/// The most that a crib takes off the cost of its key.
const MOST_FOR_A_CRIB: Eighths = 12 * BIT;

pub struct Spanner<'a> {
    setup: &'a Setup,
    /// `None` unless there is one language, over A to Z.
    rows: Option<WordRows<'a>>,
    odd_pairs: Option<OddPairs>,
    /// Whether each message looks plain throughout, and those that do not, with their numbers as `line`.
    are_smooth: Vec<bool>,
    open: Vec<Message>,
    /// For each slot: its key, and what that costs.
    keys: Vec<Key>,
    tolls: Vec<i16>,
    /// The least of those.
    least_toll: Eighths,
    strip: Strip<'a>,
    path: Path,
    judge: Judge<'a>,
    totals: Vec<Eighths>,
}

impl<'a> Spanner<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let languages = &setup.languages;
        let rows = (languages.models.len() == 1 && !setup.has_cribs())
            .then(|| WordRows::new(setup.kernel, &languages.families[0]));
        let (strip, judge) = (Strip::new(languages, setup.kernel), Judge::new(setup));
        let rows = rows.flatten();
        let odd_pairs = rows.is_some().then(|| odd_pairs(&languages.models[0], Oddness::TELLING));
        let (keys, tolls, path, totals, are_smooth, open) = Default::default();
        let mut spanner = Self {
            setup,
            rows,
            odd_pairs,
            are_smooth,
            open,
            keys,
            tolls,
            least_toll: OPEN,
            strip,
            path,
            judge,
            totals,
        };
        match setup.shift {
            Some(shift) => spanner.allow(|family, key| key.shift == family.alphabet.reduce(shift)),
            None => spanner.allow(|_, _| true),
        }
        spanner
    }

    /// Lets spans have only these keys. The fewer they are, the less each costs to name.
    fn allow(&mut self, is_allowed: impl Fn(&Family, Key) -> bool) {
        let languages = &self.setup.languages;
        (self.keys, self.tolls) =
            (vec![Key::default(); languages.slots()], vec![BARRED; languages.slots()]);
        for (number, family) in languages.numbered() {
            let all = family.all_shifts().iter().skip(1).map(|shift| Key::caesar(number, shift));
            let allowed: Vec<_> = all.filter(|&key| is_allowed(family, key)).collect();
            for &key in &allowed {
                let toll = OPEN - cost(1.0 / 25.0) + cost(1.0 / allowed.len() as f64);
                (self.keys[languages.slot(key)], self.tolls[languages.slot(key)]) =
                    (key, toll as i16);
            }
        }
        self.least_toll = self.tolls.iter().copied().min().unwrap_or(BARRED).into();
    }

    /// The verdict on a message with these `scores`, of which no stretch gains more than `rival`.
    #[inline]
    fn plain(
        &self,
        index: usize,
        scores: &Scores,
        rival: u8,
        detail: Detail,
        verdicts: &mut Verdicts,
    ) {
        let score = Eighths::from(scores.score) - Eighths::from(scores.gaps[0]);
        let is_sure = (scores.best == 0) & is_clear(scores) & odds::is_language(score);
        let verdict = &mut verdicts.list[index];
        verdict.standing = if is_sure { Standing::Sure } else { Standing::Plain };
        if is_sure && detail == Detail::Key {
            return;
        }
        let behind = |lane: usize| {
            i16::from(scores.gaps[lane]) - i16::from(scores.gaps[0]) + self.tolls[lane]
        };
        let gaps: [u8; LANES] =
            std::array::from_fn(
                |lane| if lane == 0 { 0 } else { behind(lane).clamp(0, 255) as u8 },
            );
        if detail == Detail::Full {
            let ((keys, noise), best) = (odds::totals(score, &gaps), odds::BEST_WEIGHT as f32);
            let hidden = best * odds::tempered(Eighths::from(rival) - self.least_toll - INSIDE);
            verdict.confidence = confidence(best / (keys + noise + hidden));
        }
        let (doubt, langs) = (Doubt { message: index, score, excess: 0 }, [verdict.lang; LANES]);
        verdicts.expect_doubts(&self.setup.languages, 1);
        verdicts.doubt_lanes((!is_sure).then_some(doubt), &gaps, &langs);
    }

    /// Follows the best path through `text`, a window at a time. `None` if it has no words.
    /// The word rows may have it `loaded`, under that number.
    fn walk(&mut self, text: &[u8], loaded: Option<usize>, detail: Detail) -> Option<Found> {
        let (mut found, mut done, mut start) = (None, 0, Start::Message);
        while done < text.len() {
            let window = &text[done..done + cut_at_a_gap(&text[done..], WINDOW)];
            let (strip, path) = (&mut self.strip, &mut self.path);
            match (&mut self.rows, loaded) {
                (Some(rows), Some(number)) => strip.take(window, rows, number),
                _ => strip.read(window),
            }
            let gain = path.find(self.setup.kernel, strip, window, start);
            let (words, states) = (&strip.words, &path.states);
            let goes_on = done + window.len() < text.len() && words.len() > 2 * OVERLAP;
            let count = words.len() - if goes_on { OVERLAP } else { 0 };
            if count > 0 {
                let found = found.get_or_insert_with(|| Found::new(states[0]));
                found.weigh(strip, gain);
                start = found.note((strip, path, &self.keys), (done, count), start, detail);
            }
            done += if goes_on { self.strip.words[count - 1].bytes.end } else { window.len() };
        }
        found
    }

    /// The verdict on the whole of a text that is not written as words, if that beats `score`.
    fn judged(&mut self, text: &[u8], score: Eighths) -> Option<Verdict> {
        let languages = &self.setup.languages;
        let allowed = |(number, family): (u8, &Family)| {
            let is_allowed = |&shift: &u8| {
                shift == 0 || self.tolls[languages.slot(Key::caesar(number, shift))] != BARRED
            };
            let occurs = family.occurs_in(text);
            family.all_shifts().iter().filter(|_| occurs).filter(is_allowed).collect::<ShiftSet>()
        };
        let keys: KeySet = languages.numbered().map(allowed).collect();
        let odds = self.judge.weigh_each(text, &keys, &self.setup.find_cribs(text));
        let plain = odds
            .iter()
            .find(|odds| odds.key.shift == 0)
            .map_or(score, |odds| odds.score.max(score));
        odds.first()
            .filter(|best| best.score - self.least_toll > plain)
            .map(|_| odds::verdict(odds))
    }

    /// Gives a message with one `state` throughout its standing, and its doubt if it has one.
    fn doubt(&mut self, index: usize, state: usize, score: Eighths, verdicts: &mut Verdicts) {
        self.path.totals(&mut self.totals);
        let (totals, tolls, verdict) = (&self.totals, &self.tolls, &mut verdicts.list[index]);
        let live = || (0..totals.len()).filter(|&slot| slot == PLAIN || tolls[slot] != BARRED);
        let net = |slot: usize| totals[slot] - if slot == PLAIN { 0 } else { tolls[slot].into() };
        let is_close = |slot: usize| {
            slot != state && (totals[state] - totals[slot]).min(net(state) - net(slot)) < CLEAR
        };
        if !live().any(is_close) {
            verdict.standing =
                if odds::is_language(score) { Standing::Sure } else { Standing::Plain };
            return;
        }
        let rivals = live().filter(|&slot| slot != state && net(state) - net(slot) < HOPELESS);
        let odds = |slot: usize| Odds {
            key: self.keys[slot],
            lang: verdict.lang,
            score: score - (net(state) - net(slot)).max(0),
        };
        let odds: Vec<_> = std::iter::once(state).chain(rivals).map(odds).collect();
        verdicts.doubt(&self.setup.languages, index, &odds);
    }

    /// Gives message `index` its verdict. It `is_odd` if word rows cannot read it well.
    #[inline(never)]
    fn follow(
        &mut self,
        (index, text): (usize, &[u8]),
        (loaded, is_odd): (Option<usize>, bool),
        detail: Detail,
        verdicts: &mut Verdicts,
    ) {
        let (setup, finds) = (self.setup, self.setup.find_cribs(text));
        self.path.tolls.clone_from(&self.tolls);
        for find in &finds {
            let toll = &mut self.path.tolls[setup.languages.slot(find.key)];
            *toll -= if *toll == BARRED {
                0
            } else {
                find.bonus.min(MOST_FOR_A_CRIB).min(Eighths::from(*toll)) as i16
            };
        }
        let Some(Found { mut spans, state, score, gain, certainty }) =
            self.walk(text, loaded, detail)
        else {
            return;
        };
        let may_be_whole = !finds.is_empty() || !odds::is_language(score) || is_in_groups(text);
        if (is_odd || !finds.is_empty())
            && may_be_whole
            && text.len() <= LONGEST_TEXT
            && let Some(verdict) = self.judged(text, score)
        {
            return verdicts.list[index] = verdict;
        }
        let longest = spans.iter().rev().max_by_key(|span| span.bytes.len());
        let (key, shown) =
            longest.map_or((Key::default(), text), |span| (span.key, &text[span.bytes.clone()]));
        let key = Key {
            family: if key.shift == 0 { setup.languages.home_of(text) } else { key.family },
            ..key
        };
        let named = (detail == Detail::Full && setup.languages.models.len() > 1)
            .then(|| self.judge.language(shown, key));
        let is_language = 1.0 / (1.0 + odds::noise(score) / odds::BEST_WEIGHT as f32);
        verdicts.list[index] = Verdict {
            key: Key { is_planned: state.is_none(), ..key },
            lang: named.flatten().unwrap_or(verdicts.list[index].lang),
            standing: Standing::Plain,
            confidence: confidence(certainty * is_language),
        };
        match state {
            Some(state) if text.len() <= WINDOW => self.doubt(index, state, score, verdicts),
            Some(_) => {}
            None => {
                let mut done = 0;
                for span in &mut spans {
                    setup.take_in_digits(text, &mut span.bytes);
                    span.bytes.start =
                        span.bytes.start.max(std::mem::replace(&mut done, span.bytes.end));
                }
                verdicts.plans.list.push((index as u32, Plan::Spans(spans)));
                verdicts.expect_doubts(&setup.languages, 1);
                let doubt =
                    (gain < LONE_SPAN).then_some(Doubt { message: index, score: gain, excess: 0 });
                verdicts.doubt_lanes(doubt, &[u8::MAX; LANES], &[0; LANES]);
            }
        }
    }

    /// Gives a `group` of the open messages their verdicts.
    fn read(&mut self, texts: Texts, group: &[Message], detail: Detail, verdicts: &mut Verdicts) {
        let (mut short, mut scores) = ([Message::default(); GROUP], [Scores::default(); GROUP]);
        if let Some(rows) = &mut self.rows {
            let numbers: [usize; GROUP] = std::array::from_fn(|number| number);
            short
                .iter_mut()
                .zip(group)
                .filter(|pair| pair.1.len() <= LONGEST_TEXT)
                .for_each(|(short, message)| *short = *message);
            rows.load(texts.bytes, &short[..group.len()]);
            rows.score(0, &numbers[..group.len()], &mut scores);
        }
        for (number, (message, scores)) in group.iter().zip(&scores).enumerate() {
            let (index, text) = (message.line as usize, &texts.bytes[message.range()]);
            let (loaded, is_odd) =
                ((scores.words > 0).then_some(number), !is_final(scores, text, None));
            let behind = Eighths::from(scores.gaps[0]);
            let may_be_plain = behind < self.least_toll
                && (!is_odd
                    || (scores.words > 0
                        && odds::is_language(Eighths::from(scores.score) - behind)));
            let rows = self.rows.as_mut().filter(|_| may_be_plain);
            match rows.map(|rows| {
                rows.rival(0, number, 0)
                    .unwrap_or_else(|| self.strip.rival(text, Key::default(), 0))
            }) {
                Some(rival) if Eighths::from(rival) < self.least_toll => {
                    self.plain(index, scores, rival, detail, verdicts)
                }
                _ => {
                    // A name with a digit in it is no reason to try the judge's other readings.
                    let is_mostly_words = (1..scores.words.div_ceil(2)).contains(&scores.odd_words);
                    self.follow(
                        (index, text),
                        (loaded, is_odd && !is_mostly_words),
                        detail,
                        verdicts,
                    )
                }
            }
        }
    }
}

impl Solver for Spanner<'_> {
    fn solve(&mut self, texts: Texts, detail: Detail, verdicts: &mut Verdicts) {
        let (count, blank) = (texts.messages.len(), self.setup.blank());
        self.are_smooth.resize(count, false);
        if let Some(pairs) = &self.odd_pairs {
            let swatches = texts.messages.iter().map(|message| {
                Some(Swatch { pairs, shift: 0, start: message.start as usize, len: message.len() })
            });
            let is_smooth =
                |texture: Texture, _| (texture.odd == 0) & (texture.letters >= FEWEST_LETTERS);
            self.setup.kernel.feel(texts.bytes, swatches, is_smooth, &mut self.are_smooth);
        }
        let either = [blank, Verdict { standing: Standing::Sure, confidence: SUREST, ..blank }];
        verdicts.fill(0, blank);
        verdicts
            .list
            .extend(self.are_smooth.iter().map(|&is_smooth| either[usize::from(is_smooth)]));
        let (mut open, mut kept) = (std::mem::take(&mut self.open), 0);
        open.resize(count, Message::default());
        for ((message, &is_smooth), line) in texts.messages.iter().zip(&self.are_smooth).zip(0..) {
            (open[kept], kept) = (Message { line, ..*message }, kept + usize::from(!is_smooth));
        }
        open.truncate(kept);
        open.chunks(GROUP).for_each(|group| self.read(texts, group, detail, verdicts));
        self.open = open;
    }

    fn impose(&mut self, pooled: &Answer, texts: Texts, detail: Detail, verdicts: &mut Verdicts) {
        self.allow(|_, key| key == pooled.verdict.key);
        self.solve(texts, detail, verdicts);
    }
}
