//! Cutting a message into words, the same way for training and for scoring.
//!
//! A *hump* is a capital after a small letter, as in camelCase. A word is *glued* if it touches a
//! hump or a digit, and *junk* is a word that is taken for random letters.

use super::dictionary::Role;
use crate::base::{Eighths, text};
use crate::tuning::words::*;

/// A word counts as a repeat only if it equals one of this many words at the start of its message.
pub const REMEMBERED: usize = 16;
/// The search for repeats compares only this many letters from the start of each word.
pub const COMPARED: usize = 16;

/// A way to read a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Words end at every non-letter, and at the humps of camelCase.
    Plain,
    /// Capitals mean nothing, as in `pEnGuIn`.
    OddCapitals,
    /// Digits among letters stand for letters, as in `h3ll0`.
    Leet,
}

/// One word of a [`Reading`], apart from its letters.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// Where the word's letters end in [`Reading::letters`].
    pub end: usize,
    pub role: Role,
    /// What it costs to call the word junk, beyond the cost of its letters as random ones. The word
    /// never scores less than minus this.
    pub junk: Eighths,
    /// Whether this is the only word of its message.
    pub is_alone: bool,
    /// Whether the word touches a digit or a hump.
    pub is_glued: bool,
    /// Whether the same word stands earlier in the message. A repeat is no new evidence for a key.
    pub is_repeat: bool,
}

/// A message as words.
#[derive(Debug, Default)]
pub struct Reading {
    /// The letters of all the words, end to end, in the codes that [`Reading::read`] was given.
    pub letters: Vec<u32>,
    pub words: Vec<Word>,
    /// The cost of this way of writing: of its humps, its words between digits and its digits for
    /// letters.
    pub penalty: Eighths,
    /// Whether a word was cut at a hump.
    pub has_humps: bool,
    /// Whether a word touches a digit.
    pub has_digit_by_letter: bool,
    /// Whether all letters have the same case.
    pub one_case: bool,
}

/// What stands just before a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Before {
    Other,
    Apostrophe,
    Digit,
    DigitAndSpace,
    Hump,
}

/// How a word is written, apart from its letters.
#[derive(Clone, Copy)]
pub struct Appearance {
    pub before: Before,
    /// The number of letters.
    pub len: usize,
    pub first_capital: bool,
    pub all_capitals: bool,
    /// Whether a digit or a hump follows the word.
    pub glued_after: bool,
    /// Whether digits stand for some of the word's letters.
    pub has_digits: bool,
}

impl Appearance {
    /// What a word that is written this way adds to [`Reading::penalty`].
    pub fn penalty(self) -> Eighths {
        match self.before {
            Before::Hump => HUMP,
            Before::Digit if self.glued_after => BETWEEN_DIGITS,
            _ => 0,
        }
    }

    /// Whether the word touches a digit or a hump.
    fn is_glued(self) -> bool {
        self.glued_after || matches!(self.before, Before::Digit | Before::Hump)
    }

    /// Gives a word that is written this way its role and its cost as junk. Its letters end at
    /// `end`.
    #[inline]
    pub fn word(self, end: usize) -> Word {
        let role = match self.before {
            Before::Apostrophe => Role::Clitic,
            Before::Digit | Before::DigitAndSpace if self.len <= 3 && !self.glued_after => {
                Role::Unit
            }
            Before::Digit if self.len <= 3 => Role::Code,
            _ if self.len > 1 && self.all_capitals => Role::Upper,
            Before::Hump => Role::Any,
            _ if self.first_capital => Role::Title,
            _ => Role::Any,
        };
        let junk = match role {
            _ if self.is_glued() || self.has_digits => JUNK_BY_A_DIGIT,
            Role::Upper if self.len <= 5 => JUNK_IN_CAPITALS,
            _ => JUNK,
        };
        Word { end, role, junk, is_alone: false, is_glued: self.is_glued(), is_repeat: false }
    }
}

impl Word {
    /// Marks the word as the only word of its message.
    pub fn set_alone(&mut self) {
        self.is_alone = true;
        if matches!(self.role, Role::Any | Role::Title) {
            self.role = Role::Alone;
        }
    }

    /// Marks the word as part of a message that is all in capitals, where capitals are no sign of
    /// an abbreviation.
    pub fn set_shouted(&mut self) {
        if self.role == Role::Upper {
            self.role = Role::Any;
            self.junk = self.junk.max(JUNK);
        }
    }
}

/// The word that is being read, which may have no letters yet.
#[derive(Clone, Copy)]
struct OpenWord {
    /// Where the word's letters start in [`Reading::letters`].
    start: usize,
    before: Before,
    /// The number of capitals so far.
    capitals: usize,
    /// The number of digits that have been read as letters.
    digits: usize,
    first_capital: bool,
}

impl OpenWord {
    #[inline]
    fn new(start: usize, before: Before) -> Self {
        Self { start, before, capitals: 0, digits: 0, first_capital: false }
    }
}

/// The letter that the digit `c` stands for in [`Style::Leet`].
fn leet_letter(c: char) -> Option<char> {
    Some(match c {
        '0' => 'o',
        '1' => 'i',
        '3' => 'e',
        '4' => 'a',
        '5' => 's',
        '7' => 't',
        _ => return None,
    })
}

impl Reading {
    /// Each word that is no repeat, with its letters.
    #[inline(always)]
    pub fn new_words(&self) -> impl Iterator<Item = (Word, &[u32])> {
        let all = self.words.iter().zip(self.lens()).filter(|(word, _)| !word.is_repeat);
        all.map(|(&word, len)| (word, &self.letters[word.end - len..word.end]))
    }

    /// Replaces this reading with the words of `bytes`. No word is marked as a repeat yet.
    ///
    /// `letter` gives a character's code and whether it is a capital, or `None` if the character is
    /// no letter. `fixed` gives the code of a letter that no key moves. A digit that stands for a
    /// letter gets such a code, since a shift of letters leaves the digit alone.
    #[inline]
    pub fn read(
        &mut self,
        bytes: &[u8],
        style: Style,
        letter: impl Fn(char) -> Option<(u32, bool)>,
        fixed: impl Fn(char) -> Option<u32>,
    ) {
        self.letters.clear();
        self.words.clear();
        self.penalty = 0;
        self.has_humps = false;
        self.has_digit_by_letter = false;
        let mut open = OpenWord::new(0, Before::Other);
        let mut capitals = 0;
        let mut was_small = false;
        for c in text::chars(bytes) {
            if let Some((code, capital)) = letter(c) {
                if capital {
                    if was_small && style != Style::OddCapitals {
                        self.close(open, true);
                        open = OpenWord::new(self.letters.len(), Before::Hump);
                        self.has_humps = true;
                    }
                    open.first_capital |= self.letters.len() == open.start;
                    open.capitals += 1;
                    capitals += 1;
                }
                was_small = !capital;
                self.letters.push(code);
            } else if let Some(code) =
                leet_letter(c).filter(|_| style == Style::Leet).and_then(&fixed)
            {
                open.digits += 1;
                self.letters.push(code);
            } else if !matches!(c, '\u{300}'..='\u{36F}' | '\u{AD}') && !text::has_no_width(c) {
                // Combining accents, soft hyphens and characters of no width are skipped. Any other
                // character ends a word.
                let in_word = self.letters.len() > open.start;
                let before = match c {
                    '0'..='9' => Before::Digit,
                    '\'' | '’' if in_word => Before::Apostrophe,
                    ' ' if !in_word && open.before == Before::Digit => Before::DigitAndSpace,
                    _ => Before::Other,
                };
                if in_word {
                    self.has_digit_by_letter |= before == Before::Digit;
                    self.close(open, before == Before::Digit);
                }
                open = OpenWord::new(self.letters.len(), before);
                was_small = false;
            }
        }
        if self.letters.len() > open.start {
            self.close(open, false);
        }

        let shouted = capitals == self.letters.len();
        self.one_case = shouted || capitals == 0;
        match &mut self.words[..] {
            [word] => word.set_alone(),
            words if shouted && capitals >= FEWEST_SHOUTED => {
                words.iter_mut().for_each(Word::set_shouted)
            }
            _ => {}
        }
    }

    /// Ends the `open` word at the last letter that has been read.
    #[inline]
    fn close(&mut self, open: OpenWord, glued_after: bool) {
        let len = self.letters.len() - open.start;
        // Digits with no letter among them are a number, and no word.
        if open.digits == len {
            return self.letters.truncate(open.start);
        }
        self.penalty += open.digits as i32 * LEET_DIGIT;
        self.has_digit_by_letter |= open.before == Before::Digit;
        let appearance = Appearance {
            before: open.before,
            len,
            first_capital: open.first_capital,
            all_capitals: open.capitals == len,
            glued_after,
            has_digits: open.digits > 0,
        };
        self.penalty += appearance.penalty();
        self.words.push(appearance.word(self.letters.len()));
    }

    /// Marks the words that repeat an earlier word, in any letter case. Letters between the digits
    /// of a code are never a repeat, since each of them is new evidence.
    pub fn mark_repeats(&mut self) {
        let mut remembered: [&[u32]; REMEMBERED] = [&[]; REMEMBERED];
        let mut start = 0;
        for (number, word) in self.words.iter_mut().enumerate() {
            let letters = &self.letters[start..word.end.min(start + COMPARED)];
            let is_alike =
                |other: &&[u32]| other.len() == letters.len() && other.iter().eq(letters);
            word.is_repeat =
                word.role != Role::Code && remembered.iter().take(number).any(is_alike);
            start = word.end;
            if let Some(place) = remembered.get_mut(number) {
                *place = letters;
            }
        }
    }

    /// Whether the words look like letters dealt into equal groups, as in `MEETM EATTE N`.
    pub fn is_grouped(&self) -> bool {
        are_groups(self.lens(), self.words.len(), self.one_case)
    }

    /// The number of letters of each word.
    pub fn lens(&self) -> impl Iterator<Item = usize> {
        self.words.iter().scan(0, |start, word| Some(word.end - std::mem::replace(start, word.end)))
    }
}

/// Whether `count` words of these lengths look like letters dealt into equal groups. The last group
/// may be short. Two groups are enough if they have the classic form of five letters, all in one
/// case. Other forms need more groups.
fn are_groups(mut lens: impl Iterator<Item = usize>, count: usize, one_case: bool) -> bool {
    let size = lens.next().unwrap_or(0);
    let fewest = if one_case { if size == 5 { 2 } else { 3 } } else { 4 };
    count >= fewest
        && lens.zip(2..).all(|(len, number)| len == size || (number == count && len < size))
}

/// Whether the letters of `text` are dealt into equal groups, with the same mark between each two
/// groups.
pub fn is_in_groups(text: &[u8]) -> bool {
    let text = &text[text.iter().position(u8::is_ascii_alphabetic).unwrap_or(0)..];
    let Some(size) = text.iter().position(|byte| !byte.is_ascii_alphabetic()) else { return false };
    let mark = text[size];
    let second_end = 2 * size + 1;
    // Most text is ruled out here, without a look at the rest of it.
    if size != 1 && size != 5 && text.get(second_end) != Some(&mark) {
        return false;
    }
    let text = &text[..=text.iter().rposition(u8::is_ascii_alphabetic).unwrap_or(0)];
    let groups = || text.split(|&byte| byte == mark).filter(|group| !group.is_empty());
    text.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == mark)
        && are_groups(groups().map(<[u8]>::len), groups().count(), true)
}

/// Calls `each` with every word of `message`, in lower case, and its role.
pub fn each_word(message: &[u8], each: impl FnMut(&str, Role)) {
    WordSplitter::default().each_word(message, each);
}

/// The buffers that [`each_word`] needs, kept so that many messages can share them.
#[derive(Default)]
pub struct WordSplitter {
    reading: Reading,
    spelled: String,
}

impl WordSplitter {
    /// Calls `each` with every word of `message`, in lower case, and its role.
    pub fn each_word(&mut self, message: &[u8], mut each: impl FnMut(&str, Role)) {
        let Self { reading, spelled } = self;
        let letter = |c: char| c.is_alphabetic().then(|| (text::lower(c).into(), c.is_uppercase()));
        reading.read(message, Style::Plain, letter, |_| None);
        let mut start = 0;
        for word in &reading.words {
            spelled.clear();
            spelled
                .extend(reading.letters[start..word.end].iter().filter_map(|&c| char::from_u32(c)));
            each(spelled, word.role);
            start = word.end;
        }
    }
}
