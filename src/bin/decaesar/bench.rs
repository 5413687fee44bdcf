//! `decaesar bench`: this machine's speed, from memory to memory, beside a plain copy.

use std::fmt::Write;
use std::io;
use std::num::NonZeroUsize;
use std::time::Instant;

use decaesar::Options;
use decaesar::internal::{Config, Input, Job, Note, Origin, Sink, printable, read_all};
use serde_json::json;

use crate::args::BenchArgs;
use crate::failure::{Failure, Outcome, print};
use crate::inputs::{self, Entry, Listing};
use crate::report::Reporter;
use crate::shapes::{COLD_BYTES, SHAPES};

/// Each figure is the best of this many runs.
const ROUNDS: usize = 3;

/// A sink whose memory is paged in before any timing starts.
struct MemorySink {
    output: Vec<u8>,
}

impl Sink for MemorySink {
    fn write(&mut self, _: usize, bytes: &[u8]) -> io::Result<()> {
        self.output.extend_from_slice(bytes);
        Ok(())
    }

    fn note(&mut self, _: usize, _: Note) {}
}

/// The best time of `work` over [`ROUNDS`] runs, in seconds.
fn fastest(
    memory: &mut MemorySink,
    mut work: impl FnMut(&mut MemorySink) -> io::Result<()>,
) -> Outcome<f64> {
    (0..ROUNDS).try_fold(f64::INFINITY, |best, _| {
        memory.output.clear();
        let start = Instant::now();
        work(memory).map_err(|error| Failure::on("the benchmark", &error))?;
        std::hint::black_box(&memory.output);
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}

/// A text to time the cracker on.
struct Corpus {
    name: String,
    text: Vec<u8>,
}

/// The first `size` bytes of one of the user's files.
fn read_corpus(entry: &Entry, size: usize) -> Outcome<Corpus> {
    let mut text = Vec::new();
    let read = read_all(&entry.input(false), &Default::default(), |more| {
        text.extend(more.iter().take(size - text.len()));
        // An error is the only way to stop the reading early. This one is ignored below.
        if text.len() < size { Ok(()) } else { Err(io::ErrorKind::StorageFull.into()) }
    });
    match read {
        Err(error) if text.len() < size => Err(Failure::on(entry.label(), &error)),
        _ if text.is_empty() => Err(Failure::Io(format!("{}: nothing to time", entry.label()))),
        _ => Ok(Corpus { name: printable(entry.name().as_bytes()).to_string(), text }),
    }
}

/// The corpora to time: the user's files in `listing` if `args` name any, and otherwise each shape.
/// A corpus is made only when its turn comes, so that just one is in memory.
fn corpora<'a>(
    args: &'a BenchArgs,
    listing: &'a Listing,
) -> Box<dyn Iterator<Item = Outcome<Corpus>> + 'a> {
    let size = usize::from(args.size) << 20;
    if !args.files.is_empty() {
        return Box::new(listing.entries.iter().map(move |entry| read_corpus(entry, size)));
    }
    let warm = SHAPES.iter().map(move |shape| Corpus {
        name: shape.name.to_owned(),
        text: shape.corpus(size, args.seed),
    });
    // Each run starts with empty word tables, so the tables are cold throughout a small corpus.
    let cold = SHAPES.iter().filter(|shape| shape.has_cold).map(|shape| Corpus {
        name: format!("{}, cold", shape.name),
        text: shape.corpus(COLD_BYTES, args.seed),
    });
    Box::new(warm.chain(cold).map(Ok))
}

/// The seconds that copying `text` takes as `cat` does it: through one buffer, on one thread.
fn time_copy(text: &[u8], buffer_bytes: usize, memory: &mut MemorySink) -> Outcome<f64> {
    let mut buffer = vec![0; buffer_bytes];
    fastest(memory, |memory| {
        text.chunks(buffer.len()).try_for_each(|chunk| {
            buffer[..chunk.len()].copy_from_slice(chunk);
            memory.write(0, std::hint::black_box(&buffer[..chunk.len()]))
        })
    })
}

/// The timing of one corpus on one number of threads.
struct Measurement {
    name: String,
    threads: usize,
    bytes: usize,
    messages: u64,
    seconds: f64,
    /// The time of a plain copy of the corpus.
    copy_seconds: f64,
}

impl Measurement {
    /// The gigabytes each second of a pass over the corpus that takes `seconds`.
    fn gigabyte_rate(&self, seconds: f64) -> f64 {
        self.bytes as f64 / 1e9 / seconds
    }

    fn message_rate(&self) -> f64 {
        self.messages as f64 / self.seconds
    }

    fn write_row(&self, table: &mut String) {
        let _ = writeln!(
            table,
            "{:<18} {:>7} {:>7.2} {:>12.0} {:>10.2} {:>15.2}",
            self.name,
            self.threads,
            self.gigabyte_rate(self.seconds),
            self.message_rate(),
            self.gigabyte_rate(self.copy_seconds),
            self.seconds / self.copy_seconds,
        );
    }

    fn to_json(&self) -> serde_json::Value {
        json!({
            "shape": self.name,
            "threads": self.threads,
            "bytes": self.bytes,
            "messages": self.messages,
            "seconds": self.seconds,
            "gb_per_s": self.gigabyte_rate(self.seconds),
            "messages_per_s": self.message_rate(),
            "copy_gb_per_s": self.gigabyte_rate(self.copy_seconds),
        })
    }
}

/// Times `job` on `corpus` with 1, 2, 4 and so on threads, and last with `most_threads`.
fn measure(job: &Job, corpus: &Corpus, most_threads: usize) -> Outcome<Vec<Measurement>> {
    let inputs = [Input::new(&corpus.name, Origin::Memory(&corpus.text))];
    let mut memory = MemorySink { output: corpus.text.clone() };
    let copy_seconds = time_copy(&corpus.text, job.batch_bytes, &mut memory)?;
    let doublings = (0..).map(|times| 1 << times).take_while(|&threads| threads < most_threads);
    let mut measurements = Vec::new();
    for threads in doublings.chain([most_threads]) {
        let job = Job { threads: NonZeroUsize::new(threads), ..job.clone() };
        let mut messages = 0;
        let seconds = fastest(&mut memory, |memory| {
            decaesar::internal::run(&job, &inputs, memory).map(|totals| messages = totals.messages)
        })?;
        let name = corpus.name.clone();
        let bytes = corpus.text.len();
        measurements.push(Measurement { name, threads, bytes, messages, seconds, copy_seconds });
    }
    Ok(measurements)
}

pub fn run(args: &BenchArgs) -> Outcome {
    let kernel = args.kernel.unwrap_or_default();
    let config = Config::new(&Options::default(), kernel)?;
    let job = Job { threads: args.threads, ..Job::new(&config) };
    let most_threads = job.thread_count();
    let mut reporter = Reporter::new(false);
    let listing = inputs::list(&args.files, None, 1, &mut reporter);
    let mut measurements = Vec::new();
    for corpus in corpora(args, &listing) {
        measurements.extend(measure(&job, &corpus?, most_threads)?);
    }

    if args.json {
        let results: Vec<_> = measurements.iter().map(Measurement::to_json).collect();
        let all = json!({ "kernel": kernel.name(), "seed": args.seed, "results": results });
        print(format!("{all}\n"))?;
        return reporter.close();
    }
    let mut table = match args.files.len() {
        0 => format!("{} MiB of each shape ({} KiB if cold)", args.size, COLD_BYTES >> 10),
        _ => format!("at most {} MiB of each file", args.size),
    };
    table += &format!(", memory to memory, {kernel} kernel, best of {ROUNDS}\n\n");
    table += "shape              threads    GB/s   messages/s  copy GB/s  time over copy\n";
    measurements.iter().for_each(|measurement| measurement.write_row(&mut table));
    print(table)?;
    reporter.close()
}
