//! One thread's way through the stages, with the memory that it uses again and again.

use super::flight::{Flights, InFlight, Rendered};
use super::input::{Chunk, Input, Spare};
use super::job::Job;
use super::relay::{Holding, Relay};
use super::source::Chunks;
use super::stages::Stages;
use crate::base::{Buffer, Note, describe, limits::KEPT_BYTES};
use crate::cracker::Pass;
use crate::format::Judge;
use crate::solve::{Pool, Pooler};

/// The most batches that a thread keeps for their memory.
const MOST_SPARE: usize = 3;

pub struct Carrier<'a> {
    job: &'a Job<'a>,
    stages: Stages<'a>,
    flights: Flights,
    inputs: Vec<Spare>,
    outputs: Vec<Buffer>,
}

impl<'a> Carrier<'a> {
    pub fn new(job: &'a Job) -> Self {
        let (flights, inputs, outputs) = Default::default();
        Self { job, stages: Stages::new(job), flights, inputs, outputs }
    }

    /// Has `read` use spare memory, and this thread's judge for the header of a table.
    pub fn reading<R>(&mut self, read: impl FnOnce(&mut Spare, Judge) -> R) -> R {
        let mut spare = self.inputs.pop().unwrap_or_default();
        let outcome = self.stages.with_judge(|judge| read(&mut spare, judge));
        self.inputs.extend(Some(spare).filter(|spare| spare.padded().len() > 1 << 10));
        outcome
    }

    /// Finds the messages of a chunk of the input with this `number`, and judges each alone.
    pub fn solve(&mut self, number: usize, chunk: Chunk, pass: Pass) -> Box<InFlight> {
        let mut flight = self.flights.pop_back().unwrap_or_default();
        chunk.bytes.prepare();
        flight.begin(number, chunk);
        self.stages.solve(&mut flight.batch, pass);
        flight
    }

    /// The output of a batch that has passed the relay. The pass that pools has none.
    pub fn render(
        &mut self,
        mut flight: Box<InFlight>,
        input: &Input,
        pass: Pass,
    ) -> Option<Rendered> {
        let rendered = (!matches!(pass, Pass::Pool)).then(|| {
            self.stages.render(&mut flight, input, self.outputs.pop().unwrap_or_default())
        });
        let spare = flight.recycle();
        if self.flights.len() < MOST_SPARE {
            self.flights.push_back(flight);
        }
        if self.inputs.len() < MOST_SPARE && !spare.padded().is_empty() {
            self.inputs.push(spare);
        }
        rendered
    }

    /// Empties `parts`, and keeps some of their memory.
    pub fn recycle(&mut self, parts: &mut Vec<Rendered>) {
        let mut kept: usize = self.outputs.iter().map(|output| output.padded().len()).sum();
        for Rendered { mut output, .. } in parts.drain(..) {
            output.reset(KEPT_BYTES);
            if kept < KEPT_BYTES && !output.padded().is_empty() {
                kept += output.padded().len();
                self.outputs.push(output);
            }
        }
    }

    /// Takes all of an input through the stages, twice if it has one key. `take` gets each part of
    /// the output, and says whether to go on.
    pub fn carry(
        &mut self,
        input: &Input,
        number: usize,
        take: &mut dyn FnMut(&mut Self, Rendered) -> bool,
    ) {
        let failure = in_passes(self.job, input, number, |input, pass| {
            let job = self.job;
            let (mut relay, mut ready) = (Relay::default(), Flights::new());
            let mut chunks = self.reading(|spare, judge| Chunks::open(job, input, spare, judge));
            while let Some(chunk) = self.reading(|spare, _| chunks.next(spare)) {
                relay.hand_over(
                    self.solve(number, chunk, pass),
                    Holding { may_hold: true, has_senders: false },
                    &mut ready,
                );
                for flight in ready.drain(..) {
                    if self.render(flight, input, pass).is_some_and(|part| !take(self, part)) {
                        return relay.pool;
                    }
                }
            }
            relay.pool
        });
        failure.map(|part| take(self, part));
    }
}

/// Calls `read` for each pass that `job` makes over `input`. If there can be none, returns why.
pub fn in_passes(
    job: &Job,
    input: &Input,
    number: usize,
    mut read: impl FnMut(&Input, Pass) -> Pool,
) -> Option<Rendered> {
    let Some(engine) = job.engine().filter(|engine| engine.pools()) else {
        read(input, Pass::Crack);
        return None;
    };
    let failure = input.rereadable().map(|input| {
        let verdict = Pooler::new(&engine.setup).conclude(&read(&input, Pass::Pool));
        read(&input, Pass::Apply(&verdict));
    });
    let notes = vec![Note::failure(describe(&failure.err()?))];
    Some(Rendered { notes, last: true, ..Rendered::new(number, Buffer::default()) })
}
