//! Scoring short messages over A to Z as words, under all shifts at once.
//!
//! A word's *row* is its score under each shift, and a message's scores are the sum of its words'
//! rows. A group of messages is copied end to end, and goes through separate passes, each a tight
//! loop: find the words, work out their ids and prefetch their rows, and add the rows up. By the
//! time that a row is added, the wait for its memory is over.
//!
//! The scores are those that [`Style::Plain`] gives, except that each word's score is capped and
//! only its first [`LONGEST_WORD`] letters are read. [`plain_scores`] defines them.

use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::{prelude::*, u8x32, u16x16};

use super::cache::{Cache, EACH_BYTE, Entries, HIGHEST, LONGEST_WORD, WordId};
use super::family::Family;
use super::lexicon::Tables;
use super::rivals::RivalGains;
use crate::base::{Buffer, Message, text};
use crate::kernel::words::{self, CAPITAL, GLUED, MARGIN, Words};
use crate::kernel::{Kernel, LANES, dispatch};
use crate::model::dictionary::Role;
use crate::model::reading::{Appearance, Before, REMEMBERED, Reading, Style, Word};
use crate::tuning::words::FEWEST_SHOUTED;

/// The most bytes that a message may have, so that the sums of its rows fit 16 bits.
pub const LONGEST_TEXT: usize = 512;

/// The number of messages that are read together: enough to hide the waits for their rows, and few
/// enough that their words stay in the processor's first-level cache.
pub const GROUP: usize = 64;

/// A message's scores under one model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scores {
    /// How far each shift is behind the best shift, up to 255. The lanes past the last shift hold
    /// 255.
    pub gaps: [u8; LANES],
    /// The log odds of the best shift against "not language", in eighths of a bit.
    pub score: i16,
    /// The best shift. Among equally good shifts, this is the lowest.
    pub best: u8,
    /// How far the best shift is ahead of the second best, up to 255.
    pub lead: u8,
    /// The number of words. A message with letters beyond A to Z is not read, and has 0.
    pub words: u16,
    /// The number of *odd* words: those that touch a digit or a hump of camelCase, and those that
    /// are too long and were read only in part.
    pub odd_words: u16,
    /// Whether the first two words are as those of letters in equal groups are: either as long as
    /// each other, or the first has five letters.
    pub may_be_groups: bool,
}

/// [`Scores::may_be_groups`] for a message whose first two words have these lengths.
#[inline(always)]
fn may_open_groups(first_len: usize, second_len: usize) -> bool {
    (first_len == second_len) | (first_len == 5)
}

// A word's *form* is a ten-bit number that says how the word is written. Its five low bits are the
// marks of the word's first letter, as `kernel::words` gives them, but with the `GLUED` of its last
// letter. The next three bits are these flags, and the two high bits are an index into `LENGTHS`.

/// The word is the only word of its message.
const ALONE: u8 = 32;
/// The word's whole message is in capitals.
const SHOUTED: u8 = 64;
/// The word's last letter is a capital.
const LAST_CAPITAL: usize = 128;
/// A form records the greatest of these lengths that its word reaches. Neither a word's role nor
/// its cost as junk depends on a more exact length.
const LENGTHS: [usize; 4] = [1, 2, 4, 6];

/// What follows from a word's form.
#[derive(Clone, Copy)]
struct Form {
    word: Word,
    /// The class in the word's [`WordId`]. Forms that score alike have the same class, and so share
    /// their rows.
    class_bits: u32,
    /// Two numbers that one addition sums over a message. The low 16 bits are the *excess*, by
    /// which the word's row stands too high. The high 16 bits are 1 if the word is odd.
    excess_and_odd: u32,
}

/// What follows from each form, indexed by the form.
static FORMS: LazyLock<[Form; 1024]> = LazyLock::new(|| {
    std::array::from_fn(|form| {
        let before = match form as u8 & 7 {
            words::AFTER_DIGIT => Before::Digit,
            words::AFTER_DIGIT_AND_SPACE => Before::DigitAndSpace,
            words::AFTER_APOSTROPHE => Before::Apostrophe,
            words::HUMP => Before::Hump,
            _ => Before::Other,
        };
        let has = |mark: u8| form as u8 & mark != 0;
        let appearance = Appearance {
            before,
            len: LENGTHS[form >> 8],
            first_capital: has(CAPITAL),
            // A hump would have ended the word, so only a word in capitals ends with a capital.
            all_capitals: form & LAST_CAPITAL != 0,
            glued_after: has(GLUED),
            has_digits: false,
        };
        let mut word = appearance.word(0);
        if has(ALONE) {
            word.set_alone();
        } else if has(SHOUTED) {
            word.set_shouted();
        }
        let class = (word.junk / 32) as u8 * 16 + word.role as u8 * 2 + u8::from(word.is_alone);
        // A row holds each score plus the cost as junk, and leaves out the penalty for how the word
        // is written.
        let excess = (word.junk + appearance.penalty()) as u32;
        let excess_and_odd = excess | u32::from(word.is_glued) << 16;
        Form { word, class_bits: WordId::class_bits(class), excess_and_odd }
    })
});

/// A word of the group, with all that it takes to find and add the word's row.
#[derive(Clone, Copy, Default)]
struct GroupWord {
    id: WordId,
    /// The hash of `id`.
    hash: u16,
    /// The word's index into [`FORMS`].
    form: u16,
    /// The word's first letter, as ASCII.
    first: u8,
    /// The number of steps from letter to letter, up to [`LONGEST_WORD`].
    steps: u8,
    /// The word's [`Form::excess_and_odd`], with 1 in the high bits also if the word is too long.
    excess_and_odd: u32,
}

/// Where a message of the group ends.
#[derive(Clone, Copy, Default)]
struct End {
    /// The offset of the line end after the message.
    byte: u32,
    /// The number of words in the group, up to the end of the message.
    word: u32,
}

/// Scores groups of messages: [`WordRows::load`] takes a group, and the other methods then refer to
/// its messages by their numbers in the group.
pub struct WordRows<'a> {
    kernel: Kernel,
    family: &'a Family,
    /// One cache of rows for each of the family's models.
    caches: Vec<Cache>,
    /// The group's messages, each followed by a line end, between two margins of zeros.
    group: Buffer,
    /// Message `n` lies between `ends[n]` and `ends[n + 1]`. The first entry ends the margin.
    ends: Vec<End>,
    /// Where the words of `group` start, and the steps and marks of their letters.
    found: Words,
    /// The words of the group. Entries past the last word mean nothing.
    words: Vec<GroupWord>,
    /// For each word: a hash of its letters, to find repeats by. There are [`REMEMBERED`] spare
    /// entries, so that a whole vector can be loaded from any word on.
    letter_hashes: Vec<u16>,
    /// The numbers of the messages that have a word whose row is not in the cache.
    missed: Vec<usize>,
}

impl<'a> WordRows<'a> {
    /// Returns `None` unless the family's alphabet is A to Z, and so are the letters of each model.
    pub fn new(kernel: Kernel, family: &'a Family) -> Option<Self> {
        if !family.alphabet.is_latin() || !family.lexicon().is_aligned() {
            return None;
        }
        Some(Self {
            kernel,
            family,
            caches: family.models.iter().map(|_| Cache::default()).collect(),
            group: Buffer::default(),
            ends: Vec::new(),
            found: Words::default(),
            words: Vec::new(),
            letter_hashes: Vec::new(),
            missed: Vec::new(),
        })
    }

    /// Replaces the group with `texts`, which lie in `bytes`. No text may have more than
    /// [`LONGEST_TEXT`] bytes.
    pub fn load(&mut self, bytes: &[u8], texts: &[Message]) {
        dispatch!(self.kernel, simd => {
            self.copy(bytes, texts);
            self.found.find(simd, &self.group);
            self.mark_messages();
            self.identify_words();
        }, else self.copy(bytes, texts));
    }

    /// Copies `texts` into `group` as ASCII, and notes the byte at which each text ends.
    #[inline(always)]
    fn copy(&mut self, bytes: &[u8], texts: &[Message]) {
        self.group.truncate(0);
        let room = self.group.room(MARGIN + texts.len() * (LONGEST_TEXT + 1));
        let mut at = MARGIN;
        room[..MARGIN].fill(0);
        self.ends.resize(texts.len() + 1, End::default());
        self.ends[0] = End { byte: MARGIN as u32 - 1, word: 0 };
        for (text, end) in texts.iter().zip(&mut self.ends[1..]) {
            let len = (text.end - text.start) as usize;
            // A copy of a fixed length needs no call. What it takes beyond the text is overwritten.
            match bytes[text.start as usize..].first_chunk::<64>().filter(|_| len <= 64) {
                Some(padded) => room[at..at + 64].copy_from_slice(padded),
                None => room[at..at + len].copy_from_slice(&bytes[text.range()]),
            }
            room[at + len] = b'\n';
            end.byte = (at + len) as u32;
            at += len + 1;
        }
        self.group.advance(at);
        if !self.group.is_ascii() {
            (0..texts.len()).for_each(|number| self.simplify(number));
        }
        // The search for words needs whole blocks of 64 bytes, and then a margin.
        self.group.push(&[0; 64 + MARGIN][at % 64..]);
    }

    /// Where message `number` lies in `group`.
    #[inline(always)]
    fn text(&self, number: usize) -> Range<usize> {
        self.ends[number].byte as usize + 1..self.ends[number + 1].byte as usize
    }

    /// Rewrites message `number` as ASCII that has the same words. A message that cannot be so
    /// written, since it has other letters, combining accents or characters that do not show, is
    /// blanked and so has no words.
    fn simplify(&mut self, number: usize) {
        let text = self.text(number);
        let text = &mut self.group[text];
        if text.is_ascii() {
            return;
        }
        let simple = |c: char| match c {
            '\0'..='\x7F' => Some(c as u8),
            '’' => Some(b'\''),
            '\u{300}'..='\u{36F}' | '\u{AD}' => None,
            _ if text::has_no_width(c) => None,
            _ => self.family.lexicon().look_up(c).is_none().then_some(b'#'),
        };
        let simple = text::chars(text).map(simple).collect::<Option<Vec<u8>>>().unwrap_or_default();
        text.fill(0);
        text[..simple.len()].copy_from_slice(&simple);
    }

    /// Notes the word at which each message ends, and marks the words that are [`ALONE`] or
    /// [`SHOUTED`].
    #[inline(always)]
    fn mark_messages(&mut self) {
        let found = &mut self.found;
        let group = &*self.group;
        let mut previous = self.ends[0];
        for end in &mut self.ends[1..] {
            end.word = found.before(end.byte as usize) as u32;
            let count = end.word - previous.word;
            let start = found.starts[previous.word as usize] as usize;
            // If the message has no word, `start` means nothing and the marks there stay as they
            // are.
            found.marks[start] |= ALONE * u8::from(count == 1);
            let opens_in_capitals =
                (found.marks[start] & CAPITAL != 0) & !group[start + 1].is_ascii_lowercase();
            if opens_in_capitals & (count > 1) && is_shouted(&group[start..end.byte as usize]) {
                let starts = &found.starts[previous.word as usize..end.word as usize];
                starts.iter().for_each(|&start| found.marks[start as usize] |= SHOUTED);
            }
            previous = *end;
        }
    }

    /// Fills in `words` and `letter_hashes`, and prefetches each word's row under the first model.
    #[inline(always)]
    fn identify_words(&mut self) {
        let found = &self.found;
        let group = &*self.group;
        let forms = &*FORMS;
        self.words.resize(self.words.len().max(found.count), GroupWord::default());
        self.letter_hashes.resize(self.words.len() + REMEMBERED, 0);
        let steps = &found.steps[..group.len()];
        let marks = &found.marks[..group.len()];
        let cache = &mut self.caches[0];
        cache.prepare();
        let entries = cache.entries();
        let outputs = self.words.iter_mut().zip(&mut self.letter_hashes);
        for (&start, (word, letter_hash)) in found.starts[..found.count].iter().zip(outputs) {
            let start = start as usize;
            let around = start..start + LONGEST_WORD + 1;
            let first = group[around.clone()][0];
            let marks = &marks[around.clone()];
            let halves = steps[around][1..].as_chunks().0;
            let (early, mut count) = up_to_zero(halves[0]);
            let mut id = WordId::new(early, 0);
            let mut last_marks = marks[count];
            let mut too_long = 0;
            // Nine words in ten end within their early steps.
            if count == 8 {
                let (late, late_count) = up_to_zero(halves[1]);
                count += late_count;
                // A word has one step fewer than it has letters.
                id = WordId::new(early, late & u64::MAX >> 8);
                last_marks = found.last_marks(start + count);
                too_long = u32::from(count == LONGEST_WORD) << 16;
            }
            // Four places to the left, `CAPITAL` is `LAST_CAPITAL`.
            let form = usize::from(marks[0] & !GLUED)
                | usize::from(last_marks & GLUED)
                | (usize::from(last_marks) << 4 & LAST_CAPITAL)
                | usize::from(LENGTH_BITS[count]);
            let Form { class_bits, excess_and_odd, .. } = forms[form % 1024];
            let id = id.with_class(class_bits);
            *word = GroupWord {
                id,
                hash: id.hash(),
                form: form as u16,
                first,
                steps: count as u8,
                excess_and_odd: excess_and_odd | too_long,
            };
            *letter_hash = id.hash_of_steps() ^ u16::from(first % 32);
            entries.prefetch(word.hash);
        }
    }

    /// Starts to load the rows that the messages in `numbers` have under model number `model`.
    /// Loading a group has done that for the first model.
    pub fn prefetch(&self, model: usize, numbers: &[usize]) {
        let entries = self.caches[model].entries();
        for &number in numbers {
            let words = self.ends[number].word as usize..self.ends[number + 1].word as usize;
            self.words[words].iter().for_each(|word| entries.prefetch(word.hash));
        }
    }

    /// Scores the messages that `numbers` lists, under the family's model number `model`. The
    /// scores of message `n` go to `scores[n]`.
    pub fn score(&mut self, model: usize, numbers: &[usize], scores: &mut [Scores]) {
        let tables = self.family.tables(model);
        dispatch!(self.kernel, simd => {
            self.score_by_rows(simd, &tables, model, numbers, scores);
        }, else for &number in numbers {
            scores[number] = plain_scores(self.family, &tables, &self.group[self.text(number)]);
        })
    }

    /// The vector version of [`WordRows::score`]. `tables` are those of model number `model`.
    #[inline(always)]
    fn score_by_rows<S: Simd>(
        &mut self,
        simd: S,
        tables: &Tables,
        model: usize,
        numbers: &[usize],
        scores: &mut [Scores],
    ) {
        let Self { caches, ends, words, letter_hashes, missed, .. } = self;
        let cache = &mut caches[model];
        let words_of =
            |number: usize| &words[ends[number].word as usize..ends[number + 1].word as usize];
        let hashes_from = |number: usize| &letter_hashes[ends[number].word as usize..];
        // The first model's cache was prepared when the group was loaded.
        if model > 0 {
            cache.prepare();
        }

        // The first pass gives up on a message at its first miss. That keeps calls out of the loop,
        // so that the sums stay in registers.
        let entries = cache.entries();
        let mut missed_count = 0;
        missed.resize(numbers.len(), 0);
        for &number in numbers {
            let cached_row = |word: &GroupWord| {
                entries.get(word.id, word.hash).map(|entry| entry.lanes(simd, word.first))
            };
            let outcome = add_rows(
                simd,
                words_of(number),
                hashes_from(number),
                cached_row,
                &mut scores[number],
            );
            missed[missed_count] = number;
            missed_count += usize::from(outcome.is_none());
        }

        for &number in &missed[..missed_count] {
            prefetch_missing(entries, tables, words_of(number));
        }

        // The second pass works out the rows that were missing.
        for &number in &missed[..missed_count] {
            add_rows(
                simd,
                words_of(number),
                hashes_from(number),
                #[inline(always)]
                |word| {
                    if cache.entries().get(word.id, word.hash).is_none() {
                        cache.fill(simd, tables, word.id, FORMS[usize::from(word.form)].word);
                    }
                    Some(cache.entries().at(word.hash).lanes(simd, word.first))
                },
                &mut scores[number],
            );
        }
    }

    /// Calls `each` for every word of message `number`, with the word's range in the message, its
    /// row under model number `model`, and how the word is written.
    ///
    /// The ranges are right only if the message was ASCII when it was loaded. Under
    /// [`Kernel::Table`], `each` is never called.
    #[inline(always)]
    pub(super) fn each_row(
        &mut self,
        model: usize,
        number: usize,
        mut each: impl FnMut(Range<usize>, [u8; LANES], Word),
    ) {
        let first = self.ends[number].word as usize;
        let end = self.ends[number + 1].word as usize;
        let offset = self.text(number).start;
        let cache = &mut self.caches[model];
        let words = &self.words[first..end];
        let letter_hashes = &self.letter_hashes[first..];
        let starts = &self.found.starts;
        let numbered = words.iter().enumerate();
        dispatch!(self.kernel, simd => for ((place, word), &start) in numbered.zip(&starts[first..]) {
            let start = start as usize;
            let written = FORMS[usize::from(word.form) % 1024].word;
            // A word that is too long goes on past the steps that have been counted.
            let counted_len = 1 + usize::from(word.steps);
            let later_steps = self.found.steps[start + counted_len..].iter();
            let len = counted_len + later_steps.take_while(|&&step| step != 0).count();
            let entry = cache.row(simd, self.family, model, word.id, word.hash, || written);
            let row = entry.lanes(simd, word.first).to_array();
            let is_repeat = is_repeat(simd, words, letter_hashes, place);
            each(start - offset..start - offset + len, row, Word { is_repeat, ..written });
        }, else ())
    }

    /// What stretches of message `number` gain under other shifts than `shift`.
    pub fn rival_gains(&mut self, model: usize, number: usize, shift: u8) -> RivalGains {
        let family = self.family;
        dispatch!(self.kernel, simd => {
            let first = self.ends[number].word as usize;
            let end = self.ends[number + 1].word as usize;
            let words = &self.words[first..end];
            let cache = &mut self.caches[model];
            // For each shift: what the best stretch that ends at this word gains, and the most so
            // far.
            let mut run = u8x32::splat(simd, 0);
            let mut peak = u8x32::splat(simd, 0);
            for word in words {
                let written = || FORMS[usize::from(word.form)].word;
                let entry = cache.row(simd, family, model, word.id, word.hash, written);
                let row = entry.lanes(simd, word.first);
                let under_shift = u8x32::splat(simd, entry.lane(word.first, shift));
                let gain = row.saturating_sub(under_shift);
                let loss = under_shift.saturating_sub(row);
                run = run.saturating_add(gain).saturating_sub(loss);
                peak = peak.max(run);
            }
            let shifts = u8x32::from_fn(simd, |lane| if lane < 26 { u8::MAX } else { 0 });
            RivalGains { any: (peak & shifts).reduce_max(), plain: peak.to_array()[0] }
        }, else plain_rival_gains(family, model, &self.group[self.text(number)], shift))
    }
}

/// Starts to load what it takes to work out the rows of those `words` that are not among `entries`.
#[inline(always)]
fn prefetch_missing(entries: Entries, tables: &Tables, words: &[GroupWord]) {
    for word in words.iter().filter(|word| entries.get(word.id, word.hash).is_none()) {
        entries.prefetch_for_fill(tables, word.id, word.hash, FORMS[usize::from(word.form)].word);
    }
}

/// Adds up the rows of one message's `words`, and writes the message's `scores`. Returns `None`,
/// and writes nothing, if `row` has no row for some word. `letter_hashes` starts at the first of
/// `words`.
#[inline(always)]
fn add_rows<S: Simd>(
    simd: S,
    words: &[GroupWord],
    letter_hashes: &[u16],
    mut row: impl FnMut(&GroupWord) -> Option<u8x32<S>>,
    scores: &mut Scores,
) -> Option<()> {
    let mut sums = [u16x16::splat(simd, 0); 2];
    let mut excess_and_odd = 0;
    for (number, word) in words.iter().enumerate() {
        if is_repeat(simd, words, letter_hashes, number) {
            // A repeat adds no row, and so no cost as junk. It still pays for how it is written.
            excess_and_odd +=
                word.excess_and_odd - FORMS[usize::from(word.form) % 1024].word.junk as u32;
            continue;
        }
        let (low, high) = row(word)?.widen();
        sums = [sums[0] + low, sums[1] + high];
        excess_and_odd += word.excess_and_odd;
    }
    // The lanes past the 26th mean nothing. They are cleared here, and get a gap of 255 below.
    let high = sums[1] & u16x16::from_fn(simd, |lane| if lane < 26 - 16 { u16::MAX } else { 0 });
    let most = sums[0].max(high).reduce_max();
    let top = u16x16::splat(simd, most);
    let lanes = u8x32::from_fn(simd, |lane| lane as u8);
    let gaps = (top - sums[0]).saturating_narrow(top - high)
        | lanes.simd_gt(25).to_vector().bitcast::<u8x32<S>>();
    let best = gaps.simd_eq(0).to_bitmask().trailing_zeros() as u8;
    let lead = (gaps | lanes.simd_eq(best).to_vector().bitcast::<u8x32<S>>()).reduce_min();
    let len = |word: &GroupWord| usize::from(word.steps) + 1;
    // Taking the last word where there is no second spares a branch on the number of words.
    let first_two = words.first().zip(words.get(1).or(words.last()));
    let opens_groups = first_two.is_some_and(|(a, b)| may_open_groups(len(a), len(b)));
    *scores = Scores {
        gaps: gaps.to_array(),
        score: most.wrapping_sub(excess_and_odd as u16) as i16,
        best,
        lead,
        words: words.len() as u16,
        odd_words: (excess_and_odd >> 16) as u16,
        may_be_groups: opens_groups & (words.len() > 1),
    };
    Some(())
}

/// Whether word `number` of a message's `words` repeats an earlier word, as
/// [`Reading::mark_repeats`] defines that. `letter_hashes` starts at the first of `words`.
#[inline(always)]
fn is_repeat<S: Simd>(simd: S, words: &[GroupWord], letter_hashes: &[u16], number: usize) -> bool {
    let remembered = u16x16::from_slice(simd, &letter_hashes[..REMEMBERED]);
    let same_hash = remembered.simd_eq(letter_hashes[number]).to_bitmask();
    let word = &words[number];
    // For most words no earlier hash is equal, and this range is empty.
    let earlier = (same_hash | 1 << REMEMBERED).trailing_zeros() as usize..number.min(REMEMBERED);
    let is_same =
        |other: &GroupWord| other.first % 32 == word.first % 32 && other.id.has_steps_of(word.id);
    !earlier.is_empty()
        && FORMS[usize::from(word.form) % 1024].word.role != Role::Code
        && words[earlier].iter().any(is_same)
}

/// The steps before the first zero among these eight, with zeros after them, and their number. The
/// first step of zero lies just past the end of a word.
#[inline(always)]
fn up_to_zero(steps: [u8; 8]) -> (u64, usize) {
    let steps = u64::from_le_bytes(steps);
    // A step is under 32, so only a zero gets its high bit set by the subtraction.
    let zeros = steps.wrapping_sub(EACH_BYTE) & (0x80 * EACH_BYTE);
    (steps & (zeros ^ zeros.wrapping_sub(1)), zeros.trailing_zeros() as usize / 8)
}

/// For each number of steps: a word's index into [`LENGTHS`], at its place in a form.
static LENGTH_BITS: [u16; LONGEST_WORD + 1] = {
    let mut all = [0; LONGEST_WORD + 1];
    let mut count = 1;
    while count <= LONGEST_WORD {
        all[count] = (1 + (count + 1 >= LENGTHS[2]) as u16 + (count + 1 >= LENGTHS[3]) as u16) << 8;
        count += 1;
    }
    all
};

/// Whether all the ASCII letters of `text` are capitals, and too many to be mere abbreviations.
pub fn is_shouted(text: &[u8]) -> bool {
    !text::has_any(text, |byte| text::is_from(b'a', byte))
        && text.iter().filter(|byte| byte.is_ascii_uppercase()).nth(FEWEST_SHOUTED - 1).is_some()
}

/// What [`WordRows::rival_gains`] computes, one shift and one word at a time.
fn plain_rival_gains(family: &Family, model: usize, text: &[u8], shift: u8) -> RivalGains {
    let tables = family.tables(model);
    let mut reading = Reading::default();
    family.lexicon().read(text, Style::Plain, &mut reading);
    let mut runs = [0; 26];
    let mut gains = RivalGains::default();
    for (word, len) in reading.words.iter().zip(reading.lens()) {
        let letters = &reading.letters[word.end - len..][..len.min(LONGEST_WORD)];
        let score = |shift| {
            tables.score(letters, *word, shift, &mut [0; LONGEST_WORD]).min(HIGHEST - word.junk)
        };
        for (run, other) in runs.iter_mut().zip(0..) {
            *run = (*run + score(other) - score(shift.into())).clamp(0, HIGHEST);
            gains.any = gains.any.max(*run as u8);
        }
        gains.plain = gains.plain.max(runs[0] as u8);
    }
    gains
}

/// What [`WordRows::score`] computes for one `text`, one shift and one word at a time.
fn plain_scores(family: &Family, tables: &Tables, text: &[u8]) -> Scores {
    let mut reading = Reading::default();
    family.lexicon().read(text, Style::Plain, &mut reading);
    reading.mark_repeats();
    let mut sums = [0; 26];
    let mut odd_words = 0;
    for (word, len) in reading.words.iter().zip(reading.lens()) {
        let letters = &reading.letters[word.end - len..][..len.min(LONGEST_WORD)];
        if !word.is_repeat {
            for (sum, shift) in sums.iter_mut().zip(0..) {
                let score = tables.score(letters, *word, shift, &mut [0; LONGEST_WORD]);
                *sum += score.min(HIGHEST - word.junk);
            }
        }
        odd_words += u16::from(word.is_glued || len > LONGEST_WORD);
    }
    let most = sums.into_iter().max().unwrap_or(0);
    let gaps = std::array::from_fn(|lane| {
        sums.get(lane).map_or(u8::MAX, |sum| (most - sum).min(255) as u8)
    });
    let best = gaps.iter().position(|&gap| gap == 0).unwrap_or(0);
    let lead = (0..LANES).filter(|&lane| lane != best).map(|lane| gaps[lane]).min().unwrap_or(0);
    let mut lens = reading.lens().map(|len| len.min(LONGEST_WORD + 1));
    Scores {
        gaps,
        score: (most - reading.penalty) as i16,
        best: best as u8,
        lead,
        words: reading.words.len() as u16,
        odd_words,
        may_be_groups: lens.next().zip(lens.next()).is_some_and(|(a, b)| may_open_groups(a, b)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::Options;
    use crate::score::Languages;

    #[test]
    fn rows_give_the_scores_of_the_plain_reading_whatever_the_cache_holds() {
        let options =
            Options { lang: crate::model::Model::builtin("en,fr").unwrap(), ..Options::default() };
        let languages = Languages::new(&options).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let words: Vec<_> =
            include_str!("../../data/test/en-sentences.txt").split(' ').take(3000).collect();
        let glue = Vec::from_iter(" | | ||'|’|3| 7 |_|é|—|@|[|{|INTERNATIONALIZATIONs1".split('|'));
        let mut kernels: Vec<_> = Kernel::available()
            .map(|kernel| WordRows::new(kernel, &languages.families[0]).unwrap())
            .collect();
        let mut scored = 0;
        for round in 0..150 {
            let mut text = String::new();
            let mut ranges = Vec::new();
            for _ in 0..random.usize(..20) {
                let start = text.len();
                let capitals = [0, 3, 10][random.usize(..3)];
                for _ in 0..random.usize(..5) {
                    let word = crate::encode(words[random.usize(..words.len())], random.i64(0..2));
                    text += &if random.u8(..10) < capitals { word.to_uppercase() } else { word };
                    text += glue[random.usize(..glue.len())];
                }
                ranges.push(Message::new(start..text.len(), 0));
            }
            let numbers: Vec<_> =
                (0..ranges.len()).filter(|_| round % 3 > 0 || random.bool()).collect();
            let results: Vec<Vec<_>> = Vec::from_iter(kernels.iter_mut().map(|rows| {
                let mut scores = vec![Scores::default(); ranges.len()];
                rows.load(text.as_bytes(), &ranges);
                rows.score(round % 2, &numbers, &mut scores);
                ranges.iter().map(|message| &text[message.range()]).zip(scores).collect()
            }));
            results.iter().for_each(|result| assert_eq!(Some(result), results.last()));
            scored += results[0].iter().filter(|(_, scores)| scores.words > 0).count();
        }
        assert!(scored > 600, "{scored}");
    }
}
