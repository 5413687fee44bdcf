//! The inner loops. Each is written once over a vector type, beside the plain version that
//! defines it; `tests.rs` holds every back end equal to that. The loops that find words are held
//! equal to the plain reader in `score`.

mod backend;
mod page;
mod repeats;
mod sample;

mod odd_pairs;
mod rotate;
mod scan;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod viterbi;
pub mod words;

pub(crate) use backend::dispatch;
pub use backend::{Kernel, prefetch};
pub use page::Page;
pub use repeats::LONGEST_REPEATING;
pub use sample::{
    CLOSE, LONGEST_SAMPLED, Margins, PairSample, SAMPLE_ROWS, WHOLE_SAMPLE, latin_symbol,
};

pub use odd_pairs::{OddPairs, PairCounts, Shifted};
pub use rotate::{Ring, Table, translate};
pub(crate) use scan::with_string_search;
pub use scan::{find_in_string, find_in_string_with};
pub use tally::{LANES, MAX_ROW_COST, MOST_LETTER_COST, PairCosts, PairTable};
pub use viterbi::{BARRED, Step};
