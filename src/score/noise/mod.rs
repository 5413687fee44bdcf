//! The model of noise: what a text costs if it is no language that the run knows.
//!
//! Every score is measured against random letters, so noise scores 0 unless the text has some
//! pattern that no key removes. A shift leaves all but the letters alone, and is measured against
//! [`score`]. A cipher that moves any byte is measured against the codes in `data` too.

mod data;
mod encoded;
mod letters;
mod variety;

pub use data::{Adaptive, LONGEST_DATA, is_coded, is_data, is_hex_data, may_be_hex, uniform_cost};
pub use encoded::{Noisy, is_long_coding, is_whole_base64, looks_coded, looks_noisy};
pub use letters::{
    foreign_script, is_capital_code, is_other_script, is_short_code, score, transposed,
    with_repeats,
};
