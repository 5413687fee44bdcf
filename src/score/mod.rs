//! What a text costs under each key: by its letters, its pairs, its words and its cribs, and whole.

mod cache;
pub mod crib;
mod excerpt;
mod family;
mod fixed;
mod lanes;
pub mod letters;
mod lexicon;
pub mod noise;
mod odd;
mod pairs;
mod price;
mod rows;
mod shifts;
pub mod spelling;
mod strip;
pub mod variety;
mod words;

pub use excerpt::Excerpt;
pub use family::{Family, Languages};
pub use odd::{Oddness, first_odd_pairs};
pub use pairs::{Leaders, Tally};
pub use price::Pricer;
pub use rows::{GROUP, LONGEST_TEXT, Scores, WordRows};
pub use shifts::ShiftSet;
pub use strip::Strip;
pub use words::{Brief, Reader};
