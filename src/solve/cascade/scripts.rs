//! Settling a message whose letter pairs leave several keys in the running only because there are
//! several alphabets. Plain text is in the running in each alphabet of its script, and a Latin name
//! in a Russian sentence puts shifts of A to Z in the running beside the sentence's own. Not
//! reading the words of such messages saves a quarter of the instructions on shifted Russian, and a
//! third on plain Russian.

use crate::base::{Fine, fine};
use crate::kernel::CLOSE;
use crate::recipe::Key;
use crate::score::{KeySet, Languages, ShiftSet};
use crate::solve::evidence::Evidence;
use crate::tuning::pairs::BEYOND_DOUBT;

/// The one of `keys` that no reading as words could overturn, with its gain on "not language". The
/// `keys` are those that this `evidence` has left in the running.
pub fn evident_key(
    languages: &Languages,
    evidence: &Evidence,
    keys: &KeySet,
) -> Option<(Key, Fine)> {
    let of_family = |(family, shifts): (u8, &ShiftSet)| {
        let shifts = *shifts;
        shifts.iter().map(move |shift| Key::caesar(family, shift))
    };
    let running = || (0..).zip(keys).flat_map(of_family);
    let gain = |key: Key| evidence.families[usize::from(key.family)].shifts[usize::from(key.shift)];
    // A key leaves other scripts as they are, so keys of two scripts compare by what they gain on
    // plain text.
    let over_plain = |key: Key| gain(key) - gain(Key { shift: 0, ..key });
    let script = |key: Key| languages.family(key).script;
    let best = running()
        .reduce(|best, key| if over_plain(key) > over_plain(best) { key } else { best })?;
    // Pairs judge the few letters of a name poorly, so a key of another script must be twice as far
    // behind as a rival usually is.
    let is_no_rival = |other: Key| match script(other) == script(best) {
        true => other == best || (other.shift == 0 && best.shift == 0),
        false => over_plain(other) + 2 * fine(CLOSE) <= over_plain(best),
    };
    // The best key must also beat reading the text as single letters, such as `M E E T`.
    let spaced_letters = evidence.families[usize::from(best.family)].spaced_letters;
    let is_language = gain(best) >= fine(BEYOND_DOUBT).max(spaced_letters + fine(CLOSE));
    (is_language && evidence.cribs.is_empty() && running().all(is_no_rival))
        .then(|| (best, gain(best)))
}

#[test]
fn plain_text_and_a_sentence_with_a_foreign_name_need_no_words() {
    use super::screen::{PairOutcome, Screen};
    let config = crate::config::Config::of("en,ru", Default::default());
    let mut screen = Screen::new(&config);
    let mut shift_of = |text: &str| {
        let PairOutcome::Contenders(keys) = screen.whole(text.as_bytes()) else { panic!("{text}") };
        evident_key(&config.languages, &screen.evidence, &keys).map(|(key, _)| key.shift)
    };
    let plain = "мы встретились у старого моста и пошли домой через тёмный лес";
    let alphabet = &config.languages.common().last().unwrap().alphabet;
    let shifted = String::from_iter(plain.chars().map(|c| alphabet.turn(c, 15, false)));
    assert_eq!(shift_of(plain), Some(0));
    assert_eq!(shift_of(&format!("{shifted} XQZ Intel")), Some(15));
    assert_eq!(shift_of(&format!("{plain} wkh ihuub")), None);
}
