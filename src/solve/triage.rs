//! Which messages of a batch need more than their first verdict.
//!
//! The triage goes by each message itself, by the options and by the sample of the input. The
//! messages that their neighbours call into question are found apart, in `context/trend.rs`.

use super::findings::Findings;
use super::other_ciphers::{ends_in_shifted_stop, looks_like_a_code, looks_symbol_shifted};
use super::outlook::OutlookRange;
use super::spans::{has_markup, opens_with_name};
use super::suspects::Suspects;
use super::verdict::{Detail, Standing, Texts, Verdict};
use crate::base::Eighths;
use crate::base::mask::{MASK_BITS, places};
use crate::base::text::is_ascii;
use crate::config::Config;
use crate::recipe::{Key, Recipe};
use crate::score::{RivalGains, Scorer};
use crate::tuning::context::{DEAREST_LANGUAGE, UNEXPECTED_SPAN};
use crate::tuning::doubt::{BYTES_FOR_AN_ODD_PAIR, CLEAR, LONGEST_RESCORED};
use crate::tuning::spans::{DEAR_SPAN, DEAREST_SPAN, MOST_FOR_A_CRIB, SHORTEST_PARTED};

/// The number of bytes at the start of a message whose words show its language.
const TELLING_BYTES: usize = 48;

/// What the second pass is to do about one message. Most messages need nothing.
// With this alignment, the needs of a message are loaded as one number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, align(8))]
pub struct Needs {
    /// The message needs a decision, whatever a search for spans finds.
    pub is_open: bool,
    /// The message may get spans or a confidence, and needs its prior for that.
    pub may_be_revised: bool,
    /// Spans and shifts of all symbols compete for the message from the start.
    pub is_searched: bool,
    /// Nothing has shown that the message is in the language of its first verdict.
    pub may_be_in_other_language: bool,
    /// What stretches of the message gain under other shifts. The gains are 0 unless they were
    /// measured.
    pub gains: RivalGains,
}

/// Whether the confidence of the first `verdict` on `text` must be worked out: either the first
/// pass gave none, or the message is short and a stretch of it reads better under another shift.
#[inline]
pub fn has_doubtful_confidence(verdict: Verdict, needs: Needs, text: &[u8]) -> bool {
    verdict.confidence == 0
        || (Eighths::from(needs.gains.any) >= CLEAR / 2 && text.len() <= LONGEST_RESCORED)
}

/// Whether `text`, which has `odd_count` odd pairs under its `shift`, has signs that the shift took
/// in the marks too, or left out names and markup. If all pairs are usual, only the plainest signs
/// count.
#[inline]
pub fn looks_odd(text: &[u8], shift: u8, odd_count: Option<u8>) -> bool {
    match odd_count {
        _ if shift == 0 => false,
        Some(0) => ends_in_shifted_stop(text, shift) || opens_with_name(text),
        _ => looks_symbol_shifted(text, shift) || has_markup(text),
    }
}

/// A batch with its first verdicts.
#[derive(Clone, Copy)]
pub struct TriageInput<'a> {
    pub texts: Texts<'a>,
    pub verdicts: &'a [Verdict],
    pub findings: &'a Findings,
    /// The outlooks of all the messages, in order.
    pub outlooks: &'a [OutlookRange<'a>],
    /// How many of the first messages lie in the opening of their input.
    pub opening: usize,
    /// Whether each message is decided without its neighbours.
    pub is_alone: bool,
    /// Whether any message may be written with spans.
    pub may_take_spans: bool,
}

/// What the triage needs of an outlook, worked out once for all the messages that share it.
#[derive(Clone, Copy)]
struct Expectation {
    /// The least that a span can cost, after any bonus for a crib.
    span_cost: Eighths,
    has_other_languages: bool,
    is_sampled: bool,
    is_alone: bool,
}

pub struct Triage<'a> {
    config: &'a Config,
    detail: Detail,
    /// A bit for each language number, which is set if the language is in a national family.
    national_languages: u32,
    pub suspects: Suspects<'a>,
    /// What each message of the last batch needs.
    pub needs: Vec<Needs>,
    /// The numbers of the messages whose words are being read.
    measured: Vec<u32>,
}

impl<'a> Triage<'a> {
    pub fn new(config: &'a Config, detail: Detail) -> Self {
        let national = config.languages.national().flat_map(|(_, family)| &family.models);
        Self {
            config,
            detail,
            national_languages: national.fold(0, |bits, own| bits | 1 << own.lang),
            suspects: Suspects::new(config),
            needs: Vec::new(),
            measured: Vec::new(),
        }
    }

    /// Fills in [`needs`](Self::needs) for the batch `input`.
    pub fn assess(&mut self, scorer: &mut Scorer, input: TriageInput) {
        let is_full = self.detail == Detail::Full;
        self.suspects.odd_counts.clear();
        self.needs.clear();
        self.needs.resize(input.verdicts.len(), Needs::default());
        self.open_by_findings(input.findings, input.verdicts);
        let mut has_searched = false;
        for range in input.outlooks {
            has_searched |= self.mark_searched(&input, range);
        }
        if has_searched || is_full {
            self.suspects.scan(input.texts, input.verdicts, &input.findings.odd_counts_in_opening);
            self.measure_rival_gains(scorer, &input);
            self.mark_revisable(&input);
        }
        for range in input.outlooks {
            self.open_by_outlook(&input, range);
            self.open_for_own_letters(&input, range);
        }
        if is_full && input.is_alone && self.config.languages.costs.count() > 1 {
            self.mark_other_languages(scorer, &input);
        }
        for &index in &input.findings.unsearched {
            self.needs[index as usize].may_be_revised = true;
        }
    }

    /// The numbers of the messages that the second pass must visit.
    pub fn needy(&self) -> Vec<usize> {
        let is_needy = |needs: &Needs| needs.is_open | needs.may_be_revised;
        let mut numbers = Vec::new();
        for (chunk, first) in self.needs.chunks(MASK_BITS).zip((0..).step_by(MASK_BITS)) {
            // Most chunks have no needy message. A fold with no early exit finds that out in vector
            // code.
            if chunk.iter().fold(false, |found, needs| found | is_needy(needs)) {
                let needy =
                    chunk.iter().rfold(0, |mask, needs| mask << 1 | u32::from(is_needy(needs)));
                numbers.extend(places(needy).map(|place| first + place));
            }
        }
        numbers
    }

    /// Opens the messages that the first pass has flagged, and the unsure ones that may be under
    /// another cipher.
    #[inline]
    fn open_by_findings(&mut self, findings: &Findings, verdicts: &[Verdict]) {
        for &index in &findings.uneven {
            let gains = RivalGains { any: u8::MAX, plain: u8::MAX };
            self.needs[index as usize] = Needs { is_searched: true, gains, ..Needs::default() };
        }
        let with_recipes = findings
            .recipes
            .iter()
            .map(|(index, _)| index)
            .filter(|&&index| verdicts[index as usize].standing != Standing::Sure);
        for &index in findings.uneven.iter().chain(&findings.unexplained).chain(with_recipes) {
            self.needs[index as usize].is_open = true;
        }
    }

    /// Marks the messages of `range` that are searched for spans: all of them if there is reason to
    /// expect spans, and otherwise those in the opening. Returns whether any are searched.
    #[inline]
    fn mark_searched(&mut self, input: &TriageInput, range: &OutlookRange) -> bool {
        let needs = &mut self.needs[range.messages.clone()];
        let count = if self.config.options.spans || input.is_alone || range.outlook.shows_parts() {
            needs.len()
        } else {
            input.opening.saturating_sub(range.messages.start)
        };
        needs.iter_mut().take(count).for_each(|needs| needs.is_searched = true);
        count > 0
    }

    /// Opens the messages of `range` whose first verdict their outlook casts doubt on.
    #[inline]
    fn open_by_outlook(&mut self, input: &TriageInput, range: &OutlookRange) {
        let OutlookRange { messages, outlook } = range;
        let needs = &mut self.needs[messages.clone()];
        let verdicts = &input.verdicts[messages.clone()];
        if input.is_alone {
            // With no neighbours to back its key, a message needs letter pairs that are nearly all
            // usual, or else words of which none reads much better under another key.
            for ((needs, verdict), index) in needs.iter_mut().zip(verdicts).zip(messages.clone()) {
                let has_rival = Eighths::from(needs.gains.any) >= CLEAR;
                let most_odd = (input.texts.messages[index].len() / BYTES_FOR_AN_ODD_PAIR).min(2);
                let odd_count = self.suspects.odd_counts[index];
                let is_backed =
                    odd_count.is_some_and(|odd| usize::from(odd) <= most_odd || !has_rival);
                needs.is_open |= !is_backed & (verdict.key != Key::default());
            }
        } else if outlook.doubts_shifts() {
            for (needs, verdict) in needs.iter_mut().zip(verdicts) {
                needs.is_open |= (verdict.key.shift != 0) | verdict.key.is_planned;
            }
        }

        if let Some(lasting) = outlook.lasting_key {
            for (needs, verdict) in needs.iter_mut().zip(verdicts) {
                needs.is_open |= (verdict.key != lasting) & (verdict.standing != Standing::Blank);
            }
        }

        // The first verdicts know nothing of which languages the sample has shown. So an unsure
        // message is opened if several languages are in use, and always in the opening.
        let count = if outlook.languages.count() > 1 {
            needs.len()
        } else {
            input.opening.saturating_sub(messages.start)
        };
        for (needs, verdict) in needs.iter_mut().zip(verdicts).take(count) {
            needs.is_open |= verdict.standing == Standing::Unsure;
        }

        // The first pass has read all the languages that the user named, however many they are.
        let languages = &self.config.languages;
        if languages.firmly_expected() < languages.expected_models().len() {
            for (needs, verdict) in needs.iter_mut().zip(verdicts) {
                needs.is_open |= outlook.languages.get(verdict.lang).is_none();
            }
        }

        // A shift that is not among the given keys cannot stand.
        if !outlook.given.is_empty() {
            for (needs, verdict) in needs.iter_mut().zip(verdicts) {
                let is_allowed = verdict.key.is_planned
                    || outlook.given.contains(&Recipe::of_shift(verdict.key).rule);
                needs.is_open |= verdict.key.shift != 0 && !is_allowed;
            }
        }
    }

    /// Opens the messages of `range` that the quick steps, which know only A to Z, may have
    /// misread. A shift over A to Z gets most letters of a national alphabet right, and the letter
    /// pairs of the expected languages say little of a language with many accents.
    ///
    /// Until the sample has shown such an alphabet or language, only the messages of the opening
    /// are doubted, and those that are alone and have a sign of a national alphabet.
    #[inline]
    fn open_for_own_letters(&mut self, input: &TriageInput, range: &OutlookRange) {
        let OutlookRange { messages, outlook } = range;
        let languages = &self.config.languages;
        let national = || languages.national().map(|(_, family)| family);
        let seen = outlook.seen_languages & outlook.languages.read();
        let is_alphabet_seen = seen & self.national_languages != 0;
        let unexpected = u32::MAX.unbounded_shl(languages.expected_models().len() as u32);
        let are_accents_seen = places(seen & unexpected).any(|lang| {
            let model = &languages.models[lang];
            model.letter('e').is_some() && model.has_many_accents()
        });
        let is_possible = (input.is_alone || messages.start < input.opening)
            && outlook.languages.within(DEAREST_LANGUAGE) & self.national_languages != 0;
        if !(is_alphabet_seen || are_accents_seen || is_possible) {
            return;
        }
        // Most messages that stand alone are in ASCII and in the first language, and have no sign.
        let needs_sign = input.is_alone && !(is_alphabet_seen || are_accents_seen);
        let may_lack_sign = needs_sign && input.texts.is_ascii && !languages.has_second_number(0);
        for index in
            messages.clone().filter(|&index| !may_lack_sign || input.verdicts[index].lang != 0)
        {
            let Verdict { key, lang, standing, .. } = input.verdicts[index];
            let has_own_letters = || {
                !input.texts.is_ascii
                    && !input.texts.get(index).is_ascii()
                    && national().any(|family| family.has_own_letters(input.texts.get(index)))
            };
            self.needs[index].is_open |= match key.shift {
                _ if standing == Standing::Blank || key.is_planned => false,
                _ if languages.family(key).is_national() => false,
                0 => is_alphabet_seen && outlook.whole > outlook.plain,
                // The first pass has weighed such a message in its own language.
                _ if !is_alphabet_seen
                    && key.family == 0
                    && usize::from(lang) >= languages.expected_models().len() =>
                {
                    standing != Standing::Sure
                }
                _ if !needs_sign => true,
                _ => languages.has_second_number(lang) || has_own_letters(),
            };
        }
    }

    /// Measures the rival gains of each message that could be written with spans, or whose
    /// confidence spans could lower. A message with too few odd pairs of letters has no spans.
    #[inline]
    fn measure_rival_gains(&mut self, scorer: &mut Scorer, input: &TriageInput) {
        let TriageInput { texts, verdicts, may_take_spans, .. } = *input;
        let spans_cast_doubt = self.detail == Detail::Full && self.config.can_see_spans;
        self.measured.clear();
        for OutlookRange { messages, outlook } in input.outlooks {
            // The dearer a span is, the longer it must be, and the more odd pairs it will have.
            let span_cost = outlook.least_span_cost();
            let is_unexpected = span_cost >= UNEXPECTED_SPAN || outlook.is_plain();
            let fewest_odd = u8::from(is_unexpected) + u8::from(span_cost >= DEAR_SPAN);
            // Where spans are not searched for, only a long span could lower a confidence by much.
            let fewest_for_doubt = fewest_odd.max(1) + u8::from(span_cost >= DEAREST_SPAN);
            let is_measured = |&index: &usize| {
                let has_odd =
                    |fewest| self.suspects.odd_counts[index].is_none_or(|odd| odd >= fewest);
                let is_searched = self.needs[index].is_searched && may_take_spans;
                let is_wanted = match is_searched {
                    true => has_odd(fewest_odd),
                    false => (spans_cast_doubt || input.is_alone) && has_odd(fewest_for_doubt),
                };
                is_wanted
                    && verdicts[index].standing != Standing::Blank
                    && texts.messages[index].len() >= SHORTEST_PARTED
            };
            self.measured.extend(messages.clone().filter(is_measured).map(|index| index as u32));
        }
        self.suspects.measure(scorer, texts, verdicts, &self.measured, |index, gains| {
            self.needs[index].gains = self.needs[index].gains.max(gains);
        });
    }

    /// Marks as revisable the messages whose opening words may be in another language than the
    /// first. Messages that stand alone have no sample to show that.
    fn mark_other_languages(&mut self, scorer: &mut Scorer, input: &TriageInput) {
        let is_in_doubt = |&index: &usize| {
            let needs = self.needs[index];
            !(needs.is_open | needs.may_be_in_other_language)
                && self.suspects.odd_counts[index].is_some()
        };
        self.measured.clear();
        self.measured.extend((0..self.needs.len()).filter(is_in_doubt).map(|index| index as u32));
        let TriageInput { texts, verdicts, .. } = *input;
        let Self { suspects, measured, needs, .. } = self;
        suspects.read_openings(
            scorer,
            texts,
            verdicts,
            measured,
            TELLING_BYTES,
            |index, opening| {
                needs[index].may_be_in_other_language = !opening.is_fluent();
                needs[index].may_be_revised |= !opening.is_fluent();
            },
        );
    }

    /// Sets [`Needs::may_be_revised`] and [`Needs::may_be_in_other_language`] for every message.
    #[inline]
    fn mark_revisable(&mut self, input: &TriageInput) {
        let TriageInput { texts, verdicts, outlooks, .. } = *input;
        let is_full = self.detail == Detail::Full;
        for OutlookRange { messages, outlook } in outlooks {
            let crib_bonus = if self.config.has_cribs() { MOST_FOR_A_CRIB } else { 0 };
            let expectation = Expectation {
                span_cost: outlook.least_span_cost() - crib_bonus,
                has_other_languages: outlook.languages.count() > 1,
                is_sampled: outlook.sampled > 0,
                is_alone: input.is_alone,
            };
            for index in messages.clone() {
                let odd_count = self.suspects.odd_counts[index];
                let may_be_in_other_language =
                    self.may_be_in_other_language(odd_count, expectation);
                let needs = Needs { may_be_in_other_language, ..self.needs[index] };
                let may_be_revised = (is_full || needs.is_searched)
                    && self.may_be_revised(
                        texts.get(index),
                        verdicts[index],
                        needs,
                        odd_count,
                        expectation,
                    );
                self.needs[index] = Needs { may_be_revised, ..needs };
            }
        }
    }

    /// Whether a message that has `odd_count` odd pairs may be in another language than that of its
    /// first verdict.
    #[inline]
    fn may_be_in_other_language(&self, odd_count: Option<u8>, expectation: Expectation) -> bool {
        // The words of a message that stands alone are read later, to show its language.
        let seems_first_language =
            odd_count == Some(0) || (expectation.is_alone && odd_count.is_some());
        expectation.has_other_languages
            && (!seems_first_language
                || self.config.languages.expected_models().len() > 1
                || expectation.is_sampled)
    }

    /// Whether a message could get spans or needs its confidence worked out, even if it is not
    /// open.
    #[inline]
    fn may_be_revised(
        &self,
        text: &[u8],
        verdict: Verdict,
        needs: Needs,
        odd_count: Option<u8>,
        expectation: Expectation,
    ) -> bool {
        let config = self.config;
        let is_full = self.detail == Detail::Full;
        let Key { shift, is_planned, .. } = verdict.key;
        let has_usual_pairs = odd_count == Some(0);
        let span_cost = expectation.span_cost;
        let needed_gain = if shift == 0 { span_cost * 3 / 4 } else { span_cost / 2 };
        let may_have_span = Eighths::from(needs.gains.by_spans(shift, span_cost)) >= needed_gain;
        let needs_confidence = || {
            has_doubtful_confidence(verdict, needs, text)
                || needs.may_be_in_other_language
                || (!has_usual_pairs && !is_ascii(text))
        };
        match verdict.standing {
            Standing::Unexplained => false,
            // Any text may hold a coded span, even one that has no letters.
            _ if config.options.spans && config.is_beyond_caesar => !text.is_empty(),
            // Letters of an unknown script lower the confidence, and so does a code.
            Standing::Blank => is_full && (!is_ascii(text) || looks_like_a_code(text)),
            _ => {
                may_have_span
                    || is_planned
                    || (is_full && needs_confidence())
                    || looks_odd(text, shift, odd_count)
            }
        }
    }
}
