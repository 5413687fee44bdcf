//! Quick tests of which messages could be partly shifted, so that few need a search for spans.
//!
//! The cheaper test looks for an odd letter pair under the message's key. The dearer test measures
//! the message's [`RivalGains`].

use super::cascade::is_fluent;
use super::verdict::{Texts, Verdict};
use crate::base::{Message, text::cut_at_a_gap};
use crate::config::Config;
use crate::kernel::{OddPairs, PairCounts, Shifted};
use crate::recipe::Key;
use crate::score::{
    GROUP, LONGEST_TEXT, Oddness, RivalGains, Scorer, Scores, WordRows, WordTable, first_odd_pairs,
};
use crate::tuning::doubt::FEWEST_LETTERS;

/// The opening of a message, as word rows have read it in the first language.
pub struct ReadOpening<'r, 'a> {
    /// This is `None` if the run has no word rows, so that nothing was read.
    rows: Option<&'r mut WordRows<'a>>,
    /// The place of the opening in the group that `rows` hold.
    place: usize,
    scores: &'r Scores,
    /// The shift of the message's first verdict.
    shift: u8,
    text: &'r [u8],
}

impl ReadOpening<'_, '_> {
    /// Whether the message's shift is the best one for the words, and makes them fluent.
    pub fn is_fluent(&self) -> bool {
        self.scores.best == self.shift && is_fluent(self.scores.score.into(), self.text)
    }

    pub fn rival_gains(&mut self) -> RivalGains {
        let rows = self.rows.as_mut();
        rows.map(|rows| rows.rival_gains(0, self.place, self.shift)).unwrap_or_default()
    }
}

pub struct Suspects<'a> {
    config: &'a Config,
    /// The odd pairs of each of the first languages, if those are written in A to Z. The tables are
    /// made on first use.
    odd_pairs: Option<Vec<OddPairs>>,
    /// For each message of the last scan: the most letter pairs that are odd under its key within
    /// some 64 bytes. Those of a shifted stretch lie close together, and those of names are
    /// scattered. This is `None` unless the message has enough letters, and a space, for that to
    /// count.
    pub odd_counts: Vec<Option<u8>>,
    /// The messages that are being measured, cut into pieces that word rows can take.
    pieces: Vec<Message>,
    /// For each of the `pieces`: the number of the message that it was cut from.
    piece_owners: Vec<u32>,
    /// Working memory for the pieces that word rows cannot read.
    table: WordTable,
}

impl<'a> Suspects<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self {
            config,
            odd_pairs: None,
            odd_counts: Vec::new(),
            pieces: Vec::new(),
            piece_owners: Vec::new(),
            table: WordTable::default(),
        }
    }

    /// Fills in `odd_counts`. Nearly every message with a shifted stretch has an odd pair. The
    /// counts of the first messages are `known` already.
    pub fn scan(&mut self, texts: Texts, verdicts: &[Verdict], known: &[Option<u8>]) {
        let later = self.count_odd_pairs(texts, verdicts, known.len()..texts.messages.len());
        self.odd_counts.clear();
        self.odd_counts.extend(known.iter().chain(&later));
    }

    /// The entries of `odd_counts` for the messages with these `numbers`, under the key and
    /// language of their `verdicts`.
    pub fn count_odd_pairs(
        &mut self,
        texts: Texts,
        verdicts: &[Verdict],
        numbers: impl ExactSizeIterator<Item = usize>,
    ) -> Vec<Option<u8>> {
        let mut counts = vec![None; numbers.len()];
        let odd_pairs = self
            .odd_pairs
            .get_or_insert_with(|| first_odd_pairs(&self.config.languages, Oddness::TELLING));
        let shifted = numbers.map(|number| {
            let message = texts.messages[number];
            let verdict = verdicts[number];
            let pairs =
                odd_pairs.get(usize::from(verdict.lang)).filter(|_| verdict.key.is_usual())?;
            Some(Shifted {
                pairs,
                shift: verdict.key.shift,
                start: message.start as usize,
                len: message.len(),
            })
        });
        let odd_count = |counts: PairCounts, _| {
            ((counts.letters >= FEWEST_LETTERS) & counts.has_space)
                .then_some(counts.odd_together as u8)
        };
        self.config.kernel.count_pairs(texts.bytes, shifted, odd_count, &mut counts);
        counts
    }

    /// The rival gains of one `text`, which is taken to have this `key` and language.
    pub fn rival_gains(
        &mut self,
        scorer: &mut Scorer,
        text: &[u8],
        key: Key,
        lang: u8,
    ) -> RivalGains {
        scorer.rival_gains(text, key, lang, &mut self.table)
    }

    /// Measures the messages with these `numbers`, but for those whose key is planned. `each` is
    /// called with a message's number and rival gains, once for each piece of the message.
    pub fn measure(
        &mut self,
        scorer: &mut Scorer,
        texts: Texts,
        verdicts: &[Verdict],
        numbers: &[u32],
        mut each: impl FnMut(usize, RivalGains),
    ) {
        self.cut_into_pieces(texts, verdicts, numbers);
        let mut last_owner = u32::MAX;
        let mut last_gain = RivalGains::default();
        for (pieces, owners) in self.pieces.chunks(GROUP).zip(self.piece_owners.chunks(GROUP)) {
            let gains = self.gains_by_rows(scorer, texts, verdicts, pieces, owners);
            for ((piece, &owner), gain) in pieces.iter().zip(owners).zip(gains) {
                let Verdict { key, lang, .. } = verdicts[owner as usize];
                let gain = gain.unwrap_or_else(|| {
                    scorer.rival_gains(&texts.bytes[piece.range()], key, lang, &mut self.table)
                });
                // A stretch may lie across the edge between two pieces.
                let across = if owner == last_owner { last_gain.joined(gain) } else { gain };
                each(owner as usize, across);
                last_owner = owner;
                last_gain = gain;
            }
        }
    }

    /// Reads up to `most` bytes of the messages with these `numbers` in the first language. `each`
    /// is called with each number and what was read.
    pub fn read_openings(
        &self,
        scorer: &mut Scorer,
        texts: Texts,
        verdicts: &[Verdict],
        numbers: &[u32],
        most: usize,
        mut each: impl FnMut(usize, &mut ReadOpening),
    ) {
        let places: [usize; GROUP] = std::array::from_fn(|place| place);
        let mut openings = [Message::default(); GROUP];
        let mut scores = [Scores::default(); GROUP];
        for group in numbers.chunks(GROUP) {
            for (opening, &number) in openings.iter_mut().zip(group) {
                let start = texts.messages[number as usize].start as usize;
                let len = cut_at_a_gap(texts.get(number as usize), most.min(LONGEST_TEXT));
                *opening = Message::new(start..start + len, 0);
            }
            if let Some(rows) = &mut scorer.rows {
                rows.load(texts.bytes, &openings[..group.len()]);
                rows.score(0, &places[..group.len()], &mut scores);
            }
            for (place, &number) in group.iter().enumerate() {
                let mut opening = ReadOpening {
                    rows: scorer.rows.as_mut(),
                    place,
                    scores: &scores[place],
                    shift: verdicts[number as usize].key.shift,
                    text: &texts.bytes[openings[place].range()],
                };
                each(number as usize, &mut opening);
            }
        }
    }

    /// Fills in `pieces` and `piece_owners` from the messages with these `numbers`.
    #[inline]
    fn cut_into_pieces(&mut self, texts: Texts, verdicts: &[Verdict], numbers: &[u32]) {
        self.pieces.clear();
        self.piece_owners.clear();
        for &number in numbers.iter().filter(|&&number| !verdicts[number as usize].key.is_planned) {
            let mut rest = texts.messages[number as usize].range();
            while !rest.is_empty() {
                let end = rest.start + cut_at_a_gap(&texts.bytes[rest.clone()], LONGEST_TEXT);
                self.pieces.push(Message::new(rest.start..end, 0));
                self.piece_owners.push(number);
                rest.start = end;
            }
        }
    }

    /// The rival gains of up to [`GROUP`] `pieces`, by word rows. A piece has `None` if word rows
    /// cannot read it, since they know only ASCII and the first alphabet.
    #[inline]
    fn gains_by_rows(
        &self,
        scorer: &mut Scorer,
        texts: Texts,
        verdicts: &[Verdict],
        pieces: &[Message],
        owners: &[u32],
    ) -> [Option<RivalGains>; GROUP] {
        let mut gains = [None; GROUP];
        let Some(rows) = &mut scorer.rows else { return gains };
        let first_family = &self.config.languages.families[0];
        rows.load(texts.bytes, pieces);
        for (place, ((piece, &owner), gain)) in
            pieces.iter().zip(owners).zip(&mut gains).enumerate()
        {
            let Verdict { key, lang, .. } = verdicts[owner as usize];
            if key.family == 0 && (texts.is_ascii || texts.bytes[piece.range()].is_ascii()) {
                let model = first_family.model_of(lang);
                *gain = Some(rows.rival_gains(model, place, key.shift));
            }
        }
        gains
    }
}
