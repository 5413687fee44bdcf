//! `only`: the parts of a message that a pattern picks, in time that grows with its length alone.
//!
//! One search is linear, but many need not be. Under `.*;|\w+`, each search reads to the end of the
//! line in the hope of a `;`, and then settles for one word. When searches fall behind like that, a
//! [`Scout`] takes over the reading. Both ways find the same matches.

use std::borrow::Cow;
use std::ops::Range;
use std::str::Utf8Chunk;
use std::time::{Duration, Instant};

use regex_automata::nfa::thompson::{self, NFA, State};
use regex_automata::util::primitives::{NonMaxUsize, StateID};
use regex_automata::util::syntax;
use regex_automata::{Input, meta};

use crate::base::Error;

/// What a pattern sees for a byte that is not UTF-8, so that `.`, `\S` and `[^,]` take it.
const SUBSTITUTE: u8 = 0x1A;
/// In a text this short, reading to the end for every match costs no more than a scout would.
const SHORT_TEXT: usize = 256;
/// A look at the clock costs about half a quick search, so few of those are followed by one.
const SEARCHES_BETWEEN_LOOKS: usize = 16;
/// About what a scout takes for a byte. Searches give way to one once they have taken as long as
/// it would for the whole text.
const SCOUT_TIME: Duration = Duration::from_nanos(200);

#[derive(Clone)]
pub struct Only {
    regex: meta::Regex,
    automaton: NFA,
    /// The group that is picked: the first, or else the whole match.
    group: usize,
    /// Whether the pattern is of characters, and names no byte that is not UTF-8.
    is_unicode: bool,
}

impl Only {
    pub fn new(pattern: &str) -> Result<Self, Error> {
        let bad = |cause: &dyn ToString| {
            Error::bad_value(format!("bad pattern for 'only': {}", cause.to_string()))
        };
        let parsed = syntax::parse_with(pattern, &syntax::Config::new().utf8(false).crlf(true));
        let parsed = parsed.map_err(|error| bad(&error))?;
        let regex = meta::Builder::new()
            .configure(meta::Config::new().utf8_empty(false))
            .build_from_hir(&parsed)
            .map_err(|_| bad(&"it is too large"))?;
        let automaton = thompson::Compiler::new()
            .configure(thompson::Config::new().utf8(false))
            .build_from_hir(&parsed)
            .map_err(|error| bad(&error))?;
        let (group, is_unicode) =
            (usize::from(regex.captures_len() > 1), parsed.properties().is_utf8());
        Ok(Self { group, is_unicode, regex, automaton })
    }

    /// The parts of `text` that are picked, in order. None is empty.
    pub fn picks<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> {
        self.picks_with(None, text)
    }

    fn picks_with<'a>(
        &'a self,
        mut scout: Option<Scout<'a>>,
        text: &'a [u8],
    ) -> impl Iterator<Item = Range<usize>> {
        let (mut from, mut searches, mut text) = (0, 0_usize, Cow::Borrowed(text));
        if self.is_unicode && !text.is_ascii() && str::from_utf8(&text).is_err() {
            let stand_in = |chunk: Utf8Chunk| {
                [chunk.valid().as_bytes(), &[SUBSTITUTE; 4][..chunk.invalid().len()]].concat()
            };
            text = text.utf8_chunks().flat_map(stand_in).collect();
        }
        let deadline = (text.len() > SHORT_TEXT)
            .then(|| Instant::now() + SCOUT_TIME.mul_f64(text.len() as f64));
        let search = move || {
            searches += 1;
            let looks = searches.is_power_of_two() || searches % SEARCHES_BETWEEN_LOOKS == 0;
            if scout.is_none()
                && deadline.is_some_and(|deadline| looks && Instant::now() > deadline)
            {
                scout = Some(Scout::new(&self.automaton, from));
            }
            let end = match &mut scout {
                _ if from > text.len() => return None,
                Some(scout) => scout.match_end(&text, from)?,
                None => text.len(),
            };
            let mut slots = [None; 4];
            let slots = &mut slots[..2 * self.group + 2];
            self.regex.search_slots(&Input::new(&text).span(from..end), slots)?;
            let range = |group: usize| {
                let offset = |slot: usize| slots[slot].as_ref().map(|at: &NonMaxUsize| at.get());
                Some(offset(2 * group)?..offset(2 * group + 1)?)
            };
            from = range(0).map(|whole| whole.end + usize::from(whole.is_empty()))?;
            Some(range(self.group).filter(|picked| !picked.is_empty()))
        };
        std::iter::from_fn(search).flatten()
    }
}

/// Finds where each match ends, by running the pattern's threads in their order of preference.
///
/// The threads that outlive a search's last match are *doomed*: they were followed to their end,
/// and came to nothing. They go on into the next search ahead of all others, where they absorb any
/// thread that reaches their state, and a search stops when only they are left.
struct Scout<'a> {
    automaton: &'a NFA,
    /// Where the last match ended, and the doomed threads one byte later.
    at: usize,
    doomed: Vec<StateID>,
    /// For each state: the number of the last step that was in it.
    visited: Vec<u64>,
    step: u64,
    threads: Vec<StateID>,
    next: Vec<StateID>,
    stack: Vec<StateID>,
}

impl<'a> Scout<'a> {
    fn new(automaton: &'a NFA, at: usize) -> Self {
        let visited = vec![0; automaton.states().len()];
        let [doomed, threads, next, stack] = Default::default();
        Self { automaton, at, doomed, visited, step: 0, threads, next, stack }
    }

    /// The end of the match that a search from `from` finds, which is where the last one ended or
    /// one byte later.
    fn match_end(&mut self, text: &[u8], from: usize) -> Option<usize> {
        let (mut end, mut doomed) = (None, 0);
        self.threads.clear();
        self.next.clone_from(&self.doomed);
        for at in self.at..=text.len() {
            self.step += 1;
            self.threads
                .extend((end.is_none() && at >= from).then(|| self.automaton.start_anchored()));
            for thread in 0..doomed {
                self.follow(self.threads[thread], text, at);
            }
            let hopeful = std::mem::replace(&mut doomed, self.next.len())..self.threads.len();
            // A match cuts off the threads that it is preferred to.
            if hopeful.into_iter().any(|thread| self.follow(self.threads[thread], text, at)) {
                (end, self.at) = (Some(at), at);
                self.doomed.clone_from(&self.next);
            }
            if end.is_some() && self.next.len() == doomed {
                break;
            }
            std::mem::swap(&mut self.threads, &mut self.next);
            self.next.clear();
        }
        end
    }

    /// Takes `thread` over the byte at `at`, into `next`. Returns whether it matches before that.
    fn follow(&mut self, thread: StateID, text: &[u8], at: usize) -> bool {
        self.stack.clear();
        self.stack.push(thread);
        while let Some(state) = self.stack.pop() {
            if std::mem::replace(&mut self.visited[state.as_usize()], self.step) == self.step {
                continue;
            }
            match self.automaton.state(state) {
                State::ByteRange { trans } => {
                    self.next.extend(trans.matches(text, at).then_some(trans.next))
                }
                State::Sparse(ranges) => self.next.extend(ranges.matches(text, at)),
                State::Dense(table) => self.next.extend(table.matches(text, at)),
                State::Look { look, next } => {
                    self.stack.extend(
                        self.automaton.look_matcher().matches(*look, text, at).then_some(next),
                    );
                }
                State::Union { alternates } => self.stack.extend(alternates.iter().rev()),
                State::BinaryUnion { alt1, alt2 } => self.stack.extend([alt2, alt1]),
                State::Capture { next, .. } => self.stack.push(*next),
                State::Fail => {}
                State::Match { .. } => return true,
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searches_and_scouts_pick_what_the_regex_crate_captures() {
        let atoms = ["a", "b", ";", ".", r"\w", r"\b", "$", "(a|b;)", "(?:ab|a)", "é", "|", " "];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut pattern = String::new();
            for _ in 0..random.usize(1..6) {
                let atom = random.choice(atoms).unwrap();
                let repeat = random.choice(["", "", "*", "+", "?", "*?"]).filter(|_| atom != "|");
                pattern.extend([atom, repeat.unwrap_or("")]);
            }
            let (only, regex) =
                (Only::new(&pattern).unwrap(), regex::bytes::Regex::new(&pattern).unwrap());
            for _ in 0..10 {
                let text = (0..random.usize(..50))
                    .map(|_| random.choice(['a', 'a', 'b', ';', ' ', 'é', '\n']));
                let text = text.flatten().collect::<String>().into_bytes();
                let groups = regex.captures_iter(&text).filter_map(|found| found.get(only.group));
                let expected: Vec<_> =
                    groups.filter(|group| !group.is_empty()).map(|group| group.range()).collect();
                for scout in [None, Some(Scout::new(&only.automaton, 0))] {
                    let picks: Vec<_> = only.picks_with(scout, &text).collect();
                    assert_eq!(picks, expected, "{pattern} {}", text.escape_ascii());
                }
            }
        }
    }

    #[test]
    fn a_scout_reads_each_byte_a_few_times_at_most() {
        let (only, text) = (Only::new(r".*;|\w+").unwrap(), "word ".repeat(2000));
        let (mut scout, mut ends) = (Scout::new(&only.automaton, 0), vec![0]);
        while let Some(end) = scout.match_end(text.as_bytes(), ends[ends.len() - 1]) {
            ends.push(end);
        }
        assert_eq!(ends.len(), 2001);
        assert!(scout.step < 3 * text.len() as u64, "{}", scout.step);
    }
}
