//! Telling whether the fixed words of a format, such as its tags, were shifted along with its text.

/// Only this many words are looked at, which is enough to tell.
const MOST_WORDS: usize = 64;

/// Whether `words` match the `known` words over twice as well under some shift as they do
/// unshifted. Each match counts by its length, since a word of one letter often matches by chance.
pub fn is_shifted(words: impl Iterator<Item = impl AsRef<[u8]>>, known: &[&str]) -> bool {
    let mut letters_by_shift = [0; 26];
    for word in words.take(MOST_WORDS) {
        let word = word.as_ref().to_ascii_lowercase();
        for name in known.iter().map(|name| name.as_bytes()).filter(|name| name.len() == word.len())
        {
            let shift = word[0].wrapping_add(26).wrapping_sub(name[0]) % 26;
            let fits = |(&seen, &plain): (&u8, &u8)| match plain {
                b'a'..=b'z' => seen == b'a' + (plain - b'a' + shift) % 26,
                _ => seen == plain,
            };
            if word.iter().zip(name).all(fits) {
                letters_by_shift[usize::from(shift)] += word.len();
            }
        }
    }
    letters_by_shift[1..].iter().any(|&letters| letters > 2 * letters_by_shift[0])
}
