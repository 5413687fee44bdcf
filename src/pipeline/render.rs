//! The second parallel stage: from a batch that has passed the sequencer to its output. The batch's
//! keys are made final, and the batch is then counted and written in the form that the job asks
//! for.

use super::batch::{Batch, Rendered};
use super::flaws::Flaws;
use super::job::{Job, Naming, OutputFormat, Task};
use super::one_key::Pass;
use super::pieces::Searched;
use super::sink::Totals;
use super::worker::Worker;
use crate::base::{Buffer, Message, Note, Severity, bits::split_mix};
use crate::format::{Found, Frame};
use crate::input::{Input, Origin, Part};
use crate::options::Case;
use crate::output::survey::Survey;
use crate::output::{self, BatchView, MessageWriter, Report, Rows, Scratch, records, text};
use crate::recipe::{Direction, Key, Plan, Recipe};
use crate::solve::verdict::{Standing, Verdict};

impl Worker<'_> {
    /// The output of `batch`, which is part of `input` or of one of its members. The pass that pools
    /// evidence has no output.
    pub(super) fn render(
        &mut self,
        mut batch: Box<Batch>,
        input: &Input,
        pass: Pass,
    ) -> Option<Rendered> {
        let rendered =
            (!matches!(pass, Pass::Pool)).then(|| self.decide_and_write(&mut batch, input));
        self.recycle_batch(batch);
        rendered
    }

    /// Makes the keys of `batch` final, and returns the batch's output, counts and notes.
    fn decide_and_write(&mut self, batch: &mut Batch, input: &Input) -> Rendered {
        let opens = batch.chunk.piece().is_none_or(|piece| piece.opens);
        let is_refused = self.is_refused(&batch.chunk);
        if !self.job.decodes() {
            assign_encryption_keys(&self.job, batch, is_refused);
        } else if !is_refused || self.job.top > 0 {
            let is_live = input.live && batch.chunk.member.is_none();
            self.decide(batch, is_live, if opens { self.job.top } else { 0 });
        }
        let mut rendered = Rendered {
            input: batch.input,
            member: batch.chunk.member.clone(),
            output: self.spare_outputs.pop().unwrap_or_default(),
            is_last: batch.chunk.last,
            is_name: self.job.naming == Naming::Files,
            ..Rendered::default()
        };
        rendered.totals.messages = if opens { batch.messages().len() as u64 } else { 0 };
        rendered.totals.bytes = batch.chunk.len() as u64;
        rendered.totals.grouped = batch.found.senders.count() as u64;
        if self.job.seek_flaws {
            rendered.totals.flaws =
                Flaws::of(self.job.config, batch.messages(), batch.texts(), &batch.solution);
        }
        if self.job.has_classes() {
            self.classify(batch);
        }
        let write_notes = self.write(batch, input, &mut rendered);
        rendered.highlights = std::mem::take(&mut self.scratch.highlights);
        self.scratch.shrink();
        rendered.lost = batch.chunk.check().err();
        rendered.notes = take_notes(&self.job, batch, write_notes);
        rendered
    }

    /// Fills in the output and the counts of `rendered`. Returns the notes on the messages that
    /// could not be written as they should be.
    fn write(&mut self, batch: &Batch, input: &Input, rendered: &mut Rendered) -> Vec<Note> {
        let Self { job, writer_keeping_frame, writer_dropping_frame, scratch, .. } = self;
        let Batch { chunk, found, .. } = batch;
        let format = chunk.format();
        let direction = if job.decodes() { Direction::Decrypt } else { Direction::Encrypt };
        let frame = match format.frame() {
            // Ciphertext keeps the markers around its blocks, so that it can be decoded again.
            Frame::Dropped if !job.decodes() => Frame::Kept,
            frame => frame,
        };
        // Only an online judge's blocks drop their frame, and the judges want capitals.
        let drops_frame = frame == Frame::Dropped;
        let usual_case = if drops_frame { Case::Upper } else { job.config.options.case };
        let slot = if drops_frame { writer_dropping_frame } else { writer_keeping_frame };
        let writer = slot.get_or_insert_with(|| {
            MessageWriter::new(job.config, direction, job.case.unwrap_or(usual_case))
        });
        writer.highlights = job.highlight && job.is_plain_text() && !format.has_syntax();
        writer.writes_files = format.is_one_message() && !matches!(input.origin, Origin::List(_));
        let report = Report {
            config: job.config,
            batch: BatchView {
                writer,
                format,
                bytes: chunk,
                found,
                messages: &found.messages,
                picks: &batch.picks,
                plans: &batch.solution.verdicts.plans,
                opens: chunk.piece().is_none_or(|piece| piece.opens),
                closes: chunk.piece().is_none_or(|piece| piece.closes),
            },
            verdicts: &batch.solution.verdicts.list,
            classes: &batch.classes,
            selected: job.classes,
            ranked: &batch.ranked,
            file: chunk.member.as_ref().map_or(&input.name, |member| &member.name),
            senders: job.layout.key_by.map(|_| &found.senders),
            has_places: job.naming == Naming::Places,
            first_line: batch.first_line,
        };
        if report.batch.opens {
            count_verdicts(job, &report, frame, &mut rendered.totals);
        }
        if let (Some(collect), Origin::List(list)) = (job.collect, &input.origin) {
            collect(Rows::of(&report, *list, scratch));
        } else if !job.survey {
            return write_report(job, &report, &chunk.part, frame, scratch, &mut rendered.output);
        } else if report.batch.opens {
            rendered.totals.survey = Some(Box::new(Survey::of(&report, batch.input, scratch)));
        }
        Vec::new()
    }
}

/// Gives each message of `batch` the key that it is to be encrypted with. A random key depends on
/// the message's number in the run, and not on its batch.
fn assign_encryption_keys(job: &Job, batch: &mut Batch, is_refused: bool) {
    let verdicts = &mut batch.solution.verdicts;
    let standing = if is_refused { Standing::Withheld } else { Standing::Unsure };
    let recipe = job.config.given.first().map_or(Recipe::PLAIN, |&rule| Recipe::PLAIN.with(rule));
    verdicts.fill(
        batch.found.messages.len(),
        Verdict { key: recipe.key(), standing, ..Verdict::default() },
    );
    if let Task::EncodeAtRandom(seed) = job.task {
        for (verdict, serial) in verdicts.list.iter_mut().zip(batch.serial..) {
            verdict.key = job.config.key_of_shift((split_mix(seed, serial) >> 1) as i64);
        }
    } else {
        verdicts.plans.common = Some(Plan::whole(recipe));
    }
}

/// Writes `report`, which is on this `part` of an input, as the job asks. Returns the notes on the
/// messages that could not be written as they should be.
fn write_report(
    job: &Job,
    report: &Report,
    part: &Part,
    frame: Frame,
    scratch: &mut Scratch,
    out: &mut Buffer,
) -> Vec<Note> {
    let annotates = !job.layout.suffixes.is_empty();
    let lists_texts = report.batch.format.lists_texts(report.has_places);
    match part {
        _ if !job.is_detailed() || (job.is_whole() && lists_texts) => {
            return text::write(report.batch, frame, report.verdicts, scratch, out);
        }
        _ if job.format == OutputFormat::Jsonl => output::write_jsonl(report, scratch, out),
        _ if job.top > 0 => output::write_ranked(report, scratch, out),
        _ if job.naming == Naming::Files => records::write_name(report, out),
        Part::Frame if job.is_whole() => out.push(report.batch.bytes),
        _ if lists_texts => records::write_texts(report, scratch, out),
        Part::Preamble if report.has_places => records::write_texts(report, scratch, out),
        Part::Preamble => return records::write_preamble(report, annotates, scratch, out),
        _ => return records::write(report, annotates, scratch, out),
    }
    Vec::new()
}

/// Fills in those counts of `totals` that the job wants, from the verdicts of `report`.
fn count_verdicts(job: &Job, report: &Report, frame: Frame, totals: &mut Totals) {
    let config = job.config;
    if job.count_keys {
        count_keys(job, report, totals);
    }
    if config.options.min_confidence > 0.0 {
        totals.withheld =
            report.verdicts.iter().filter(|verdict| verdict.applied().is_none()).count() as u64;
    }
    if job.seek_flaws && job.decodes() && config.is_beyond_caesar {
        totals.searched = Searched::of(report, frame == Frame::LineEnds);
    }
}

/// Counts the messages of `report` under each shift, and under each cipher if ciphers are named.
fn count_keys(job: &Job, report: &Report, totals: &mut Totals) {
    let config = job.config;
    let mut counts = [0; 256];
    for (index, verdict) in report.verdicts.iter().enumerate() {
        if matches!(verdict.standing, Standing::Sure | Standing::Unsure) {
            let Key { shift, is_planned, .. } = verdict.key;
            let cipher = report.recipe(index).rule.cipher;
            let has_shift = !is_planned || config.options.spans || !config.is_beyond_caesar;
            counts[usize::from(shift)] += u64::from(has_shift);
            if config.names_ciphers() && job.decodes() {
                *totals.ciphers.entry(cipher).or_default() += 1;
            }
        }
    }
    totals.keys = (0..=u8::MAX).zip(counts).filter(|&(_, count)| count > 0).collect();
}

/// Takes the notes from splitting `batch`, and merges them with `write_notes` in the order of their
/// lines. The lines then count from the input's start. Why the input ended early, if it did, is
/// last.
fn take_notes(job: &Job, batch: &mut Batch, mut write_notes: Vec<Note>) -> Vec<Note> {
    if batch.chunk.format().has_syntax() {
        explain_broken_records(job, &mut batch.found);
    }
    let mut notes = std::mem::take(&mut batch.found.notes);
    notes.append(&mut write_notes);
    notes.sort_by_key(|note| note.line);
    for line in notes.iter_mut().flat_map(|note| &mut note.line) {
        *line += batch.first_line - 1;
    }
    notes.extend(batch.chunk.failure.take());
    notes
}

/// Adds to the note on each broken record what has become of that record.
fn explain_broken_records(job: &Job, found: &mut Found) {
    let line_of = |message: &Message| Some(u64::from(message.line) + 1);
    for note in found.notes.iter_mut().filter(|note| note.severity == Severity::Broken) {
        note.cause += match found.messages.binary_search_by_key(&note.line, line_of) {
            Ok(_) => "; its other fields were read",
            Err(_) if job.is_whole() => "; passed through",
            Err(_) => "; left out",
        };
    }
}
