//! The second pass over a batch, which makes the first verdicts final.
//!
//! Two lists name the messages that cannot stand on their first verdict: `triage` goes by each
//! message and by the sample of the input, and a [`Sequence`] goes by the message's neighbours.
//! This module visits the messages on either list, group by group. It gives each one its prior, and
//! hands the message to `case` to be decided.

use super::cascade::is_prose;
use super::case::Case;
use super::context::{Context, Group, Member, Sequence};
use super::findings::Findings;
use super::neighbourhood::Neighbourhood;
use super::outlook::{Outlook, OutlookRange};
use super::prior::Prior;
use super::solver::{Solution, Solver};
use super::triage::TriageInput;
use super::verdict::{Detail, Standing, Texts, Verdict, Verdicts};
use crate::base::{Message, text::is_indented};
use crate::config::Config;
use crate::recipe::Key;
use crate::tuning::context::DEAREST_LANGUAGE;
use crate::tuning::pairs::LONGEST_CODE_LINE;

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

/// A message of a group that the second pass must look at.
struct Visit {
    /// The message's number, counted from the group's first message in the batch.
    number: usize,
    /// Whether the group's [`Sequence`] asks for a decision, rather than only the triage.
    is_questioned: bool,
}

/// Takes the next message of `group` off two ascending lists, or off both if both name it.
///
/// `questioned` counts from the group's first message. `needy` counts over all of the batch's
/// messages, sorted by group, and so goes on into later groups.
#[inline]
fn next_visit(group: &Group, questioned: &mut &[u32], needy: &mut &[usize]) -> Option<Visit> {
    let next_questioned = questioned.first().map_or(usize::MAX, |&number| number as usize);
    let next_needy = needy.first().map_or(usize::MAX, |member| member - group.members.start);
    let number = next_questioned.min(next_needy);
    if number >= group.members.len() {
        return None;
    }
    let is_questioned = number == next_questioned;
    *questioned = &questioned[usize::from(is_questioned)..];
    *needy = &needy[usize::from(number == next_needy)..];
    Some(Visit { number, is_questioned })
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
        // The sample of the whole opening is there only if the batch has waited for later messages.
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
        let mut sequence = std::mem::take(&mut self.sequence);
        let needy = context.members(self.triage.needy());
        let mut needy = &needy[..];
        for group in &context.groups {
            self.conclude_group(&batch, group, &mut sequence, &mut needy, verdicts);
        }
        self.sequence = sequence;
    }

    /// Decides the messages of `group` that need a decision, and takes the group's messages off the
    /// front of `needy`. `sequence` is working memory.
    #[inline]
    fn conclude_group(
        &mut self,
        batch: &Batch,
        group: &Group,
        sequence: &mut Sequence,
        needy: &mut &[usize],
        verdicts: &mut Verdicts,
    ) {
        let Batch { texts, messages, context, reliance, .. } = *batch;
        let is_alone = reliance == Reliance::Alone || group.id.is_none();
        sequence.load(context, group, is_alone);
        let mut questioned = &sequence.questioned[..];
        // A group's messages are in the order of the batch, so this place only moves forward.
        let mut outlook_place = 0;
        while let Some(Visit { number, is_questioned }) = next_visit(group, &mut questioned, needy)
        {
            let index = context.message(group.members.start + number);
            let mut needs = self.triage.needs[index];
            needs.is_open |= is_questioned;
            let is_past = |range: &&OutlookRange| range.messages.end <= index;
            outlook_place += batch.outlooks[outlook_place..].iter().take_while(is_past).count();
            let outlook = &batch.outlooks[outlook_place].outlook;
            if !is_alone
                && needs.is_open
                && sequence.is_among_plain(number, outlook)
                && may_follow_neighbours(batch, index)
            {
                needs.is_open = false;
                let verdict = &mut verdicts.list[index];
                *verdict = Verdict {
                    key: Key::default(),
                    standing: Standing::Unsure,
                    confidence: 0,
                    ..*verdict
                };
                if self.detail == Detail::Key && !needs.is_searched && !self.config.is_beyond_caesar
                {
                    continue;
                }
            }

            let member = Member { context, group, messages, number };
            // A batch waits for later neighbours only on behalf of questioned and early messages.
            let looks_ahead =
                reliance == Reliance::BothSides && (is_questioned || sequence.is_early(number));
            let neighbourhood = if is_alone {
                Neighbourhood::default()
            } else {
                sequence.neighbourhood(member, outlook, looks_ahead)
            };
            let prior = Prior::new(&neighbourhood, *outlook);

            let mut known = batch.findings.known(index);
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
            if let Some(answer) = self.final_answer(&case, prior) {
                verdicts.set(index, answer);
            }
        }
    }
}
