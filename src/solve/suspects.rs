//! A quick measure of which messages could be partly shifted, so that few need a search for spans.

use super::verdict::{Texts, Verdict};
use crate::base::{Message, text::cut_at_a_gap};
use crate::config::Config;
use crate::kernel::{OddPairs, PairCounts, Shifted};
use crate::score::{GROUP, LONGEST_TEXT, Oddness, Scorer, WordTable, first_odd_pairs};
use crate::tuning::doubt::FEWEST_LETTERS;

pub struct Suspects<'a> {
    config: &'a Config,
    /// For each of the first languages, if they are written in A to Z. They are made on first use.
    odd_pairs: Option<Vec<OddPairs>>,
    /// For each message of the last scan: whether all its letter pairs are usual under its key.
    pub is_smooth: Vec<bool>,
    /// Parts of messages that word rows can take, with the numbers of their messages as `line`.
    pieces: Vec<Message>,
    table: WordTable,
}

impl<'a> Suspects<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self {
            config,
            odd_pairs: None,
            is_smooth: Vec::new(),
            pieces: Vec::new(),
            table: WordTable::default(),
        }
    }

    /// Fills in `is_smooth`. All but a few messages with a shifted stretch have an odd pair.
    pub fn scan(&mut self, texts: Texts, verdicts: &[Verdict]) {
        let odd_pairs = self
            .odd_pairs
            .get_or_insert_with(|| first_odd_pairs(&self.config.languages, Oddness::TELLING));
        let wanted = texts.messages.iter().zip(verdicts).map(|(message, verdict)| {
            let pairs =
                odd_pairs.get(usize::from(verdict.lang)).filter(|_| verdict.key.is_usual())?;
            Some(Shifted {
                pairs,
                shift: verdict.key.shift,
                start: message.start as usize,
                len: message.len(),
            })
        });
        let is_smooth = |counts: PairCounts, _| {
            (counts.odd == 0) & (counts.letters >= FEWEST_LETTERS) & counts.has_space
        };
        self.is_smooth.resize(texts.messages.len(), false);
        self.config.kernel.count_pairs(texts.bytes, wanted, is_smooth, &mut self.is_smooth);
    }

    /// The gain of one `text` that has this `verdict`.
    pub fn gain(&mut self, scorer: &mut Scorer, text: &[u8], verdict: Verdict) -> u8 {
        scorer.best_rival_gain(text, verdict.key, verdict.lang, &mut self.table)
    }

    /// Calls `each` with the number of a message among `numbers`, and with the most that a stretch gains
    /// under another shift than that of the message, up to 255. A long message has several calls.
    pub fn measure(
        &mut self,
        scorer: &mut Scorer,
        texts: Texts,
        verdicts: &[Verdict],
        numbers: &[u32],
        mut each: impl FnMut(usize, u8),
    ) {
        self.pieces.clear();
        for &number in numbers.iter().filter(|&&number| !verdicts[number as usize].key.is_planned) {
            let mut rest = texts.messages[number as usize].range();
            while !rest.is_empty() {
                let end = rest.start + cut_at_a_gap(&texts.bytes[rest.clone()], LONGEST_TEXT);
                self.pieces.push(Message::new(rest.start..end, number as usize));
                rest.start = end;
            }
        }
        let first_family = &self.config.languages.families[0];
        let mut last = (u32::MAX, 0_u8);
        for group in self.pieces.chunks(GROUP) {
            let mut gains = [None; GROUP];
            if let Some(rows) = &mut scorer.rows {
                rows.load(texts.bytes, group);
                for ((place, piece), gain) in group.iter().enumerate().zip(&mut gains) {
                    let Verdict { key, lang, .. } = verdicts[piece.line as usize];
                    if key.family == 0 && (texts.is_ascii || texts.bytes[piece.range()].is_ascii())
                    {
                        *gain = rows
                            .best_rival_gain(first_family.model_of(lang), place, key.shift)
                            .or(Some(0));
                    }
                }
            }
            for (piece, gain) in group.iter().zip(gains) {
                let Verdict { key, lang, .. } = verdicts[piece.line as usize];
                let gain = gain.unwrap_or_else(|| {
                    scorer.best_rival_gain(&texts.bytes[piece.range()], key, lang, &mut self.table)
                });
                // A stretch may lie across the edge between two pieces.
                let across = if last.0 == piece.line { gain.saturating_add(last.1) } else { gain };
                each(piece.line as usize, across);
                last = (piece.line, gain);
            }
        }
    }
}
