//! The steps of Caesar's solver, from the cheapest.

mod finding;
mod kin;
mod noise;
mod read;
mod rescore;
mod sample;
mod screen;

pub use finding::{Finding, Support};
pub use kin::differing_words;
pub use noise::{Noisy, is_noise, looks_coded, looks_noisy};
pub use read::{Readings, is_clear, is_final};
pub use rescore::{JUDGED_BYTES, Rescorer};
pub use sample::{Need, Sampler};
pub use screen::{Screen, narrow};
