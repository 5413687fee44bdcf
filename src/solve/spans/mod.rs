//! Finding the shifted stretches of messages that are otherwise plain.

mod found;
mod path;
mod seams;
mod solver;

pub use solver::Spanner;
