//! Finding each message's recipe, and how sure that is.
//!
//! A first pass (`solver`) settles most messages by their letter pairs or their words. For the rest,
//! a second pass (`conclude`) has shifts, spans and other ciphers propose candidates (`proposer`),
//! takes a `prior` from the `context`, and lets `decide` choose. The recipe never depends on whether
//! confidence was asked for.

mod candidate;
mod cascade;
mod conclude;
pub mod context;
mod counting;
mod decide;
mod evidence;
mod findings;
mod odds;
mod other_ciphers;
mod pool;
mod prior;
mod proposer;
mod rank;
mod solver;
mod spans;
mod suspects;
#[cfg(test)]
mod tests;
mod triage;
pub mod verdict;

pub use conclude::Reliance;
pub use other_ciphers::is_wrapped;
pub use pool::{Pool, Pooler};
pub use solver::{Solution, Solver};
pub use verdict::{Detail, Texts};
