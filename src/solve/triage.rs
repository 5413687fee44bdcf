//! Which messages of a batch need more than their first verdict, apart from those that their
//! neighbours call into question.

use std::ops::Range;

use super::findings::Findings;
use super::other_ciphers::{ends_in_shifted_stop, looks_symbol_shifted};
use super::prior::Outlook;
use super::spans::{has_markup, opens_with_name};
use super::suspects::Suspects;
use super::verdict::{Detail, Standing, Texts, Verdict};
use crate::base::Eighths;
use crate::config::Config;
use crate::recipe::{Key, Recipe};
use crate::score::Scorer;
use crate::tuning::doubt::{CLEAR, LONGEST_RESCORED};
use crate::tuning::spans::MOST_FOR_A_CRIB;

/// What is to be done about one message. Most messages need nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct Needs {
    /// The message needs a decision, whatever a search for spans finds.
    pub is_open: bool,
    /// The message may get spans or a confidence, and needs its prior for that.
    pub is_wanted: bool,
    /// Spans and shifts of all symbols compete for the message from the start.
    pub is_searched: bool,
    /// The most that a stretch gains under another shift, up to 255, if that has been measured.
    pub gain: u8,
}

/// A batch with its first verdicts.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub texts: Texts<'a>,
    pub verdicts: &'a [Verdict],
    pub findings: &'a Findings,
    /// Each with the messages that it holds for.
    pub outlooks: &'a [(Range<usize>, Outlook<'a>)],
    /// How many of the first messages lie in the opening of their input.
    pub opening: usize,
    /// Whether each message stands alone, and whether any may be given spans.
    pub is_alone: bool,
    pub may_take_spans: bool,
}

pub struct Triage<'a> {
    config: &'a Config,
    detail: Detail,
    pub suspects: Suspects<'a>,
    /// For each message of the last batch.
    pub needs: Vec<Needs>,
    /// The numbers of the messages whose gains are measured.
    measured: Vec<u32>,
}

impl<'a> Triage<'a> {
    pub fn new(config: &'a Config, detail: Detail) -> Self {
        Self {
            config,
            detail,
            suspects: Suspects::new(config),
            needs: Vec::new(),
            measured: Vec::new(),
        }
    }

    /// Whether a message that is not open could still get spans, or needs its confidence worked out.
    #[inline]
    fn is_wanted(
        &self,
        text: &[u8],
        verdict: Verdict,
        needs: Needs,
        is_smooth: bool,
        outlook: &Outlook,
    ) -> bool {
        let Key { shift, is_planned, .. } = verdict.key;
        let gain = Eighths::from(needs.gain);
        let least =
            outlook.least_span_cost() - if self.config.has_cribs() { MOST_FOR_A_CRIB } else { 0 };
        let is_uneven = gain >= if shift == 0 { least * 3 / 4 } else { least / 2 };
        let looks_odd = || match is_smooth {
            true => ends_in_shifted_stop(text, shift) || opens_with_name(text),
            false => looks_symbol_shifted(text, shift) || has_markup(text),
        };
        let is_full = self.detail == Detail::Full;
        let needs_confidence = || {
            verdict.confidence == 0
                || (gain >= CLEAR / 2 && text.len() <= LONGEST_RESCORED)
                || outlook.languages.count() > 1
                    && (!is_smooth
                        || self.config.languages.expected_models().len() > 1
                        || outlook.sampled > 0)
                || !is_smooth && !text.is_ascii()
        };
        match verdict.standing {
            Standing::Left => false,
            _ if self.config.options.spans && self.config.is_beyond_caesar => !text.is_empty(),
            Standing::Blank => is_full && !text.is_ascii(),
            _ => {
                is_uneven
                    || is_planned
                    || (is_full && needs_confidence())
                    || (shift != 0 && looks_odd())
            }
        }
    }

    /// The numbers of the messages that need anything.
    pub fn needy(&self) -> Vec<usize> {
        let is_needy = |needs: &Needs| needs.is_open | needs.is_wanted;
        let mut numbers = Vec::new();
        // Most stretches have none, which vector code finds at once.
        for (stretch, first) in self.needs.chunks(32).zip((0..).step_by(32)) {
            if stretch.iter().fold(false, |found, needs| found | is_needy(needs)) {
                numbers.extend(
                    stretch
                        .iter()
                        .zip(first..)
                        .filter(|entry| is_needy(entry.0))
                        .map(|entry| entry.1),
                );
            }
        }
        numbers
    }

    /// Fills in `needs`.
    pub fn sort(&mut self, scorer: &mut Scorer, subject: Subject) {
        let Subject { texts, verdicts, findings, outlooks, opening, is_alone, may_take_spans } =
            subject;
        let config = self.config;
        let is_full = self.detail == Detail::Full;
        let is_scanned = is_full || is_alone;
        if is_scanned {
            self.suspects.scan(texts, verdicts);
        }
        self.needs.clear();
        self.needs.resize(verdicts.len(), Needs::default());
        let mut has_searched = false;
        for &index in &findings.uneven {
            self.needs[index as usize] =
                Needs { is_searched: true, gain: u8::MAX, ..Needs::default() };
        }
        let with_recipes = findings
            .recipes
            .iter()
            .map(|entry| &entry.0)
            .filter(|&&index| verdicts[index as usize].standing != Standing::Sure);
        for &index in findings.uneven.iter().chain(&findings.unexplained).chain(with_recipes) {
            self.needs[index as usize].is_open = true;
        }
        for (range, outlook) in outlooks {
            let needs = &mut self.needs[range.clone()];
            let verdicts = &verdicts[range.clone()];
            let searched = if config.options.spans || is_alone || outlook.shows_parts() {
                needs.len()
            } else {
                opening.saturating_sub(range.start)
            };
            needs.iter_mut().take(searched).for_each(|needs| needs.is_searched = true);
            has_searched |= searched > 0;
            if is_alone {
                // A message whose letter pairs are all usual under its key needs no words to back it.
                for ((needs, verdict), is_smooth) in
                    needs.iter_mut().zip(verdicts).zip(&self.suspects.is_smooth[range.clone()])
                {
                    needs.is_open |= !is_smooth & (verdict.key != Key::default());
                }
            } else if outlook.doubts_shifts() {
                for (needs, verdict) in needs.iter_mut().zip(verdicts) {
                    needs.is_open |= verdict.key != Key::default();
                }
            }
            // The first verdicts know nothing of which languages the sample has shown.
            let decided = if outlook.languages.count() > 1 {
                needs.len()
            } else {
                opening.saturating_sub(range.start)
            };
            for (needs, verdict) in needs.iter_mut().zip(verdicts).take(decided) {
                needs.is_open |= verdict.standing == Standing::Unsure;
            }
            for (needs, verdict) in
                needs.iter_mut().zip(verdicts).take_while(|_| !outlook.given.is_empty())
            {
                let is_allowed = verdict.key.is_planned
                    || outlook.given.contains(&Recipe::of_shift(verdict.key).rule);
                needs.is_open |= verdict.key.shift != 0 && !is_allowed;
            }
        }
        if !has_searched && !is_full {
            return;
        }

        let is_smooth = |suspects: &Suspects, index: usize| is_scanned && suspects.is_smooth[index];
        let is_measured = |&index: &usize| {
            let is_audited = is_full && config.can_see_spans && !is_smooth(&self.suspects, index);
            (is_audited || (self.needs[index].is_searched && may_take_spans))
                && verdicts[index].standing != Standing::Blank
        };
        self.measured.clear();
        self.measured.extend((0..verdicts.len()).filter(is_measured).map(|index| index as u32));
        self.suspects.measure(scorer, texts, verdicts, &self.measured, |index, gain| {
            self.needs[index].gain = self.needs[index].gain.max(gain);
        });
        for (range, outlook) in outlooks {
            for index in range.clone() {
                let needs = self.needs[index];
                let is_smooth = is_smooth(&self.suspects, index);
                let is_wanted = (is_full || needs.is_searched)
                    && self.is_wanted(texts.get(index), verdicts[index], needs, is_smooth, outlook);
                self.needs[index] = Needs { is_wanted, ..needs };
            }
        }
    }
}
