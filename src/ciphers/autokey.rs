//! The autokey cipher: a keyword, and after it the plaintext itself, is added to the plaintext.
//!
//! Each plaintext letter is the key of the one a period later. So one letter of the keyword fixes a
//! whole column, whose letters it moves back and forth in turn.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::columns::{self, MOST_READ};
use super::kind::{Clues, Keyed, Kind, Letters, Stage, map_places, parse_letters, show_letters};
use crate::base::{Alphabet, BIT, Buffer, Eighths, bits::among};
use crate::options::Cipher;
use crate::recipe::{Direction, Rule};
use crate::tuning::priors::KEYWORD;

pub struct Autokey;

/// `letters` as the keyword of `period` times A would decrypt them.
fn in_columns<'a>(letters: &Letters<'a>, period: usize) -> Letters<'a> {
    let (mut own, count) = (letters.clone(), letters.spelling.count as u8);
    for at in (0..own.list.len()).filter(|&at| usize::from(letters.list[at].index) >= period) {
        let (key, letter) = (own.list[at - period], &mut own.list[at]);
        (letter.place, letter.is_mirrored) =
            ((letter.place + count - key.place) % count, !key.is_mirrored);
    }
    own
}

impl Kind for Autokey {
    fn parse(&self, alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
        parse_letters(alphabet, key)
    }

    fn show(&self, alphabet: &Alphabet, key: &[u8]) -> String {
        show_letters(alphabet, key)
    }

    fn apply(&self, Keyed { rule, alphabet, direction, .. }: Keyed, text: &[u8], out: &mut Buffer) {
        let (mut stream, count): (VecDeque<_>, _) =
            (rule.numbers().iter().map(|&key| usize::from(key)).collect(), alphabet.len());
        map_places(alphabet, text, out, |place| {
            let Some((place, key)) = place.and_then(|place| Some((place, stream.pop_front()?)))
            else {
                return 0;
            };
            let turned =
                (place + if direction == Direction::Encrypt { key } else { count - key }) % count;
            stream.push_back(if direction == Direction::Encrypt { place } else { turned });
            turned
        });
    }

    fn key_cost(&self, key: &[u8], count: usize) -> Eighths {
        KEYWORD + 2 * BIT + key.len() as Eighths * among(count)
    }

    fn stage(&self) -> Stage {
        Stage::Long
    }

    fn propose(&self, clues: &Clues, rules: &mut Vec<Rule>) {
        let all = clues.letters(MOST_READ, 2);
        columns::propose(
            (clues, Cipher::Autokey),
            &all,
            |letters, period| Cow::Owned(in_columns(letters, period)),
            rules,
        );
    }
}
