//! What text looks like apart from which letters it has: its spaces, capitals, digits and marks.
//!
//! A text's *shape* has one symbol for each word, by its case, and one for each other character.
//! An automaton gives the cost of each symbol after up to eight others. It is the same for every
//! language, and docs/models.md has its format.

use std::sync::LazyLock;

use crate::base::text::{is_from, is_letter};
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

/// A byte past ASCII stands for the symbol that is this much less.
const NAMED: u8 = 128;

static OF_BYTE: [u8; 256] = {
    let (mut symbols, mut byte, mut mark) = ([CONTROL; 256], 0_u8, CONTROL);
    while byte < NAMED + SYMBOLS as u8 {
        mark += byte.is_ascii_punctuation() as u8;
        symbols[byte as usize] = match byte {
            b'a'..=b'z' => SMALL,
            b'A'..=b'Z' => CAPITAL,
            b'0'..=b'9' => DIGIT,
            b' ' => SPACE,
            b'\t' => SPACE + 1,
            b'\n' | b'\r' => SPACE + 2,
            b'!'..=b'~' => mark,
            NAMED.. => byte - NAMED,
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

/// The byte that stands for `c`.
#[inline]
fn stand_in(c: char) -> u8 {
    match c {
        _ if c.is_ascii() => c as u8,
        _ if c.is_uppercase() => b'A',
        _ if c.is_alphabetic() => b'a',
        _ => NAMED + if c.is_control() { CONTROL } else { FOREIGN },
    }
}

fn symbol(c: char) -> u8 {
    OF_BYTE[usize::from(stand_in(c))]
}

/// `byte`, unless it is a letter. A word is named by its last capital, or else by its first letter,
/// and its other letters are [`NAMED`] alone.
#[inline(always)]
fn name(before: u8, byte: u8, after: u8) -> u8 {
    let mask = |is_set: bool| u8::from(is_set).wrapping_neg();
    let (is_small, is_capital) = (|byte| is_from(b'a', byte), |byte| is_from(b'A', byte));
    let [one, several] = if is_small(after) { [TITLE, ODD_CASE] } else { [CAPITAL, CAPITALS] };
    let capitals = if is_capital(before) { several } else { one };
    let word = (mask(is_small(byte) & !is_letter(before)) & SMALL)
        | (mask(is_capital(byte) & !is_capital(after)) & capitals);
    (mask(is_letter(byte)) & (NAMED + word)) | (mask(!is_letter(byte)) & byte)
}

/// Calls `each` with the symbols of `text`, and last with [`EDGE`]. Returns the number of its letters.
#[inline]
pub fn each_symbol(text: &[u8], mut each: impl FnMut(u8)) -> usize {
    /// So many are named in vectors, with no branch on where words end.
    const BLOCK: usize = 32;
    let stand_ins = (!text.is_ascii()).then(|| Vec::from_iter(text::chars(text).map(stand_in)));
    let (text, mut letters) = (stand_ins.as_deref().unwrap_or(text), 0);
    for start in (0..text.len()).step_by(BLOCK) {
        let (mut around, mut names) = ([0; BLOCK + 2], [0; BLOCK]);
        let part = &text[start.saturating_sub(1)..text.len().min(start + BLOCK + 1)];
        around[usize::from(start == 0)..][..part.len()].copy_from_slice(part);
        let (mut own_letters, mut count) = (0_u8, 0);
        for at in 0..BLOCK {
            names[at] = name(around[at], around[at + 1], around[at + 2]);
            own_letters += u8::from(is_letter(around[at + 1]));
        }
        letters += usize::from(own_letters);
        let mut kept = [0; BLOCK];
        for &name in names.iter().take(text.len() - start) {
            kept[count % BLOCK] = name;
            count += usize::from(name != NAMED);
        }
        kept[..count].iter().for_each(|&name| each(OF_BYTE[usize::from(name)]));
    }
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

#[test]
fn symbols_are_those_that_a_pattern_finds() {
    let pattern = regex::Regex::new(r"\p{Lu}*\p{Ll}+|\p{Lu}+|(?s:.)").unwrap();
    let (mut random, chars) =
        (fastrand::Rng::with_seed(4), Vec::from_iter("aabZZ 1.\n\0éЯ«".chars()));
    for round in 0..2000 {
        let chars = &chars[..if round % 2 == 0 { chars.len() } else { 10 }];
        let text = String::from_iter((0..round % 101).map(|_| *random.choice(chars).unwrap()));
        let of_match = |found: regex::Match| {
            let count = |is_in| found.as_str().chars().filter(|&c| symbol(c) == is_in).count();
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
