//! What a text costs under each key: by its letters, its pairs, its words and its cribs, and whole.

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
mod rows;
mod scores;
mod shifts;
pub mod spelling;
pub mod variety;
mod words;

pub use excerpt::Excerpt;
pub use family::{Family, Languages};
pub use gain::may_gain;
pub use odd::{Oddness, first_odd_pairs};
pub use pairs::{Leaders, Tally};
pub use price::Pricer;
pub use rows::{GROUP, LONGEST_TEXT, Scores, WordRows};
pub use scores::WordScores;
pub use shifts::{KeySet, ShiftSet};
pub use words::{Brief, Reader};
