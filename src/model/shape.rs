//! What text looks like apart from which letters it has: its spaces, capitals, digits and marks.
//!
//! A text's *shape* has one symbol for each word, by its case, and one for each other character.
//! An automaton gives the cost of each symbol after up to eight others. One automaton serves every
//! language, and docs/models.md has its format.

use std::sync::LazyLock;

use crate::base::text::{is_from, is_letter};
use crate::base::{BIT, Eighths, bits, text, weight};
use crate::tuning::shape::*;

/// The number of symbols.
pub const SYMBOLS: usize = 44;
/// The symbol that stands before and after a text.
pub const EDGE: u8 = 0;
/// A word like `word`.
const SMALL: u8 = 1;
/// A word like `Word`.
const TITLE: u8 = 2;
/// A word like `WOrd`.
const ODD_CASE: u8 = 3;
/// A word like `W`.
const CAPITAL: u8 = 4;
/// A word like `WORD`.
const CAPITALS: u8 = 5;
const DIGIT: u8 = 6;
/// The space. The next two symbols are the tab and a line end.
const SPACE: u8 = 7;
/// A character outside ASCII that is no letter.
const FOREIGN: u8 = 10;
/// Any other control character. The next 32 symbols are ASCII's marks, in order.
const CONTROL: u8 = 11;

/// On its way to symbols, a text is held as *stand-in* bytes. An ASCII character stands for itself,
/// and the byte `SYMBOL_BASE + symbol` stands for that symbol.
const SYMBOL_BASE: u8 = 128;
/// The stand-in for a letter that gives no symbol, since another letter carries that of its word.
const SKIPPED: u8 = SYMBOL_BASE;

/// The symbol of each stand-in byte. A letter is taken for a word of one letter.
static OF_BYTE: [u8; 256] = {
    let mut symbols = [CONTROL; 256];
    let mut byte = 0_u8;
    let mut mark = CONTROL;
    while byte < SYMBOL_BASE + SYMBOLS as u8 {
        mark += byte.is_ascii_punctuation() as u8;
        symbols[byte as usize] = match byte {
            b'a'..=b'z' => SMALL,
            b'A'..=b'Z' => CAPITAL,
            b'0'..=b'9' => DIGIT,
            b' ' => SPACE,
            b'\t' => SPACE + 1,
            b'\n' | b'\r' => SPACE + 2,
            b'!'..=b'~' => mark,
            SYMBOL_BASE.. => byte - SYMBOL_BASE,
            _ => CONTROL,
        };
        byte += 1;
    }
    symbols
};

/// For each state and symbol: the cost, and the next state in two bytes. State 0 has no context.
static AUTOMATON: LazyLock<&[[[u8; 3]; SYMBOLS]]> =
    LazyLock::new(|| bytemuck::cast_slice(include_bytes!("../../data/models/shape.automaton")));

/// What a symbol costs in some state of the automaton, and the state that the symbol leads to.
struct Transition {
    cost: Eighths,
    next: usize,
}

fn step(automaton: &[[[u8; 3]; SYMBOLS]], state: usize, symbol: u8) -> Transition {
    let [cost, low, high] = automaton[state][usize::from(symbol)];
    // Some symbols stand for many characters, and saying which character is meant costs extra.
    let which = match symbol {
        DIGIT => EACH_DIGIT,
        FOREIGN => EACH_FOREIGN,
        CONTROL => EACH_CONTROL,
        _ => 0,
    };
    Transition { cost: Eighths::from(cost) + which, next: u16::from_le_bytes([low, high]).into() }
}

/// The stand-in byte for `c`. A letter outside ASCII becomes an ASCII letter of the same case.
#[inline]
fn stand_in(c: char) -> u8 {
    match c {
        _ if c.is_ascii() => c as u8,
        _ if c.is_uppercase() => b'A',
        _ if c.is_alphabetic() => b'a',
        _ => SYMBOL_BASE + if c.is_control() { CONTROL } else { FOREIGN },
    }
}

fn symbol(c: char) -> u8 {
    OF_BYTE[usize::from(stand_in(c))]
}

/// Replaces a letter with the stand-in for its word's symbol, and leaves any other `byte` as it is.
///
/// One letter of each word carries the symbol: the last capital, or the first letter if the word
/// has no capital. The other letters become [`SKIPPED`]. Masks take the place of branches, so that
/// a loop over this function compiles to vector code.
#[inline(always)]
fn mark_word(before: u8, byte: u8, after: u8) -> u8 {
    let mask = |is_set: bool| u8::from(is_set).wrapping_neg();
    let is_small = |byte| is_from(b'a', byte);
    let is_capital = |byte| is_from(b'A', byte);
    let [one, several] = if is_small(after) { [TITLE, ODD_CASE] } else { [CAPITAL, CAPITALS] };
    let capitals = if is_capital(before) { several } else { one };
    let word = (mask(is_small(byte) & !is_letter(before)) & SMALL)
        | (mask(is_capital(byte) & !is_capital(after)) & capitals);
    (mask(is_letter(byte)) & (SYMBOL_BASE + word)) | (mask(!is_letter(byte)) & byte)
}

/// Calls `each` with the symbols of `text`, and last with [`EDGE`]. Returns the number of letters
/// in `text`.
#[inline]
pub fn each_symbol(text: &[u8], mut each: impl FnMut(u8)) -> usize {
    /// This many bytes at a time are marked in vectors, with no branch on where words end.
    const BLOCK: usize = 32;
    let stand_ins = (!text.is_ascii()).then(|| Vec::from_iter(text::chars(text).map(stand_in)));
    let text = stand_ins.as_deref().unwrap_or(text);
    let mut letters = 0;
    for start in (0..text.len()).step_by(BLOCK) {
        // `around` is the block with one more byte on each side, and zeros beyond the text.
        let mut around = [0; BLOCK + 2];
        let part = &text[start.saturating_sub(1)..text.len().min(start + BLOCK + 1)];
        around[usize::from(start == 0)..][..part.len()].copy_from_slice(part);
        let mut marked = [0; BLOCK];
        let mut block_letters = 0_u8;
        for at in 0..BLOCK {
            marked[at] = mark_word(around[at], around[at + 1], around[at + 2]);
            block_letters += u8::from(is_letter(around[at + 1]));
        }
        letters += usize::from(block_letters);
        // Every byte is written, but a skipped letter is overwritten by the next byte.
        let mut kept = [0; BLOCK];
        let mut count = 0;
        for &byte in marked.iter().take(text.len() - start) {
            kept[count % BLOCK] = byte;
            count += usize::from(byte != SKIPPED);
        }
        kept[..count].iter().for_each(|&byte| each(OF_BYTE[usize::from(byte)]));
    }
    each(EDGE);
    letters
}

/// The cost of a text's shape, with the counts of the letters and words that the shape leaves
/// unpaid.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shape {
    pub cost: Eighths,
    /// The number of letters. This is a count, which has the type of the costs that it multiplies.
    pub letters: Eighths,
    /// The number of words, which is a count too.
    pub words: Eighths,
}

impl Shape {
    pub fn of(text: &[u8]) -> Self {
        let automaton = *AUTOMATON;
        let mut shape = Self::default();
        let mut state = step(automaton, 0, EDGE).next;
        shape.letters = each_symbol(text, |symbol| {
            let transition = step(automaton, state, symbol);
            state = transition.next;
            shape.cost += transition.cost;
            shape.words += Eighths::from((SMALL..=CAPITALS).contains(&symbol));
        }) as Eighths;
        shape.cost += STRAY_BYTE * text::stray_bytes(text) as Eighths;
        shape
    }

    /// The least that the text's words could well cost, under any cipher of letters.
    pub fn least_for_words(&self) -> Eighths {
        self.letters * LEAST_FOR_A_LETTER + self.words * LEAST_FOR_A_WORD
    }
}

/// The share of a shape's cost that falls on `c`, judged by only the one character `before` it, if
/// any.
///
/// A letter pays for its case alone. Any other character pays for itself, but not for ending a word
/// that stands before it.
pub(crate) fn cost(before: Option<char>, c: char) -> Eighths {
    let automaton = *AUTOMATON;
    let state = before.map_or(0, |before| step(automaton, 0, symbol(before)).next);
    let cost_of = |symbol: u8| step(automaton, state, symbol).cost;
    match (before.map(symbol), symbol(c)) {
        (Some(SMALL), SMALL) => 0,
        (Some(CAPITAL), SMALL | CAPITAL) => BIT,
        (Some(SMALL), CAPITAL) => cost_of(TITLE) + 2 * BIT,
        // A capital may open any of the four kinds of word that have capitals.
        (_, CAPITAL) => {
            bits::cost((TITLE..=CAPITALS).map(|word| weight(-cost_of(word))).sum::<f32>().into())
        }
        // A word that ends with a capital is taken to be all in capitals.
        (Some(CAPITAL), other) => step(automaton, step(automaton, 0, CAPITALS).next, other).cost,
        (_, other) => cost_of(other),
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

#[test]
fn symbols_are_those_that_a_pattern_finds() {
    let pattern = regex::Regex::new(r"\p{Lu}*\p{Ll}+|\p{Lu}+|(?s:.)").unwrap();
    let mut random = fastrand::Rng::with_seed(4);
    let chars = Vec::from_iter("aabZZ 1.\n\0éЯ«".chars());
    for round in 0..2000 {
        let chars = &chars[..if round % 2 == 0 { chars.len() } else { 10 }];
        let text = String::from_iter((0..round % 101).map(|_| *random.choice(chars).unwrap()));
        let of_match = |found: regex::Match| {
            let count = |kind| found.as_str().chars().filter(|&c| symbol(c) == kind).count();
            match (count(CAPITAL), count(SMALL)) {
                (1, 1..) => TITLE,
                (2.., 1..) => ODD_CASE,
                (2.., 0) => CAPITALS,
                _ => symbol(found.as_str().chars().next().unwrap()),
            }
        };
        let expected: Vec<_> = pattern.find_iter(&text).map(of_match).chain([EDGE]).collect();
        let mut symbols = Vec::new();
        let letters = each_symbol(text.as_bytes(), |symbol| symbols.push(symbol));
        assert_eq!(symbols, expected, "{text:?}");
        assert_eq!(letters, text.chars().filter(|c| c.is_alphabetic()).count());
    }
}
