//! Scoring the shifts of whole messages. Each step sees only what the one before left open, so that a
//! message costs no more than it needs. A step settles a key or proposes candidates, and none decides.

mod kin;
mod read;
mod rescore;
mod sample;
mod screen;
mod standing;
mod steps;

pub use rescore::{JUDGED_BYTES, Request, Rescorer};
pub use screen::{Finding, narrow};
pub use standing::{first_verdict, is_prose};
pub use steps::{Cascade, FirstPass, only};
