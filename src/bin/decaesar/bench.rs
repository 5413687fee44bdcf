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
use crate::inputs::{self, Entry};
use crate::report::Reporter;
use crate::shapes::{COLD_BYTES, SHAPES};

/// Each figure is the best of this many runs.
const ROUNDS: usize = 3;

/// Output memory that is already paged in.
struct Memory(Vec<u8>);

impl Sink for Memory {
    fn write(&mut self, _: usize, bytes: &[u8]) -> io::Result<()> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn note(&mut self, _: usize, _: Note) {}
}

/// The best time of `work`, in seconds.
fn fastest(
    memory: &mut Memory,
    mut work: impl FnMut(&mut Memory) -> io::Result<()>,
) -> Outcome<f64> {
    (0..ROUNDS).try_fold(f64::INFINITY, |best, _| {
        memory.0.clear();
        let start = Instant::now();
        work(memory).map_err(|error| Failure::on("the benchmark", &error))?;
        std::hint::black_box(&memory.0);
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}

/// The name of `entry`, and up to `size` bytes of its text.
fn opening(entry: &Entry, size: usize) -> Outcome<(String, Vec<u8>)> {
    let mut text = Vec::new();
    let read = read_all(&entry.input(false), &Default::default(), |more| {
        text.extend(more.iter().take(size - text.len()));
        if text.len() < size { Ok(()) } else { Err(io::ErrorKind::StorageFull.into()) }
    });
    match read {
        Err(error) if text.len() < size => Err(Failure::on(entry.label(), &error)),
        _ if text.is_empty() => Err(Failure::Io(format!("{}: nothing to time", entry.label()))),
        _ => Ok((printable(entry.name().as_bytes()).to_string(), text)),
    }
}

pub fn run(args: &BenchArgs) -> Outcome {
    let (size, kernel) = (usize::from(args.size) << 20, args.kernel.unwrap_or_default());
    let config = Config::new(&Options::default(), kernel)?;
    let job = Job { threads: args.threads, ..Job::new(&config) };
    let most = job.thread_count();
    let mut table = match args.files.len() {
        0 => format!("{} MiB of each shape ({} KiB if cold)", args.size, COLD_BYTES >> 10),
        _ => format!("at most {} MiB of each file", args.size),
    };
    table += &format!(", memory to memory, {kernel} kernel, best of {ROUNDS}\n\n");
    table += "shape              threads    GB/s   messages/s  copy GB/s  time over copy\n";
    let mut results = Vec::new();

    // Each run starts with empty word tables, so they are cold throughout a small corpus.
    let warm = SHAPES.iter().map(|shape| (shape.name.to_owned(), shape, size));
    let cold = SHAPES.iter().filter(|shape| shape.has_cold);
    let cold = cold.map(|shape| (format!("{}, cold", shape.name), shape, COLD_BYTES));
    let made = warm.chain(cold).filter(|_| args.files.is_empty());
    let made = made.map(|(name, shape, size)| Ok((name, shape.corpus(size, args.seed))));
    let listing = inputs::list(&args.files, None, 1, &mut Reporter::new(false));
    let own = listing.entries.iter().filter(|_| !args.files.is_empty());
    for corpus in made.chain(own.map(|entry| opening(entry, size))) {
        let (name, corpus) = corpus?;
        let inputs = [Input::new(&name, Origin::Memory(&corpus))];
        let mut memory = Memory(corpus.to_vec());
        // As `cat` does it: through one buffer, on one thread.
        let mut buffer = vec![0; job.batch_bytes];
        let copy = fastest(&mut memory, |memory| {
            corpus.chunks(buffer.len()).try_for_each(|chunk| {
                buffer[..chunk.len()].copy_from_slice(chunk);
                memory.write(0, std::hint::black_box(&buffer[..chunk.len()]))
            })
        })?;
        let doublings = (0..).map(|times| 1 << times).take_while(|&threads| threads < most);
        for threads in doublings.chain([most]) {
            let (job, mut messages) =
                (Job { threads: NonZeroUsize::new(threads), ..job.clone() }, 0);
            let seconds = fastest(&mut memory, |memory| {
                decaesar::internal::run(&job, &inputs, memory)
                    .map(|totals| messages = totals.messages)
            })?;
            let gigabytes = corpus.len() as f64 / 1e9;
            let (rate, copy_rate, each_second) =
                (gigabytes / seconds, gigabytes / copy, messages as f64 / seconds);
            let ratio = seconds / copy;
            let _ = writeln!(
                table,
                "{name:<18} {threads:>7} {rate:>7.2} {each_second:>12.0} {copy_rate:>10.2} {ratio:>15.2}"
            );
            results.push(json!({
                "shape": name, "threads": threads, "bytes": corpus.len(), "messages": messages, "seconds": seconds,
                "gb_per_s": rate, "messages_per_s": each_second, "copy_gb_per_s": copy_rate,
            }));
        }
    }
    if args.json {
        let all = json!({ "kernel": kernel.name(), "seed": args.seed, "results": results });
        return print(format!("{all}\n"));
    }
    print(table)
}
