//! What text looks like apart from which letters it has: its spaces, capitals, digits and marks.
//!
//! A text's *shape* has one symbol for each word, by its case, and one for each other character.
//! An automaton gives the cost of each symbol after up to eight others. It is the same for every
//! language, and docs/models.md has its format.

use std::sync::LazyLock;

use crate::base::{BIT, Eighths, bits, text, weight};
use crate::tuning::shape::*;

/// The number of symbols.
pub const SYMBOLS: usize = 44;
/// Before and after a text.
pub const EDGE: u8 = 0;
// Words: `word`, `Word`, `WOrd`, `W` and `WORD`.
const SMALL: u8 = 1;
const TITLE: u8 = 2;
const ODD_CASE: u8 = 3;
const CAPITAL: u8 = 4;
const CAPITALS: u8 = 5;
const DIGIT: u8 = 6;
/// Then the space, the tab and a line end.
const SPACE: u8 = 7;
/// A character outside ASCII that is no letter.
const FOREIGN: u8 = 10;
/// Then ASCII's 32 marks, in order.
const CONTROL: u8 = 11;

static ASCII: [u8; 128] = {
    let (mut symbols, mut byte, mut mark) = ([CONTROL; 128], 0_u8, CONTROL);
    while byte < 128 {
        mark += byte.is_ascii_punctuation() as u8;
        symbols[byte as usize] = match byte {
            b'a'..=b'z' => SMALL,
            b'A'..=b'Z' => CAPITAL,
            b'0'..=b'9' => DIGIT,
            b' ' => SPACE,
            b'\t' => SPACE + 1,
            b'\n' | b'\r' => SPACE + 2,
            b'!'..=b'~' => mark,
            _ => CONTROL,
        };
        byte += 1;
    }
    symbols
};

/// For each state and symbol: the cost, and the next state in two bytes. State 0 has no context.
static AUTOMATON: LazyLock<&[[[u8; 3]; SYMBOLS]]> =
    LazyLock::new(|| bytemuck::cast_slice(include_bytes!("../../data/models/shape.automaton")));

fn step(automaton: &[[[u8; 3]; SYMBOLS]], state: usize, symbol: u8) -> (Eighths, usize) {
    let [cost, low, high] = automaton[state][usize::from(symbol)];
    // Which digit or character it is comes on top.
    let which = match symbol {
        DIGIT => EACH_DIGIT,
        FOREIGN => EACH_FOREIGN,
        CONTROL => EACH_CONTROL,
        _ => 0,
    };
    (Eighths::from(cost) + which, u16::from_le_bytes([low, high]).into())
}

#[inline]
fn symbol(c: char) -> u8 {
    match ASCII.get(c as usize) {
        Some(&symbol) => symbol,
        None if c.is_uppercase() => CAPITAL,
        None if c.is_alphabetic() => SMALL,
        None if c.is_control() => CONTROL,
        None => FOREIGN,
    }
}

/// Calls `each` with the symbols of `text`, and last with [`EDGE`]. Returns the number of its letters.
#[inline]
pub fn each_symbol(text: &[u8], each: impl FnMut(u8)) -> usize {
    match text.is_ascii() {
        true => join_words(text.iter().map(|&byte| ASCII[usize::from(byte) % 128]), each),
        false => join_words(text::chars(text).map(symbol), each),
    }
}

/// The same for the symbols of its characters.
#[inline]
fn join_words(symbols: impl Iterator<Item = u8>, mut each: impl FnMut(u8)) -> usize {
    let (mut word, mut letters) = (EDGE, 0);
    for next in symbols {
        let is_letter = next == SMALL || next == CAPITAL;
        letters += usize::from(is_letter);
        word = match (word, next) {
            (SMALL..=ODD_CASE, SMALL) => word,
            (CAPITAL, SMALL) => TITLE,
            (CAPITALS, SMALL) => ODD_CASE,
            (CAPITAL | CAPITALS, CAPITAL) => CAPITALS,
            _ => {
                (word != EDGE).then(|| each(word));
                (!is_letter).then(|| each(next));
                if is_letter { next } else { EDGE }
            }
        };
    }
    (word != EDGE).then(|| each(word));
    each(EDGE);
    letters
}

/// The cost of a text's shape, and what is left to pay for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shape {
    pub cost: Eighths,
    pub letters: Eighths,
    pub words: Eighths,
}

impl Shape {
    pub fn of(text: &[u8]) -> Self {
        let (automaton, mut shape) = (*AUTOMATON, Self::default());
        let mut state = step(automaton, 0, EDGE).1;
        shape.letters = each_symbol(text, |symbol| {
            let cost;
            (cost, state) = step(automaton, state, symbol);
            shape.cost += cost;
            shape.words += Eighths::from((SMALL..=CAPITALS).contains(&symbol));
        }) as Eighths;
        shape.cost += STRAY_BYTE * text::stray_bytes(text) as Eighths;
        shape
    }

    /// The least that its words could well cost, under any cipher of letters.
    pub fn least_for_words(&self) -> Eighths {
        self.letters * LEAST_FOR_A_LETTER + self.words * LEAST_FOR_A_WORD
    }
}

/// The cost of `c` by the one character `before` it, if any: for a letter, of its case; for the rest,
/// of the character itself, given that a word that stood before it has ended.
pub(crate) fn cost(before: Option<char>, c: char) -> Eighths {
    let automaton = *AUTOMATON;
    let state = before.map_or(0, |before| step(automaton, 0, symbol(before)).1);
    let of = |symbol: u8| step(automaton, state, symbol).0;
    match (before.map(symbol), symbol(c)) {
        (Some(SMALL), SMALL) => 0,
        (Some(CAPITAL), SMALL | CAPITAL) => BIT,
        (Some(SMALL), CAPITAL) => of(TITLE) + 2 * BIT,
        (_, CAPITAL) => {
            bits::cost((TITLE..=CAPITALS).map(|word| weight(-of(word))).sum::<f32>().into())
        }
        (Some(CAPITAL), own) => step(automaton, step(automaton, 0, CAPITALS).1, own).0,
        (_, own) => of(own),
    }
}

#[test]
fn every_state_leads_to_another_and_its_chances_add_up() {
    for row in *AUTOMATON {
        let sum: f32 = row.iter().map(|entry| weight(-Eighths::from(entry[0]))).sum();
        assert!((0.9..1.1).contains(&sum), "{sum}");
        let next = row.map(|entry| usize::from(u16::from_le_bytes([entry[1], entry[2]])));
        assert!(next.iter().all(|&state| state < AUTOMATON.len()));
    }
}
