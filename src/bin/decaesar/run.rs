//! The main job: decoding, and encoding, from files to their destination.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::time::Instant;

use decaesar::internal::{Class, Config, Job, Naming, Note, Origin, OutputFormat, Sink, Split};
use decaesar::{Cracker, Options};

use crate::advice;
use crate::args::{DecodeArgs, EncodeArgs, InputArgs, OutputArgs, ShiftArg};
use crate::destination::Destination;
use crate::failure::{Failure, Outcome};
use crate::inputs::{self, Listing};
use crate::output_file::Style;
use crate::paint::Palette;
use crate::report::Reporter;

pub fn decode(args: DecodeArgs) -> Outcome {
    let started = Instant::now();
    if args.annotate && (args.format != OutputFormat::Text || args.top.is_some()) {
        return Err(Failure::Usage(
            "--annotate adds to the input's own records, so it cannot go with a report".into(),
        ));
    }
    let options = args.cracking.options(args.output.running.quiet)?;
    let config = Config::new(&options, args.output.running.kernel.unwrap_or_default())?;
    let (format, top, classes) = (args.format, args.top.map_or(0, usize::from), &args.select[..]);
    let (naming, classes) = match (args.files_with_matches, args.with_filename) {
        (true, _) if classes.is_empty() => (Naming::Files, &[Class::Decoded][..]),
        (true, _) => (Naming::Files, classes),
        (_, true) => (Naming::Places, classes),
        _ => (Naming::None, classes),
    };
    let mut job = Job { format, top, classes, naming, ..Job::new(&config) };
    if args.annotate {
        job.annotate();
    }
    execute(job, &args.input, &args.output, &options, started)
}

pub fn encode(args: EncodeArgs) -> Outcome {
    let started = Instant::now();
    let mut options = args.cipher.options(args.output.running.quiet)?;
    let seed = match (args.shift, args.seed) {
        (Some(ShiftArg::Random), seed) => Some(seed.unwrap_or_else(|| fastrand::u64(..))),
        (_, Some(_)) => return Err(Failure::Usage("--seed goes with --shift random".into())),
        (Some(ShiftArg::Shift(shift)), None) => {
            options.shift = Some(shift);
            None
        }
        (None, None) => None,
    };
    let config = Config::for_encrypting(&options, args.output.running.kernel.unwrap_or_default())?;
    let job = Job::encoding(&config, seed)?;
    if let Err(refusal) = Cracker::new(&options) {
        Reporter::new(args.output.running.quiet)
            .hint(&format!("decoding will refuse these settings: {refusal}"));
    }
    execute(job, &args.input, &args.output, &options, started)
}

fn execute(
    job: Job,
    input: &InputArgs,
    output: &OutputArgs,
    options: &Options,
    started: Instant,
) -> Outcome {
    let mut job = input.job(Job { case: output.case, ..job }, &output.running)?;
    let mut reporter = Reporter::new(output.running.quiet);
    reporter.hints(advice::idle_flags(options, Some(input)));
    let listing =
        inputs::list(&input.files, output.out_dir.as_deref(), job.thread_count(), &mut reporter);
    // The process ends with this run, and many thousands of names take a while to free.
    let (mut listing, mut inputs) = (ManuallyDrop::new(listing), ManuallyDrop::new(Vec::new()));
    job.layout.expects_table = input.expects_table(&listing);
    let ending = if input.split == Split::Nul && job.is_plain_text() && job.naming != Naming::Files
    {
        0
    } else {
        b'\n'
    };
    let shape = (job.is_whole(), ending, job.thread_count());
    let destination = Destination::open(output, shape, &mut listing, &mut reporter)?;
    job.highlight = Palette::of(destination.is_terminal()).has_colour();
    for entry in &listing.entries {
        let watched = matches!(entry.origin, Origin::Terminal)
            || (destination.is_terminal() && entry.size().is_none());
        inputs.push(entry.input(input.line_buffered || watched));
    }
    if inputs.iter().any(|input| matches!(input.origin, Origin::Terminal)) {
        reporter.hint(
            "reading messages from the terminal; end with Ctrl-D or ENDOFINPUT, or see --help",
        );
    } else if io::stderr().is_terminal() && !destination.is_terminal() && !input.line_buffered {
        let passes = if job.pools() { 2 } else { 1 };
        let total = listing.total_size().map(|size| passes * size);
        reporter.show_progress(job.read.progress.clone(), total);
    }

    #[cfg(target_os = "linux")]
    widen_pipes();
    let store = destination.store(&listing);
    let job = Job {
        store: store.as_ref().map(|store| store as _),
        time_locks: output.running.stats,
        ..job
    };
    let mut sink = Delivery { destination, reporter, listing: &listing, failure: None };
    let totals = decaesar::internal::run(&job, &inputs, &mut sink).ok();
    let Delivery { destination, mut reporter, failure, .. } = sink;
    let written = failure.map_or_else(|| destination.close(&listing, &mut reporter), Err);
    let status = reporter.close();
    match (written, totals) {
        (Ok(()), Some(totals)) => {
            reporter.hints(
                advice::unmet_names(&totals, input)
                    .filter(|_| status.is_ok())
                    .into_iter()
                    .collect(),
            );
            reporter.sum_up(&totals, options);
            if output.running.stats {
                let kernel = output.running.kernel.unwrap_or_default();
                crate::report::stats(&totals, started.elapsed(), kernel, job.thread_count());
            }
            status
        }
        (Err(Failure::Closed) | Ok(()), _) => status,
        (Err(failure), _) => Err(failure),
    }
}

/// A pipe holds 64 KiB at first, less than a batch, so the programs at its two ends would keep waking
/// each other. Anything that is no pipe refuses this, harmlessly.
#[cfg(target_os = "linux")]
fn widen_pipes() {
    const BYTES: usize = 1 << 20;
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), BYTES);
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdout(), BYTES);
}

/// Sends a run's output to its destination, and its notes to the user.
struct Delivery<'a> {
    destination: Destination,
    reporter: Reporter,
    listing: &'a Listing,
    failure: Option<Failure>,
}

impl Delivery<'_> {
    /// Keeps a failure for later, and tells the pipeline to stop.
    fn check(&mut self, outcome: Outcome) -> io::Result<()> {
        self.failure = outcome.err();
        if self.failure.is_some() { Err(io::ErrorKind::Other.into()) } else { Ok(()) }
    }
}

impl Sink for Delivery<'_> {
    fn write(&mut self, input: usize, bytes: &[u8]) -> io::Result<()> {
        let outcome =
            self.destination.write(input, bytes, Style::Plain, self.listing, &mut self.reporter);
        self.check(outcome)
    }

    fn write_highlighted(&mut self, input: usize, bytes: &[u8]) -> io::Result<()> {
        let outcome = self.destination.write(
            input,
            bytes,
            Style::Highlighted,
            self.listing,
            &mut self.reporter,
        );
        self.check(outcome)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.reporter.tick();
        let outcome = self.destination.flush();
        self.check(outcome)
    }

    fn note(&mut self, input: usize, note: Note) {
        self.destination.learn(note.severity);
        let entry = &self.listing.entries[input];
        self.reporter.note(entry.label(), &entry.explained(note));
    }

    fn finish(&mut self, input: usize) -> io::Result<()> {
        let outcome = self.destination.finish(input, self.listing, &mut self.reporter);
        self.check(outcome)
    }
}
