//! Messages that break a run of one key. Among thousands of plain lines, one that reads a little
//! better shifted is far more often a name, a formula or a table than a secret.

use super::neighbours::{Anchor, Past, Position, REACH_BYTES, Run, Side, nearest};
use super::verdict::{Standing, Verdict};
use crate::cipher::Key;

/// A message whose key is not that of the sure messages around it.
#[derive(Clone, Copy)]
pub struct Outlier {
    pub message: usize,
    pub trend: Key,
    /// Two sure messages with that key just before it, and the nearest after it.
    pub sides: [Side; 2],
}

/// What three of four are, if any are.
#[inline]
fn majority<T: PartialEq + Copy>([a, b, c, d]: [T; 4]) -> Option<T> {
    let (early, late) = ((a == b) & ((a == c) | (a == d)), (c == d) & ((c == a) | (c == b)));
    (early | late).then_some(if early { a } else { c })
}

/// The key of three of the four sure messages before message `i`, if that is not its own. However
/// many unsure messages lie between, none of them says that the key has changed.
fn trend(run: Run, i: usize, past: &[Option<Anchor>]) -> Option<Key> {
    let own = run.anchor(i);
    let is_near = |anchor: &Anchor| own.start.saturating_sub(anchor.end) <= REACH_BYTES;
    let key =
        majority(std::array::from_fn(|far| past[far].filter(is_near).map(|anchor| anchor.key)))??;
    (matches!(run.verdicts.list[i].standing, Standing::Sure | Standing::Unsure)
        && key != own.key
        && !key.is_planned)
        .then_some(key)
}

/// Whether the batch ends with an outlier that a message at `next` or later could speak for.
pub fn awaits(run: Run, next: Position) -> bool {
    let (list, past, mut passed) = (&run.verdicts.list, run.last_sure::<6>(), 0);
    for i in (0..list.len()).rev().take_while(|&i| run.anchor(i).reaches(next)) {
        if passed + run.setting.after.iter().flatten().count() >= 2 {
            break;
        }
        passed += usize::from(list[i].standing == Standing::Sure);
        if trend(run, i, &past[passed..]).is_some() {
            return true;
        }
    }
    false
}

/// The sure messages of a batch. Their keys lie together, so that many are compared at once.
#[derive(Default)]
pub struct Sure {
    pub numbers: Vec<u32>,
    pub keys: Vec<u32>,
    /// For each message of the batch: how many sure ones come before it.
    pub ranks: Vec<u32>,
}

impl Sure {
    pub fn list(&mut self, verdicts: &[Verdict]) {
        let Self { numbers, keys, ranks } = self;
        for list in [&mut *numbers, &mut *keys, &mut *ranks] {
            list.resize(verdicts.len(), 0);
        }
        let (own_numbers, own_keys) = (&mut numbers[..verdicts.len()], &mut keys[..verdicts.len()]);
        let mut count = 0;
        for ((verdict, rank), number) in verdicts.iter().zip(ranks).zip(0..) {
            (own_numbers[count], own_keys[count], *rank) =
                (number, verdict.key.number(), count as u32);
            count += usize::from(verdict.standing == Standing::Sure);
        }
        numbers.truncate(count);
        keys.truncate(count);
    }
}

/// Windows of four sure messages that are tried together. Where keys are random, few have a trend.
const WINDOWS: usize = 16;

/// Adds the outliers of a batch to `found`, in order.
pub fn outliers(run: Run, sure: &Sure, ahead: bool, found: &mut Vec<Outlier>) {
    let (list, Sure { numbers, keys, .. }) = (&run.verdicts.list, sure);
    // The messages that have `rank` sure ones before them.
    let ranked = |rank: usize| {
        let after = |rank: usize| numbers.get(rank).map(|&number| number as usize + 1);
        after(rank.wrapping_sub(1)).unwrap_or(0)..after(rank).unwrap_or(list.len())
    };
    let past = |rank: usize| -> Past {
        let own = numbers[..rank].iter().rev().map(|&number| run.anchor(number as usize));
        nearest(own.chain(run.setting.before.into_iter().flatten()))
    };
    let mut test = |rank: usize, key: u32| {
        for message in ranked(rank).filter(|&i| list[i].key.number() != key) {
            found.extend(outlier(run, message, &past(rank), ahead));
        }
    };
    // Up to the fourth sure message, the trend may be that of the batch before.
    for rank in 0..=keys.len().min(3) {
        let keys = past(rank).map(|anchor| anchor.map(|anchor| anchor.key.number()));
        majority(keys).flatten().into_iter().for_each(|key| test(rank, key));
    }
    for first in (0..keys.len()).step_by(WINDOWS) {
        let some = &keys[first..keys.len().min(first + WINDOWS + 3)];
        let has_trend = |all: &[u32; WINDOWS + 3]| {
            let is_led =
                |i: usize| majority([all[i], all[i + 1], all[i + 2], all[i + 3]]).is_some();
            (0..WINDOWS).fold(false, |found, i| found | is_led(i))
        };
        if some.first_chunk().is_none_or(has_trend) {
            for (&four, rank) in some.array_windows().zip(first + 4..) {
                majority(four).into_iter().for_each(|key| test(rank, key));
            }
        }
    }
}

/// Message `message`, if it breaks the trend of its `past` and begins no new run.
fn outlier(run: Run, message: usize, past: &Past, ahead: bool) -> Option<Outlier> {
    let (trend, own) = (trend(run, message, past)?, run.anchor(message));
    let is_near = |anchor: &Anchor| ahead && own.reaches(anchor.position());
    let after = run.from(message + 1).map(|anchor| anchor.filter(is_near));
    let before = [1, 2]
        .map(|far| Some(Anchor { key: trend, index: own.index - far, end: own.start, ..own }));
    (after[0].is_none() || after.iter().flatten().any(|anchor| anchor.key == trend))
        .then_some(Outlier { message, trend, sides: [before, after] })
}
