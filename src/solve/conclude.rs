//! The second pass over a batch, which makes the first verdicts final.
//!
//! Two lists name the messages that cannot stand on their first verdict: `triage` goes by each
//! message and by the sample of the input, and a [`Sequence`] goes by the message's neighbours. The
//! triage's messages are the *needy* ones, and the sequence's are the *questioned* ones. An
//! *outlook* is what the sample of the input says of a message.
//!
//! This module visits the messages on either list, group by group. It gives each one its prior, and
//! hands the message to `case` to be decided.

use super::cascade::{is_prose, looks_like_code};
use super::case::Case;
use super::context::{Context, Group, Member, Questioned, Sequence};
use super::findings::{Findings, Known, Lanes};
use super::neighbourhood::Neighbourhood;
use super::outlook::{Outlook, OutlookRange};
use super::prior::Prior;
use super::proposer::Proposer;
use super::scratch::{Scratch, Visit};
use super::solver::{Solution, Solver};
use super::triage::TriageInput;
use super::verdict::{Detail, Standing, Texts, Verdict, Verdicts};
use crate::base::text::is_ascii;
use crate::base::{Message, text::is_indented};
use crate::config::Config;
use crate::recipe::Key;
use crate::score::noise;
use crate::tuning::context::DEAREST_LANGUAGE;
use crate::tuning::pairs::{LONGEST_CODE_LINE, LONGEST_UNREAD};

/// Which other messages a message's prior comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reliance {
    /// No others: each message is decided as if it were all of the input.
    Alone,
    /// Only earlier messages, since later ones have yet to arrive.
    Earlier,
    /// Earlier messages and later ones.
    BothSides,
}

/// What the decisions of one batch read, and do not change.
struct Batch<'b> {
    texts: Texts<'b>,
    messages: &'b [Message],
    context: &'b Context,
    findings: &'b Findings,
    /// The outlooks of the messages, with only the languages that are likely enough to be read.
    outlooks: &'b [OutlookRange<'b>],
    /// The entries of `outlooks` before any language was dropped.
    full_outlooks: &'b [OutlookRange<'b>],
    /// How many of the first messages lie in the opening of their input.
    opening: usize,
    reliance: Reliance,
    may_take_spans: bool,
}

impl Batch<'_> {
    /// Whether each message of `group` is decided without its neighbours.
    fn leaves_alone(&self, group: &Group) -> bool {
        self.reliance == Reliance::Alone || group.id.is_none()
    }
}

/// Takes the next message of `group` off two ascending lists, or off both if both name it. Returns
/// the message's number in the group, and its entry in `questioned` if it has one.
///
/// `questioned` counts from the group's first message. `needy` counts over all of the batch's
/// messages, sorted by group, and so goes on into later groups.
#[inline]
fn next_listed(
    group: &Group,
    questioned: &mut &[Questioned],
    needy: &mut &[usize],
) -> Option<(usize, Option<Questioned>)> {
    let next_questioned = questioned.first().map_or(usize::MAX, |next| next.number as usize);
    let next_needy = needy.first().map_or(usize::MAX, |member| member - group.members.start);
    let number = next_questioned.min(next_needy);
    if number >= group.members.len() {
        return None;
    }
    let entry = questioned.first().copied().filter(|_| number == next_questioned);
    *questioned = &questioned[usize::from(entry.is_some())..];
    *needy = &needy[usize::from(number == next_needy)..];
    Some((number, entry))
}

/// A copy of `outlooks` without the languages that are too unlikely to be worth reading.
fn with_likely_languages<'o>(
    config: &Config,
    outlooks: &[OutlookRange<'o>],
) -> Vec<OutlookRange<'o>> {
    let firmly_expected = config.languages.firmly_expected();
    let mut narrowed = outlooks.to_vec();
    for OutlookRange { outlook, .. } in &mut narrowed {
        outlook.languages = outlook.languages.up_to(DEAREST_LANGUAGE, firmly_expected);
    }
    narrowed
}

/// Whether message `index`, among plain neighbours, may be called plain without a decision. It may
/// not if it lies in the opening, or if another cipher or another language could still explain it.
#[inline]
fn may_follow_neighbours(batch: &Batch, index: usize) -> bool {
    let text = batch.texts.get(index);
    let is_short_code = is_indented(text) && text.len() <= LONGEST_CODE_LINE;
    index >= batch.opening
        && !batch.findings.has_rivals(index)
        && (is_short_code || !is_prose(text))
}

/// Gives a message this `shift` of A to Z without a decision, so that its confidence is yet to be
/// found.
#[inline]
fn take_shift(verdict: &mut Verdict, shift: u8) {
    let key = Key::caesar(0, shift);
    *verdict = Verdict { key, standing: Standing::Unsure, confidence: 0, ..*verdict };
}

impl Solver<'_> {
    /// Makes the verdicts on `texts` final. `messages` say where the texts lie in their batch.
    pub fn conclude(
        &mut self,
        texts: Texts,
        messages: &[Message],
        reliance: Reliance,
        solution: &mut Solution,
    ) {
        let Solution { verdicts, context, findings, pooled, keeps_whole, .. } = solution;
        if std::mem::replace(&mut verdicts.is_final, true) {
            return;
        }
        let config = self.config;
        let given = pooled.as_ref().map_or(&config.given[..], std::slice::from_ref);
        let opening = context.count_in_opening(messages);
        // The sample of the input's opening is complete only if the batch has waited for later
        // messages.
        let awaited = if reliance == Reliance::BothSides { opening } else { 0 };
        let full_outlooks =
            &context.outlooks(Outlook::alone(config, given), awaited, messages.len());
        let outlooks = &with_likely_languages(config, full_outlooks);
        let may_take_spans = config.may_take_spans && (config.options.spans || !*keeps_whole);

        let input = TriageInput {
            texts,
            verdicts: &verdicts.list,
            findings,
            outlooks,
            opening,
            is_alone: reliance == Reliance::Alone,
            may_take_spans,
        };
        self.triage.assess(&mut self.proposer.scorer, input);

        let batch = Batch {
            texts,
            messages,
            context,
            findings,
            outlooks,
            full_outlooks,
            opening,
            reliance,
            may_take_spans,
        };
        let mut scratch = std::mem::take(&mut self.scratch);
        let needy = context.members(self.triage.needy());
        let mut needy = &needy[..];
        for group in &context.groups {
            scratch.sequence.load(context, group, batch.leaves_alone(group));
            self.list_visits(&batch, group, &mut needy, &mut scratch, verdicts);
            self.read_unread(&batch, &mut scratch, verdicts);
            let mut late_lanes = scratch.late_lanes.iter().peekable();
            for &visit in &scratch.visits {
                let lanes = late_lanes.next_if(|lanes| lanes.message as usize == visit.index);
                self.visit(&batch, group, &scratch.sequence, visit, lanes, verdicts);
            }
        }
        self.scratch = scratch;
    }

    /// Lists the visits to `group`, and takes the group's messages off the front of `needy`. An
    /// open message that lies among plain ones is called plain here, and may then need no visit.
    #[inline]
    fn list_visits(
        &self,
        batch: &Batch,
        group: &Group,
        needy: &mut &[usize],
        scratch: &mut Scratch,
        verdicts: &mut Verdicts,
    ) {
        let Scratch { sequence, visits, .. } = scratch;
        let has_neighbours = !batch.leaves_alone(group);
        let wants_only_shifts = self.detail == Detail::Key && !self.config.is_beyond_caesar;
        let mut questioned = &sequence.questioned[..];
        // A group's messages are in the order of the batch, so this place only moves forward.
        let mut outlook_place = 0;
        visits.clear();
        while let Some((number, entry)) = next_listed(group, &mut questioned, needy) {
            let index = batch.context.message(group.members.start + number);
            let mut needs = self.triage.needs[index];
            let awaits_words = entry.is_some_and(|entry| entry.is_among_random_keys)
                & !(needs.is_open | needs.is_searched);
            let is_questioned = entry.is_some();
            needs.is_open |= is_questioned;
            while batch.outlooks[outlook_place].messages.end <= index {
                outlook_place += 1;
            }
            if has_neighbours
                && needs.is_open
                && sequence.is_among_plain(number, &batch.outlooks[outlook_place].outlook)
                && may_follow_neighbours(batch, index)
            {
                needs.is_open = false;
                take_shift(&mut verdicts.list[index], 0);
                if wants_only_shifts && !needs.is_searched {
                    continue;
                }
            }
            visits.push(Visit { number, index, outlook_place, needs, is_questioned, awaits_words });
        }
    }

    /// Reads the visited lines of programs that the first pass has left unread. Reading many at
    /// once is quicker than reading each for its decision.
    #[inline]
    fn read_unread(&mut self, batch: &Batch, scratch: &mut Scratch, verdicts: &Verdicts) {
        let Proposer { cascade, scorer, .. } = &mut self.proposer;
        let has_one_language = cascade.expected_languages.count() == 1;
        let is_unread = |visit: &&Visit| {
            let text = batch.texts.get(visit.index);
            let known = || batch.findings.known(visit.index);
            (visit.needs.is_open || self.detail == Detail::Full)
                && verdicts.list[visit.index].standing == Standing::Unsure
                && matches!(known(), Known { lanes: None, shifts: None, .. })
                && batch.outlooks[visit.outlook_place].outlook.languages
                    == cascade.expected_languages
                && text.len() <= LONGEST_UNREAD
                && looks_like_code(text)
                && is_ascii(text)
        };
        let unread = scratch.visits.iter().filter(|_| has_one_language).filter(is_unread);
        scratch.unread.clear();
        scratch.unread.extend(unread.map(|visit| visit.index as u32));
        scratch.late_lanes.clear();
        cascade.read_late(scorer, batch.texts, &scratch.unread, &mut scratch.late_lanes);
    }

    /// Gives the message of `visit` its final verdict. `late_lanes` are its scores, if it has only
    /// now been read.
    #[inline]
    fn visit(
        &mut self,
        batch: &Batch,
        group: &Group,
        sequence: &Sequence,
        visit: Visit,
        late_lanes: Option<&Lanes>,
        verdicts: &mut Verdicts,
    ) {
        let Batch { texts, messages, context, reliance, .. } = *batch;
        let Visit { number, index, outlook_place, mut needs, .. } = visit;
        let mut known = batch.findings.known(index);
        known.lanes = known.lanes.or(late_lanes);
        if visit.awaits_words
            && needs.is_open
            && let Some(shift) = known.lanes.and_then(Lanes::evident_shift)
        {
            needs.is_open = false;
            take_shift(&mut verdicts.list[index], shift);
            if self.detail == Detail::Key && !needs.may_be_revised {
                return;
            }
        }

        let mut outlook = batch.outlooks[outlook_place].outlook;
        // Data that is valid as it stands needs more than a distant key to be changed.
        outlook.lasting_key.take_if(|_| known.is_encoded() || noise::is_hex_data(texts.get(index)));
        let member = Member { context, group, messages, number };
        // A batch waits for later neighbours only on behalf of questioned and early messages.
        let looks_ahead =
            reliance == Reliance::BothSides && (visit.is_questioned || sequence.is_early(number));
        let neighbourhood = if batch.leaves_alone(group) {
            Neighbourhood::default()
        } else {
            sequence.neighbourhood(member, texts.get(index), &outlook, looks_ahead)
        };
        if self.config.is_beyond_caesar && needs.is_open {
            known.borrowed = sequence.recipes(member, &neighbourhood);
        }
        let case = Case {
            text: texts.text(index),
            first: verdicts.list[index],
            plan: verdicts.plan(index),
            known,
            needs,
            odd_count: self.triage.suspects.odd_counts.get(index).copied().flatten(),
            may_take_spans: batch.may_take_spans,
            all_languages: &batch.full_outlooks[outlook_place].outlook.languages,
        };
        let prior = Prior::new(&neighbourhood, outlook).for_script_of(self.config, case.text.bytes);
        if let Some(answer) = self.final_answer(&case, prior) {
            verdicts.set(index, answer);
        }
    }
}
