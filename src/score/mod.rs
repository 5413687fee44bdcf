//! What a text costs under each key: by its single letters, its letter pairs, its words and its
//! cribs, and as a whole plaintext in which every byte is paid for.

pub mod bytes;
mod cache;
pub mod crib;
mod excerpt;
mod family;
mod gain;
mod lanes;
pub mod letters;
mod lexicon;
mod memo;
pub mod noise;
mod odd;
mod pairs;
mod price;
mod rivals;
mod rows;
mod scorer;
mod shifts;
pub mod spelling;
mod table;
mod words;

pub use excerpt::Excerpt;
pub use family::{Family, LanguageCosts, Languages, MAX_MODELS};
pub use gain::{Junk, has_junk, may_gain};
pub use odd::{Oddness, first_odd_pairs};
pub use pairs::{Leaders, Tally};
pub use price::Price;
pub use rivals::RivalGains;
pub use rows::{GROUP, LONGEST_TEXT, Scores, WordRows, is_shouted};
pub use scorer::Scorer;
pub use shifts::{KeySet, ShiftSet};
pub use table::{ScoredWord, WordTable};
pub use words::ShiftRequest;
