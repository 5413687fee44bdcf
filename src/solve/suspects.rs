//! The messages of a batch that a glance cannot answer for: those with a crib, or with the symbols
//! of a second alphabet. Searches of the whole batch find them, so the others pay next to nothing.

use super::setup::Setup;
use super::verdict::Texts;

#[derive(Default)]
pub struct Suspects {
    /// Their numbers, in order.
    pub list: Vec<u32>,
    steps: Vec<u8>,
}

impl Suspects {
    pub fn find(&mut self, setup: &Setup, texts: Texts) {
        let (Texts { bytes, messages }, list) = (texts, &mut self.list);
        list.clear();
        for cribs in &setup.cribs {
            cribs.suspects(setup.kernel, bytes, messages, &mut self.steps, list);
        }
        list.retain(|&number| !setup.find_cribs(texts.get(number as usize)).is_empty());
        for family in &setup.languages.families[1..] {
            let mut next = 0;
            while let Some(from) = messages.get(next).map(|message| message.start as usize) {
                let Some(at) = family.next_opening(&bytes[from..]).map(|at| from + at) else {
                    break;
                };
                next += messages[next..]
                    .iter()
                    .take_while(|message| message.end as usize <= at)
                    .count();
                list.extend(
                    (next < messages.len() && family.occurs_in(texts.get(next)))
                        .then_some(next as u32),
                );
                next += 1;
            }
        }
        list.sort_unstable();
        list.dedup();
    }
}
