//! The steps of Caesar's solver, from the cheapest.

mod finding;
mod glance;
mod kin;
mod noise;
mod read;
mod rescore;
mod screen;

pub use finding::{Finding, KeySet, Support};
pub use glance::{Glancer, Need};
pub use kin::differing_words;
pub use noise::{NOISE_SCORE, Noisy, is_noise, looks_coded, looks_noisy};
pub use read::{Readings, is_clear, is_final};
pub use rescore::{JUDGED_BYTES, Rescorer};
pub use screen::{Screen, narrow};
