//! Cutting a message into words, the same way for training and for judging.

use super::dictionary::Role;
use crate::base::{Eighths, text};
use crate::tuning::words::*;

/// A word is a repeat if it is among this many at the start of its message.
pub const REMEMBERED: usize = 16;
/// Words are alike if this many of their first letters are.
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

#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// Where its letters end in [`Reading::letters`].
    pub end: usize,
    pub role: Role,
    /// What calling it random letters costs, beyond the letters themselves.
    pub junk: Eighths,
    pub is_alone: bool,
    /// Whether it touches a digit or a hump.
    pub is_glued: bool,
    /// Whether its message has had it before. It is then no new evidence.
    pub is_repeat: bool,
}

/// A message as words.
#[derive(Debug, Default)]
pub struct Reading {
    pub letters: Vec<u32>,
    pub words: Vec<Word>,
    /// How unlikely this way of writing is.
    pub penalty: Eighths,
    pub has_humps: bool,
    pub has_digit_by_letter: bool,
    /// Whether all letters have the same case.
    pub one_case: bool,
}

/// What stands between two words.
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
pub struct Look {
    pub before: Before,
    pub len: usize,
    pub first_capital: bool,
    pub all_capitals: bool,
    /// Whether a digit or a hump follows it.
    pub glued_after: bool,
    /// Whether digits stand for some of its letters.
    pub has_digits: bool,
}

impl Look {
    /// What a reading pays for having it.
    pub fn penalty(self) -> Eighths {
        match self.before {
            Before::Hump => HUMP,
            Before::Digit if self.glued_after => BETWEEN_DIGITS,
            _ => 0,
        }
    }

    /// Whether it touches a digit or a hump.
    fn is_glued(self) -> bool {
        self.glued_after || matches!(self.before, Before::Digit | Before::Hump)
    }

    /// The word that looks like this, and ends at `end`.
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
    /// Makes it the only word of its message.
    pub fn set_alone(&mut self) {
        self.is_alone = true;
        if matches!(self.role, Role::Any | Role::Title) {
            self.role = Role::Alone;
        }
    }

    /// Where a whole message is in capitals, they mark no abbreviation.
    pub fn set_shouted(&mut self) {
        if self.role == Role::Upper {
            (self.role, self.junk) = (Role::Any, self.junk.max(JUNK));
        }
    }
}

/// The word being read.
#[derive(Clone, Copy)]
struct Open {
    start: usize,
    before: Before,
    capitals: usize,
    digits: usize,
    first_capital: bool,
}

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

    /// Reads `bytes`. `letter` gives the code of a letter and whether it is a capital, and `fixed`
    /// the code of a letter that no key moves.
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
        (self.penalty, self.has_humps, self.has_digit_by_letter) = (0, false, false);
        let fresh =
            |start, before| Open { start, before, capitals: 0, digits: 0, first_capital: false };
        let mut open = fresh(0, Before::Other);
        let (mut capitals, mut was_small) = (0, false);
        for c in text::chars(bytes) {
            if let Some((code, capital)) = letter(c) {
                if capital {
                    if was_small && style != Style::OddCapitals {
                        self.close(open, true);
                        open = fresh(self.letters.len(), Before::Hump);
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
            } else if !matches!(c, '\u{300}'..='\u{36F}' | '\u{AD}') {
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
                (open, was_small) = (fresh(self.letters.len(), before), false);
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

    #[inline]
    fn close(&mut self, open: Open, glued_after: bool) {
        let len = self.letters.len() - open.start;
        if open.digits == len {
            return self.letters.truncate(open.start);
        }
        self.penalty += open.digits as i32 * LEET_DIGIT;
        self.has_digit_by_letter |= open.before == Before::Digit;
        let (has_digits, first_capital, all_capitals) =
            (open.digits > 0, open.first_capital, open.capitals == len);
        let look =
            Look { before: open.before, len, first_capital, all_capitals, glued_after, has_digits };
        self.penalty += look.penalty();
        self.words.push(look.word(self.letters.len()));
    }

    /// Marks the words that are repeats, in any letter case. Each digit of a code is its own evidence.
    pub fn mark_repeats(&mut self) {
        let (mut first, mut start): ([&[u32]; REMEMBERED], _) = ([&[]; REMEMBERED], 0);
        for (number, word) in self.words.iter_mut().enumerate() {
            let letters = &self.letters[start..word.end.min(start + COMPARED)];
            let is_alike =
                |other: &&[u32]| other.len() == letters.len() && other.iter().eq(letters);
            (word.is_repeat, start) =
                (word.role != Role::Code && first.iter().take(number).any(is_alike), word.end);
            if let Some(place) = first.get_mut(number) {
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

/// Whether `count` words of these lengths look like letters dealt into equal groups.
fn are_groups(mut lens: impl Iterator<Item = usize>, count: usize, one_case: bool) -> bool {
    let size = lens.next().unwrap_or(0);
    let fewest = if one_case { if size == 5 { 2 } else { 3 } } else { 4 };
    count >= fewest
        && lens.zip(2..).all(|(len, number)| len == size || (number == count && len < size))
}

/// Whether the letters of `text` are dealt into equal groups, with the same mark after each.
pub fn is_in_groups(text: &[u8]) -> bool {
    let text = &text[text.iter().position(u8::is_ascii_alphabetic).unwrap_or(0)..];
    let Some(size) = text.iter().position(|byte| !byte.is_ascii_alphabetic()) else { return false };
    let (mark, second_end) = (text[size], 2 * size + 1);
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
    Words::default().each(message, each);
}

/// The memory that [`each_word`] needs, for many messages.
#[derive(Default)]
pub struct Words {
    reading: Reading,
    spelled: String,
}

impl Words {
    pub fn each(&mut self, message: &[u8], mut each: impl FnMut(&str, Role)) {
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
