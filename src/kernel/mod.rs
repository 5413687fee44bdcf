//! The inner loops. Each is written once over a vector type, beside the plain version that
//! defines it; `tests.rs` holds every back end equal to that. The loops that find words are held
//! equal to the plain reader in `score`.

mod backend;
mod echo;
mod glance;
mod page;
mod prefetch;
mod rotate;
mod scan;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod texture;
mod viterbi;
pub mod words;

pub use backend::Kernel;
pub(crate) use backend::dispatch;
pub use echo::LONGEST_ECHO;
pub use glance::{CLOSE, GLANCE_ROWS, Glance, LONGEST_GLANCE, Margins, WHOLE_GLANCE, latin_symbol};
pub use page::Page;
pub use prefetch::prefetch;
pub use rotate::{Ring, Table, translate};
pub use tally::{LANES, MAX_ROW_COST, MOST_LETTER_COST, PairCosts, PairTable};
pub use texture::{OddPairs, Swatch, Texture};
pub use viterbi::{BARRED, Step};
