//! One thread's share of the pipeline: the stages from a chunk up to the final verdicts on its
//! messages, and the memory that the thread uses again for each batch.
//!
//! [`Worker`] has more methods in `render.rs`, for the stage that writes, and in `inline.rs`.

use std::ops::Range;

use super::batch::{Batch, Rendered};
use super::job::Job;
use super::one_key::{Pass, Pools, has_field_pools};
use super::texts::TextReader;
use crate::base::{Buffer, Message, Note, Quoting, Severity, limits::KEPT_BYTES};
use crate::format::{Found, Frame, Look, MessageRef, TextProbe, count_line_ends, folds};
use crate::input::{Chunk, Part, SpareBuffer};
use crate::options::Keys;
use crate::output::{Class, MessageWriter, Scratch};
use crate::recipe::Plan;
use crate::solve::context::Grouping;
use crate::solve::verdict::{Standing, Verdict, Verdicts, probability};
use crate::solve::{Pool, Reliance, Solver};

/// The most batches, and the most buffers for input, that a thread keeps for their memory.
const MOST_SPARE: usize = 3;
/// A buffer that comes back from a read is kept only if it has more bytes than this.
const TINY_BUFFER: usize = 1 << 10;

/// The state of one thread.
pub struct Worker<'a> {
    pub(super) job: Job<'a>,
    /// The solver, or `None` if the job encrypts.
    pub(super) solver: Option<Solver<'a>>,
    reader: TextReader,
    /// The writer for formats that keep the bytes around their messages. It is made on first use.
    pub(super) writer_keeping_frame: Option<MessageWriter<'a>>,
    /// The writer for an online judge's `START` and `END` blocks, whose output is in capitals
    /// unless a case was asked for. It is made on first use.
    pub(super) writer_dropping_frame: Option<MessageWriter<'a>>,
    pub(super) scratch: Scratch,
    #[expect(clippy::vec_box, reason = "a batch stays where it is while it changes hands")]
    spare_batches: Vec<Box<Batch>>,
    spare_inputs: Vec<SpareBuffer>,
    pub(super) spare_outputs: Vec<Buffer>,
}

impl<'a> Worker<'a> {
    pub fn new(job: &Job<'a>) -> Self {
        Self {
            job: job.clone(),
            solver: job.decodes().then(|| Solver::new(job.config, job.detail())),
            reader: TextReader::new(job.config),
            writer_keeping_frame: None,
            writer_dropping_frame: None,
            scratch: Scratch::default(),
            spare_batches: Vec::new(),
            spare_inputs: Vec::new(),
            spare_outputs: Vec::new(),
        }
    }

    /// Calls `read` with what reading an input needs: spare memory to read into, and a function
    /// that judges whether a text is encrypted, which helps to recognise a table's header. There is
    /// no such function if the job has no key to find.
    pub(super) fn with_read_context<R>(
        &mut self,
        read: impl FnOnce(&mut SpareBuffer, TextProbe) -> R,
    ) -> R {
        let mut spare = self.spare_inputs.pop().unwrap_or_default();
        let outcome = if self.job.decodes() && self.job.config.given.is_empty() {
            read(&mut spare, Some(&mut |text| self.judge_text(text)))
        } else {
            read(&mut spare, None)
        };
        if spare.padded().len() > TINY_BUFFER {
            self.spare_inputs.push(spare);
        }
        outcome
    }

    /// Whether `text` is surely plain or surely encrypted, by its own evidence alone.
    fn judge_text(&mut self, text: &[u8]) -> Look {
        let Some(solver) = &mut self.solver else { return Look::Unclear(0) };
        let mut batch = Batch::default();
        batch.begin(0, Chunk::of_message(text, &mut SpareBuffer::default()));
        batch.found = batch.chunk.found.take().map(|found| *found).unwrap_or_default();
        self.reader.read(&batch.chunk, &batch.found, &mut batch.picks, &mut batch.scored);
        solver.settle(batch.scored.texts(&batch.chunk, &batch.found), None, &mut batch.solution);
        match batch.solution.verdicts.list[0] {
            Verdict { standing: Standing::Sure, key, .. } if key.shift == 0 && !key.is_planned => {
                Look::Plain
            }
            Verdict { standing: Standing::Sure, key, .. } => Look::Encrypted(key.shift),
            Verdict { key, .. } => Look::Unclear(key.shift),
        }
    }

    /// Whether `chunk` is a piece of an overlong message that the options would have to see whole.
    /// Such a message passes through unchanged.
    pub(super) fn is_refused(&self, chunk: &Chunk) -> bool {
        chunk.piece().is_some() && self.job.config.needs_whole_messages().is_some()
    }

    /// Replaces `found` with the messages of `chunk`.
    fn split(&mut self, chunk: &mut Chunk, found: &mut Found) {
        found.clear();
        found.is_detailed = self.job.is_detailed();
        let found_while_cutting = chunk.found.take();
        let note = chunk.note.take();
        let format = chunk.format();
        if !matches!(chunk.part, Part::Records) {
            found.line_ends = count_line_ends(chunk);
        }
        match (&chunk.part, found_while_cutting) {
            (_, Some(already)) => *found = *already,
            (Part::Records, None) => format.split(chunk, found),
            (Part::Preamble, None) => format.split_preamble(chunk, found),
            (Part::Frame, None) => {}
            (Part::Piece(piece), None) => {
                self.record_piece(chunk, piece.text.clone(), piece.opens, found)
            }
        }
        // The note from cutting the chunk comes before the notes from splitting it.
        found.notes.splice(..0, note);
        if let (Part::Records, Some(solver)) = (&chunk.part, &mut self.solver)
            && format.may_have_folds()
        {
            folds::join(chunk, found, solver);
        }
    }

    /// Adds the one message of a `chunk` that is a piece of an overlong message. The message's
    /// `text` is this range of the chunk, and `is_first` is set for the piece that opens the
    /// message.
    fn record_piece(&self, chunk: &Chunk, text: Range<usize>, is_first: bool, found: &mut Found) {
        let has_returns = chunk.format().frame() == Frame::Dropped && chunk.contains(&b'\r');
        let quoting = if has_returns { Quoting::Marks } else { Quoting::None };
        let line = count_line_ends(&chunk[..text.start]);
        found.messages.push(Message { quoting, ..Message::new(text, line) });
        found.record_each(|_| chunk.len());
        if let Some(flag) = self.job.config.needs_whole_messages().filter(|_| is_first) {
            let cause = format!("{flag} cannot take a message longer than 16 MiB; passed through");
            found.notes.push(Note::at(Severity::Broken, 0, cause));
        }
    }

    /// Calls `each` with the scored text of every message of `chunk` that ends within the chunk's
    /// first `bytes`. A piece of an overlong message is left out.
    pub(super) fn each_text(
        &mut self,
        chunk: &mut Chunk,
        bytes: usize,
        mut each: impl FnMut(&[u8]),
    ) {
        let mut found = Found::default();
        let mut unquoted = Buffer::default();
        let mut selected = Buffer::default();
        self.split(chunk, &mut found);
        for (index, message) in found.messages.iter().enumerate() {
            if message.end as usize <= bytes && chunk.piece().is_none() {
                let text = chunk
                    .format()
                    .text(MessageRef { bytes: chunk, found: &found, index }, &mut unquoted);
                selected.truncate(0);
                self.job.config.selection.append_shifted(
                    text,
                    None,
                    &mut selected,
                    &mut Vec::new(),
                );
                each(&selected);
            }
        }
    }

    /// The first parallel stage. Finds the messages of a `chunk` of input number `input`. Depending
    /// on the `pass`, each message then gets its first verdict, or adds to the evidence for the
    /// input's one key.
    pub(super) fn solve(&mut self, input: usize, chunk: Chunk, pass: Pass) -> Box<Batch> {
        let mut batch = self.spare_batches.pop().unwrap_or_default();
        chunk.bytes.prepare();
        batch.begin(input, chunk);
        self.split(&mut batch.chunk, &mut batch.found);
        if batch.chunk.piece().is_none_or(|piece| piece.opens) && !self.is_refused(&batch.chunk) {
            self.give_first_verdicts(&mut batch, pass);
        } else {
            // A refused message keeps this verdict, which leaves it as it came. For any other later
            // piece, the sequencer puts the verdict of the first piece in its place.
            let given = Verdict::given(self.job.config, self.job.config.options.shift.unwrap_or(0));
            let withheld = Verdict { standing: Standing::Withheld, confidence: 0, ..given };
            batch.solution.verdicts.fill(1, withheld);
            batch.solution.verdicts.is_final = true;
        }
        batch
    }

    /// Scores the messages of `batch`, and gathers the context that the sequencer passes between
    /// batches. On a pooling pass, the outcome is the batch's `pools`.
    fn give_first_verdicts(&mut self, batch: &mut Batch, pass: Pass) {
        let Some(solver) = &mut self.solver else { return };
        let config = self.job.config;
        let Batch { chunk, found, picks, scored, solution, .. } = batch;
        self.reader.read(chunk, found, picks, scored);
        let texts = scored.texts(chunk, found);
        let is_piece = chunk.piece().is_some();
        solution.keeps_whole = is_piece || chunk.format().frame() == Frame::Dropped;
        // The first piece of an overlong message cannot wait for neighbours, since the later pieces
        // need its verdict.
        let is_alone = config.options.keys != Keys::Runs || is_piece;
        if !is_alone {
            solution.with_little_context = solution.context.count_in_opening(&found.messages);
        }
        match pass {
            Pass::Pool if !config.options.spans => {
                batch.pools = Pools::gather(&self.job, found, texts);
                return;
            }
            Pass::Apply(answers) if has_field_pools(&self.job, found) => {
                answers.apply_by_field(found, &mut solution.verdicts)
            }
            Pass::Apply(answers) => solver.settle(texts, Some(answers.of_field(0)), solution),
            Pass::Crack | Pass::Pool => solver.settle(texts, None, solution),
        }
        if let Some(plan) = solution.verdicts.plans.common.as_ref().filter(|plan| plan.runs_on) {
            batch.steps.extend(texts.iter().map(|text| config.steps(&plan.recipe().rule, text)));
        }
        if solution.verdicts.is_final {
            return;
        }
        let grouping = if is_alone || !found.has_groups() {
            Grouping::Input
        } else if found.senders.is_empty() {
            Grouping::Fields
        } else {
            Grouping::Senders
        };
        solution.gather_context(texts, grouping, |index| found.group(index));
        if is_alone {
            solver.conclude(texts, &found.messages, Reliance::Alone, solution);
            solution.context.clear();
        }
        if !is_alone || self.job.seek_flaws {
            solver.sample(texts, &found.messages, solution);
        }
        // Only under `--spans` does a pooling pass come this far.
        if matches!(pass, Pass::Pool) {
            batch.pools = Pool::of_spans(texts, &solution.verdicts).into();
        }
    }

    /// Makes the verdicts of a batch that has passed the sequencer final, and ranks the `top`
    /// answers of each message. The context includes later messages unless the input `is_live`.
    pub(super) fn decide(&mut self, batch: &mut Batch, is_live: bool, top: usize) {
        let Some(solver) = &mut self.solver else { return };
        let config = self.job.config;
        let Batch { chunk, found, scored, solution, .. } = batch;
        let texts = scored.texts(chunk, found);
        let reliance = if is_live { Reliance::Earlier } else { Reliance::BothSides };
        solver.conclude(texts, &found.messages, reliance, solution);
        let verdicts = &mut solution.verdicts;
        advance_running_keyword(verdicts, batch.earlier_steps, &batch.steps);
        self.reader.unquote_plans(chunk, found, &mut verdicts.plans);
        batch.ranked.clear();
        if top > 0 {
            for index in 0..texts.messages.len() {
                let mut answers = solver.rank(texts.text(index), verdicts.answer(index));
                answers.truncate(top);
                batch.ranked.push(answers);
            }
        }
        if config.options.min_confidence > 0.0 {
            withhold_below(config.options.min_confidence, &mut verdicts.list);
        }
    }

    /// Gives each message of a decided batch its class, and withholds the unsure messages of a
    /// selection.
    pub(super) fn classify(&self, batch: &mut Batch) {
        let texts = batch.scored.texts(&batch.chunk, &batch.found);
        let is_piece = batch.chunk.piece().is_some();
        batch.classes.clear();
        for (text, verdict) in texts.iter().zip(&mut batch.solution.verdicts.list) {
            let class = Class::of(self.job.config, *verdict, (!is_piece).then_some(text));
            // A survey's samples show what decoding the input would write.
            if class == Class::Unsure && !self.job.survey {
                verdict.standing = Standing::Withheld;
            }
            batch.classes.push(class);
        }
    }

    /// Keeps the memory of a batch that is done with.
    pub(super) fn recycle_batch(&mut self, mut batch: Box<Batch>) {
        let spare = batch.recycle();
        if self.spare_batches.len() < MOST_SPARE {
            self.spare_batches.push(batch);
        }
        if self.spare_inputs.len() < MOST_SPARE && !spare.padded().is_empty() {
            self.spare_inputs.push(spare);
        }
    }

    /// Empties `parts`, which have been delivered, and keeps some of their memory.
    pub(super) fn recycle_outputs(&mut self, parts: &mut Vec<Rendered>) {
        let mut kept: usize = self.spare_outputs.iter().map(|output| output.padded().len()).sum();
        for Rendered { mut output, .. } in parts.drain(..) {
            output.reset(KEPT_BYTES);
            if kept < KEPT_BYTES && !output.padded().is_empty() {
                kept += output.padded().len();
                self.spare_outputs.push(output);
            }
        }
    }
}

/// If one keyword runs on through all messages, gives each message a plan with the keyword moved on
/// to that message's start. `earlier_steps` are the places that earlier batches have moved the
/// keyword, and `steps` has the places for each message. `steps` is empty if no keyword runs on.
fn advance_running_keyword(verdicts: &mut Verdicts, earlier_steps: u64, steps: &[u64]) {
    let Some(recipe) = verdicts.plans.common.as_ref().map(Plan::recipe) else { return };
    let mut position = earlier_steps;
    for (index, steps) in steps.iter().enumerate() {
        verdicts.plans.set(index, Plan::whole(recipe.with(recipe.rule.moved_on(position))));
        position += steps;
    }
}

/// Marks each verdict whose confidence is under `least`, so that its message is written as it came.
fn withhold_below(least: f64, verdicts: &mut [Verdict]) {
    for verdict in verdicts {
        if probability(verdict.confidence) < least {
            verdict.standing = Standing::Withheld;
        }
    }
}
