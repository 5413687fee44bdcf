//! The messages that a pair sample cannot judge. A sample sees neither a crib nor a second alphabet, and
//! takes the `xff` of hex escapes for a shifted `wee`. Searches of the whole batch find these
//! messages, so that the others pay next to nothing.

use memchr::memmem::Finder;

use crate::config::Config;
use crate::score::Family;
use crate::solve::verdict::Texts;

/// Finds the messages of batch after batch that a pair sample cannot judge.
#[derive(Default)]
pub struct Unseen {
    /// The numbers of the last batch's messages that have a crib or a second alphabet, in order.
    pub numbers: Vec<u32>,
    /// The numbers of the last batch's messages that have a `\x`, in order.
    pub with_hex_escapes: Vec<u32>,
    /// Working memory for the search for cribs.
    crib_steps: Vec<u8>,
}

impl Unseen {
    /// Replaces both lists with those of the batch `texts`.
    pub fn find(&mut self, config: &Config, texts: Texts) {
        let Self { numbers, with_hex_escapes, crib_steps } = self;
        let escape = Finder::new(br"\x");
        with_hex_escapes.clear();
        with_hex_escapes.extend(messages_with(texts, |bytes| escape.find(bytes)));
        numbers.clear();
        for cribs in &config.cribs {
            cribs.suspects(config.kernel, texts.bytes, texts.messages, crib_steps, numbers);
        }
        numbers.retain(|&number| !config.find_cribs(texts.get(number as usize)).is_empty());
        find_later_alphabets(config, texts, numbers);
        numbers.sort_unstable();
        numbers.dedup();
    }
}

/// Adds to `numbers` the messages of `texts` that have a symbol of any common family but the first.
#[inline]
fn find_later_alphabets(config: &Config, texts: Texts, numbers: &mut Vec<u32>) {
    let later = &config.languages.common()[1..];
    // One search serves all the families, since the first bytes of their symbols lie close
    // together.
    let opening_bytes = || later.iter().flat_map(Family::opening_bytes).copied();
    let Some((least, most)) = opening_bytes().min().zip(opening_bytes().max()) else { return };
    if texts.is_ascii && !least.is_ascii() {
        return;
    }
    let candidates = messages_with(texts, |bytes| config.kernel.find_between(least, most, bytes));
    let has_symbols =
        |&number: &u32| later.iter().any(|family| family.occurs_in(texts.get(number as usize)));
    numbers.extend(candidates.filter(has_symbols));
}

/// The numbers of the `texts` in which something starts that `find` finds. `find` gives the offset of
/// the first such place in the bytes that it is given, which run on to the end of the batch.
#[inline]
fn messages_with(texts: Texts, find: impl Fn(&[u8]) -> Option<usize>) -> impl Iterator<Item = u32> {
    let Texts { bytes, messages, .. } = texts;
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let from = messages.get(next)?.start as usize;
            let at = from + find(&bytes[from..])?;
            next +=
                messages[next..].iter().take_while(|message| message.end as usize <= at).count();
            // A place between two messages belongs to neither.
            if messages.get(next)?.start as usize <= at {
                next += 1;
                return Some(next as u32 - 1);
            }
        }
    })
}
