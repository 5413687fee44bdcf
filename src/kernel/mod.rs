//! The inner loops. Each loop is written once over a vector type, beside a plain version that
//! defines its results. Tests, most of them in `tests.rs`, hold every back end equal to the plain
//! version. The loops in `words.rs` have no plain version here: a test in `score/rows.rs` holds
//! them equal to the word reader of `model/reading.rs`.

mod backend;
mod code_page;
mod repeats;
mod sample;

mod odd_pairs;
mod opening;
mod rotate;
mod scan;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod viterbi;
mod windows;
pub mod words;

pub(crate) use backend::dispatch;
pub use backend::{Kernel, prefetch};
pub use code_page::CodePage;
pub use repeats::LONGEST_REPEATING;
pub use sample::{
    CLOSE, LONGEST_SAMPLED, PairSample, SAMPLE_ROWS, SampleGroup, WHOLE_SAMPLE, latin_symbol,
};

pub use odd_pairs::{OddPairs, PairCounts, Shifted};
pub use opening::LONGEST_OPENING;
pub use rotate::{ByteMap, Ring, translate};
pub(crate) use scan::with_string_search;
pub use scan::{find_in_string, find_in_string_with};
pub use tally::{LANES, MAX_ROW_COST, MOST_LETTER_COST, PairCosts, PairTable};
pub use viterbi::{BARRED, Step};
pub use windows::{KeyRows, PASSED_OFFSETS, WINDOW, is_small_step};
