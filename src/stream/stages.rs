//! The two stages of a batch that run in parallel: solving, and rendering.

use super::flight::{InFlight, Rendered};
use super::input::{Chunk, Input, Part};
use super::job::{Format, Job, Naming, Task, Totals};
use super::round_trip;
use crate::base::{Buffer, Message, Note, Quoting, Severity, limits::IS_PAGE};
use crate::cipher::{Direction, Key};
use crate::cracker::{Batch, Flaws, MessageWriter, Pass, Room, Scheme, Worker};
use crate::options::Case;
use crate::output::survey::Survey;
use crate::output::text::{self, Frame};
use crate::output::{self, Annotator, Page, Report, records};
use crate::record::{Found, Layout, Splitter, count_line_ends, folds, quoting};
use crate::solve::Detail;
use crate::solve::verdict::{Standing, Verdict};

/// One thread's stages, with their working memory.
pub struct Stages<'a> {
    job: &'a Job<'a>,
    scheme: &'a Scheme,
    /// `None` when encrypting.
    worker: Option<Worker<'a>>,
    /// For what keeps its frame, and for blocks that shed theirs. Each is made on first use.
    writers: [Option<MessageWriter>; 2],
    line_ends: Vec<u32>,
    room: Room,
}

impl<'a> Stages<'a> {
    pub fn new(job: &'a Job) -> Self {
        let is_bare = job.is_whole() && job.layout.suffixes.is_empty();
        let detail = if is_bare { Detail::Key } else { Detail::Full };
        let worker = job.engine().map(|engine| Worker::new(engine, detail));
        let (writers, line_ends, room) = Default::default();
        Self { job, scheme: job.scheme(), worker, writers, line_ends, room }
    }

    /// Whether `chunk` is part of a message that would have to be seen whole.
    fn is_refused(&self, chunk: &Chunk) -> bool {
        chunk.piece().is_some() && self.scheme.needs_whole_messages().is_some()
    }

    fn split(&mut self, chunk: &Chunk, found: &mut Found) {
        if let Part::Records = chunk.part {
            chunk.splitter.split(self.scheme.kernel, chunk, &mut self.line_ends, found);
            if let (Splitter::Folded, Some(worker)) = (&chunk.splitter, &mut self.worker) {
                folds::join(chunk, &mut found.messages, |block, lines| {
                    worker.reads_as_one(block, lines)
                });
            }
            return;
        }
        found.line_ends = count_line_ends(chunk);
        if let Some(piece) = chunk.piece() {
            let has_returns = matches!(chunk.splitter, Splitter::Blocks) && chunk.contains(&b'\r');
            let quoting = if has_returns { Quoting::Returns } else { Quoting::None };
            let line = count_line_ends(&chunk[..piece.text.start]);
            found.messages.push(Message { quoting, ..Message::new(piece.text.clone(), line) });
            if let Some(flag) = self.scheme.needs_whole_messages().filter(|_| piece.opens) {
                let cause =
                    format!("{flag} cannot take a message longer than 16 MiB; passed through");
                found.notes.push(Note::at(Severity::Broken, 0, cause));
            }
        }
    }

    /// Finds the batch's messages, and judges each alone.
    pub fn solve(&mut self, batch: &mut Batch<Chunk>, pass: Pass) {
        self.split(&batch.source, &mut batch.found);
        let is_refused = self.is_refused(&batch.source);
        let (Some(worker), Task::Decode(engine)) = (&mut self.worker, self.job.task) else {
            return;
        };
        match batch.source.piece().map(|piece| piece.opens) {
            None => worker.solve(batch, pass),
            Some(true) if !is_refused => worker.solve(batch, pass),
            Some(_) => {
                let told = engine.setup.told(engine.options.shift.unwrap_or(0));
                let withheld = Verdict { standing: Standing::Withheld, confidence: 0, ..told };
                batch.verdicts.fill(1, withheld);
            }
        }
        // Later pieces get the first one's verdict from the relay, so no neighbour may change it.
        batch.is_piece = batch.source.piece().is_some();
        if batch.is_piece {
            batch.verdicts.close();
        }
    }

    /// Calls `each` with the messages of `chunk` that end within `bytes`, without their quoting.
    pub fn each_message(&mut self, chunk: &Chunk, bytes: usize, mut each: impl FnMut(&[u8])) {
        let (mut found, mut unquoted) = (Found::default(), Buffer::default());
        self.split(chunk, &mut found);
        for message in found
            .messages
            .iter()
            .filter(|message| message.end as usize <= bytes && chunk.piece().is_none())
        {
            each(quoting::unquote(&chunk[message.range()], message.quoting, &mut unquoted));
        }
    }

    /// Makes the keys of a batch that is being decoded final. Returns the flaws of a sample.
    fn finish(&mut self, batch: &mut Batch<Chunk>, input: &Input, number: usize) -> Flaws {
        let (job, is_refused, mut flaws) =
            (self.job, self.is_refused(&batch.source), Flaws::default());
        let Some(worker) = &mut self.worker else { return flaws };
        let opens = batch.source.piece().is_none_or(|piece| piece.opens);
        if !is_refused || job.top > 0 {
            worker.finish(batch, !input.live, if opens { job.top } else { 0 });
            if job.seek_flaws && opens {
                flaws = worker.sample(batch, number);
            }
        }
        if job.has_classes() {
            worker.classify(batch);
        }
        flaws
    }

    /// Makes the batch's keys final, and renders its output.
    pub fn render(&mut self, flight: &mut InFlight, input: &Input, mut output: Buffer) -> Rendered {
        let (job, batch, out) = (self.job, &mut flight.batch, &mut output);
        let (flaws, is_refused) =
            (self.finish(batch, input, flight.input), self.is_refused(&batch.source));
        let (chunk, room, mut spoiled) = (&batch.source, &mut self.room, Vec::new());
        let (opens, closes) =
            chunk.piece().map_or((true, true), |piece| (piece.opens, piece.closes));
        let (direction, plans) = match job.task {
            Task::Encode(encoder) => (Direction::Encrypt, &encoder.plans),
            Task::Decode(_) => (Direction::Decrypt, &batch.verdicts.plans),
        };
        let frame = match chunk.splitter {
            Splitter::Blocks if direction == Direction::Decrypt => Frame::Dropped,
            Splitter::Lines | Splitter::Folded => Frame::LineEnds,
            _ => Frame::Kept,
        };
        // The one place where case is decided: the judges want capitals.
        let case = job.case.or((frame == Frame::Dropped).then_some(Case::Upper));
        let writer = self.writers[usize::from(frame == Frame::Dropped)]
            .get_or_insert_with(|| self.scheme.writer(direction, case));
        // A field's colours would be escaped along with its text.
        let is_field = chunk.splitter.has_fields() || matches!(chunk.splitter, Splitter::Mail(_));
        writer.highlights = job.highlight && job.is_plain_text() && !is_field;
        writer.writes_files = matches!(chunk.splitter, Splitter::Whole | Splitter::Mail(_));
        let Found { messages, lacks_escapes, groups, records, .. } = &batch.found;
        let (picks, lacks_escapes) = (&batch.picks, *lacks_escapes);
        let page =
            Page { writer, bytes: chunk, messages, picks, plans, lacks_escapes, opens, closes };
        let (counted, bytes) = (if opens { messages.len() } else { 0 }, chunk.len() as u64);
        let grouped = groups.hashes.iter().flatten().count() as u64;
        let mut totals =
            Totals { grouped, messages: counted as u64, bytes, flaws, ..Totals::default() };
        let writing = (page, &chunk.splitter, direction);
        match job.task {
            Task::Encode(encoder) => {
                let serials = (flight.serial..).take(messages.len());
                let mut keys: Vec<_> =
                    serials.map(|serial| (!is_refused).then(|| encoder.key(serial))).collect();
                for index in round_trip::check(writing, keys.iter().copied(), room, &mut spoiled) {
                    keys[index] = None;
                }
                text::write(page, frame, &keys, |key| key, room, out);
                count_keys(job, keys[..counted].iter().flatten().copied(), &mut totals);
            }
            Task::Decode(engine) => {
                let verdicts = &mut batch.verdicts.list;
                if job.is_plain_text() {
                    let keys = verdicts.iter().map(|verdict| verdict.applied());
                    for index in round_trip::check(writing, keys, room, &mut spoiled) {
                        verdicts[index].standing = Standing::Withheld;
                    }
                }
                let report = Report {
                    page,
                    verdicts,
                    classes: &batch.classes,
                    selection: job.selection,
                    ranked: &batch.ranked,
                    languages: &engine.setup.languages,
                    ciphers: &engine.setup.ciphers,
                    file: &input.name,
                    fields: if chunk.splitter.has_fields() { job.layout.fields } else { &[] },
                    groups: job.layout.key_by.map(|_| groups),
                    records,
                    has_places: job.naming == Naming::Places,
                    first_line: flight.first_line,
                    spans: self.scheme.spans,
                    names_ciphers: self.scheme.names_ciphers,
                };
                match job.survey {
                    true if opens => {
                        totals.survey = Some(Box::new(Survey::of(&report, flight.input, room)))
                    }
                    true => {}
                    false => spoiled.extend(write(job, &report, (chunk, frame), room, out)),
                }
                count_verdicts(job, &report, counted, &mut totals);
                if job.seek_flaws && engine.setup.ciphers.is_wide && opens {
                    totals.searched = round_trip::count_pieces(&report, frame == Frame::LineEnds);
                }
            }
        }
        room.shrink();
        let (lost, last) = (chunk.check().err(), chunk.last);
        if is_field {
            tell_fates(job, &mut batch.found);
        }
        let mut notes = std::mem::take(&mut batch.found.notes);
        notes.append(&mut spoiled);
        notes.sort_by_key(|note| note.line);
        notes
            .iter_mut()
            .flat_map(|note| &mut note.line)
            .for_each(|line| *line += flight.first_line - 1);
        notes.extend(batch.source.failure.take());
        Rendered {
            input: flight.input,
            output,
            totals,
            notes,
            lost,
            last,
            is_name: job.naming == Naming::Files,
        }
    }
}

/// Writes `report` in the job's format. Returns the notes on what could not be annotated.
fn write(
    job: &Job,
    report: &Report,
    (chunk, frame): (&Chunk, Frame),
    room: &mut Room,
    out: &mut Buffer,
) -> Vec<Note> {
    let Layout { fields, suffixes, .. } = job.layout;
    let annotator = (!suffixes.is_empty() && chunk.splitter.has_fields())
        .then_some(Annotator { fields, suffixes });
    let is_by_record = annotator.is_some() || !job.is_whole();
    match (&chunk.part, &chunk.splitter, &annotator) {
        _ if IS_PAGE => {
            text::write(report.page, frame, report.verdicts, Verdict::applied, room, out)
        }
        _ if job.format == Format::Jsonl => {
            output::write_jsonl(report, job.scheme().kernel, room, out)
        }
        _ if job.top > 0 => output::write_ranked(report, room, out),
        _ if job.naming == Naming::Files => records::write_name(report, out),
        (Part::Preamble | Part::Frame, ..) if job.naming == Naming::Places => {}
        (Part::Preamble, Splitter::Csv(table), Some(annotator)) => {
            annotator.write_header(table, chunk, out)
        }
        (part, splitter, _) if is_by_record && !matches!(part, Part::Preamble | Part::Frame) => {
            return records::write(report, splitter, annotator.as_ref(), room, out);
        }
        _ => text::write(report.page, frame, report.verdicts, Verdict::applied, room, out),
    }
    Vec::new()
}

/// Adds the first `count` verdicts of `report` to what the job wants counted.
fn count_verdicts(job: &Job, report: &Report, count: usize, totals: &mut Totals) {
    let all = report.verdicts[..count].iter().enumerate();
    let keyed =
        all.clone().filter(|entry| matches!(entry.1.standing, Standing::Sure | Standing::Unsure));
    count_keys(job, keyed.clone().map(|entry| entry.1.key), totals);
    if job.count_keys && report.names_ciphers {
        for (index, verdict) in keyed {
            let cipher = verdict.recipe(report.page.plans.of(index)).rule.cipher;
            *totals.ciphers.entry(cipher).or_default() += 1;
        }
    }
    if matches!(job.task, Task::Decode(engine) if engine.options.min_confidence > 0.0) {
        totals.withheld = all.filter(|entry| entry.1.applied().is_none()).count() as u64;
    }
}

fn count_keys(job: &Job, keys: impl Iterator<Item = Key>, totals: &mut Totals) {
    if job.count_keys {
        let mut counts = [0; 256];
        keys.filter(|key| !key.is_planned || job.scheme().spans)
            .for_each(|key| counts[usize::from(key.shift)] += 1);
        totals.keys = (0..=u8::MAX).zip(counts).filter(|&(_, count)| count > 0).collect();
    }
}

/// Adds to the note on each broken record what has become of it.
fn tell_fates(job: &Job, Found { messages, notes, .. }: &mut Found) {
    for note in notes.iter_mut().filter(|note| note.severity == Severity::Broken) {
        let of_record = |message: &Message| Some(u64::from(message.line) + 1);
        note.cause += match messages.binary_search_by_key(&note.line, of_record) {
            Ok(_) => "; its other fields were read",
            Err(_) if job.is_whole() => "; passed through",
            Err(_) => "; left out",
        };
    }
}
