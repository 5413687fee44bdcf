//! Finding the stretches of a message that have their own recipe.

mod found;
mod markup;
mod path;
mod recipes;
mod solver;

pub use solver::Spanner;
