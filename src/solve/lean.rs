//! Keys come in runs: an unsure message leans on the two nearest sure ones on each side.

use super::caesar::Cascade;
use super::neighbours::{Anchor, Place, REACH, REACH_BYTES, Run, Side, nearest};
use super::odds;
use super::setup::Setup;
use super::trend::{self, Outlier, Sure};
use super::verdict::{Detail, Doubt, Link, Standing, Texts, Verdict, Verdicts, confidence};
use crate::cipher::{Key, Plan};
use crate::score::{Languages, WordScores};
use crate::tuning::priors::{AMONG_PLAIN, HABITS};

/// Each habit's chance of keeping the key over a distance.
static KEPT: [[f32; 3]; 2 * REACH + 1] = {
    let mut kept = [[1.0; 3]; 2 * REACH + 1];
    let mut i = 3;
    while i < 3 * kept.len() {
        kept[i / 3][i % 3] = kept[i / 3 - 1][i % 3] * HABITS[i % 3].1;
        i += 1;
    }
    kept
};

/// The chance under each habit of `later`'s key given `earlier`'s, over that of a random key.
fn step(earlier: Option<Anchor>, later: Option<Anchor>, keys: f32) -> [f32; 3] {
    let is_kept = earlier.map(|earlier| earlier.key) == later.map(|later| later.key);
    step_by(earlier, later, if is_kept { keys } else { 0.0 })
}

/// The same, where keeping the key makes `later`'s that many times likelier than chance.
fn step_by(earlier: Option<Anchor>, later: Option<Anchor>, same: f32) -> [f32; 3] {
    let (Some(earlier), Some(later)) = (earlier, later) else { return [1.0; 3] };
    KEPT[later.index.wrapping_sub(earlier.index) as usize].map(|kept| 1.0 - kept + kept * same)
}

fn times(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    [a[0] * b[0], a[1] * b[1], a[2] * b[2]]
}

#[inline(always)]
fn all_differ([a, b, c, d]: [u32; 4]) -> bool {
    (a != b) & (a != c) & (a != d) & (b != c) & (b != d) & (c != d)
}

/// Whether there are no `anchors`, or three or more of which no two agree.
#[inline]
fn are_silent(anchors: [Option<Anchor>; 4]) -> bool {
    let count = anchors.iter().flatten().count();
    // No key has the numbers that stand in for those that are missing.
    let keys =
        std::array::from_fn(|i| anchors[i].map_or(!(i as u32), |anchor| anchor.key.number()));
    (count == 0) | ((count > 2) & all_differ(keys))
}

/// Decides messages again, with their neighbours as the prior.
pub struct Leaner<'a> {
    setup: &'a Setup,
    detail: Detail,
    sure: Sure,
    outliers: Vec<Outlier>,
    /// They are made last, since only verdicts that stand alone may be leaned on.
    changes: Vec<(usize, Verdict)>,
}

impl<'a> Leaner<'a> {
    pub fn new(setup: &'a Setup, detail: Detail) -> Self {
        let (sure, outliers, changes) = Default::default();
        Self { setup, detail, sure, outliers, changes }
    }

    /// With `ahead` false, only earlier messages count.
    pub fn lean(
        &mut self,
        (cascade, words): (&mut Cascade, &mut WordScores),
        place: Place,
        verdicts: &mut Verdicts,
        ahead: bool,
        texts: Texts,
    ) {
        let ((messages, setting), detail) = (place, self.detail);
        let (run, languages) = (Run { messages, verdicts, setting }, &self.setup.languages);
        match &verdicts.links {
            Some(links) => self.by_senders(run, links, ahead),
            None => self.by_neighbours(run, ahead),
        }
        let with_trend = |verdicts: &Verdicts, outlier: &Outlier, number, best| {
            let run = Run { messages, verdicts, setting };
            let new = leaned(languages, run, (number, best, true), outlier.sides, ahead, detail)?;
            (new.key == outlier.trend).then_some((outlier.message, new))
        };
        // Those with neither a plan nor a doubt are kept, to be read again.
        self.outliers.retain(|outlier @ &Outlier { message, trend, .. }| {
            let own = verdicts.list[message];
            if let Some(&Plan { lead, .. }) = verdicts.plan(message) {
                let confidence = confidence(1.0 / (1.0 + odds::tempered(lead - AMONG_PLAIN)));
                let plain = Verdict { key: trend, standing: Standing::Unsure, confidence, ..own };
                self.changes
                    .extend((trend.shift == 0 && lead < AMONG_PLAIN).then_some((message, plain)));
                return false;
            }
            let doubt = verdicts.doubts().binary_search_by_key(&message, |doubt| doubt.message);
            self.changes.extend(doubt.ok().and_then(|n| with_trend(verdicts, outlier, n, own.key)));
            doubt.is_err()
        });
        cascade.drop_clear(words, texts, &mut self.outliers);
        for outlier @ Outlier { message, trend, .. } in self.outliers.drain(..) {
            let (text, own) = (texts.get(message), verdicts.list[message].key);
            if cascade.rescorer.rules_out(text, own, trend) {
                continue;
            }
            let keys = languages.shifts_where(|id, _| [own.family, trend.family].contains(&id));
            let number = verdicts.doubts().len();
            let odds = cascade.rescorer.weigh_each(text, &keys, &self.setup.find_cribs(text));
            let Some(best) = odds.first() else { continue };
            verdicts.doubt(languages, message, odds);
            self.changes.extend(with_trend(verdicts, &outlier, number, best.key));
        }
        self.changes.drain(..).for_each(|(message, verdict)| verdicts.list[message] = verdict);
    }

    /// Leans doubt `number` on the sure messages at its `sides`.
    #[inline(always)]
    fn lean_doubt(&mut self, run: Run, number: usize, sides: [Side; 2], ahead: bool) {
        let message = run.verdicts.doubts()[number].message;
        let doubt = (number, run.verdicts.list[message].key, false);
        let leaned = leaned(&self.setup.languages, run, doubt, sides, ahead, self.detail);
        self.changes.extend(leaned.map(|verdict| (message, verdict)));
    }

    /// Leans the doubts, and lists the outliers.
    fn by_neighbours(&mut self, run: Run, ahead: bool) {
        self.sure.list(&run.verdicts.list);
        if self.sure.keys.is_empty()
            && run.setting.before[0].is_none()
            && run.setting.after[0].is_none()
        {
            return;
        }
        for (number, doubt) in run.verdicts.doubts().iter().enumerate() {
            let verdict = run.verdicts.list[doubt.message];
            if verdict.standing == Standing::Unsure
                && !verdict.key.is_planned
                && let Some(sides) = self.sides(run, doubt.message, ahead)
            {
                self.lean_doubt(run, number, sides, ahead);
            }
        }
        trend::outliers(run, &self.sure, ahead, &mut self.outliers);
    }

    /// The same by `links`. An outlier is then an unsure message whose sender keeps to another key.
    fn by_senders(&mut self, run: Run, links: &[Link], ahead: bool) {
        for link in
            links.iter().filter(|link| run.verdicts.list[link.message].standing == Standing::Unsure)
        {
            let (own, sides) = (run.verdicts.list[link.message].key, run.sides_of(link));
            let doubt =
                run.verdicts.doubts().binary_search_by_key(&link.message, |doubt| doubt.message);
            if let Some(number) = doubt.ok().filter(|_| !own.is_planned) {
                self.lean_doubt(run, number, sides, ahead);
            }
            let [before, after] = [link.keys[0][0], link.keys[1][0].filter(|_| ahead)];
            let trend = before.or(after).filter(|&key| after.is_none_or(|after| after == key));
            let trend = trend.filter(|&key| key != own && !key.is_planned);
            self.outliers.extend(trend.map(|trend| Outlier {
                message: link.message,
                trend,
                sides,
            }));
        }
    }

    /// The sure messages around `message`, unless it is plain that they have nothing to say.
    #[inline]
    fn sides(&self, run: Run, message: usize, ahead: bool) -> Option<[Side; 2]> {
        let (Sure { numbers, keys, .. }, rank) = (&self.sure, self.sure.ranks[message] as usize);
        let is_far = |rank: usize, edge: usize| {
            numbers.get(rank).map_or(edge, |&number| number as usize).abs_diff(message) > REACH
        };
        let anchor = |&number: &u32| run.anchor(number as usize);
        let [around, their_keys] = [numbers, keys]
            .map(|list| list.get(rank.wrapping_sub(2)..).and_then(<[_]>::first_chunk));
        if let Some((&[first, second, third, last], &four)) = around.zip(their_keys) {
            // Where each message has its own key, this is as far as most of them go.
            let between = run.messages[last as usize].start - run.messages[first as usize].end;
            let is_near = (last - first <= REACH as u32) & (u64::from(between) <= REACH_BYTES);
            if ahead & is_near & all_differ(four) {
                return None;
            } else if is_near {
                let anchor = |number: u32| Some(anchor(&number));
                return Some([[anchor(second), anchor(first)], [anchor(third), anchor(last)]]);
            }
        }
        if is_far(rank.wrapping_sub(1), 0) && is_far(rank, run.messages.len()) {
            return None;
        }
        let (earlier, later) = numbers.split_at(rank);
        let earlier =
            earlier.iter().rev().map(anchor).chain(run.setting.before.into_iter().flatten());
        let later = later.iter().map(anchor).chain(run.setting.after.into_iter().flatten());
        Some([nearest(earlier), nearest(later)])
    }
}

/// The new verdict on doubt `number`, whose best key is `key`, if the sure messages on its `sides`
/// have anything to say.
#[inline(always)]
fn leaned(
    languages: &Languages,
    run: Run,
    (number, key, is_outlier): (usize, Key, bool),
    sides: [Side; 2],
    ahead: bool,
    detail: Detail,
) -> Option<Verdict> {
    let (Doubt { message, score, excess }, (gaps, langs)) =
        (run.verdicts.doubts()[number], run.verdicts.slots(number));
    let own = Anchor { key, ..run.anchor(message) };
    let keys = languages.family(own.key).alphabet.len() as f32;
    // Noise has a key too, which in a run is most likely that of the run.
    let as_noise = if is_outlier { odds::noise(score) / keys } else { 0.0 };
    let weight = |key: Key| {
        if !key.is_planned { odds::BY_GAP[usize::from(gaps[languages.slot(key)])] } else { 0 }
    };
    let could_win =
        |side: &Side| side[0].is_some_and(|next| next.key != own.key && weight(next.key) > 0);
    if detail == Detail::Key && !is_outlier && !sides.iter().any(could_win) {
        return None;
    }
    let before = sides[0].map(|a| a.filter(|a| a.reaches(own.position())));
    let after = sides[1].map(|a| a.filter(|a| ahead && own.reaches(a.position())));
    if are_silent([before[0], before[1], after[0], after[1]]) {
        return None;
    }
    let habits = times(step(before[1], before[0], keys), step(after[0], after[1], keys));
    let habits = times(habits, HABITS.map(|habit| habit.0));
    let likelihood = |steps: [f32; 3]| times(habits, steps).iter().sum::<f32>();
    let stranger =
        likelihood(times(step_by(before[0], Some(own), 0.0), step_by(Some(own), after[0], 0.0)));

    // Only a key from next door can overtake the best, since all others have the same prior.
    let [left, right] = [before[0], after[0]].map(|anchor| anchor.map(|anchor| anchor.key));
    let top = weight(own.key).max(1) as f32;
    let (mut best, mut extra) = (((top + as_noise) * stranger, top * stranger, own.key), 0.0);
    for key in left.into_iter().chain(right.filter(|_| right != left)).filter(|key| !key.is_planned)
    {
        let (weight, own) = (weight(key) as f32, Some(Anchor { key, ..own }));
        let prior = likelihood(times(step(before[0], own, keys), step(own, after[0], keys)));
        extra += weight * (prior - stranger);
        if (weight + as_noise) * prior > best.0 {
            best = ((weight + as_noise) * prior, weight * prior, key);
        }
    }
    let mut verdict =
        Verdict { key: best.2, standing: Standing::Unsure, ..run.verdicts.list[message] };
    if detail == Detail::Full {
        let (all_keys, noise) = odds::totals(score - excess, gaps);
        let total =
            all_keys * stranger + extra + noise * likelihood(step(before[0], after[0], keys));
        verdict.confidence = confidence(best.1 / total);
        verdict.lang = langs.map_or(verdict.lang, |langs| langs[languages.slot(best.2)]);
    }
    Some(verdict)
}
