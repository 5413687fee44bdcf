//! A short cut for kindred alphabets. A small shift over Russian's 33 letters gives nearly the same
//! plaintext as over its 32, so the rescorer needs only the words in which the two differ.

use crate::base::{BIT, Eighths, FINE_BIT, fine, text};
use crate::score::{Family, KeySet, Languages};
use crate::solve::evidence::Evidence;
use crate::tuning::pairs::BEYOND_DOUBT;

/// For one key in each of two alphabets of a script, whose pairs are beyond doubt: the words of
/// `text` that they decode differently, and what the other words say for both.
pub fn differing_words(
    languages: &Languages,
    evidence: &Evidence,
    keys: &KeySet,
    text: &[u8],
) -> Option<(Vec<u8>, Eighths)> {
    let mut all =
        languages.families.iter().zip(&evidence.families).zip(keys).flat_map(|((f, g), own)| {
            own.iter().map(usize::from).map(move |shift| (f, shift, g.shifts[shift]))
        });
    let (first, second, None) = (all.next()?, all.next()?, all.next()) else { return None };
    let are_kin = first.0.script == second.0.script && !std::ptr::eq(first.0, second.0);
    let gain = first.2.min(second.2);
    if !are_kin || gain < 2 * fine(BEYOND_DOUBT) || !evidence.cribs.is_empty() {
        return None;
    }
    let plain = |(family, shift, _): (&Family, usize, _), c| {
        family.alphabet.turn(c, family.alphabet.len() - shift, false)
    };
    let differs = |word: &&[u8]| text::chars(word).any(|c| plain(first, c) != plain(second, c));
    let mut words: Vec<&[u8]> = text.split(|&byte| byte == b' ').filter(differs).collect();
    // With none, the rescorer sees that they are one answer. A lone word would be read as a message.
    let same = text.split(|&byte| byte == b' ').filter(|word| word.len() > 3 && !differs(word));
    words.extend(same.take(2_usize.saturating_sub(words.len())));
    Some((words.join(&b' '), (gain / FINE_BIT).min(100) as Eighths * BIT))
}

#[test]
fn only_the_words_that_differ_are_left() {
    let config = crate::config::Config::of("ru", Default::default());
    let (mut screen, text) = (
        super::screen::Screen::new(&config),
        "нь гтусжуймйтэ ф тубспдп нптуб й рпщмй епнпк".as_bytes(),
    );
    let keys = [[1], [1]].map(FromIterator::from_iter).into_iter().collect();
    let (words, lead) =
        differing_words(&config.languages, screen.gather(text), &keys, text).unwrap();
    assert!(words == "гтусжуймйтэ нь".as_bytes() && lead > 36 * BIT, "{}", words.escape_ascii());
}
