//! The messages that have a crib or a second alphabet, neither of which a pair sample can see.
//! Searches of the whole batch find these messages, so that the others pay next to nothing.

use crate::base::Message;
use crate::config::Config;
use crate::score::Family;
use crate::solve::verdict::Texts;

/// Finds the messages of batch after batch that a pair sample cannot judge.
#[derive(Default)]
pub struct Unseen {
    /// The numbers of those messages in the last batch, in ascending order.
    pub numbers: Vec<u32>,
    /// Working memory for the search for cribs.
    crib_steps: Vec<u8>,
}

impl Unseen {
    /// Replaces `numbers` with those of the batch `texts`.
    pub fn find(&mut self, config: &Config, texts: Texts) {
        let Self { numbers, crib_steps } = self;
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
    let Texts { bytes, messages, is_ascii, .. } = texts;
    let later = &config.languages.common()[1..];
    // One search serves all the families, since the first bytes of their symbols lie close
    // together.
    let opening_bytes = || later.iter().flat_map(Family::opening_bytes).copied();
    let Some((least, most)) = opening_bytes().min().zip(opening_bytes().max()) else { return };
    if is_ascii && !least.is_ascii() {
        return;
    }
    let mut next = 0;
    while let Some(from) = messages.get(next).map(|message| message.start as usize)
        && let Some(at) = config.kernel.find_between(least, most, &bytes[from..])
    {
        let is_before = |message: &&Message| message.end as usize <= from + at;
        next += messages[next..].iter().take_while(is_before).count();
        let has_symbols =
            next < messages.len() && later.iter().any(|family| family.occurs_in(texts.get(next)));
        numbers.extend(has_symbols.then_some(next as u32));
        next += 1;
    }
}
