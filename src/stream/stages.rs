//! The two stages of a batch that run in parallel: solving, and rendering.

use super::flight::{InFlight, Rendered};
use super::input::{Chunk, Input, Part};
use super::job::{Job, Naming, OutputFormat, Task, Totals};
use super::pieces::count_pieces;
use crate::base::{Buffer, Message, Note, Quoting, Severity, limits::IS_PAGE};
use crate::cipher::{Direction, Key};
use crate::cracker::{Batch, Bytes, Flaws, MessageWriter, Pass, Room, Scheme, Worker};
use crate::format::{Found, Frame, Judge, Place, count_line_ends, folds};
use crate::options::Case;
use crate::output::survey::Survey;
use crate::output::{self, Page, Report, records, text};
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
    room: Room,
}

impl<'a> Stages<'a> {
    pub fn new(job: &'a Job) -> Self {
        let detail = if job.is_detailed() { Detail::Full } else { Detail::Key };
        let worker = job.engine().map(|engine| Worker::new(engine, detail));
        let (writers, room) = Default::default();
        Self { job, scheme: job.scheme(), worker, writers, room }
    }

    /// Whether `chunk` is part of a message that would have to be seen whole.
    fn is_refused(&self, chunk: &Chunk) -> bool {
        chunk.piece().is_some() && self.scheme.needs_whole_messages().is_some()
    }

    /// Calls `open` with what judges a text on its own, unless the key is given.
    pub fn with_judge<R>(&mut self, open: impl FnOnce(Judge) -> R) -> R {
        let is_told = self.job.engine().is_none_or(|engine| engine.setup.is_told());
        match self.worker.as_mut().filter(|_| !is_told) {
            Some(worker) => open(Some(&mut |text| worker.look(text))),
            None => open(None),
        }
    }

    fn split(&mut self, chunk: &mut Chunk, found: &mut Found) {
        found.clear();
        found.is_detailed = self.job.is_detailed();
        let ready = chunk.found.take();
        let note = chunk.note.take();
        let format = chunk.format();
        if !matches!(chunk.part, Part::Records) {
            found.line_ends = count_line_ends(chunk);
        }
        match (&chunk.part, ready) {
            (_, Some(ready)) => *found = *ready,
            (Part::Records, None) => format.split(chunk, found),
            (Part::Preamble, None) => format.split_preamble(chunk, found),
            (Part::Frame, None) => {}
            (Part::Piece(piece), None) => {
                let has_returns = format.frame() == Frame::Dropped && chunk.contains(&b'\r');
                let quoting = if has_returns { Quoting::Marks } else { Quoting::None };
                let line = count_line_ends(&chunk[..piece.text.start]);
                found.messages.push(Message { quoting, ..Message::new(piece.text.clone(), line) });
                found.record_each(|_| chunk.len());
                if let Some(flag) = self.scheme.needs_whole_messages().filter(|_| piece.opens) {
                    let cause =
                        format!("{flag} cannot take a message longer than 16 MiB; passed through");
                    found.notes.push(Note::at(Severity::Broken, 0, cause));
                }
            }
        }
        found.notes.splice(..0, note);
        if let (Part::Records, Some(worker)) = (&chunk.part, &mut self.worker)
            && format.may_have_folds()
        {
            folds::join(chunk, found, &mut |block, lines| worker.reads_as_one(block, lines));
        }
    }

    /// Finds the batch's messages, and judges each alone.
    pub fn solve(&mut self, batch: &mut Batch<Chunk>, pass: Pass) {
        self.split(&mut batch.source, &mut batch.found);
        let is_refused = self.is_refused(&batch.source);
        let (Some(worker), Task::Decode(engine)) = (&mut self.worker, self.job.task) else {
            return;
        };
        batch.is_piece = batch.source.piece().is_some();
        match batch.source.piece().map(|piece| piece.opens) {
            None => worker.solve(batch, pass),
            Some(true) if !is_refused => worker.solve(batch, pass),
            Some(_) => {
                let told = engine.setup.told(engine.options.shift.unwrap_or(0));
                let withheld = Verdict { standing: Standing::Withheld, confidence: 0, ..told };
                batch.solution.verdicts.fill(1, withheld);
                batch.solution.verdicts.is_final = true;
            }
        }
    }

    /// Calls `each` with the messages of `chunk` that end within `bytes`, without their quoting.
    pub fn each_message(&mut self, chunk: &mut Chunk, bytes: usize, mut each: impl FnMut(&[u8])) {
        let mut found = Found::default();
        let mut room = Buffer::default();
        self.split(chunk, &mut found);
        for (index, message) in found.messages.iter().enumerate() {
            if message.end as usize <= bytes && chunk.piece().is_none() {
                each(chunk.format().text(Place { bytes: chunk, found: &found, index }, &mut room));
            }
        }
    }

    /// Makes the keys of a batch that is being decoded final. Returns the flaws of a sample.
    fn finish(&mut self, batch: &mut Batch<Chunk>, input: &Input) -> Flaws {
        let (job, is_refused, mut flaws) =
            (self.job, self.is_refused(&batch.source), Flaws::default());
        let Some(worker) = &mut self.worker else { return flaws };
        let opens = batch.source.piece().is_none_or(|piece| piece.opens);
        if !is_refused || job.top > 0 {
            worker.finish(batch, !input.live, if opens { job.top } else { 0 });
            if let Some(engine) = job.engine().filter(|_| job.seek_flaws) {
                flaws = Flaws::of(&engine.setup, batch);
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
        let (flaws, is_refused) = (self.finish(batch, input), self.is_refused(&batch.source));
        let (chunk, room, mut spoiled) = (&batch.source, &mut self.room, Vec::new());
        let (opens, closes) =
            chunk.piece().map_or((true, true), |piece| (piece.opens, piece.closes));
        let (direction, plans) = match job.task {
            Task::Encode(encoder) => (Direction::Encrypt, &encoder.plans),
            Task::Decode(_) => (Direction::Decrypt, &batch.solution.verdicts.plans),
        };
        let format = chunk.format();
        let frame = match format.frame() {
            Frame::Dropped if direction == Direction::Encrypt => Frame::Kept,
            frame => frame,
        };
        // The one place where case is decided: the judges want capitals.
        let case = job.case.or((frame == Frame::Dropped).then_some(Case::Upper));
        let writer = self.writers[usize::from(frame == Frame::Dropped)]
            .get_or_insert_with(|| self.scheme.writer(direction, case));
        let has_syntax = format.has_syntax();
        writer.highlights = job.highlight && job.is_plain_text() && !has_syntax;
        writer.writes_files = format.is_one_message();
        let found = &batch.found;
        let messages = &found.messages;
        let picks = &batch.picks;
        let page =
            Page { writer, format, bytes: chunk, found, messages, picks, plans, opens, closes };
        let (counted, bytes) = (if opens { messages.len() } else { 0 }, chunk.len() as u64);
        let grouped = found.senders.count() as u64;
        let mut totals =
            Totals { grouped, messages: counted as u64, bytes, flaws, ..Totals::default() };
        match job.task {
            Task::Encode(encoder) => {
                let serials = (flight.serial..).take(messages.len());
                let keys: Vec<_> =
                    serials.map(|serial| (!is_refused).then(|| encoder.key(serial))).collect();
                spoiled = text::write(page, frame, &keys, |key| key, room, out);
                count_keys(job, keys[..counted].iter().flatten().copied(), &mut totals);
            }
            Task::Decode(engine) => {
                let verdicts = &batch.solution.verdicts.list;
                let report = Report {
                    page,
                    verdicts,
                    classes: &batch.classes,
                    selection: job.selection,
                    ranked: &batch.ranked,
                    languages: &engine.setup.languages,
                    ciphers: &engine.setup.ciphers,
                    file: &input.name,
                    senders: job.layout.key_by.map(|_| &found.senders),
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
                    false => spoiled = write(job, &report, &chunk.part, frame, room, out),
                }
                count_verdicts(job, &report, counted, &mut totals);
                if job.seek_flaws && engine.setup.ciphers.is_wide && opens {
                    totals.searched = count_pieces(&report, frame == Frame::LineEnds);
                }
            }
        }
        room.shrink();
        let (lost, last) = (chunk.check().err(), chunk.last);
        if has_syntax {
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

/// Writes `report`, which is on this `part` of an input, as the job asks. Returns the notes on what
/// could not be written as it should be.
fn write(
    job: &Job,
    report: &Report,
    part: &Part,
    frame: Frame,
    room: &mut Room,
    out: &mut Buffer,
) -> Vec<Note> {
    let annotates = !job.layout.suffixes.is_empty();
    let lists_texts = report.page.format.lists_texts(report.has_places);
    match part {
        _ if IS_PAGE || !job.is_detailed() || (job.is_whole() && lists_texts) => {
            return text::write(report.page, frame, report.verdicts, Verdict::applied, room, out);
        }
        _ if job.format == OutputFormat::Jsonl => {
            output::write_jsonl(report, job.scheme().kernel, room, out)
        }
        _ if job.top > 0 => output::write_ranked(report, room, out),
        _ if job.naming == Naming::Files => records::write_name(report, out),
        Part::Frame if job.is_whole() => out.push(report.page.bytes),
        _ if lists_texts => records::write_texts(report, room, out),
        Part::Preamble if report.has_places => records::write_texts(report, room, out),
        Part::Preamble => return records::write_preamble(report, annotates, room, out),
        _ => return records::write(report, annotates, room, out),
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
