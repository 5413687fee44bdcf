//! Every statistical constant, by subject.
//!
//! Costs and leads are in [`Eighths`] of a bit, unless their type says otherwise. Those that are
//! marked `fitted` are set by `benches/rebuild fit`; the rest are estimates, for the reason given.

use crate::base::bits::{BIT, Eighths};

/// What each way to make a message costs before the message is seen.
pub mod priors {
    use super::*;

    /// Plain text, where other ciphers are searched for too.
    pub const AS_IT_CAME: Eighths = BIT;
    /// Famous keys. Any other shift costs the choice among all of them, and this much more.
    pub const ROT13: Eighths = 4 * BIT;
    pub const CAESARS_OWN: Eighths = 5 * BIT;
    pub const UNFAMOUS_KEY: Eighths = 2 * BIT;
    /// Any cipher but Caesar's. The four after it come on top.
    pub const OTHER_CIPHER: Eighths = 9 * BIT;
    pub const ROT47: Eighths = 0;
    pub const SMALL_KEY: Eighths = 5 * BIT;
    pub const ATBASH: Eighths = BIT;
    /// The length of a keyword.
    pub const KEYWORD: Eighths = 3 * BIT;
    /// Each layer.
    pub const LAYER: Eighths = 6 * BIT;
    /// Data that is no language, and random letters in the shape of text.
    pub const DATA: Eighths = 12 * BIT;
    pub const RANDOM_LETTERS: Eighths = 9 * BIT;
    /// A bare shift is taken even if it is this far behind random letters, as a rare name is.
    pub const BENEFIT_OF_DOUBT: Eighths = 10 * BIT;
    /// The recipe of a sure neighbour, and what is added if that on the other side is another.
    pub const BORROWED: Eighths = 0;
    pub const DISPUTED: Eighths = 4 * BIT;
    /// The lead that a plan needs where the messages around it are all plain.
    pub const AMONG_PLAIN: Eighths = 6 * BIT;
}

/// The price of a plaintext, beyond its words and the automaton of shapes.
pub mod shape {
    use super::*;

    /// Which of ten digits, of the usual marks beyond ASCII, and of the control characters.
    pub const EACH_DIGIT: Eighths = 27;
    pub const EACH_FOREIGN: Eighths = 5 * BIT;
    pub const EACH_CONTROL: Eighths = 4 * BIT;
    /// What a byte that is not UTF-8 costs beyond the Latin-1 character that it is read as.
    pub const STRAY_BYTE: Eighths = 8 * BIT;
    /// A letter that no model has: about as much as the rarest that one has.
    pub const UNKNOWN_LETTER: Eighths = 16 * BIT;
    /// A terminal's colour code, of which few are in use.
    pub const COLOUR_CODE: Eighths = 10 * BIT;
    /// Writing a whole text in capitals.
    pub const SHOUTED: Eighths = 5 * BIT; // fitted, by 2
    /// A shape that is learned from the text itself, which must have this many digits.
    pub const NEW_SHAPE: Eighths = 8 * BIT; // fitted, by 8
    pub const MANY_DIGITS: usize = 16;
    /// A word that its text has had before.
    pub const REPEAT: Eighths = 7 * BIT;
    /// Hardly any text has words that are cheaper than this.
    pub const LEAST_FOR_A_LETTER: Eighths = BIT;
    pub const LEAST_FOR_A_WORD: Eighths = 4 * BIT;
}

/// What is no language.
pub mod noise {
    use super::*;

    /// The end of a word, or a character that no key moves: one character in five is a gap.
    pub const GAP_COST: Eighths = 2 * BIT + BIT / 4;
    /// Where a text ends.
    pub const LENGTH: Eighths = 6 * BIT;
    /// A mark between the parts of a code.
    pub const MARK_IN_A_CODE: Eighths = 7 * BIT;

    /// A symbol of an alphabet of `len`: any is as likely as another, and the word goes on.
    pub fn noise_cost(len: usize) -> Eighths {
        crate::base::bits::cost(0.8 / len as f64)
    }
}

/// Which keys the ciphers propose, by their cheap models.
pub mod proposals {
    use super::*;

    /// The most keys of one cipher, and how close to its best. A text of fewer bytes than this says
    /// less, and gets twice as many.
    pub const MOST_KEYS: usize = 4;
    pub const CLOSE_KEY: Eighths = 20 * BIT;
    pub const SHORT_TEXT: usize = 24;
    /// The price of a plaintext is seldom under so many eighths of its cost by pairs, or by bytes.
    pub const PRICE_OVER_PAIRS: Eighths = 4;
    pub const PRICE_OVER_BYTES: Eighths = 4;
    /// Even the pairs of a log or a formula are no further behind those of noise.
    pub const PAIRS_BEHIND_NOISE: Eighths = 16 * BIT;
    /// Pairs cost prose under 4.5 bits for each letter and word end, and the best wrong key 5.5.
    pub const DEAREST_PAIR: Eighths = 5 * BIT;
    /// Prose costs about 4.6 bits a byte, capitals and logs up to 7.5, and random bytes over 9.
    pub const DEAREST_BYTE: Eighths = 8 * BIT;
    /// The shares of bytes that are small letters and capitals. Both are generous, to suit any text.
    pub const SMALL_LETTERS: f32 = 0.7;
    pub const CAPITAL_LETTERS: f32 = 0.35;
    /// With fewer letters, a second number in a key could not pay for itself, at this much for each.
    pub const FEWEST_LETTERS: usize = 7;
    pub const LEAST_FOR_A_NUMBER: Eighths = 4 * BIT;
}

/// The search for a keyword.
pub mod keywords {
    use super::*;

    /// With fewer letters than this for each of the key, some key spells almost anything.
    pub const FEWEST_FOR_EACH: usize = 3;
    /// Where the cipher is not known either, a key must pay for that too, which takes this many more.
    pub const FEWEST_SPARE: usize = 12;
    /// The letters that a beam reads for each of the key. More would change nothing.
    pub const ENOUGH_FOR_EACH: usize = 24;
    /// The most periods that are searched, and how close to the best they are.
    pub const MOST_PERIODS: usize = 4;
    pub const CLOSE_PERIOD: Eighths = 24 * BIT;
    /// If the best is this far behind noise, none is.
    pub const DEAREST_PERIOD: Eighths = 12 * BIT;
    /// The widths of the beam, and how far behind the best a key leaves it.
    pub const NARROW_BEAM: usize = 12;
    pub const WIDE_BEAM: usize = 160;
    pub const BEAM: Eighths = 20 * BIT;
    /// What a narrow beam must gain on noise for each letter to be worth a wide one, and to spare
    /// the other periods.
    pub const FAINT: Eighths = -BIT / 2;
    pub const FLUENT_SPELLING: Eighths = BIT;
    /// The most keys of a beam that are scored in full; the most that are proposed, and how close.
    pub const MOST_RESCORED: usize = 64;
    pub const MOST_KEYWORDS: usize = 10;
    pub const CLOSE_KEYWORD: Eighths = 12 * BIT;
}

/// When the search for a recipe stops.
pub mod search {
    use super::*;

    /// Random letters reach this score under one of a thousand keys about once in 2^14 messages.
    pub const STRONG: Eighths = 24 * BIT;
    /// What words gain on random letters for each letter: under a wrong cipher, less than the first;
    /// with one word in four wrong, less than the second; and in prose, over two bits.
    pub const WORDY: Eighths = 3 * BIT / 4;
    pub const FLUENT: Eighths = 14 * BIT / 8;
    /// No plaintext is cheaper than this for each byte, and this in all.
    pub const LEAST_FOR_A_BYTE: Eighths = 7 * BIT / 4;
    pub const LEAST_FOR_A_TEXT: Eighths = 8 * BIT;
    /// The confidence, in ten-thousandths, from which an answer may be leaned on.
    pub const SURE: u16 = 9990;
    /// With fewer bytes, a text is some coding by chance, and only a shift can be told from chance.
    pub const SHORTEST: usize = 8;
    /// With this many letters on each side of where a shift wraps, no shift of symbols is like it.
    pub const WRAPPED_LETTERS: u32 = 3;
}

/// Stretches of a message that have their own recipe.
pub mod spans {
    use super::*;

    /// Taking up a key, at the best of seams. It is about the most that a junk word gains by
    /// spelling a real one, so that one short word seldom opens a span.
    pub const OPEN: Eighths = 17 * BIT;
    /// Leaving one.
    pub const CLOSE: Eighths = BIT;
    /// The most that a crib takes off the cost of its key.
    pub const MOST_FOR_A_CRIB: Eighths = 12 * BIT;
    /// What a path must gain over one shift for the whole message.
    pub const OVER_WHOLE: Eighths = 6 * BIT;
    /// Scores are capped at about that of a word of this many letters. Each further one adds this.
    pub const CAPPED_LETTERS: usize = 6;
    pub const BEYOND_THE_CAP: Eighths = 4 * BIT;
    /// A stretch under another cipher or in a coding, before its recipe and its seams.
    pub const OPEN_RECIPE: Eighths = 10 * BIT;
    /// A token that costs more than this for each byte, and this once, is no text as it stands.
    pub const DEAREST_BYTE: Eighths = 5 * BIT + BIT / 2;
    pub const LONE_TOKEN: Eighths = 8 * BIT;
    /// What such tokens must cost too much to be searched, and what cheap ones take to part them.
    pub const SUSPECT: Eighths = 10 * BIT;
    pub const PARTED: Eighths = 30 * BIT;
    /// The fewest characters of a coding inside a text.
    pub const SHORTEST_CODING: usize = 12;

    /// Changing the key between two words. People hide a spoiler, a value or what is in brackets far
    /// more often than the second half of a word.
    pub const AT_A_MARK: Eighths = 0;
    pub const AT_A_STOP: Eighths = 2 * BIT;
    pub const AT_A_COMMA: Eighths = 3 * BIT;
    pub const AT_A_SPACE: Eighths = 4 * BIT;
    /// Just inside the `<` that opens a line, which holds a name.
    pub const AT_A_NAME: Eighths = 6 * BIT;
    /// As at a hyphen, or between the parts of a path.
    pub const IN_A_TOKEN: Eighths = 12 * BIT;
    /// At a hump, an apostrophe or a drive's colon.
    pub const IN_A_WORD: Eighths = 24 * BIT;
}
