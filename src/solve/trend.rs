//! Messages that break a run of one key. Among thousands of plain lines, one that reads a little
//! better shifted is far more often a name, a formula or a table than a secret.

use super::neighbours::{Anchor, Position, REACH_BYTES, Run, Side, nearest};
use super::verdict::Standing;
use crate::cipher::Key;

/// A message whose key is not that of the sure messages around it.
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
    (matches!(run.verdicts.list[i].standing, Standing::Sure | Standing::Plain)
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

/// The outliers of a batch, in order. `sure` has the number and the key of each sure message.
pub fn outliers(run: Run, sure: &[(u32, u32)], ahead: bool, found: &mut Vec<Outlier>) {
    let list = &run.verdicts.list;
    let anchor = |entry: &(u32, _)| run.anchor(entry.0 as usize);
    // The messages that have `rank` sure ones before them.
    let ranked = |rank: usize| {
        let after = |rank: usize| sure.get(rank).map(|entry| entry.0 as usize + 1);
        after(rank.wrapping_sub(1)).unwrap_or(0)..after(rank).unwrap_or(list.len())
    };
    let mut test = |message: usize, rank: usize| {
        let past: [_; 4] = nearest(
            sure[..rank].iter().rev().map(anchor).chain(run.setting.before.into_iter().flatten()),
        );
        let (Some(trend), own) = (trend(run, message, &past), run.anchor(message)) else { return };
        let is_near = |anchor: &Anchor| ahead && own.reaches(anchor.position());
        let after = run.from(message + 1).map(|anchor| anchor.filter(is_near));
        // Otherwise a new run has begun.
        if after[0].is_none() || after.iter().flatten().any(|anchor| anchor.key == trend) {
            let before = [1, 2].map(|far| {
                Some(Anchor { key: trend, index: own.index - far, end: own.start, ..own })
            });
            found.push(Outlier { message, trend, sides: [before, after] });
        }
    };
    // Up to the fourth sure message, the trend may be that of the batch before.
    for rank in
        (0..=sure.len().min(3)).filter(|&rank| rank == 3 || run.setting.before[2 - rank].is_some())
    {
        ranked(rank).for_each(|message| test(message, rank));
    }
    for (four, rank) in sure.array_windows::<4>().zip(4..) {
        if let Some(key) = majority(four.map(|entry| entry.1)) {
            ranked(rank)
                .filter(|&i| list[i].key.number() != key)
                .for_each(|message| test(message, rank));
        }
    }
}
