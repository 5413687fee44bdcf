//! Auditing a few messages of every run, so that it can say which other options would do better.

use std::collections::BTreeMap;

use crate::base::{Flaw, Message, text::cut_at_a_gap};
use crate::score::noise::is_data;
use crate::solve::verdict::{Standing, Verdict};
use crate::solve::{Solver, Texts};

/// The sample thins out along an input, down to one message in this many.
const WIDEST_STRIDE: u64 = 1024;
/// This much of each is read.
const SAMPLED_BYTES: usize = 1024;
/// Any text this long is sure of its shift, if it is language.
const SHORTEST_JUNK: usize = 24;
/// A flaw is worth a note if one message in this many has it.
const RAREST: u64 = 12;

/// How many messages one with this `number` stands for.
fn stride(number: u64) -> u64 {
    (number / 8 + 1).next_power_of_two().min(WIDEST_STRIDE)
}

/// The number of the first message of an input. After a few, the sample thins out along a folder too,
/// and the odd step spreads it over the lines of files that are alike.
pub fn first_number(input: usize) -> u64 {
    37 * input.saturating_sub(16) as u64
}

/// The numbers in the sample among `count` messages from `first` on, wherever batches end.
pub fn numbers(first: u64, count: usize) -> impl Iterator<Item = u64> {
    let from = |number: u64| Some(number.next_multiple_of(stride(number)));
    std::iter::successors(from(first), move |last| from(last + 1))
        .take_while(move |&number| number < first + count as u64)
}

/// Estimates from a sample: how many messages have letters, and how many have each flaw.
#[derive(Clone, Debug, Default)]
pub struct Flaws {
    messages: u64,
    flawed: BTreeMap<Flaw, u64>,
}

impl Flaws {
    /// For a batch whose first message has the number `first`.
    pub(super) fn of(
        (solver, may_be_junk): (&mut Solver, bool),
        first: u64,
        texts: Texts,
        verdicts: &[Verdict],
    ) -> Self {
        let (mut flaws, mut messages, mut sampled, mut weights) =
            (Self::default(), vec![], vec![], vec![]);
        for number in numbers(first, verdicts.len()) {
            let index = (number - first) as usize;
            let (message, len) =
                (texts.messages[index], cut_at_a_gap(texts.get(index), SAMPLED_BYTES));
            messages.push(Message { end: message.start + len as u32, ..message });
            // No confidence is wanted, so none is worked out again.
            let mut verdict = Verdict { confidence: 0, ..verdicts[index] };
            solver.name_language(&texts.get(index)[..len], &mut verdict);
            sampled.push(verdict);
            weights.push(stride(number));
            flaws.messages +=
                if verdicts[index].standing == Standing::Blank { 0 } else { stride(number) };
        }
        let texts = Texts { messages: &messages, ..texts };
        let is_junk = |&number: &usize| {
            may_be_junk
                && sampled[number].standing == Standing::Unsure
                && texts.get(number).trim_ascii().len() >= SHORTEST_JUNK
                && !is_data(texts.get(number))
        };
        let mut found: BTreeMap<_, _> =
            (0..sampled.len()).filter(is_junk).map(|number| (number, Flaw::Junk)).collect();
        found.extend(solver.audit(texts, &mut sampled).iter().copied());
        for (number, flaw) in found {
            *flaws.flawed.entry(flaw).or_default() += weights[number];
        }
        flaws
    }

    pub(crate) fn add(&mut self, more: &Self) {
        self.messages += more.messages;
        more.flawed.iter().for_each(|(&flaw, n)| *self.flawed.entry(flaw).or_default() += n);
    }

    /// The flaw that most messages have, if a good share do.
    pub fn commonest(&self) -> Option<Flaw> {
        let (&flaw, count) = self.flawed.iter().max_by_key(|entry| entry.1)?;
        (RAREST * count >= self.messages).then_some(flaw)
    }
}

#[test]
fn the_sample_does_not_depend_on_where_batches_end() {
    let whole: Vec<_> = numbers(0, 20_000).collect();
    for size in [1, 7, 1000] {
        let parts = (0..20_000).step_by(size).flat_map(|first| numbers(first, size));
        assert_eq!(parts.take_while(|&number| number < 20_000).collect::<Vec<_>>(), whole);
    }
    let stood_for: u64 = whole.iter().map(|&number| stride(number)).sum();
    assert!(whole.len() < 100 && stood_for.abs_diff(20_000) < 2000, "{whole:?}");
}
