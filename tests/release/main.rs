//! What releases 8feba6f and 360cadd promised, written as their users would have written it.
//!
//! These tests are never edited to follow the code: if one fails, the code has broken a promise.
//! So they share no helper with other tests, and use nothing of `decaesar::internal`.

mod api;
#[cfg(all(feature = "cli", unix))]
mod command;

const PLAIN: &str = "The ferry leaves at noon";
const SHIFTED: &str = "Wkh ihuub ohdyhv dw qrrq";
const MODEL: &[u8] = include_bytes!("../fixtures/version-1.model");
