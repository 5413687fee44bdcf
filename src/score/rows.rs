//! Scoring short messages over A to Z as words, under all shifts, as sums of word rows.
//!
//! A group of messages is copied end to end, and goes through separate passes, each a tight loop:
//! find the words, name them, ask for their rows, and add those up. By the time that a row is
//! added, its cache miss is over. The scores are those of the plain reading in `words`.

use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::{prelude::*, u8x16, u8x32, u16x16};

use super::cache::{Cache, HIGHEST, LONGEST_WORD, Name};
use super::family::Family;
use super::lexicon::Tables;
use crate::base::{Buffer, Message, text};
use crate::kernel::words::{self, CAPITAL, GLUED, MARGIN, Words};
use crate::kernel::{Kernel, LANES, dispatch};
use crate::model::dictionary::Role;
use crate::model::reading::{Appearance, Before, REMEMBERED, Reading, Style, Word};
use crate::tuning::words::FEWEST_SHOUTED;

/// The most bytes of a message, whose sums then fit 16 bits.
pub const LONGEST_TEXT: usize = 512;

/// Messages that are read together: enough to hide their cache misses, and few enough that their
/// words stay in the first cache.
pub const GROUP: usize = 64;

/// A message's scores under one model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scores {
    /// How far each shift is behind the best, up to 255, which the lanes past the last shift have.
    pub gaps: [u8; LANES],
    /// The odds of the best against "not language".
    pub score: i16,
    /// The best shift; of equals, the lowest.
    pub best: u8,
    /// The least of the others' gaps.
    pub lead: u8,
    /// The number of words. There are none if it has letters beyond A to Z.
    pub words: u16,
    /// How many of those touch a digit or a hump, or are too long and were read only in part.
    pub odd_words: u16,
}

// A word's *form* is the marks of its first letter, with these in place of or above the others.
const ALONE: u8 = 32;
const SHOUTED: u8 = 64;
const LAST_CAPITAL: usize = 128;
/// Above those: which of these lengths it reaches. No role depends on more.
const LENGTHS: [usize; 4] = [1, 2, 4, 6];

/// What follows from a word's form.
#[derive(Clone, Copy)]
struct Form {
    word: Word,
    /// The same for forms that score alike.
    style: u32,
    /// What its row's scores stand too high by, and 1 above those 16 bits if it is odd.
    tally: u32,
}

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
        // A hump would have ended the word, so only one in capitals ends with a capital.
        let (len, all_capitals) = (LENGTHS[form >> 8], form & LAST_CAPITAL != 0);
        let (first_capital, glued_after, has_digits) = (has(CAPITAL), has(GLUED), false);
        let appearance =
            Appearance { before, len, first_capital, all_capitals, glued_after, has_digits };
        let mut word = appearance.word(0);
        if has(ALONE) {
            word.set_alone();
        } else if has(SHOUTED) {
            word.set_shouted();
        }
        let style = (word.junk / 32) as u8 * 16 + word.role as u8 * 2 + u8::from(word.is_alone);
        let tally = (word.junk + appearance.penalty()) as u32 | u32::from(word.is_glued) << 16;
        Form { word, style: Name::style(style), tally }
    })
});

/// A word of the group.
#[derive(Clone, Copy, Default)]
struct Named {
    name: Name,
    hash: u16,
    form: u16,
    /// Its first letter.
    first: u8,
    /// The number of its steps, up to [`LONGEST_WORD`].
    steps: u8,
    tally: u32,
}

/// Where a message of the group ends, in bytes and in words.
#[derive(Clone, Copy, Default)]
struct End {
    byte: u32,
    word: u32,
}

pub struct WordRows<'a> {
    kernel: Kernel,
    family: &'a Family,
    /// For each of the family's models.
    caches: Vec<Cache>,
    /// The group's messages, each followed by a line end.
    group: Buffer,
    /// The first is for the margin.
    ends: Vec<End>,
    words: Words,
    named: Vec<Named>,
    /// For each word: a hash of its letters, to find repeats by.
    prints: Vec<u16>,
    /// The messages that have a word with no row yet.
    missed: Vec<usize>,
}

impl<'a> WordRows<'a> {
    /// `None` unless the alphabet is A to Z, and so are the letters of each model.
    pub fn new(kernel: Kernel, family: &'a Family) -> Option<Self> {
        let (group, ends, words, named, prints, missed) = Default::default();
        let caches = family.models.iter().map(|_| Cache::default()).collect();
        let rows = Self { kernel, family, caches, group, ends, words, named, prints, missed };
        (family.alphabet.is_latin() && family.lexicon().is_aligned()).then_some(rows)
    }

    /// Starts on a group: `texts` of `bytes`, each of at most [`LONGEST_TEXT`].
    pub fn load(&mut self, bytes: &[u8], texts: &[Message]) {
        dispatch!(self.kernel, simd => {
            self.copy(bytes, texts);
            self.name_words(simd);
        }, else self.copy(bytes, texts));
    }

    #[inline(always)]
    fn copy(&mut self, bytes: &[u8], texts: &[Message]) {
        self.group.truncate(0);
        let (room, mut at) = (self.group.room(MARGIN + texts.len() * (LONGEST_TEXT + 1)), MARGIN);
        room[..MARGIN].fill(0);
        self.ends.resize(texts.len() + 1, End::default());
        self.ends[0] = End { byte: MARGIN as u32 - 1, word: 0 };
        for (text, end) in texts.iter().zip(&mut self.ends[1..]) {
            let len = (text.end - text.start) as usize;
            match bytes[text.start as usize..].first_chunk::<64>().filter(|_| len <= 64) {
                Some(padded) => room[at..at + 64].copy_from_slice(padded),
                None => room[at..at + len].copy_from_slice(&bytes[text.range()]),
            }
            (room[at + len], end.byte, at) = (b'\n', (at + len) as u32, at + len + 1);
        }
        self.group.advance(at);
        if !self.group.is_ascii() {
            (0..texts.len()).for_each(|number| self.simplify(number));
        }
        self.group.push(&[0; 64 + MARGIN][at % 64..]);
    }

    #[inline(always)]
    fn text(&self, number: usize) -> Range<usize> {
        self.ends[number].byte as usize + 1..self.ends[number + 1].byte as usize
    }

    /// Makes a text ASCII that reads the same, or blank if it has other letters.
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
            _ => self.family.lexicon().look_up(c).is_none().then_some(b'#'),
        };
        let simple = text::chars(text).map(simple).collect::<Option<Vec<u8>>>().unwrap_or_default();
        text.fill(0);
        text[..simple.len()].copy_from_slice(&simple);
    }

    #[inline(always)]
    fn name_words<S: Simd>(&mut self, simd: S) {
        let (words, group, forms) = (&mut self.words, &*self.group, &*FORMS);
        words.find(simd, group);
        let mut last = self.ends[0];
        for end in &mut self.ends[1..] {
            end.word = words.before(end.byte as usize) as u32;
            let (count, start) = (end.word - last.word, words.starts[last.word as usize] as usize);
            // With no word, `start` means nothing and its marks stay as they are.
            words.marks[start] |= ALONE * u8::from(count == 1);
            let opens_in_capitals =
                (words.marks[start] & CAPITAL != 0) & !group[start + 1].is_ascii_lowercase();
            if opens_in_capitals & (count > 1) && is_shouted(&group[start..end.byte as usize]) {
                let starts = &words.starts[last.word as usize..end.word as usize];
                starts.iter().for_each(|&start| words.marks[start as usize] |= SHOUTED);
            }
            last = *end;
        }
        self.named.resize(self.named.len().max(words.count), Named::default());
        self.prints.resize(self.named.len() + REMEMBERED, 0);
        let (steps, marks, cache) =
            (&words.steps[..group.len()], &words.marks[..group.len()], &mut self.caches[0]);
        cache.prepare();
        let entries = cache.entries();
        let each = self.named.iter_mut().zip(&mut self.prints);
        for (&start, (named, print)) in words.starts[..words.count].iter().zip(each) {
            let around = start as usize..start as usize + LONGEST_WORD + 1;
            let (first, steps, marks) =
                (group[around.clone()][0], &steps[around.clone()][1..], &marks[around]);
            let ends = u8x16::from_slice(simd, steps).simd_eq(0).to_bitmask();
            let count = (ends | 1 << LONGEST_WORD).trailing_zeros() as usize;
            let (inside, length, too_long) = BY_STEPS[count];
            let last = usize::from(if count < LONGEST_WORD {
                marks[count]
            } else {
                words.last_marks(start as usize)
            });
            let form = usize::from(marks[0] & !GLUED)
                | last & usize::from(GLUED)
                | (last << 4 & LAST_CAPITAL)
                | usize::from(length);
            let half = |half: usize| u64::from_le_bytes(steps.as_chunks().0[half]) & inside[half];
            let Form { style, tally, .. } = forms[form % 1024];
            let name = Name::new([half(0), half(1)], style);
            let (form, steps, tally) = (form as u16, count as u8, tally | too_long);
            *named = Named { name, hash: name.hash(), form, first, steps, tally };
            *print = name.spelling() ^ u16::from(first % 32);
            entries.prefetch(named.hash);
        }
    }

    /// Works out the `scores` under model number `model` of the messages that `numbers` lists.
    pub fn score(&mut self, model: usize, numbers: &[usize], scores: &mut [Scores]) {
        let tables = Tables::new(&self.family.models[model].1, self.family.lexicon(), model);
        dispatch!(self.kernel, simd => {
            let Self { caches, ends, named, prints, missed, .. } = self;
            let cache = &mut caches[model];
            let words = |number: usize| &named[ends[number].word as usize..ends[number + 1].word as usize];
            let prints = |number: usize| &prints[ends[number].word as usize..];
            if model > 0 {
                cache.prepare();
                numbers.iter().flat_map(|&number| words(number)).for_each(|word| cache.entries().prefetch(word.hash));
            }
            // The loop over hits makes no call, so that its sums stay in registers.
            let (entries, mut count) = (cache.entries(), 0);
            missed.resize(numbers.len(), 0);
            for &number in numbers {
                let row = |word: &Named| entries.get(word.name, word.hash).map(|entry| entry.lanes(simd, word.first));
                let is_whole = add_rows(simd, words(number), prints(number), row, &mut scores[number]).is_some();
                (missed[count], count) = (number, count + usize::from(!is_whole));
            }
            for &number in &missed[..count] {
                add_rows(simd, words(number), prints(number), #[inline(always)] |word| {
                    if cache.entries().get(word.name, word.hash).is_none() {
                        cache.fill(simd, &tables, word.name, FORMS[usize::from(word.form)].word);
                    }
                    Some(cache.entries().at(word.hash).lanes(simd, word.first))
                }, &mut scores[number]);
            }
        }, else for &number in numbers {
            scores[number] = plain_scores(self.family, &tables, &self.group[self.text(number)]);
        })
    }

    /// Calls `each` with every word of message `number`, which is ASCII: its place, its row under
    /// model number `model`, and how it is written. It takes vectors.
    #[inline(always)]
    pub(super) fn each_row(
        &mut self,
        model: usize,
        number: usize,
        mut each: impl FnMut(Range<usize>, [u8; LANES], Word),
    ) {
        let (first, end) = (self.ends[number].word as usize, self.ends[number + 1].word as usize);
        let (offset, cache) = (self.text(number).start, &mut self.caches[model]);
        let (named, prints) = (&self.named[first..end], &self.prints[first..]);
        dispatch!(self.kernel, simd => for ((place, word), &start) in named.iter().enumerate().zip(&self.words.starts[first..]) {
            let (start, form) = (start as usize, FORMS[usize::from(word.form) % 1024].word);
            let named_len = 1 + usize::from(word.steps);
            let len = named_len + self.words.steps[start + named_len..].iter().take_while(|&&step| step != 0).count();
            let row = cache.row(simd, (self.family, model), word.name, word.hash, || form).lanes(simd, word.first);
            each(start - offset..start - offset + len, row.to_array(), Word { is_repeat: is_repeat(simd, named, prints, place), ..form });
        }, else ())
    }

    /// The most that any stretch of message `number` gains, up to 255, under another shift than
    /// `shift`. There is no answer if the message has no words.
    pub fn rival(&mut self, model: usize, number: usize, shift: u8) -> Option<u8> {
        let family = self.family;
        dispatch!(self.kernel, simd => {
            let words = &self.named[self.ends[number].word as usize..self.ends[number + 1].word as usize];
            let cache = &mut self.caches[model];
            let (mut run, mut peak) = (u8x32::splat(simd, 0), u8x32::splat(simd, 0));
            for word in words {
                let entry = cache.row(simd, (family, model), word.name, word.hash, || FORMS[usize::from(word.form)].word);
                let (row, own) = (entry.lanes(simd, word.first), u8x32::splat(simd, entry.lane(word.first, shift)));
                run = run.saturating_add(row.saturating_sub(own)).saturating_sub(own.saturating_sub(row));
                peak = peak.max(run);
            }
            let shifts = u8x32::from_fn(simd, |lane| if lane < 26 { u8::MAX } else { 0 });
            (!words.is_empty()).then_some((peak & shifts).reduce_max())
        }, else plain_rival(family, model, &self.group[self.text(number)], shift))
    }
}

/// Gives up at a word that has no `row`.
#[inline(always)]
fn add_rows<S: Simd>(
    simd: S,
    words: &[Named],
    prints: &[u16],
    mut row: impl FnMut(&Named) -> Option<u8x32<S>>,
    scores: &mut Scores,
) -> Option<()> {
    let (mut sums, mut tally) = ([u16x16::splat(simd, 0); 2], 0);
    for (number, word) in words.iter().enumerate() {
        if is_repeat(simd, words, prints, number) {
            tally += word.tally - FORMS[usize::from(word.form) % 1024].word.junk as u32;
            continue;
        }
        let (low, high) = row(word)?.widen();
        (sums, tally) = ([sums[0] + low, sums[1] + high], tally + word.tally);
    }
    let high = sums[1] & u16x16::from_fn(simd, |lane| if lane < 26 - 16 { u16::MAX } else { 0 });
    let most = sums[0].max(high).reduce_max();
    let (top, lanes) = (u16x16::splat(simd, most), u8x32::from_fn(simd, |lane| lane as u8));
    let gaps = (top - sums[0]).saturating_narrow(top - high)
        | lanes.simd_gt(25).to_vector().bitcast::<u8x32<S>>();
    let best = gaps.simd_eq(0).to_bitmask().trailing_zeros() as u8;
    let lead = (gaps | lanes.simd_eq(best).to_vector().bitcast::<u8x32<S>>()).reduce_min();
    let (score, odd_words) = (most.wrapping_sub(tally as u16) as i16, (tally >> 16) as u16);
    *scores =
        Scores { gaps: gaps.to_array(), score, best, lead, words: words.len() as u16, odd_words };
    Some(())
}

/// Whether word `number` of a message's `words` is a repeat. `prints` start with theirs.
#[inline(always)]
fn is_repeat<S: Simd>(simd: S, words: &[Named], prints: &[u16], number: usize) -> bool {
    let alike =
        u16x16::from_slice(simd, &prints[..REMEMBERED]).simd_eq(prints[number]).to_bitmask();
    let word = &words[number];
    let earlier = (alike | 1 << REMEMBERED).trailing_zeros() as usize..number.min(REMEMBERED);
    let is_same =
        |other: &Named| other.first % 32 == word.first % 32 && other.name.is_spelled_as(word.name);
    !earlier.is_empty()
        && FORMS[usize::from(word.form) % 1024].word.role != Role::Code
        && words[earlier].iter().any(is_same)
}

/// By a word's number of steps: the bytes that are read, its length as part of its form, and what it
/// adds to its tally if it is too long.
static BY_STEPS: [([u64; 2], u16, u32); LONGEST_WORD + 1] = {
    let (mut all, mut count) = ([([0; 2], 0, 0); LONGEST_WORD + 1], 1);
    while count <= LONGEST_WORD {
        let too_long = (count == LONGEST_WORD) as usize;
        let inside = u128::MAX >> (128 - 8 * (count - too_long));
        let length = 1 + (count + 1 >= LENGTHS[2]) as u16 + (count + 1 >= LENGTHS[3]) as u16;
        all[count] = ([inside as u64, (inside >> 64) as u64], length << 8, (too_long as u32) << 16);
        count += 1;
    }
    all
};

pub fn is_shouted(text: &[u8]) -> bool {
    !text.iter().any(u8::is_ascii_lowercase)
        && text.iter().filter(|byte| byte.is_ascii_uppercase()).count() >= FEWEST_SHOUTED
}

/// What [`WordRows::rival`] computes, one shift and one word at a time.
fn plain_rival(family: &Family, model: usize, text: &[u8], shift: u8) -> Option<u8> {
    let tables = Tables::new(&family.models[model].1, family.lexicon(), model);
    let mut reading = Reading::default();
    family.lexicon().read(text, Style::Plain, &mut reading);
    let mut runs = [0; 26];
    let mut peak = None;
    for (word, len) in reading.words.iter().zip(reading.lens()) {
        let letters = &reading.letters[word.end - len..][..len.min(LONGEST_WORD)];
        let score = |shift| {
            tables.score(letters, *word, shift, &mut [0; LONGEST_WORD]).min(HIGHEST - word.junk)
        };
        for (run, other) in runs.iter_mut().zip(0..) {
            *run = (*run + score(other) - score(shift.into())).clamp(0, HIGHEST);
            peak = peak.max(Some(*run as u8));
        }
    }
    peak
}

/// What word rows compute, one shift and one word at a time.
fn plain_scores(family: &Family, tables: &Tables, text: &[u8]) -> Scores {
    let (mut reading, mut sums, mut odd_words) = (Reading::default(), [0; 26], 0);
    family.lexicon().read(text, Style::Plain, &mut reading);
    reading.mark_repeats();
    for (word, len) in reading.words.iter().zip(reading.lens()) {
        let letters = &reading.letters[word.end - len..][..len.min(LONGEST_WORD)];
        for (sum, shift) in sums.iter_mut().zip(0..).filter(|_| !word.is_repeat) {
            let own = tables.score(letters, *word, shift, &mut [0; LONGEST_WORD]);
            *sum += own.min(HIGHEST - word.junk);
        }
        odd_words += u16::from(word.is_glued || len > LONGEST_WORD);
    }
    let most = sums.into_iter().max().unwrap_or(0);
    let gaps = std::array::from_fn(|lane| {
        sums.get(lane).map_or(u8::MAX, |sum| (most - sum).min(255) as u8)
    });
    let best = gaps.iter().position(|&gap| gap == 0).unwrap_or(0);
    let lead = (0..LANES).filter(|&lane| lane != best).map(|lane| gaps[lane]).min().unwrap_or(0);
    let (score, words) = ((most - reading.penalty) as i16, reading.words.len() as u16);
    Scores { gaps, score, best: best as u8, lead, words, odd_words }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::Options;
    use crate::score::Languages;

    #[test]
    fn rows_give_the_scores_of_the_plain_reading_whatever_the_table_holds() {
        let options =
            Options { lang: crate::model::Model::builtin("en,fr").unwrap(), ..Options::default() };
        let (languages, mut random) =
            (Languages::new(&options).unwrap(), fastrand::Rng::with_seed(1));
        let words: Vec<_> =
            include_str!("../../data/test/en-sentences.txt").split(' ').take(3000).collect();
        let glue = Vec::from_iter(" | | ||'|’|3| 7 |_|é|—|@|[|{|INTERNATIONALIZATIONs1".split('|'));
        let mut kernels: Vec<_> = Kernel::available()
            .map(|kernel| WordRows::new(kernel, &languages.families[0]).unwrap())
            .collect();
        let mut scored = 0;
        for round in 0..150 {
            let (mut text, mut ranges) = (String::new(), Vec::new());
            for _ in 0..random.usize(..20) {
                let (start, capitals) = (text.len(), [0, 3, 10][random.usize(..3)]);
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
            scored += results[0].iter().filter(|result| result.1.words > 0).count();
        }
        assert!(scored > 600, "{scored}");
    }
}
