//! A model's tables as a family uses them, and the score of a word under one shift.
//!
//! A *family* is one alphabet with the models of the languages that may be written in it. A text is
//! read once into *codes*, which all the family's models share. Each model then spells the codes in
//! its own *symbols*. A score is the log of the odds of a word against "not language", which is
//! random letters.

use std::sync::OnceLock;

use crate::base::{Alphabet, Eighths, text};
use crate::kernel::LANES;
use crate::model::dictionary::{Dictionary, Hash, Role};
use crate::model::grams::Grams;
use crate::model::reading::{Reading, Style, Word};
use crate::model::{Letter, Model, NumberedModel};
use crate::tuning::noise::{GAP_COST, noise_cost};
use crate::tuning::shape::UNKNOWN_LETTER;
use crate::tuning::words::*;

/// The letters of the Latin, Greek and Cyrillic scripts nearly all lie under this code point.
const TABULATED: usize = 0x500;

/// A family's codes for letters, and each model's symbols for those codes.
///
/// If a key moves a letter, the letter's code is its place in the alphabet. The code of any other
/// letter is `ring_len` plus its place in `fixed`.
///
/// Under an alphabet that does not keep case, such as printable ASCII, a key may change which
/// characters are letters at all. Texts in such an alphabet are decrypted first, and read with
/// every letter fixed.
pub struct Lexicon {
    /// The ring of letters that a key moves. This is the family's alphabet, if that alphabet keeps
    /// case.
    pub ring: Option<Alphabet>,
    /// The number of letters in `ring`, or 0 if there is no ring.
    ring_len: u32,
    /// Every lower-case letter that any of the models knows, sorted.
    fixed: Vec<char>,
    /// The code of each ASCII character that is a letter.
    ascii: [Option<u16>; 128],
    /// What [`Lexicon::look_up`] gives for each code point under [`TABULATED`]. The table is made on
    /// first use.
    tabulated: OnceLock<Vec<Option<(u16, bool)>>>,
    /// For each model and code: the model's symbol, and the cost of the letter's accent. A model's
    /// list is made on first use.
    symbols: Vec<OnceLock<Vec<(u8, u8)>>>,
    /// For each model: whether it is *aligned*. The letters of an aligned model are the alphabet,
    /// in order, and are few enough for one vector to hold all shifts.
    aligned: Vec<bool>,
    /// What "not language" pays for a letter.
    pub letter_noise: Eighths,
}

/// Every letter that any of the `numbered` models knows, sorted.
fn all_letters(numbered: &[NumberedModel]) -> Vec<char> {
    // Most letters are known to many models, and marking them is quicker than sorting them all.
    let mut is_listed = [false; TABULATED];
    let mut letters = Vec::new();
    for own in numbered {
        for letter in own.model.letters() {
            let mark = is_listed.get_mut(letter.char as usize);
            if !mark.is_some_and(|mark| std::mem::replace(mark, true)) {
                letters.push(letter.char);
            }
        }
    }
    letters.sort_unstable();
    letters.dedup();
    letters
}

impl Lexicon {
    /// `numbered` are the models of the family, each with its number in the run. Noise is drawn
    /// from `noise_letters` letters, if the alphabet is one of letters.
    pub fn new(alphabet: &Alphabet, noise_letters: usize, numbered: &[NumberedModel]) -> Self {
        let ring = Some(alphabet).filter(|alphabet| alphabet.keeps_case());
        let moved = ring.map_or(&[][..], Alphabet::symbols);
        let models = || numbered.iter().map(|own| &own.model);
        let fixed = all_letters(numbered);
        let is_aligned = |model: &Model| {
            let is_in_place =
                |(&c, symbol)| model.letter(c) == Some(Letter { char: c, symbol, extra: 0 });
            moved.len() == model.spaced().letters
                && moved.len() <= LANES
                && moved.iter().zip(1..).all(is_in_place)
        };
        let mut lexicon = Self {
            aligned: models().map(is_aligned).collect(),
            ring: ring.cloned(),
            ring_len: moved.len() as u32,
            symbols: models().map(|_| OnceLock::new()).collect(),
            fixed,
            ascii: [None; 128],
            tabulated: OnceLock::new(),
            letter_noise: noise_cost(ring.map_or(26, |_| noise_letters)),
        };
        lexicon.ascii = std::array::from_fn(|c| {
            lexicon.search(char::from(c as u8)).map(|(code, _)| code as u16)
        });
        lexicon
    }

    /// For each code: the symbol that `model` has for the letter, and the cost of its accent.
    fn symbols_of(&self, model: &Model) -> Vec<(u8, u8)> {
        let moved = self.ring.as_ref().map_or(&[][..], Alphabet::symbols);
        let spell = |&c| model.letter(c).map_or((1, UNKNOWN_LETTER as u8), |l| (l.symbol, l.extra));
        moved.iter().chain(&self.fixed).map(spell).collect()
    }

    /// Whether the letters of every model are the alphabet, in order, and fit one vector.
    pub fn is_aligned(&self) -> bool {
        self.aligned.iter().all(|&aligned| aligned)
    }

    /// The code of the lower-case letter `lower` where no key moves it, if any model knows the
    /// letter.
    fn fixed_code(&self, lower: char) -> Option<u32> {
        self.fixed.binary_search(&lower).ok().map(|place| self.ring_len + place as u32)
    }

    /// The code of `c` and whether `c` is a capital, or `None` if the family has no such letter.
    #[inline]
    pub fn look_up(&self, c: char) -> Option<(u32, bool)> {
        if c as usize >= TABULATED {
            return self.search(c);
        }
        let table = self.tabulated.get_or_init(|| {
            let entry = |c| self.search(c).map(|(code, is_capital)| (code as u16, is_capital));
            ('\0'..).take(TABULATED).map(entry).collect()
        });
        table[c as usize].map(|(code, is_capital)| (code.into(), is_capital))
    }

    /// What [`Lexicon::look_up`] gives, without its table.
    fn search(&self, c: char) -> Option<(u32, bool)> {
        match self.ring.as_ref().and_then(|ring| ring.place(c)) {
            Some(place) => Some((place.index.into(), place.capital)),
            None => Some((self.fixed_code(text::lower(c))?, c.is_uppercase())),
        }
    }

    #[inline]
    pub fn is_letter(&self, c: char) -> bool {
        self.ascii.get(c as usize).map_or_else(|| self.look_up(c).is_some(), Option::is_some)
    }

    /// Replaces `reading` with the words of `bytes`, in this family's codes.
    pub fn read(&self, bytes: &[u8], style: Style, reading: &mut Reading) {
        let letter = |c: char| match self.ascii.get(c as usize) {
            Some(&code) => Some((code?.into(), c.is_ascii_uppercase())),
            None => self.look_up(c),
        };
        reading.read(bytes, style, letter, |c| self.fixed_code(c));
    }
}

/// One model's tables, with the model's symbols for a family's codes.
pub struct Tables<'a> {
    /// For each code: the model's symbol, and the cost of the letter's accent.
    symbols: &'a [(u8, u8)],
    /// The costs of letter sequences in ordinary words.
    pub spaced: Grams<'a>,
    /// The costs of letter sequences in words run together.
    pub joined: Grams<'a>,
    pub dictionary: Dictionary<'a>,
    /// The number of letters that a key moves. They have the codes under this number.
    pub ring_len: u32,
    /// Whether the model's letters are the alphabet, in order, so that `lanes` can score all shifts
    /// at once.
    pub aligned: bool,
    /// What "not language" pays for a letter.
    letter_noise: Eighths,
}

impl<'a> Tables<'a> {
    /// The tables of `model`, which is number `index` among the models that `lexicon` was made of.
    #[inline]
    pub fn new(model: &'a Model, lexicon: &'a Lexicon, index: usize) -> Self {
        Self {
            symbols: lexicon.symbols[index].get_or_init(|| lexicon.symbols_of(model)),
            spaced: model.spaced(),
            joined: model.joined(),
            dictionary: model.dictionary(),
            ring_len: lexicon.ring_len,
            aligned: lexicon.aligned[index],
            letter_noise: lexicon.letter_noise,
        }
    }

    /// Takes `shift` off the codes in `letters`, and spells them in `room`. Returns the symbols,
    /// and the cost of their accents.
    #[inline]
    fn spell<'r>(&self, letters: &[u32], shift: u32, room: &'r mut [u8]) -> (&'r [u8], i32) {
        let mut accents = 0;
        for (&code, out) in letters.iter().zip(&mut *room) {
            let moved = code.wrapping_sub(shift).min(code + self.ring_len - shift);
            let (symbol, extra) =
                self.symbols[if code < self.ring_len { moved } else { code } as usize];
            *out = symbol;
            accents += i32::from(extra);
        }
        (&room[..letters.len()], accents)
    }

    /// How far forward to turn the letters to undo `shift`.
    #[inline(always)]
    pub fn rotation(&self, shift: u8) -> usize {
        if shift == 0 { 0 } else { self.ring_len as usize - usize::from(shift) }
    }

    /// A number that tells these tables from all others of the run. It is the address of `symbols`,
    /// which each model of each family has to itself.
    pub fn id(&self) -> usize {
        self.symbols.as_ptr().addr()
    }

    /// What "not language" pays for a word of this many `letters`, and for its end.
    #[inline]
    pub fn noise(&self, letters: usize) -> Eighths {
        letters as i32 * self.letter_noise + GAP_COST
    }

    /// What it costs to read a word of `len` letters as several words run together, or `None` if
    /// the word is too short for that.
    #[inline]
    pub fn joined_penalty(word: Word, len: usize) -> Option<Eighths> {
        (len >= SHORTEST_JOINED).then_some(if word.is_alone { JOINED_ALONE } else { JOINED })
    }

    /// The score of `word`, whose codes are `letters`, once `shift` is taken off. `room` must be at
    /// least as long as `letters`.
    ///
    /// A word that the dictionary lacks is scored as a new word, or as several words run together.
    /// No word scores less than it would as junk.
    pub fn score(&self, letters: &[u32], word: Word, shift: u32, room: &mut [u8]) -> Eighths {
        let (symbols, accents) = self.spell(letters, shift, room);
        let hash = Hash::of(symbols, self.spaced.letters);
        let as_any = match self.dictionary.get(hash, Role::Any) {
            Some(cost) => cost + word.role.fallback(),
            None => {
                let spaced = self.spaced.word(symbols) + self.dictionary.escape;
                let joined = Self::joined_penalty(word, symbols.len());
                joined.map_or(spaced, |penalty| spaced.min(self.joined.word(symbols) + penalty))
            }
        };
        let in_role =
            if word.role == Role::Any { None } else { self.dictionary.get(hash, word.role) };
        let cost = in_role.map_or(as_any, |cost| cost.min(as_any));
        (self.noise(symbols.len()) - cost - accents).max(-word.junk)
    }

    /// The score of `letters` as words run together, once `shift` is taken off.
    ///
    /// The cost is capped at `i16::MAX`, so that the score equals that of the vector version in
    /// `lanes`. A text that is too long for that version has a higher cap, which stays well above
    /// the cost of random letters.
    pub fn score_joined(&self, letters: &[u32], shift: u32, room: &mut [u8]) -> Eighths {
        let (symbols, accents) = self.spell(letters, shift, room);
        let noise = self.noise(symbols.len());
        let cap = (noise + noise / 3).max(i16::MAX.into());
        noise - self.joined.word(symbols).min(cap) - accents
    }
}
