//! A second look at an answer. The best shift can be right beyond doubt, and the text still wrong:
//! part of it had another key, its punctuation was shifted too, or its script is unknown.

use super::cascade::is_final;
use super::odds;
use super::setup::Setup;
use super::verdict::{SUREST, Standing, Texts, Verdict, confidence, probability};
use super::wide::Search;
use crate::base::{Eighths, Flaw, Message, text, text::cut_at_a_gap};
use crate::cipher::Key;
use crate::kernel::{OddPairs, PairCounts, Shifted};
use crate::options::Cipher;
use crate::score::{GROUP, LONGEST_TEXT, Oddness, Scores, WordScores, first_odd_pairs};
use crate::tuning::doubt::*;

/// A shift of all symbols is tried on this much of a message.
const SYMBOL_BYTES: usize = 96;

/// What a message's pairs say under its key.
#[derive(Clone, Copy, Default)]
struct Scanned {
    is_smooth: bool,
    is_prose: bool,
}

pub struct Auditor<'a> {
    setup: &'a Setup,
    /// For each of the first languages, if they are written in A to Z.
    odd_pairs: Vec<OddPairs>,
    /// For each message.
    looks: Vec<Scanned>,
    /// For shifts of all symbols, where those have not been searched. Made on first use.
    search: Option<Search<'a>>,
    /// Parts of messages that word rows can take, with their places in `suspects` as `line`.
    pieces: Vec<Message>,
    /// The messages that are looked into, each with the odds that part of it has another key.
    suspects: Vec<(usize, f32)>,
    flaws: Flaws,
}

type Flaws = Vec<(usize, Flaw)>;

/// The opening of `text` that may be a name or a label, and the prior of its being plain.
#[inline]
fn label(text: &[u8]) -> Option<(&[u8], Eighths)> {
    let opening = &text[..text.len().min(LABEL_BYTES)];
    let ends_label =
        |&at: &usize| opening[at] == b'>' || opening[..at].iter().any(u8::is_ascii_alphabetic);
    let end = memchr::memchr2_iter(b'>', b':', opening).find(ends_label)?;
    let lead = opening.iter().take_while(|byte| !byte.is_ascii_alphabetic()).count();
    let is_name = opening[..lead.min(end)].contains(&b'<');
    Some((&opening[..end], if is_name && opening[end] == b'>' { PLAIN_NAME } else { PLAIN_LABEL }))
}

impl<'a> Auditor<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let (odd_pairs, (looks, pieces, suspects, flaws)) =
            (first_odd_pairs(&setup.languages, Oddness::TELLING), Default::default());
        Self { setup, odd_pairs, looks, search: None, pieces, suspects, flaws }
    }

    /// The place of the language of `verdict` among its family's.
    fn model(&self, verdict: Verdict) -> usize {
        let models = &self.setup.languages.family(verdict.key).models;
        models.iter().position(|model| model.0 == verdict.lang).unwrap_or(0)
    }

    pub fn audit(
        &mut self,
        words: &mut WordScores,
        texts: Texts,
        verdicts: &mut [Verdict],
    ) -> &Flaws {
        self.flaws.clear();
        self.pick(texts, verdicts);
        let pieces = std::mem::take(&mut self.pieces);
        pieces.chunks(GROUP).for_each(|group| self.seek_rivals(words, texts, group, verdicts));
        self.pieces = pieces;
        for number in 0..self.suspects.len() {
            let (index, mut mixed) = self.suspects[number];
            let (text, verdict) = (texts.get(index), &mut verdicts[index]);
            let (own, key) = (probability(verdict.confidence) as f32, verdict.key);
            if let Some(flaw) = self.foreign(text) {
                verdict.confidence = confidence(own.min(FOREIGN));
                self.flaws.push((index, flaw));
                continue;
            } else if verdict.standing == Standing::Blank {
                continue;
            }
            let is_drawn_out = |run: &[u8]| run.len() >= DRAWN_OUT && run[0].is_ascii_alphabetic();
            let is_swayed = text.len() <= SYMBOL_BYTES
                && key.shift != 0
                && text.chunk_by(u8::eq).any(is_drawn_out);
            let own = if is_swayed { own.min(SWAYED) } else { own };
            if let Some((label, prior)) =
                label(text).filter(|label| key.shift != 0 && label.0.len() + 2 < text.len())
                && self.setup.languages.family(key).alphabet.keeps_case()
                && label.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
            {
                mixed +=
                    odds::tempered(words.gain_as_plain(label, key, self.model(*verdict)) - prior);
            }
            let (flaw, symbols) = self.symbols(text, key).unwrap_or_default();
            verdict.confidence = confidence(own * (1.0 - symbols) / (1.0 + mixed));
            let flaw =
                flaw.or((mixed >= PLAINLY_MIXED && !self.setup.spans).then_some(Flaw::Mixed));
            self.flaws.extend(flaw.map(|flaw| (index, flaw)));
        }
        &self.flaws
    }

    /// Lists the messages that do not look like prose throughout, and the pieces to be read of them.
    fn pick(&mut self, texts: Texts, verdicts: &[Verdict]) {
        self.suspects.clear();
        self.pieces.clear();
        let has_rivals = self.setup.languages.families[0].alphabet.keeps_case();
        let wanted = texts.messages.iter().zip(verdicts).map(|(message, verdict)| {
            let pairs = self.odd_pairs.get(usize::from(verdict.lang));
            let (start, len) = (message.start as usize, message.len());
            let shifted = |pairs| Shifted { pairs, shift: verdict.key.shift, start, len };
            // Whoever asks for spans expects short ones, which this scan often misses.
            pairs.filter(|_| verdict.key.is_usual() && !self.setup.spans).map(shifted)
        });
        let look = |counts: PairCounts, len| Scanned {
            is_smooth: (counts.odd == 0) & (counts.letters >= FEWEST_LETTERS),
            is_prose: counts.has_space & counts.is_ascii & (2 * counts.letters as usize > len),
        };
        self.looks.resize(texts.messages.len(), Scanned::default());
        self.setup.kernel.count_pairs(texts.bytes, wanted, look, &mut self.looks);
        for (index, (message, verdict)) in texts.messages.iter().zip(verdicts).enumerate() {
            let (key, len) = (verdict.key, message.len());
            let Scanned { is_smooth, is_prose } = self.looks[index];
            let text = texts.get(index);
            if key.is_planned
                || (is_smooth & is_prose & !ends_in_shifted_stop(text, key.shift)
                    && (key.shift == 0 || label(text).is_none()))
            {
                continue;
            }
            let mut rest = message.range();
            let is_read =
                has_rivals && !is_smooth && len >= 8 && verdict.standing != Standing::Blank;
            while is_read && !rest.is_empty() {
                let end = rest.start + cut_at_a_gap(&texts.bytes[rest.clone()], LONGEST_TEXT);
                let piece = std::mem::replace(&mut rest.start, end)..end;
                self.pieces.push(Message::new(piece, self.suspects.len()));
            }
            self.suspects.push((index, 0.0));
        }
    }

    /// Looks in a group of pieces for stretches that read better under another key.
    fn seek_rivals(
        &mut self,
        words: &mut WordScores,
        texts: Texts,
        group: &[Message],
        verdicts: &mut [Verdict],
    ) {
        words.load(texts.bytes, group);
        for (number, piece) in group.iter().enumerate() {
            let (index, text) = (self.suspects[piece.line as usize].0, &texts.bytes[piece.range()]);
            let (verdict, len) = (&mut verdicts[index], texts.messages[index].len());
            let (key, model) = (verdict.key, self.model(*verdict));
            let rival = words.rival(text, Some(number), key, model);
            // The longer a message, the more often some word of it looks shifted by chance.
            let even = if self.setup.spans { crate::tuning::spans::MISSED } else { RIVAL };
            let odds =
                odds::tempered(Eighths::from(rival) - even) / len.div_ceil(LONGEST_TEXT) as f32;
            self.suspects[piece.line as usize].1 +=
                if rival == u8::MAX { 16.0 * odds } else { odds };

            // Letter pairs alone may have given the highest confidence, and they are fooled by repeats.
            if let Some(rows) = words.rows.as_mut().filter(|_| key.family == 0)
                && (verdict.standing, verdict.confidence) == (Standing::Sure, SUREST)
                && Eighths::from(rival) >= CLEAR / 2
                && len <= 64
                && !self.setup.has_cribs()
            {
                let mut scores = [Scores::default(); GROUP];
                rows.score(model, &[number], &mut scores);
                let scores = &scores[number];
                if is_final(scores, text, None) {
                    verdict.confidence =
                        odds::of_lane(scores.score.into(), &scores.gaps, key.shift);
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
        // Latin-1 has a few bytes that are not UTF-8, and raw data is mostly those.
        if 2 * text::stray_bytes(text) > text.len() + 2 {
            return Some(Flaw::Script);
        }
        (unknown > known).then_some(match last {
            'A'..='z' => Flaw::Latin,
            'А'..='я' | 'Ё' | 'ё' => Flaw::Cyrillic,
            _ => Flaw::Script,
        })
    }

    /// If its look suggests that `text` was shifted over all printable symbols: the flaw, if that is
    /// its likeliest reading, and the chance of that.
    #[inline]
    fn symbols(&mut self, text: &[u8], key: Key) -> Option<(Option<Flaw>, f32)> {
        let (opening, shift) = (&text[..text.len().min(SYMBOL_BYTES)], key.shift);
        // ROT47 turns the small letters into these.
        let (turned, printed) = opening.iter().take(24).fold((0, 0), |(turned, printed), byte| {
            (turned + u8::from((b'2'..=b'K').contains(byte)), printed + u8::from(*byte != b' '))
        });
        let lacks_spaces = || {
            opening.len() >= FEWEST_LETTERS as usize
                && !opening.contains(&b' ')
                && [shift, shift + 95 - 26].iter().any(|far| opening.contains(&(b' ' + far)))
        };
        let is_open =
            !self.setup.ciphers.is_wide && self.setup.languages.family(key).alphabet.is_latin();
        if !is_open
            || !(3 * turned > 2 * printed
                || (shift != 0 && (ends_in_shifted_stop(text, shift) || lacks_spaces())))
        {
            return None;
        }
        let search = self.search.get_or_insert_with(|| Search::new(self.setup));
        search.ciphers = &[Cipher::Ascii94, Cipher::Ascii95];
        let best = search.run(search.parts(text), Some(key));
        let flaw = match best.map(|best| best.recipe.rule.cipher) {
            Some(Cipher::Ascii94) => Some(Flaw::Symbols),
            Some(Cipher::Ascii95) => Some(Flaw::SymbolsAndSpaces),
            _ => None,
        };
        let others = search.judge.readings.iter().filter(|reading| reading.recipe.key().is_planned);
        let chance: f64 = others.map(|reading| probability(reading.confidence)).sum();
        Some((flaw, chance.min(1.0) as f32))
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
    fn word_rows_and_plain_words_find_the_same_rivals() {
        let (setup, mut random) = (Setup::english(), fastrand::Rng::with_seed(3));
        let words: Vec<_> =
            include_str!("../../data/test/en-sentences.txt").split_whitespace().collect();
        let mut scored = WordScores::new(&setup.languages, Kernel::Table);
        for kernel in Kernel::available() {
            let mut quick = WordScores::new(&setup.languages, kernel);
            for _ in 0..300 {
                let some = &words[random.usize(..words.len() - 9)..][..random.usize(1..9)];
                let hide = |word: &&str| {
                    crate::encode(word, random.i64(0..9) / 8) + [" ", "", "3"][random.usize(..3)]
                };
                let text = String::from_iter(some.iter().map(hide));
                let key = Key::caesar(0, random.u8(0..2));
                quick.load(text.as_bytes(), &[Message::new(0..text.len(), 0)]);
                let rival = quick.rival(text.as_bytes(), Some(0), key, 0);
                assert_eq!(rival, scored.rival(text.as_bytes(), None, key, 0), "{kernel} {text}");
            }
        }
    }
}
