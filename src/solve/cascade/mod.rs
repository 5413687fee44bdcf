//! Scoring the shifts of whole messages, by steps that go from the cheapest to the dearest.
//!
//! | step | reads | file |
//! | --- | --- | --- |
//! | the pair sample | 32 letter pairs of each message, over A to Z | `sample.rs` |
//! | a glance | the first bytes of a message, to spare most plain lines the next step | `glance.rs` |
//! | word rows | the words of a short message, under all shifts of A to Z | `read.rs`, `by_words.rs` |
//! | the screen | all letter pairs, in every alphabet | `screen.rs` |
//! | pairs by language | all letter pairs of a message beyond ASCII, in each language on its own | `by_language.rs`, `accents.rs` |
//! | the rescorer | the words under the keys that are left, in every way to read them | `rescore.rs` |
//!
//! Each step sees only what the step before left open, so that a message costs no more than it
//! needs. A step settles a key or proposes candidates, and no step decides.
//!
//! `first_pass.rs` takes a batch through the first three steps, and `slow_path.rs` takes the
//! messages that are left through the others. `steps.rs` proposes the shifts of a single message,
//! and `national.rs` adds the shifts over national alphabets, which those steps do not see.

mod accents;
mod by_language;
mod by_words;
mod code;
mod first_pass;
mod glance;
mod kin;
mod national;
mod read;
mod rescore;
mod sample;
mod screen;
mod scripts;
mod slow_path;
mod standing;
mod steps;
mod unseen;

pub use code::{looks_like_code, shift_of_hex_table};
pub use read::{is_fluent, is_unrivalled, names_language};
pub use rescore::{JUDGED_BYTES, Request, Rescorer};
pub use screen::{PairOutcome, narrow};
pub use slow_path::FirstPass;
pub use standing::{first_verdict, is_prose};
pub use steps::{Cascade, key_set_of};
