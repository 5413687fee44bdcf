//! Finding keys. A solver is one file that proposes them for the messages of a batch.
//!
//! The key never depends on whether confidence was asked for.

mod audit;
mod caesar;
mod cascade;
mod counting;
mod evidence;
mod lean;
mod list;
pub mod menu;
pub mod neighbours;
mod odds;
mod pool;
mod rank;
pub mod relatives;
mod setup;
mod solver;
mod spans;
mod suspects;
#[cfg(test)]
mod tests;
mod told;
pub mod trend;
pub mod verdict;

pub use audit::Auditor;
pub use lean::Leaner;
pub use list::solver;
pub use pool::{Pool, Pooler};
pub use rank::Ranker;
pub use setup::Setup;
pub use solver::{Detail, Solver, Texts};
