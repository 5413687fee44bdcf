//! Reading and writing keys, and finding the period of a repeating key.

use crate::base::Alphabet;
use crate::recipe::LONGEST_KEY;

/// Reads a whole number, in decimal or in hex after `0x`.
pub fn parse_number(word: &str) -> Option<i64> {
    let word = word.trim().to_ascii_lowercase();
    word.strip_prefix("0x").map_or_else(|| word.parse(), |hex| i64::from_str_radix(hex, 16)).ok()
}

/// Reads a key of letters as their places in `alphabet`. The error describes a valid key.
pub fn parse_letters(alphabet: &Alphabet, key: &str) -> Result<Vec<u8>, String> {
    let places: Option<Vec<_>> = key.chars().map(|c| Some(alphabet.place(c)?.index)).collect();
    let places = places.filter(|places| (1..=LONGEST_KEY).contains(&places.len()));
    places.ok_or(format!("1 to {LONGEST_KEY} letters of the alphabet '{alphabet}'"))
}

/// Writes a key of places in `alphabet` as capital letters.
pub fn show_letters(alphabet: &Alphabet, key: &[u8]) -> String {
    key.iter().map(|&place| alphabet.turn(alphabet.symbols()[0], place.into(), true)).collect()
}

/// The shortest opening of `key` that gives all of `key` when it is repeated a whole number of
/// times.
pub fn shortest_repeat(key: &[u8]) -> &[u8] {
    let repeats = |&len: &usize| key.chunks(len).all(|part| *part == key[..len]);
    &key[..(1..key.len()).find(repeats).unwrap_or(key.len())]
}

/// The shortest repeating key whose keystream is `stream` from position `offset` on. `stream` has
/// `None` where a number of the keystream is unknown.
///
/// Returns `None` if `stream` does not show every number of that key, or if the key would be longer
/// than [`LONGEST_KEY`].
pub fn key_of_stream(stream: &[Option<u8>], offset: usize) -> Option<Vec<u8>> {
    let key_of_period = |period: usize| {
        let number_at = |place: usize| {
            let mut known = stream[place..].iter().step_by(period).flatten();
            known.next().copied().filter(|first| known.all(|other| other == first))
        };
        (0..period).map(number_at).collect::<Option<Vec<u8>>>()
    };
    let mut key = (1..=stream.len().min(LONGEST_KEY)).find_map(key_of_period)?;
    let period = key.len();
    key.rotate_right(offset % period);
    Some(key)
}
