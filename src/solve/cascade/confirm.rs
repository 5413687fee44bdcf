//! A short cut for alphabets of symbols, whose words cannot be read under all shifts at once: if the
//! best shift by pairs gives dictionary words, and that is too unlikely to be chance, the other
//! shifts need no reading.

use super::finding::{ENOUGH, Finding, Support};
use crate::base::bits::{FINE_BIT, Fine};
use crate::cipher::Key;
use crate::score::{Family, Reader};
use crate::solve::evidence::Evidence;

/// The same words in the other case are a rival, which only the pairs can rule out: by this lead.
const LEAD: Fine = 8 * FINE_BIT;

/// Settles the best key by `evidence`, if the dictionary of the only `family` confirms it.
pub fn confirm(family: &Family, evidence: &Evidence, text: &[u8]) -> Finding {
    let gains = &evidence.families[0].shifts;
    let Some(Key { shift, .. }) = evidence.best().filter(|_| evidence.cribs.is_empty()) else {
        return Finding::Open;
    };
    let rivals = gains.iter().filter(|&&gain| gain > gains[usize::from(shift)] - LEAD).count() - 1;
    match rivals == 0 && Reader::listed_score(family, text, shift) >= Some(ENOUGH) {
        true => Finding::Settled(Key::caesar(0, shift), Support::Pairs(gains[usize::from(shift)])),
        false => Finding::Open,
    }
}

#[test]
fn only_enough_listed_words_confirm_a_shift() {
    let options =
        crate::options::Options { alphabet: "ascii94".parse().ok(), ..Default::default() };
    let languages = crate::score::Languages::new(&options).unwrap();
    let setup = crate::solve::Setup::new(&options, languages, Default::default()).unwrap();
    let mut screen = super::Screen::new(&setup);
    let mut finding =
        |text: &[u8]| confirm(&setup.languages.families[0], screen.gather(text), text);
    assert!(matches!(finding(b"%96 76CCJ =62G6D]"), Finding::Settled(Key { shift: 47, .. }, _)));
    assert_eq!(
        [finding(b"%96"), finding(b"Ther fery leavs thon.")],
        [Finding::Open, Finding::Open]
    );
}
