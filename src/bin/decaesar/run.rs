//! The main job: decoding or encoding, from the inputs to their destination. `decode` and `encode`
//! each turn their flags into a job, and `execute` runs either job.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::time::Instant;

use decaesar::internal::{Class, Config, Input, Job, Naming, Origin, OutputFormat, Split};
use decaesar::{Cracker, Options};

use crate::args::{DecodeArgs, EncodeArgs, InputArgs, OutputArgs, ShiftArg};
use crate::destination::Destination;
use crate::destination_sink::DestinationSink;
use crate::failure::{Failure, Outcome};
use crate::inputs::{self, Listing};
use crate::open_output::Content;
use crate::paint::Palette;
use crate::report::Reporter;
use crate::{advice, stats};

/// Runs `decaesar` with no subcommand.
pub fn decode(args: DecodeArgs) -> Outcome {
    let started = Instant::now();
    if args.annotate && (args.format != OutputFormat::Text || args.top.is_some()) {
        return Err(Failure::Usage(
            "--annotate adds to the input's own records, so it cannot go with a report".into(),
        ));
    }
    let options = args.cracking.options(args.output.running.quiet)?;
    let config = Config::new(&options, args.output.running.kernel.unwrap_or_default())?;
    let naming = if args.files_with_matches {
        Naming::Files
    } else if args.with_filename {
        Naming::Places
    } else {
        Naming::None
    };
    // Without `--select`, `-l` lists the files that have a decoded message.
    let classes: &[Class] = if args.files_with_matches && args.select.is_empty() {
        &[Class::Decoded]
    } else {
        &args.select
    };
    let top = args.top.map_or(0, usize::from);
    let mut job = Job { format: args.format, top, classes, naming, ..Job::new(&config) };
    if args.annotate {
        job.annotate();
    }
    execute(job, &args.input, &args.output, &options, started)
}

/// Runs `decaesar encode`.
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

/// Runs `job` over the inputs, and tells the user how it went. `--stats` counts time from
/// `started`.
pub fn execute(
    job: Job,
    input: &InputArgs,
    output: &OutputArgs,
    options: &Options,
    started: Instant,
) -> Outcome {
    let mut job = input.job(Job { case: output.case, ..job }, &output.running)?;
    // Counting the cores reads several files, so it is done once.
    job.threads = NonZeroUsize::new(job.thread_count());
    let mut reporter = Reporter::new(output.running.quiet);
    reporter.hints(advice::ineffective_flags(options, Some(input)));
    let listing =
        inputs::list(&input.files, output.out_dir.as_deref(), job.thread_count(), &mut reporter);
    // The process ends with this run, and many thousands of names take a while to free.
    let mut listing = ManuallyDrop::new(listing);
    job.layout.expects_table = input.expects_table(&listing);

    let content = content_of(&job, input.split);
    let destination =
        Destination::open(output, content, job.thread_count(), &mut listing, &mut reporter)?;
    let is_to_terminal = destination.is_terminal();
    job.highlight = Palette::of(is_to_terminal).has_colour();
    let inputs = ManuallyDrop::new(library_inputs(&listing, input.line_buffered, is_to_terminal));
    if inputs.iter().any(|input| matches!(input.origin, Origin::Terminal)) {
        reporter.hint(
            "reading messages from the terminal; end with Ctrl-D or ENDOFINPUT, or see --help",
        );
    } else if io::stderr().is_terminal() && !is_to_terminal && !input.line_buffered {
        let passes = if job.finds_one_key() { 2 } else { 1 };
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
    let mut sink = DestinationSink { destination, reporter, listing: &listing, failure: None };
    // The pipeline's error says nothing: the cause is in `sink.failure`.
    let totals = decaesar::internal::run(&job, &inputs, &mut sink).ok();

    let DestinationSink { destination, mut reporter, failure, .. } = sink;
    let written = match failure {
        Some(failure) => Err(failure),
        None => destination.close(&listing, &mut reporter),
    };
    let status = reporter.close();
    match (written, totals) {
        (Ok(()), Some(totals)) => {
            if status.is_ok() {
                reporter.hints(advice::unmet_names(&totals, input));
            }
            // The closing hints are about messages, which a search for strings does not have.
            if job.strings.is_none() {
                reporter.hints(advice::closing_hints(&totals, options));
            }
            if output.running.stats {
                let kernel = output.running.kernel.unwrap_or_default();
                stats::print(&totals, started.elapsed(), kernel, job.thread_count());
            }
            status
        }
        (Err(Failure::Closed) | Ok(()), _) => status,
        (Err(failure), _) => Err(failure),
    }
}

/// What the output of `job` holds, when the inputs are divided by `split`.
fn content_of(job: &Job, split: Split) -> Content {
    let ends_in_nul = split == Split::Nul && job.is_plain_text() && job.naming != Naming::Files;
    Content { is_whole: job.is_whole(), terminator: if ends_in_nul { 0 } else { b'\n' } }
}

/// The inputs of `listing` as the library takes them. An input is answered message by message if
/// the user asked for that, is typing the input, or is watching a stream's output on a terminal.
fn library_inputs(
    listing: &Listing,
    line_buffered: bool,
    is_to_terminal: bool,
) -> Vec<Input<'static>> {
    let inputs = listing.entries.iter().map(|entry| {
        let is_typed = matches!(entry.origin, Origin::Terminal);
        let is_watched_stream = is_to_terminal && entry.size().is_none();
        entry.input(line_buffered || is_typed || is_watched_stream)
    });
    inputs.collect()
}

/// Enlarges the pipes on standard input and output. A pipe holds 64 KiB at first, less than a
/// batch, so the programs at its two ends would keep waking each other. The call fails harmlessly
/// on a descriptor that is no pipe.
#[cfg(target_os = "linux")]
fn widen_pipes() {
    const BYTES: usize = 1 << 20;
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdin(), BYTES);
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdout(), BYTES);
}
