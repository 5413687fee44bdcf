//! Finding each message's recipe, and how sure that is.
//!
//! The recipe never depends on whether confidence was asked for.

mod audit;
mod caesar;
mod cascade;
pub mod ciphers;
mod counting;
mod evidence;
mod lean;
pub mod neighbours;
mod odds;
mod pool;
mod rank;
pub mod senders;
mod setup;
mod solver;
mod spans;

#[cfg(test)]
mod tests;
pub mod trend;
pub mod verdict;
mod wide;

pub use pool::{Pool, Pooler};
pub use rank::Ranker;
pub use setup::Setup;
pub use solver::Solver;
pub use verdict::{Detail, Texts};
