//! A model's tables as a family uses them, and the score of a text under one shift.

use crate::base::{Alphabet, Eighths, text};
use crate::kernel::LANES;
use crate::model::dictionary::{Dictionary, Hash, Role};
use crate::model::grams::Grams;
use crate::model::reading::{Reading, Style, Word};
use crate::model::{Letter, Model};
use crate::tuning::noise::{GAP_COST, noise_cost};
use crate::tuning::shape::UNKNOWN_LETTER;
use crate::tuning::words::*;

/// How a family's models spell characters.
///
/// A letter's code is its place in the alphabet if a key moves it, and otherwise the alphabet's
/// length plus its place in `fixed`. An alphabet of symbols moves what is a letter at all, so
/// its texts are decrypted first and then read with every letter fixed.
pub struct Lexicon {
    pub ring: Option<Alphabet>,
    ring_len: u32,
    fixed: Vec<char>,
    ascii: [Option<u16>; 128],
    /// For each model and code: the symbol, and the cost of its accent.
    spellings: Vec<Vec<(u8, u8)>>,
    /// For each model: whether its letters are the alphabet, in order, and fit the lanes.
    aligned: Vec<bool>,
    /// What "not language" pays for a letter.
    pub letter_noise: Eighths,
}

impl Lexicon {
    pub fn new(alphabet: &Alphabet, numbered: &[(u8, Model)]) -> Self {
        let ring = Some(alphabet).filter(|alphabet| alphabet.keeps_case());
        let moved = ring.map_or(&[][..], Alphabet::symbols);
        let models = || numbered.iter().map(|(_, model)| model);
        let mut fixed: Vec<char> = models().flat_map(Model::letters).map(|l| l.char).collect();
        fixed.sort_unstable();
        fixed.dedup();
        let spelling = |model: &Model| {
            let spell =
                |&c| model.letter(c).map_or((1, UNKNOWN_LETTER as u8), |l| (l.symbol, l.extra));
            moved.iter().chain(&fixed).map(spell).collect()
        };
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
            spellings: models().map(spelling).collect(),
            fixed,
            ascii: [None; 128],
            letter_noise: noise_cost(ring.map_or(26, Alphabet::len)),
        };
        lexicon.ascii = std::array::from_fn(|c| {
            lexicon.look_up(char::from(c as u8)).map(|(code, _)| code as u16)
        });
        lexicon
    }

    /// Whether the letters of every model are the alphabet, in order.
    pub fn is_aligned(&self) -> bool {
        self.aligned.iter().all(|&aligned| aligned)
    }

    fn fixed_code(&self, lower: char) -> Option<u32> {
        self.fixed.binary_search(&lower).ok().map(|place| self.ring_len + place as u32)
    }

    pub fn look_up(&self, c: char) -> Option<(u32, bool)> {
        match self.ring.as_ref().and_then(|ring| ring.place(c)) {
            Some(place) => Some((place.index.into(), place.capital)),
            None => Some((self.fixed_code(text::lower(c))?, c.is_uppercase())),
        }
    }

    #[inline]
    pub fn is_letter(&self, c: char) -> bool {
        self.ascii.get(c as usize).map_or_else(|| self.look_up(c).is_some(), Option::is_some)
    }

    pub fn read(&self, bytes: &[u8], style: Style, reading: &mut Reading) {
        let letter = |c: char| match self.ascii.get(c as usize) {
            Some(&code) => Some((code?.into(), c.is_ascii_uppercase())),
            None => self.look_up(c),
        };
        reading.read(bytes, style, letter, |c| self.fixed_code(c));
    }
}

/// One model's tables, with how it spells a family's codes.
pub struct Tables<'a> {
    spelling: &'a [(u8, u8)],
    pub spaced: Grams<'a>,
    pub joined: Grams<'a>,
    pub dictionary: Dictionary<'a>,
    pub ring_len: u32,
    pub aligned: bool,
    letter_noise: Eighths,
}

impl<'a> Tables<'a> {
    /// For `model`, which is number `index` among those that `lexicon` was made of.
    #[inline]
    pub fn new(model: &'a Model, lexicon: &'a Lexicon, index: usize) -> Self {
        Self {
            spelling: &lexicon.spellings[index],
            spaced: model.spaced(),
            joined: model.joined(),
            dictionary: model.dictionary(),
            ring_len: lexicon.ring_len,
            aligned: lexicon.aligned[index],
            letter_noise: lexicon.letter_noise,
        }
    }

    /// The symbols of `letters` under `shift`, written into `room`, and the cost of their accents.
    #[inline]
    fn spell<'r>(&self, letters: &[u32], shift: u32, room: &'r mut [u8]) -> (&'r [u8], i32) {
        let mut accents = 0;
        for (&code, out) in letters.iter().zip(&mut *room) {
            let moved = code.wrapping_sub(shift).min(code + self.ring_len - shift);
            let (symbol, extra) =
                self.spelling[if code < self.ring_len { moved } else { code } as usize];
            (*out, accents) = (symbol, accents + i32::from(extra));
        }
        (&room[..letters.len()], accents)
    }

    /// How far forward to turn the letters to undo `shift`.
    #[inline(always)]
    pub fn rotation(&self, shift: u8) -> usize {
        if shift == 0 { 0 } else { self.ring_len as usize - usize::from(shift) }
    }

    /// Where its spelling lies, which tells it from the other tables of a run.
    pub fn id(&self) -> usize {
        self.spelling.as_ptr().addr()
    }

    /// What "not language" pays for a word.
    #[inline]
    pub fn noise(&self, letters: usize) -> Eighths {
        letters as i32 * self.letter_noise + GAP_COST
    }

    /// What it costs to read a word of `len` letters as several, if it is long enough.
    #[inline]
    pub fn joined_penalty(word: Word, len: usize) -> Option<Eighths> {
        (len >= SHORTEST_JOINED).then_some(if word.is_alone { JOINED_ALONE } else { JOINED })
    }

    /// The score of the `letters` of `word`: as one of the dictionary, a new one, several, or junk.
    pub fn score(&self, letters: &[u32], word: Word, shift: u32, room: &mut [u8]) -> Eighths {
        let (symbols, accents) = self.spell(letters, shift, room);
        let hash = Hash::of(symbols, self.spaced.letters);
        let any = match self.dictionary.get(hash, Role::Any) {
            Some(cost) => cost + word.role.fallback(),
            None => {
                let spaced = self.spaced.word(symbols) + self.dictionary.escape;
                let joined = Self::joined_penalty(word, symbols.len());
                joined.map_or(spaced, |penalty| spaced.min(self.joined.word(symbols) + penalty))
            }
        };
        let own = if word.role == Role::Any { None } else { self.dictionary.get(hash, word.role) };
        (self.noise(symbols.len()) - own.map_or(any, |cost| cost.min(any)) - accents)
            .max(-word.junk)
    }

    /// The score of `letters` without their gaps. The cost is capped as it is in the lanes.
    pub fn score_joined(&self, letters: &[u32], shift: u32, room: &mut [u8]) -> Eighths {
        let (symbols, accents) = self.spell(letters, shift, room);
        self.noise(symbols.len()) - self.joined.word(symbols).min(i16::MAX.into()) - accents
    }
}
