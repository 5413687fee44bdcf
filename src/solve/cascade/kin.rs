//! A short cut for kindred alphabets. A small shift over Russian's 33 letters gives nearly the same
//! plaintext as over its 32, so the rescorer needs only the words in which the two differ. That
//! saves a tenth of the instructions on shifted Russian sentences.

use crate::base::{BIT, Eighths, FINE_BIT, Fine, fine, text};
use crate::score::{Family, KeySet, Languages};
use crate::solve::evidence::Evidence;
use crate::tuning::pairs::BEYOND_DOUBT;

/// The most bits that the words which both keys decode alike are taken to gain.
const MOST_SHARED_BITS: Fine = 100;

/// A key that letter pairs have left in the running.
#[derive(Clone, Copy)]
struct Contender<'a> {
    family: &'a Family,
    shift: usize,
    /// What the key's letter pairs gain on random letters.
    gain: Fine,
}

impl Contender<'_> {
    fn decrypt(self, c: char) -> char {
        self.family.alphabet.turn(c, self.family.alphabet.len() - self.shift, false)
    }
}

/// If `keys` are one key in each of two alphabets of a script, and the pairs of both are beyond
/// doubt: the words of `text` that the two keys decode differently, and the score of the other words.
pub fn differing_words(
    languages: &Languages,
    evidence: &Evidence,
    keys: &KeySet,
    text: &[u8],
) -> Option<(Vec<u8>, Eighths)> {
    let by_family = languages.families.iter().zip(&evidence.families).zip(keys);
    let mut contenders = by_family.flat_map(|((family, gains), shifts)| {
        let contender = move |shift| Contender { family, shift, gain: gains.shifts[shift] };
        shifts.iter().map(usize::from).map(contender)
    });
    let first = contenders.next()?;
    let second = contenders.next()?;
    let are_kin = contenders.next().is_none()
        && first.family.script == second.family.script
        && !std::ptr::eq(first.family, second.family);
    let gain = first.gain.min(second.gain);
    if !are_kin || gain < 2 * fine(BEYOND_DOUBT) || !evidence.cribs.is_empty() {
        return None;
    }
    let differs = |word: &&[u8]| text::chars(word).any(|c| first.decrypt(c) != second.decrypt(c));
    let mut words: Vec<&[u8]> = text.split(|&byte| byte == b' ').filter(differs).collect();
    // The list is filled up to two words, since a lone word would be scored as a whole message.
    let alike = text.split(|&byte| byte == b' ').filter(|word| word.len() > 3 && !differs(word));
    words.extend(alike.take(2_usize.saturating_sub(words.len())));
    Some((words.join(&b' '), (gain / FINE_BIT).min(MOST_SHARED_BITS) as Eighths * BIT))
}

#[test]
fn only_the_words_that_differ_are_left() {
    let config = crate::config::Config::of("ru", Default::default());
    let mut screen = super::screen::Screen::new(&config);
    let text = "нь гтусжуймйтэ ф тубспдп нптуб й рпщмй епнпк".as_bytes();
    let keys = [[1], [1]].map(FromIterator::from_iter).into_iter().collect();
    let (words, lead) =
        differing_words(&config.languages, screen.gather(text), &keys, text).unwrap();
    assert!(words == "гтусжуймйтэ нь".as_bytes() && lead > 36 * BIT, "{}", words.escape_ascii());
}
