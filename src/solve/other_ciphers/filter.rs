//! Which messages of a batch need the search. A shift stands without it if its letter pairs are those
//! of tidy prose, or else if its words are as good as no other cipher leaves them.

use super::symbols::{has_odd_marks, may_be_symbol_shift};
use crate::base::{Eighths, Message};
use crate::kernel::{LANES, OddPairs, PairCounts, Shifted};
use crate::options::Cipher;

use crate::config::Config;
use crate::score::noise::may_be_hex;
use crate::score::{GROUP, LONGEST_TEXT, Oddness, Scores, WordRows, first_odd_pairs};
use crate::solve::verdict::{Standing, Texts, Verdict};
use crate::tuning::search::*;

/// A sure shift is checked on this many of its last bytes.
const SCANNED_BYTES: usize = 64;

pub struct Filter<'a> {
    config: &'a Config,
    has_transposition: bool,
    odd_pairs: Vec<OddPairs>,
    /// For each message that is prose under its shift: whether it has marks that lie just beside the
    /// letters. And the same in one language.
    strays: [Vec<Option<bool>>; 2],
    /// The numbers of the messages that no test has let stand so far.
    open: Vec<usize>,
}

/// Whether the words of `text` have such `scores` that its `shift` stands.
fn is_worded(text: &[u8], shift: u8, scores: &Scores) -> bool {
    let score =
        Eighths::from(scores.score) - Eighths::from(scores.gaps[usize::from(shift) % LANES]);
    let letters =
        || text.iter().map(|byte| Eighths::from(byte.is_ascii_alphabetic())).sum::<Eighths>();
    let is_enough = score >= PLAIN_WORDS
        && (shift == 0 || score >= (SHIFTED_LETTER * letters()).max(3 * PLAIN_WORDS));
    scores.words > 0 && is_enough && !may_be_hex(text) && !may_be_symbol_shift(text, shift)
}

impl<'a> Filter<'a> {
    pub fn new(config: &'a Config) -> Self {
        let odd_pairs = first_odd_pairs(&config.languages, Oddness::MILD);
        let has_transposition = config.searched.contains(&Cipher::Railfence);
        Self { config, has_transposition, odd_pairs, strays: Default::default(), open: Vec::new() }
    }

    /// Scans each message that is sure of its shift, until one language fits it.
    fn scan(&mut self, texts: Texts, verdicts: &[Verdict]) {
        let strays = |PairCounts { odd, letters, has_space, has_marks_near_letters, .. }, len| {
            let is_word = letters as usize == len && len <= LONGEST_WORD;
            let has_enough = (2 * letters as usize > len) | (letters >= ENOUGH_LETTERS);
            ((12 * odd <= letters + 12) & has_enough & (has_space | is_word))
                .then_some(has_marks_near_letters)
        };
        let [all, more] = &mut self.strays;
        all.clear();
        all.resize(verdicts.len(), None);
        more.resize(verdicts.len(), None);
        for pairs in &self.odd_pairs {
            let wanted = texts.messages.iter().zip(verdicts).zip(&*all).map(|((m, own), known)| {
                let (shift, len) = (own.key.shift, m.len().min(SCANNED_BYTES));
                let is_open =
                    known.is_none() & (own.standing == Standing::Sure) & own.key.is_usual();
                is_open.then_some(Shifted { pairs, shift, start: m.end as usize - len, len })
            });
            self.config.kernel.count_pairs(texts.bytes, wanted, strays, more);
            all.iter_mut().zip(&*more).for_each(|(known, &more)| *known = known.or(more));
        }
    }

    /// Whether the `shift` that makes `text` prose is beyond the doubt of other ciphers.
    #[inline]
    fn stands(&self, text: &[u8], shift: u8, has_marks_near_letters: bool) -> bool {
        // A small shift of all symbols leaves most letters among the letters, but not the marks.
        let is_tidy = !has_marks_near_letters
            & matches!(text, [.., b'.' | b'?' | b'!'] | [.., b'.' | b'?' | b'!', b'"' | b'\''])
            & (text[0].is_ascii_alphabetic() | (text[0] == b'"'));
        // A reversed text has much the same pairs, but starts with its last word or its full stop.
        let may_be_reversed = self.config.options.unwrap
            && matches!(text[0], b'a'..=b'z' | b'.' | b'?' | b'!' | b'"' | b')' | b'\'');
        // So has a transposed one, now and then.
        let may_be_transposed = (shift == 0) & self.has_transposition;
        !may_be_transposed && (is_tidy || !(may_be_reversed || has_odd_marks(text, shift)))
    }

    /// Takes the messages whose words make their shift stand off the open ones.
    fn read(&mut self, rows: &mut WordRows, texts: Texts, verdicts: &[Verdict]) {
        let (mut open, mut left) = (std::mem::take(&mut self.open), 0);
        let (mut scores, mut numbers) = ([Scores::default(); GROUP], Vec::new());
        for start in (0..open.len()).step_by(GROUP) {
            let mut group = [Message::default(); GROUP];
            let indexes = &open[start..open.len().min(start + GROUP)];
            for (&index, message) in indexes.iter().zip(&mut group) {
                let is_read =
                    texts.messages[index].len() <= LONGEST_TEXT && verdicts[index].key.is_usual();
                *message = if is_read { texts.messages[index] } else { *message };
            }
            rows.load(texts.bytes, &group[..indexes.len()]);
            numbers.clear();
            numbers.extend(0..indexes.len());
            for model in 0..self.config.languages.families[0].expected_models().len() {
                rows.score(model, &numbers, &mut scores);
                numbers.retain(|&number| {
                    let index = indexes[number];
                    !is_worded(texts.get(index), verdicts[index].key.shift, &scores[number])
                });
            }
            for number in &numbers {
                (open[left], left) = (open[start + number], left + 1);
            }
        }
        open.truncate(left);
        self.open = open;
    }

    /// The numbers of the messages whose verdict on Caesar's cipher does not stand. There are word
    /// `rows` if that cipher is searched. If the search `is_narrow`, even short messages may have a key.
    pub fn open(
        &mut self,
        rows: Option<&mut WordRows>,
        is_narrow: bool,
        texts: Texts,
        verdicts: &[Verdict],
    ) -> &[usize] {
        self.scan(texts, verdicts);
        self.open.clear();
        for (index, text) in texts.iter().enumerate().filter(|entry| !entry.1.is_empty()) {
            let stands = |strays| self.stands(text, verdicts[index].key.shift, strays);
            // In a word or two, no other key can pay for itself.
            let is_short = || text.len() < SHORTEST && !is_narrow && !has_odd_marks(text, 1);
            if !self.strays[0][index].is_some_and(stands) && !is_short() {
                self.open.push(index);
            }
        }
        if let Some(rows) = rows {
            self.read(rows, texts, verdicts);
        }
        &self.open
    }
}

/// Whether `text` is words of dots and dashes. It is not cracked, but neither is it plain.
pub fn looks_like_morse(text: &[u8]) -> bool {
    let has_all = b".- ".iter().all(|mark| text.trim_ascii().contains(mark));
    has_all && text.len() >= SHORTEST && text.iter().all(|byte| b".- /|".contains(byte))
}
