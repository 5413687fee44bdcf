//! These tests pin what the docs of the release (5cd2c45) show, as a user would write it.
//!
//! A test here changes only with a break that users gain from, whose upgrade step is in
//! CHANGELOG.md. The tests share no helper with other tests, and use nothing of
//! `decaesar::internal`, so that no change elsewhere can alter what they check.

mod api;
#[cfg(all(feature = "cli", unix))]
mod command;

const PLAIN: &str = "The ferry leaves at noon";
const SHIFTED: &str = "Wkh ihuub ohdyhv dw qrrq";
const MODEL: &[u8] = include_bytes!("../fixtures/version-1.model");
