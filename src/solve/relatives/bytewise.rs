//! The ciphers that move single bytes: the ASCII alphabets, adding to each byte, and XOR.

use super::scale::{Parts, Scale};
use crate::base::bits::{BIT, Eighths};
use crate::cipher::{Direction, Key, Recipe, Rule};
use crate::options::Cipher;
use crate::solve::menu::BYTEWISE;

/// The bytes that are counted.
const SAMPLE: usize = 96;
/// So few bytes spell a word under some key, whatever they are.
const FEWEST_BYTES: usize = 5;
/// Bytes alone cannot tell a text from the same in capitals, so this many keys are read as words,
/// if they are this close to the best.
const MOST_KEYS: usize = 4;
pub const CLOSE: Eighths = 20 * BIT;
/// In a text shorter than this, bytes say less: more keys are read, but only if they beat the best
/// shift by half of what their cipher costs.
const SHORT: usize = 24;
const HANDICAP: Eighths = 6 * BIT;
/// Prose costs about 4.6 bits a byte, capitals 7, and the wrong keys of a long text more.
const DEAREST_BYTE: Eighths = 7 * BIT + BIT / 2;

/// The first bytes of `parts`; of a lone one also the last, where its only mark may be.
fn sample(parts: &Parts) -> Vec<u8> {
    match &parts[..] {
        [text] if text.len() > SAMPLE => {
            [&text[..SAMPLE * 2 / 3], &text[text.len() - SAMPLE / 3..]].concat()
        }
        _ => parts.iter().flatten().copied().take(256).collect(),
    }
}

/// The keys whose bytes cost little more than the best key's, or than `rival` does.
pub fn keys(
    scale: &Scale,
    sample: &[u8],
    mut rival: Eighths,
    is_wanted: impl Fn(Cipher) -> bool,
) -> Vec<Rule> {
    let (menu, mut keys, mut room) = (scale.menu, Vec::new(), [0; 256]);
    if !menu.is_sure_of_cipher() {
        rival = rival.min(sample.len() as Eighths * DEAREST_BYTE - CLOSE / 2);
        if sample.len() < FEWEST_BYTES {
            return Vec::new();
        }
    }
    for (number, cipher) in BYTEWISE
        .into_iter()
        .enumerate()
        .filter(|&(_, cipher)| menu.has(cipher) && is_wanted(cipher))
    {
        let totals = menu.byte_rows(number).totals(scale.setup.kernel, sample, &mut room);
        let first = usize::from(!menu.is_sure_of_cipher());
        let least = Eighths::from(totals[first..].iter().copied().fold(u16::MAX, u16::min));
        if least - CLOSE < rival {
            rival = rival.min(least);
            let close = (totals.iter().zip(0..=u8::MAX).skip(first))
                .filter(|&(&total, _)| Eighths::from(total) - CLOSE < rival);
            keys.extend(
                close.map(|(&total, key)| (Eighths::from(total), Rule::new(cipher, 0, &[key]))),
            );
        }
    }
    keys.sort_unstable();
    let most = if sample.len() < SHORT { MOST_KEYS + 2 } else { MOST_KEYS };
    keys.iter().take_while(|key| key.0 - CLOSE < rival).take(most).map(|key| key.1).collect()
}

/// Whether `cipher` could have made `sample` and left its spaces between words. A few spaces may be
/// what the others made of rare letters.
pub fn keeps_spaces(cipher: Cipher, sample: &[u8]) -> bool {
    cipher == Cipher::Ascii94 || 14 * memchr::memchr_iter(b' ', sample).count() < sample.len()
}

/// The cost of `sample`, by its bytes alone, once `key` is taken off.
pub fn cost_under(scale: &Scale, sample: &[u8], key: Key) -> Eighths {
    let (alphabet, mut plain) =
        (&scale.setup.languages.family(key).alphabet, Vec::with_capacity(sample.len()));
    Recipe::of_shift(key).rule.apply(
        (alphabet, scale.setup.digits),
        Direction::Decrypt,
        sample,
        &mut plain,
    );
    plain.iter().map(|&byte| Eighths::from(scale.menu.byte_costs[usize::from(byte)])).sum()
}

/// The best shift, if it is known, is the `rival` that a key must do better than.
pub fn propose(scale: &mut Scale, outer: Recipe, parts: &Parts, rival: Option<Key>) {
    let (sample, has_words) = (sample(parts), rival.is_some() && scale.has_words());
    let rules = keys(
        scale,
        &sample,
        rival.map_or(Eighths::MAX, |key| {
            cost_under(scale, &sample, key)
                - CLOSE
                - if sample.len() < SHORT { HANDICAP } else { 0 }
        }),
        |cipher| !has_words || keeps_spaces(cipher, &sample),
    );
    // A text in capitals reads better as small letters, with a control character for each space.
    let twin = rules.first().and_then(|rule| match (rule.cipher, rule.numbers()) {
        (Cipher::Xor, &[key]) => Some(Rule::new(Cipher::Xor, 0, &[key ^ 32])),
        (Cipher::Bytes, &[key]) => Some(Rule::new(Cipher::Bytes, 0, &[key.wrapping_add(32)])),
        _ => None,
    });
    rules.into_iter().chain(twin).for_each(|rule| scale.add(outer, rule, parts));
}
