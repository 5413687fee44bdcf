//! The autokey cipher: a keyword, and after it the plaintext itself, is added to the plaintext.
//!
//! The *period* is the length of the keyword. Each plaintext letter is the key of the letter one
//! period later. So one letter of the keyword fixes a whole column of the plaintext, and a change
//! to that key letter moves the letters of the column back and forth in turn.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::clues::{Clues, Letters, Stage};
use super::columns::{self, MOST_READ};
use super::keys::{parse_letters, show_letters};
use super::kind::{CipherImpl, KeyContext};
use super::mapping::map_places;
use crate::base::{Alphabet, BIT, Buffer, Eighths, bits::choice_cost};
use crate::options::Cipher;
use crate::recipe::{Direction, Rule};
use crate::tuning::priors::KEYWORD;

pub struct Autokey;

/// `letters` decrypted with a keyword of `period` letters that are all A.
///
/// Each column is then one shift away from the plaintext. Every second letter of a column is marked
/// as mirrored, because that shift moves it the opposite way.
fn in_columns<'a>(letters: &Letters<'a>, period: usize) -> Letters<'a> {
    let alphabet_len = letters.spelling.count as u8;
    let mut decrypted = letters.clone();
    for at in (0..letters.list.len()).filter(|&at| usize::from(letters.list[at].index) >= period) {
        let key = decrypted.list[at - period];
        let letter = &mut decrypted.list[at];
        letter.place = (letter.place + alphabet_len - key.place) % alphabet_len;
        letter.is_mirrored = !key.is_mirrored;
    }
    decrypted
}

impl CipherImpl for Autokey {
    fn parse(&self, alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        parse_letters(alphabet, key)
    }

    fn show(&self, alphabet: &Alphabet, key: &[u8]) -> String {
        show_letters(alphabet, key)
    }

    fn apply(&self, keyed: KeyContext, text: &[u8], out: &mut Buffer) {
        let alphabet_len = keyed.alphabet.len();
        let encrypts = keyed.direction == Direction::Encrypt;
        let mut keystream: VecDeque<_> =
            keyed.rule.numbers().iter().map(|&key| usize::from(key)).collect();
        map_places(keyed.alphabet, text, out, |place| {
            let Some(place) = place else { return 0 };
            let Some(key) = keystream.pop_front() else { return 0 };
            let steps = if encrypts { key } else { alphabet_len - key };
            let moved = (place + steps) % alphabet_len;
            let plain = if encrypts { place } else { moved };
            keystream.push_back(plain);
            moved
        });
    }

    fn key_cost(&self, key: &[u8], alphabet_len: usize) -> Eighths {
        KEYWORD + 2 * BIT + key.len() as Eighths * choice_cost(alphabet_len)
    }

    fn stage(&self) -> Stage {
        Stage::Long
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        let all = clues.letters(MOST_READ, 2);
        columns::propose(
            clues,
            Cipher::Autokey,
            &all,
            |letters, period| Cow::Owned(in_columns(letters, period)),
            rules,
        );
    }
}
