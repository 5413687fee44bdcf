//! Finding where all the matches of a pattern end, in time that is linear in the text's length.
//!
//! This is a Pike VM: it runs the threads of the pattern's automaton side by side, in their order
//! of preference. A search cannot report a match until every thread that is preferred to the match
//! has failed, and such a thread may read to the end of the text. An ordinary engine forgets that
//! work, and repeats it for every match.
//!
//! Here the threads that outlive a search's match are remembered as *failed*, since they were
//! followed to their end and never matched. The next search runs the failed threads ahead of all
//! others. A new thread that reaches the state of a failed thread must fail too, and is dropped. So
//! a search that has a match can stop as soon as only failed threads are left.

use regex_automata::nfa::thompson::{NFA, State};
use regex_automata::util::primitives::StateID;

/// The state that is carried from each search of one text to the next. A thread is stored as the
/// state of the automaton that it has reached.
pub struct LinearSearcher<'a> {
    automaton: &'a NFA,
    /// Where the last match ended, which is where the next search starts to read.
    resume_at: usize,
    /// The failed threads, as they stand after the byte at `resume_at`.
    failed: Vec<StateID>,
    /// The number of steps in all searches so far. A step takes every thread over one byte.
    steps: u64,
    /// For each state: the number of the last step in which a thread reached the state.
    last_visit: Vec<u64>,
    /// The threads before the current byte: the failed threads first, then the rest by preference.
    threads: Vec<StateID>,
    /// The threads after the current byte, in the order of `threads`.
    next_threads: Vec<StateID>,
    /// The states that [`Self::advance`] has still to visit.
    stack: Vec<StateID>,
}

impl<'a> LinearSearcher<'a> {
    /// A searcher whose first search starts at offset `start`.
    pub fn new(automaton: &'a NFA, start: usize) -> Self {
        Self {
            automaton,
            resume_at: start,
            failed: Vec::new(),
            steps: 0,
            last_visit: vec![0; automaton.states().len()],
            threads: Vec::new(),
            next_threads: Vec::new(),
            stack: Vec::new(),
        }
    }

    /// The end of the first match that starts at or after `from`. The offset `from` must be where
    /// the last match ended, or one byte later.
    pub fn match_end(&mut self, text: &[u8], from: usize) -> Option<usize> {
        let mut end = None;
        // This many threads at the front of `threads` are failed threads.
        let mut failed_count = 0;
        self.threads.clear();
        self.next_threads.clone_from(&self.failed);
        for at in self.resume_at..=text.len() {
            self.steps += 1;
            // Until there is a match, a match may start at any byte. A later start is less
            // preferred.
            if end.is_none() && at >= from {
                self.threads.push(self.automaton.start_anchored());
            }
            for index in 0..failed_count {
                self.advance(self.threads[index], text, at);
            }
            let mut candidates = failed_count..self.threads.len();
            failed_count = self.next_threads.len();
            // A match cuts off the threads that are less preferred, so `any` rightly stops early.
            if candidates.any(|index| self.advance(self.threads[index], text, at)) {
                end = Some(at);
                self.resume_at = at;
                // If one of these threads matches later, that match replaces this list.
                self.failed.clone_from(&self.next_threads);
            }
            if end.is_some() && self.next_threads.len() == failed_count {
                break;
            }
            std::mem::swap(&mut self.threads, &mut self.next_threads);
            self.next_threads.clear();
        }
        end
    }

    /// Takes `thread` over the byte at `at`, and adds the states that result to `next_threads`.
    /// Returns whether the thread has a match that ends just before that byte.
    fn advance(&mut self, thread: StateID, text: &[u8], at: usize) -> bool {
        self.stack.clear();
        self.stack.push(thread);
        while let Some(state) = self.stack.pop() {
            let last_visit = std::mem::replace(&mut self.last_visit[state.as_usize()], self.steps);
            if last_visit == self.steps {
                continue;
            }
            match self.automaton.state(state) {
                State::ByteRange { trans } => {
                    self.next_threads.extend(trans.matches(text, at).then_some(trans.next));
                }
                State::Sparse(ranges) => self.next_threads.extend(ranges.matches(text, at)),
                State::Dense(table) => self.next_threads.extend(table.matches(text, at)),
                State::Look { look, next } => {
                    if self.automaton.look_matcher().matches(*look, text, at) {
                        self.stack.push(*next);
                    }
                }
                // The preferred alternative is pushed last, so that it is visited first.
                State::Union { alternates } => self.stack.extend(alternates.iter().rev()),
                State::BinaryUnion { alt1, alt2 } => self.stack.extend([alt2, alt1]),
                State::Capture { next, .. } => self.stack.push(*next),
                State::Fail => {}
                State::Match { .. } => return true,
            }
        }
        false
    }

    /// The number of bytes that all searches have read so far, counting each reading of a byte.
    #[cfg(test)]
    pub fn steps(&self) -> u64 {
        self.steps
    }
}
