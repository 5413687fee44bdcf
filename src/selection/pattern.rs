//! The pattern of `--only`: finding the parts of a message that the pattern picks, in time that is
//! linear in the message's length.
//!
//! One search of the regex engine is linear, but a series of searches need not be. Under `.*;|\w+`,
//! each search reads to the end of the line in the hope of a `;`, and then settles for one word.
//! When the searches of a text take too long, a [`LinearSearcher`] finds where each further match
//! ends, and the regex engine searches only that far. The matches are the same either way.

use std::borrow::Cow;
use std::ops::Range;
use std::str::Utf8Chunk;
use std::time::{Duration, Instant};

use regex_automata::nfa::thompson::{self, NFA};
use regex_automata::util::primitives::NonMaxUsize;
use regex_automata::util::syntax;
use regex_automata::{Input, meta};

use super::linear_search::LinearSearcher;
use crate::base::Error;

/// What a pattern sees in place of a byte that is not UTF-8, so that `.`, `\S` and `[^,]` match.
const SUBSTITUTE: u8 = 0x1A;
/// In a text this short, reading to the end for every match costs no more than a linear searcher.
const SHORT_TEXT: usize = 256;
/// Reading the clock costs about half a quick search, so the clock is read only once in this many
/// searches, apart from the first few.
const SEARCHES_PER_CLOCK_READ: usize = 16;
/// About the time that a linear searcher takes for a byte. A linear searcher takes over once the
/// ordinary searches have taken as long as it would take for the whole text.
const LINEAR_TIME_PER_BYTE: Duration = Duration::from_nanos(200);

/// A compiled pattern.
#[derive(Clone)]
pub struct Pattern {
    regex: meta::Regex,
    /// The pattern in the form that a [`LinearSearcher`] runs.
    automaton: NFA,
    /// The capture group that is picked: 1 if the pattern has a group, or else 0, the whole match.
    group: usize,
    /// Whether the pattern can match only valid UTF-8.
    is_unicode: bool,
}

impl Pattern {
    pub fn new(pattern: &str) -> Result<Self, Error> {
        let bad_pattern = |cause: &dyn ToString| {
            Error::bad_value(format!("bad pattern for 'only': {}", cause.to_string()))
        };
        let parsed = syntax::parse_with(pattern, &syntax::Config::new().utf8(false).crlf(true))
            .map_err(|error| bad_pattern(&error))?;
        let regex = meta::Builder::new()
            .configure(meta::Config::new().utf8_empty(false))
            .build_from_hir(&parsed)
            .map_err(|_| bad_pattern(&"it is too large"))?;
        let automaton = thompson::Compiler::new()
            .configure(thompson::Config::new().utf8(false))
            .build_from_hir(&parsed)
            .map_err(|error| bad_pattern(&error))?;
        let group = usize::from(regex.captures_len() > 1);
        Ok(Self { regex, automaton, group, is_unicode: parsed.properties().is_utf8() })
    }

    /// The parts of `text` that the pattern picks, in order. No pick is empty.
    pub fn picks<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> {
        PickIter::new(self, text)
    }

    /// `text` as the pattern is to see it. Every byte keeps its offset.
    fn searchable<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        if !self.is_unicode || text.is_ascii() || str::from_utf8(text).is_ok() {
            return Cow::Borrowed(text);
        }
        let with_substitutes = |chunk: Utf8Chunk| {
            [chunk.valid().as_bytes(), &[SUBSTITUTE; 4][..chunk.invalid().len()]].concat()
        };
        text.utf8_chunks().flat_map(with_substitutes).collect()
    }
}

/// An iterator over the picks of one text.
struct PickIter<'a> {
    pattern: &'a Pattern,
    text: Cow<'a, [u8]>,
    /// Where the next search starts.
    from: usize,
    /// The number of searches that have been started.
    searches: usize,
    /// When a linear searcher is to take over. A short text has no deadline.
    deadline: Option<Instant>,
    linear_searcher: Option<LinearSearcher<'a>>,
}

impl<'a> PickIter<'a> {
    fn new(pattern: &'a Pattern, text: &'a [u8]) -> Self {
        let text = pattern.searchable(text);
        let deadline = (text.len() > SHORT_TEXT)
            .then(|| Instant::now() + LINEAR_TIME_PER_BYTE.mul_f64(text.len() as f64));
        Self { pattern, text, from: 0, searches: 0, deadline, linear_searcher: None }
    }

    /// Whether the deadline is seen to have passed. Most searches do not read the clock.
    fn is_overdue(&self) -> bool {
        let reads_clock = self.searches.is_power_of_two()
            || self.searches.is_multiple_of(SEARCHES_PER_CLOCK_READ);
        self.deadline.is_some_and(|deadline| reads_clock && Instant::now() > deadline)
    }

    /// How far the next search has to read, or `None` if it is known that no match is left.
    fn next_search_end(&mut self) -> Option<usize> {
        self.searches += 1;
        if self.linear_searcher.is_none() && self.is_overdue() {
            self.linear_searcher = Some(LinearSearcher::new(&self.pattern.automaton, self.from));
        }
        if self.from > self.text.len() {
            return None;
        }
        match &mut self.linear_searcher {
            Some(searcher) => searcher.match_end(&self.text, self.from),
            None => Some(self.text.len()),
        }
    }
}

impl Iterator for PickIter<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let group = self.pattern.group;
        loop {
            let end = self.next_search_end()?;
            let mut slots = [None; 4];
            let slots = &mut slots[..2 * group + 2];
            self.pattern.regex.search_slots(&Input::new(&self.text).span(self.from..end), slots)?;
            let whole = group_range(slots, 0)?;
            // The search after an empty match starts a byte later, or it would find that match
            // again.
            self.from = whole.end + usize::from(whole.is_empty());
            if let Some(pick) = group_range(slots, group).filter(|pick| !pick.is_empty()) {
                return Some(pick);
            }
        }
    }
}

/// Where capture `group` matched, if it did. `slots` holds the start and the end of each group.
fn group_range(slots: &[Option<NonMaxUsize>], group: usize) -> Option<Range<usize>> {
    Some(slots[2 * group]?.get()..slots[2 * group + 1]?.get())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_and_linear_searches_pick_what_the_regex_crate_captures() {
        let atoms = ["a", "b", ";", ".", r"\w", r"\b", "$", "(a|b;)", "(?:ab|a)", "é", "|", " "];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut pattern = String::new();
            for _ in 0..random.usize(1..6) {
                let atom = random.choice(atoms).unwrap();
                let repeat = random.choice(["", "", "*", "+", "?", "*?"]).filter(|_| atom != "|");
                pattern.extend([atom, repeat.unwrap_or("")]);
            }
            let only = Pattern::new(&pattern).unwrap();
            let regex = regex::bytes::Regex::new(&pattern).unwrap();
            for _ in 0..10 {
                let text = (0..random.usize(..50))
                    .map(|_| random.choice(['a', 'a', 'b', ';', ' ', 'é', '\n']));
                let text = text.flatten().collect::<String>().into_bytes();
                let groups = regex.captures_iter(&text).filter_map(|found| found.get(only.group));
                let expected: Vec<_> =
                    groups.filter(|group| !group.is_empty()).map(|group| group.range()).collect();
                for linear_searcher in [None, Some(LinearSearcher::new(&only.automaton, 0))] {
                    let picks: Vec<_> =
                        PickIter { linear_searcher, ..PickIter::new(&only, &text) }.collect();
                    assert_eq!(picks, expected, "{pattern} {}", text.escape_ascii());
                }
            }
        }
    }

    #[test]
    fn a_linear_searcher_reads_each_byte_a_few_times_at_most() {
        let only = Pattern::new(r".*;|\w+").unwrap();
        let text = "word ".repeat(2000);
        let mut searcher = LinearSearcher::new(&only.automaton, 0);
        let mut ends = vec![0];
        while let Some(end) = searcher.match_end(text.as_bytes(), ends[ends.len() - 1]) {
            ends.push(end);
        }
        assert_eq!(ends.len(), 2001);
        assert!(searcher.steps() < 3 * text.len() as u64, "{}", searcher.steps());
    }
}
