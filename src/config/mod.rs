//! A run's options, checked and made ready. All threads share one [`Config`], which never changes.

mod checks;
mod prepared;
mod rules;

pub use prepared::Config;
