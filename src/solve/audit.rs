//! A second look at an answer. The best shift can be right beyond doubt, and the text still wrong:
//! part of it had another key, its punctuation was shifted too, or its script is unknown.

use super::cascade::{GROUP, Judge, is_final};
use super::odds;
use super::setup::Setup;
use super::solver::Texts;
use super::verdict::{CERTAIN, SUREST, Standing, Verdict, confidence};
use crate::base::bits::{BIT, Eighths};
use crate::base::text::{self, cut_at_a_gap};
use crate::base::{Flaw, Message};
use crate::cipher::Key;
use crate::kernel::{OddPairs, Swatch, Texture};
use crate::score::{LONGEST_TEXT, Oddness, Prose, Scores, Strip, WordRows, first_odd_pairs};

/// A stretch that gains this much under another key is as likely as not to have that key.
const RIVAL: Eighths = 26 * BIT;
/// Noise has chance words under several keys, so a flaw is reported only at these odds.
const PLAINLY_MIXED: f32 = 8.0;
/// In a short message, a letter that is drawn out like this sways both pairs and sequences to the
/// shift that makes it `l`, so the answer is worth no more than this.
const DRAWN_OUT: usize = 6;
const SWAYED: f32 = 0.8;
/// With fewer letters than this, a smooth texture says too little.
const FEWEST_LETTERS: u32 = 12;
/// What it costs to suppose that all symbols were shifted, and not just the letters.
const SYMBOLS: Eighths = 8 * BIT;
/// That is tried on this much of a message.
const SYMBOL_BYTES: usize = 96;
/// The most confidence for a text in an unknown script. It may well be plain, but nothing says so.
const FOREIGN: f32 = 0.25;

/// What a message's texture says under its key.
#[derive(Clone, Copy, Default)]
struct Look {
    is_smooth: bool,
    is_prose: bool,
}

pub struct Auditor<'a> {
    setup: &'a Setup,
    rows: Option<WordRows<'a>>,
    /// For each of the first languages, if they are written in A to Z.
    odd_pairs: Vec<OddPairs>,
    /// For each message.
    looks: Vec<Look>,
    strip: Strip<'a>,
    prose: Prose<'a>,
    /// Parts of messages that word rows can take, with their places in `suspects` as `line`.
    pieces: Vec<Message>,
    /// The messages that are looked into, each with the odds that part of it has another key.
    suspects: Vec<(usize, f32)>,
    room: Vec<u8>,
}

impl<'a> Auditor<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let (languages, kernel, (looks, pieces, suspects, room)) =
            (&setup.languages, setup.kernel, Default::default());
        let rows = WordRows::new(kernel, &languages.families[0]);
        let odd_pairs = first_odd_pairs(languages, Oddness::TELLING);
        let (strip, prose) = (Strip::new(languages, kernel), Prose::new(languages));
        Self { setup, rows, looks, strip, prose, pieces, suspects, odd_pairs, room }
    }

    /// Lowers the confidence of `verdicts` by the chance of a flaw. `flawed` is told of each message
    /// that very likely has one.
    pub fn audit(
        &mut self,
        texts: Texts,
        verdicts: &mut [Verdict],
        mut flawed: impl FnMut(usize, Flaw),
    ) {
        self.pick(texts, verdicts);
        let pieces = std::mem::take(&mut self.pieces);
        pieces.chunks(GROUP).for_each(|group| self.seek_rivals(texts, group, verdicts));
        self.pieces = pieces;
        for number in 0..self.suspects.len() {
            let (index, mixed) = self.suspects[number];
            let (text, verdict) = (texts.get(index), &mut verdicts[index]);
            let own = f32::from(verdict.confidence) / f32::from(CERTAIN);
            if verdict.key.is_planned && !self.setup.spans {
                continue;
            } else if let Some(flaw) = self.foreign(text) {
                verdict.confidence = confidence(own.min(FOREIGN));
                flawed(index, flaw);
                continue;
            } else if verdict.standing == Standing::Blank || verdict.key.is_planned {
                continue;
            }
            let is_drawn_out = |run: &[u8]| run.len() >= DRAWN_OUT && run[0].is_ascii_alphabetic();
            let is_swayed = text.len() <= SYMBOL_BYTES
                && verdict.key.shift != 0
                && text.chunk_by(u8::eq).any(is_drawn_out);
            let own = if is_swayed { own.min(SWAYED) } else { own };
            let symbols = self.symbols(text, verdict.key);
            verdict.confidence =
                confidence(own / (1.0 + mixed + symbols.map_or(0.0, |found| found.1)));
            match symbols {
                Some((flaw, 1.0..)) => flawed(index, flaw),
                _ if mixed >= PLAINLY_MIXED => flawed(index, Flaw::Mixed),
                _ => {}
            }
        }
    }

    /// Gives `verdict` the language that fits `text`, which a verdict on a key alone may lack.
    pub fn name_language(&self, text: &[u8], verdict: &mut Verdict) {
        if self.setup.languages.models.len() > 1 && !verdict.key.is_planned {
            verdict.lang =
                Judge::new(self.setup).language(text, verdict.key).unwrap_or(verdict.lang);
        }
    }

    /// Lists the messages that do not look like prose throughout, and the pieces to be read of them.
    fn pick(&mut self, texts: Texts, verdicts: &[Verdict]) {
        self.suspects.clear();
        self.pieces.clear();
        let has_rivals =
            !self.setup.spans && self.setup.languages.families[0].alphabet.keeps_case();
        let swatches = texts.messages.iter().zip(verdicts).map(|(message, verdict)| {
            let pairs = self.odd_pairs.get(usize::from(verdict.lang));
            let (start, len) = (message.start as usize, message.len());
            let swatch = |pairs| Swatch { pairs, shift: verdict.key.shift, start, len };
            pairs.filter(|_| verdict.key.is_usual()).map(swatch)
        });
        let look = |texture: Texture, len| Look {
            is_smooth: (texture.odd == 0) & (texture.letters >= FEWEST_LETTERS),
            is_prose: texture.has_space & texture.is_ascii & (2 * texture.letters as usize > len),
        };
        self.looks.resize(texts.messages.len(), Look::default());
        self.setup.kernel.feel(texts.bytes, swatches, look, &mut self.looks);
        for (index, (message, verdict)) in texts.messages.iter().zip(verdicts).enumerate() {
            let (key, len) = (verdict.key, message.len());
            let Look { is_smooth, is_prose } = self.looks[index];
            if is_smooth & is_prose & !ends_in_shifted_stop(texts.get(index), key.shift) {
                continue;
            }
            let mut rest = message.range();
            while has_rivals
                && !is_smooth
                && len >= 8
                && !rest.is_empty()
                && verdict.standing != Standing::Blank
                && !key.is_planned
            {
                let end = rest.start + cut_at_a_gap(&texts.bytes[rest.clone()], LONGEST_TEXT);
                self.pieces.push(Message::new(
                    std::mem::replace(&mut rest.start, end)..end,
                    self.suspects.len(),
                ));
            }
            self.suspects.push((index, 0.0));
        }
    }

    /// Looks in a group of pieces for stretches that read better under another key.
    fn seek_rivals(&mut self, texts: Texts, group: &[Message], verdicts: &mut [Verdict]) {
        if let Some(rows) = &mut self.rows {
            rows.load(texts.bytes, group);
        }
        for (number, piece) in group.iter().enumerate() {
            let (index, text) = (self.suspects[piece.line as usize].0, &texts.bytes[piece.range()]);
            let (verdict, len) = (&mut verdicts[index], texts.messages[index].len());
            let (key, models) = (verdict.key, &self.setup.languages.family(verdict.key).models);
            let model = models.iter().position(|model| model.0 == verdict.lang).unwrap_or(0);
            let mut rows = self.rows.as_mut().filter(|_| key.family == 0);
            let quick = rows.as_mut().and_then(|rows| rows.rival(model, number, key.shift));
            let rival = quick.unwrap_or_else(|| self.strip.rival(text, key, model));
            // The longer a message, the more often some word of it looks shifted by chance.
            let odds =
                odds::tempered(Eighths::from(rival) - RIVAL) / len.div_ceil(LONGEST_TEXT) as f32;
            self.suspects[piece.line as usize].1 +=
                if rival == u8::MAX { 16.0 * odds } else { odds };

            // Letter pairs alone may have given the highest confidence, and they are fooled by repeats.
            if let Some(rows) = rows
                && (verdict.standing, verdict.confidence) == (Standing::Sure, SUREST)
                && Eighths::from(rival) >= odds::CLEAR / 2
                && len <= 64
                && !self.setup.has_cribs()
            {
                let mut scores = [Scores::default(); GROUP];
                rows.score(model, &[number], &mut scores);
                let scores = &scores[number];
                if is_final(scores, text, None) {
                    let (keys, noise) = odds::totals(scores.score.into(), &scores.gaps);
                    let own = odds::BY_GAP[usize::from(scores.gaps[usize::from(key.shift)])];
                    verdict.confidence = confidence(own as f32 / (keys + noise));
                }
            }
        }
    }

    /// The script of `text`, if most of its letters are unknown to every language.
    fn foreign(&self, text: &[u8]) -> Option<Flaw> {
        let families = &self.setup.languages.families;
        if text.is_ascii() && families[0].opens[usize::from(b'e')] {
            return None;
        }
        let (mut known, mut unknown, mut last) = (0, 0, ' ');
        for c in text::chars(text).filter(|c| c.is_alphabetic()) {
            match families.iter().any(|family| family.lexicon().is_letter(c)) {
                true => known += 1,
                false => (unknown, last) = (unknown + 1, c),
            }
        }
        (unknown > known).then_some(match last {
            'A'..='z' => Flaw::Latin,
            'А'..='я' | 'Ё' | 'ё' => Flaw::Cyrillic,
            _ => Flaw::Script,
        })
    }

    /// The odds that `text` was shifted over all printable symbols, if its look suggests that.
    #[inline]
    fn symbols(&mut self, text: &[u8], key: Key) -> Option<(Flaw, f32)> {
        if !self.setup.languages.family(key).alphabet.is_latin() {
            return None;
        }
        let (opening, shift) = (&text[..text.len().min(SYMBOL_BYTES)], key.shift);
        // ROT47 turns the small letters into these.
        let (turned, printed) = opening.iter().take(24).fold((0, 0), |(turned, printed), byte| {
            (turned + u8::from((b'2'..=b'K').contains(byte)), printed + u8::from(*byte != b' '))
        });
        let around_space = [shift, shift + 95 - 26];
        let (flaw, first, shifts) = if 3 * turned > 2 * printed {
            (Flaw::Symbols, b'!', [47; 2])
        } else if shift == 0 {
            return None;
        } else if !opening.contains(&b' ')
            && opening.len() >= FEWEST_LETTERS as usize
            && around_space.iter().any(|far| opening.contains(&(b' ' + far)))
        {
            (Flaw::SymbolsAndSpaces, b' ', around_space)
        } else if ends_in_shifted_stop(text, shift) {
            (Flaw::Symbols, b'!', [shift; 2])
        } else {
            return None;
        };
        self.compare(opening, shift, first, shifts).map(|odds| (flaw, odds))
    }

    /// The odds of `shifts` over the symbols from `first` to `~`, against `shift` over the letters.
    #[inline(never)]
    fn compare(&mut self, text: &[u8], shift: u8, first: u8, shifts: [u8; 2]) -> Option<f32> {
        let back = |byte: u8, first: u8, len: u8, shift: u8| match byte.wrapping_sub(first) {
            place if place < len => first + (place + len - shift) % len,
            _ => byte,
        };
        self.room.clear();
        self.room
            .extend(text.iter().map(|&byte| back(back(byte, b'a', 26, shift), b'A', 26, shift)));
        let (own, mut odds) = (self.prose.cost(&self.room).total, None);
        for &other in &shifts[..1 + usize::from(shifts[0] != shifts[1])] {
            self.room.truncate(text.len());
            self.room.extend(text.iter().map(|&byte| back(byte, first, b'~' + 1 - first, other)));
            let (ours, theirs) = self.room.split_at(text.len());
            // It explains nothing unless it gives words.
            if let Some(cost) = (ours != theirs)
                .then(|| self.prose.cost(theirs))
                .filter(|cost| odds::is_language(cost.score))
            {
                *odds.get_or_insert(0.0) += odds::tempered(own - cost.total - SYMBOLS);
            }
        }
        odds
    }
}

/// Whether the last byte is what `shift` makes of a full stop, and is no usual ending itself.
#[inline]
fn ends_in_shifted_stop(text: &[u8], shift: u8) -> bool {
    (1..17).contains(&shift) & (text.last() == Some(&b'.'.wrapping_add(shift)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Kernel;

    #[test]
    fn word_rows_and_strips_find_the_same_rivals() {
        let (setup, mut random) = (Setup::english(), fastrand::Rng::with_seed(3));
        let words: Vec<_> =
            include_str!("../../data/test/en-sentences.txt").split_whitespace().collect();
        let mut strip = Strip::new(&setup.languages, Kernel::Table);
        for kernel in Kernel::available() {
            let mut rows = WordRows::new(kernel, &setup.languages.families[0]).unwrap();
            for _ in 0..300 {
                let some = &words[random.usize(..words.len() - 9)..][..random.usize(1..9)];
                let text: String = some
                    .iter()
                    .map(|word| {
                        crate::encode(word, random.i64(0..9) / 8)
                            + [" ", "", "3"][random.usize(..3)]
                    })
                    .collect();
                let key = Key::caesar(0, random.u8(0..2));
                rows.load(text.as_bytes(), &[Message::new(0..text.len(), 0)]);
                if let Some(rival) = rows.rival(0, 0, key.shift) {
                    assert_eq!(rival, strip.rival(text.as_bytes(), key, 0), "{kernel} {text}");
                }
            }
        }
    }
}
