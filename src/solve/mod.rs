//! Finding each message's recipe, and how sure that is.
//!
//! A batch goes through three steps:
//!
//! 1. The first pass (`solver`, `cascade`) settles most messages by their letter pairs or words.
//! 2. A few messages are searched more widely, as a sample of the input (`observe`).
//! 3. The second pass (`conclude`) visits the messages that need more (`triage`). For each such
//!    message (`case`), shifts, spans and other ciphers propose candidates (`proposer`), the
//!    `context` gives a `prior`, and `decide` chooses.
//!
//! The recipe never depends on whether confidence was asked for.

mod candidate;
mod cascade;
mod case;
mod conclude;
pub mod context;
mod counting;
mod decide;
mod evidence;
mod findings;
mod neighbourhood;
mod observe;
mod odds;
mod other_ciphers;
mod outlook;
mod pool;
mod prior;
mod proposer;
mod rank;
mod scratch;
mod solver;
mod source;
mod spans;
mod strings;
mod suspects;
#[cfg(test)]
mod tests;
mod triage;
pub mod verdict;

pub use conclude::Reliance;
pub use other_ciphers::is_wrapped;
pub use pool::{Pool, Pooler};
pub use solver::{Solution, Solver};
pub use strings::{HiddenString, StringSearch, Width};
pub use verdict::{Detail, Texts};
