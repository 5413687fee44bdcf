//! The steps of Caesar's solver, from the cheapest.

mod confirm;
mod finding;
mod glance;
mod judge;
mod kin;
mod noise;
mod read;
mod screen;

pub use confirm::confirm;
pub use finding::{Finding, KeySet, Support};
pub use glance::{Glancer, Need};
pub use judge::{JUDGED_BYTES, Judge};
pub use kin::differing_words;
pub use noise::{NOISE_SCORE, Noisy, is_noise, looks_noisy};
pub use read::{GROUP, Readings, is_clear, is_final, is_in_groups};
pub use screen::{Screen, narrow};
