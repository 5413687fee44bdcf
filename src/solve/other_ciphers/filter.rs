//! Picking the messages of a batch that need a search among the other ciphers.
//!
//! A message's shift *stands*, and needs no search, if it gives the letter pairs of tidy prose, or
//! else if it gives words better than a wrong cipher could. The other messages stay *open*.

use super::content::shows_layer;
use super::layers::count;
use super::symbols::{has_odd_marks, may_be_symbol_shift, wraps_at_z};
use crate::base::{Eighths, Message, text::cut_at_a_gap, text::has_any, text::is_letter};
use crate::config::Config;
use crate::kernel::{LANES, OddPairs, PairCounts, Shifted};
use crate::options::Cipher;
use crate::recipe::Key;
use crate::score::noise::{looks_coded, may_be_hex};
use crate::score::{GROUP, LONGEST_TEXT, Oddness, Scores, WordRows, first_odd_pairs};
use crate::solve::cascade::looks_like_code;
use crate::solve::verdict::{Standing, Texts, Verdict};
use crate::tuning::search::*;

/// A sure shift is checked on this many of its last bytes.
const SCANNED_BYTES: usize = 64;
/// The words of this many bytes show that plain prose has not been transposed.
const TRANSPOSED_BYTES: usize = 96;

/// What the scan found in a message that is prose under its shift.
#[derive(Clone, Copy)]
struct Prose {
    /// Whether the message has punctuation that lies just beside the letters in ASCII, such as `{`.
    has_marks_near_letters: bool,
    /// Whether the message has so many letters without one odd pair that they cannot be out of order.
    is_in_order: bool,
}

pub struct Filter<'a> {
    config: &'a Config,
    searches_railfence: bool,
    /// Whether a shift over A to Z with the space, or with the digits, is searched for.
    searches_longer_rings: bool,
    /// For each language, the pairs of letters that are rare in it.
    odd_pairs: Vec<OddPairs>,
    /// For each message, whether its shift makes it prose in some language.
    prose: Vec<Option<Prose>>,
    /// Working memory for the results of the scan in one language.
    prose_in_language: Vec<Option<Prose>>,
    /// The messages whose shift no test has let stand so far.
    open: Vec<Doubted>,
}

/// A message whose shift does not stand.
#[derive(Clone, Copy)]
pub struct Doubted {
    pub index: usize,
    /// Whether the shift gives so many words that another cipher is worth a search only where the
    /// neighbours have one.
    pub has_strong_words: bool,
}

/// What the words under a message's shift are good for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Words {
    Poor,
    /// The words are far ahead of noise, but a keyword with equal letters might leave as many.
    Strong,
    /// The words make the shift stand.
    Good,
}

/// How good the words are that `shift` gives of `text`, whose `opening` has these `scores`.
fn judge_words(text: &[u8], opening: &[u8], shift: u8, scores: &Scores) -> Words {
    let score =
        Eighths::from(scores.score) - Eighths::from(scores.gaps[usize::from(shift) % LANES]);
    let letters = || opening.iter().map(|&byte| Eighths::from(is_letter(byte))).sum::<Eighths>();
    let words = match score {
        _ if scores.words == 0 || score < PLAIN_WORDS => return Words::Poor,
        _ if shift == 0 || score >= (SHIFTED_LETTER * letters()).max(3 * PLAIN_WORDS) => {
            Words::Good
        }
        STRONG.. => Words::Strong,
        _ => return Words::Poor,
    };
    let has_rival = may_be_symbol_shift(text, shift) || shows_layer(text);
    if has_rival { Words::Poor } else { words }
}

impl<'a> Filter<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self {
            config,
            searches_railfence: config.searched.contains(&Cipher::Railfence),
            searches_longer_rings: config.searched.iter().any(|c| c.added_to_latin().is_some()),
            odd_pairs: first_odd_pairs(&config.languages, Oddness::MILD),
            prose: Vec::new(),
            prose_in_language: Vec::new(),
            open: Vec::new(),
        }
    }

    /// Fills `self.prose`. Each message that is sure of its shift is scanned for odd pairs in one
    /// language after another, until a language fits.
    fn scan(&mut self, texts: Texts, verdicts: &[Verdict]) {
        let as_prose = |PairCounts { odd, letters, has_space, has_marks_near_letters, .. }, len| {
            let has_few_odd_pairs = 12 * odd <= letters + 12;
            let has_enough_letters = (2 * letters as usize > len) | (letters >= ENOUGH_LETTERS);
            let is_word = letters as usize == len && len <= LONGEST_WORD;
            let is_in_order = (odd == 0) & (letters >= FEWEST_IN_ORDER);
            (has_few_odd_pairs & has_enough_letters & (has_space | is_word))
                .then_some(Prose { has_marks_near_letters, is_in_order })
        };
        self.prose.clear();
        self.prose.resize(verdicts.len(), None);
        self.prose_in_language.resize(verdicts.len(), None);
        for pairs in &self.odd_pairs {
            let messages = texts.messages.iter().zip(verdicts).zip(&self.prose);
            let endings = messages.map(|((message, verdict), prose)| {
                let len = message.len().min(SCANNED_BYTES);
                let start = message.end as usize - len;
                let is_wanted =
                    prose.is_none() & (verdict.standing == Standing::Sure) & verdict.key.is_usual();
                is_wanted.then_some(Shifted { pairs, shift: verdict.key.shift, start, len })
            });
            self.config.kernel.count_pairs(
                texts.bytes,
                endings,
                as_prose,
                &mut self.prose_in_language,
            );
            for (prose, &in_language) in self.prose.iter_mut().zip(&self.prose_in_language) {
                *prose = prose.or(in_language);
            }
        }
    }

    /// Whether no other cipher could explain `text`, which `shift` makes `prose`.
    #[inline]
    fn stands(&self, text: &[u8], shift: u8, prose: Prose) -> bool {
        // A small shift of all symbols leaves most letters among the letters, but spoils the
        // punctuation.
        let is_tidy = !prose.has_marks_near_letters
            & matches!(text, [.., b'.' | b'?' | b'!'] | [.., b'.' | b'?' | b'!', b'"' | b'\''])
            & (text[0].is_ascii_alphabetic() | (text[0] == b'"'));
        // A reversed text has much the same pairs, but starts with its last word or its full stop.
        let may_be_reversed = self.config.options.unwrap
            && matches!(text[0], b'a'..=b'z' | b'.' | b'?' | b'!' | b'"' | b')' | b'\'');
        // A transposed text keeps its letters, and now and then has the pairs of prose.
        let may_be_transposed = (shift == 0) & self.searches_railfence & !prose.is_in_order;
        !may_be_transposed && (is_tidy || !(may_be_reversed || has_odd_marks(text, shift)))
    }

    /// Whether the shift of `verdict` may be a shift over A to Z and more, which gets most letters
    /// right. Such a shift leaves digits inside words, or runs words together.
    #[inline]
    fn may_have_longer_ring(&self, text: &[u8], verdict: Verdict) -> bool {
        if !self.searches_longer_rings || verdict.key.shift == 0 {
            return false;
        }
        let opening = &text[..text.len().min(LONGEST_TEXT)];
        let is_mixed = |[a, b]: &[u8; 2]| {
            (is_letter(*a) & b.is_ascii_digit()) | (a.is_ascii_digit() & is_letter(*b))
        };
        let has_digit = has_any(opening, |byte| byte.is_ascii_digit());
        let mixed = if has_digit {
            opening.array_windows().filter(|pair| is_mixed(pair)).count()
        } else {
            0
        };
        // A shift that wraps at Z gets few letters right over the longer ring, or else makes many digits.
        let has_odd_digits = mixed > 0
            && (mixed * BYTES_FOR_A_MIXED_PAIR >= opening.len()
                || !wraps_at_z(opening, verdict.key.shift));
        // The spaces of a few words are enough to show that the words have not been run together.
        let first_words = &text[..text.len().min(SCANNED_BYTES)];
        let lacks_spaces = |part: &[u8]| {
            let spaces: usize =
                part.chunks(128).map(|some| count(some, |&byte| byte == b' ')).sum();
            (spaces + 1) * LONGEST_WORD < part.len()
        };
        has_odd_digits || (lacks_spaces(first_words) && lacks_spaces(opening))
    }

    /// The opening of message `index` whose words are read, or nothing if word rows cannot score the
    /// message's key. Hex and Base64 spell words only by chance, and are not read either.
    fn part_to_read(&self, texts: Texts, index: usize, key: Key) -> Message {
        // Plain prose is doubted only for being transposed, which a few words rule out.
        let is_plain_prose = key.shift == 0 && self.prose[index].is_some();
        let most = if is_plain_prose { TRANSPOSED_BYTES } else { LONGEST_TEXT };
        let text = texts.get(index);
        let has_words = key.is_usual() && !may_be_hex(text) && !looks_coded(text);
        let len = if has_words { cut_at_a_gap(text, most) } else { 0 };
        let start = texts.messages[index].start as usize;
        Message::new(start..start + len, 0)
    }

    /// Removes from `self.open` the messages whose words make their shift stand, and marks those
    /// whose words are strong.
    fn close_by_words(&mut self, rows: &mut WordRows, texts: Texts, verdicts: &[Verdict]) {
        let mut open = std::mem::take(&mut self.open);
        let mut kept = 0;
        let mut scores = [Scores::default(); GROUP];
        let mut parts = [Message::default(); GROUP];
        // The positions within one group of the messages that are read in the next language.
        let mut to_read = Vec::new();
        for start in (0..open.len()).step_by(GROUP) {
            let group = &open[start..open.len().min(start + GROUP)];
            let count = group.len();
            for (doubted, part) in group.iter().zip(&mut parts) {
                *part = self.part_to_read(texts, doubted.index, verdicts[doubted.index].key);
            }
            rows.load(texts.bytes, &parts[..count]);
            let mut all_words = [Words::Poor; GROUP];
            to_read.clear();
            to_read.extend(0..count);
            for (model, _) in self.config.languages.families[0].priced_models(true) {
                rows.prefetch(model, &to_read);
                rows.score(model, &to_read, &mut scores);
                to_read.retain(|&position| {
                    let index = group[position].index;
                    let text = texts.get(index);
                    let opening = &texts.bytes[parts[position].range()];
                    let shift = verdicts[index].key.shift;
                    let scores = &scores[position];
                    let words = judge_words(text, opening, shift, scores);
                    if words != Words::Poor && !self.may_have_longer_ring(text, verdicts[index]) {
                        all_words[position] = words;
                    }
                    // No other language would explain a program, or a text that has some good words.
                    scores.words > 0
                        && Eighths::from(scores.score) < STRONG
                        && words == Words::Poor
                        && !looks_like_code(text)
                });
            }
            for (position, &words) in all_words[..count].iter().enumerate() {
                let index = open[start + position].index;
                open[kept] = Doubted { index, has_strong_words: words == Words::Strong };
                kept += usize::from(words != Words::Good);
            }
        }
        open.truncate(kept);
        self.open = open;
    }

    /// The messages whose shift does not stand.
    ///
    /// `rows` is given if Caesar's cipher is among those searched. If the search `is_narrow`, even
    /// a very short message may have a key.
    pub fn open(
        &mut self,
        rows: Option<&mut WordRows>,
        is_narrow: bool,
        texts: Texts,
        verdicts: &[Verdict],
    ) -> &[Doubted] {
        self.scan(texts, verdicts);
        self.open.clear();
        for (index, text) in texts.iter().enumerate().filter(|(_, text)| !text.is_empty()) {
            let stands = |prose| self.stands(text, verdicts[index].key.shift, prose);
            // In a word or two, no other key can pay for itself.
            let is_short = || text.len() < SHORTEST && !is_narrow && !has_odd_marks(text, 1);
            let is_doubted = !self.prose[index].is_some_and(stands)
                || shows_layer(text)
                || self.may_have_longer_ring(text, verdicts[index]);
            if is_doubted && !is_short() {
                self.open.push(Doubted { index, has_strong_words: false });
            }
        }
        if let Some(rows) = rows {
            self.close_by_words(rows, texts, verdicts);
        }
        &self.open
    }
}
