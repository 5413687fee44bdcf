//! What each stage adds and what each kind of text costs, on one thread. Run with `cargo bench`.

use std::hint::black_box;
use std::io;
use std::num::NonZeroUsize;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use decaesar::internal::{
    Input, Job, Kernel, Note, Origin, OutputFormat, Sink, config, run, with_kernel,
};
use decaesar::{Method, Options};

#[path = "../src/bin/decaesar/shapes.rs"]
mod shapes;
use shapes::{COLD_BYTES, SHAPES};

const SIZE: usize = 8 << 20;

struct Discard;

impl Sink for Discard {
    fn write(&mut self, _: usize, bytes: &[u8]) -> io::Result<()> {
        black_box(bytes);
        Ok(())
    }

    fn note(&mut self, _: usize, _: Note) {}
}

fn stages(criterion: &mut Criterion) {
    let [lines, blocks] = [0, 1].map(|shape| SHAPES[shape].corpus(SIZE, 1));
    for (name, text, shift, method, format) in [
        ("split lines, rotate", &lines, Some(3), Method::Model, OutputFormat::Text),
        ("split blocks, rotate", &blocks, Some(3), Method::Model, OutputFormat::Text),
        ("and solve", &lines, None, Method::Model, OutputFormat::Text),
        ("and solve by frequency", &lines, None, Method::Frequency, OutputFormat::Text),
        ("and report", &lines, None, Method::Model, OutputFormat::Jsonl),
    ] {
        let mut options = Options::default();
        (options.shift, options.method) = (shift, method);
        let inputs = [Input::new("in", Origin::Memory(text))];
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Bytes(text.len() as u64));
        for kernel in Kernel::available() {
            let cracker = with_kernel(&options, kernel).unwrap();
            let job = Job { format, threads: NonZeroUsize::new(1), ..Job::new(config(&cracker)) };
            group.bench_function(kernel.name(), |b| {
                b.iter(|| run(&job, &inputs, &mut Discard).unwrap())
            });
        }
    }
}

/// Each run starts with empty word tables, so they are cold throughout a small corpus.
fn kinds(criterion: &mut Criterion) {
    let cracker = with_kernel(&Options::default(), Kernel::default()).unwrap();
    let job = Job { threads: NonZeroUsize::new(1), ..Job::new(config(&cracker)) };
    for shape in &SHAPES {
        let mut group = criterion.benchmark_group(shape.name);
        group.sample_size(20);
        let cold = shape.has_cold.then_some(("cold", COLD_BYTES));
        for (tables, size) in cold.into_iter().chain([("warm", 4 * SIZE)]) {
            let text = shape.corpus(size, 1);
            let inputs = [Input::new("in", Origin::Memory(&text))];
            group.throughput(Throughput::Bytes(text.len() as u64));
            group.bench_function(tables, |b| b.iter(|| run(&job, &inputs, &mut Discard).unwrap()));
        }
    }
}

/// The same sentences, a call for each and then as one batch.
fn calls(criterion: &mut Criterion) {
    let cracker = with_kernel(&Options::default(), Kernel::default()).unwrap();
    let text = String::from_utf8(SHAPES[0].corpus(COLD_BYTES, 1)).unwrap();
    let sentences: Vec<_> = text.lines().collect();
    let mut group = criterion.benchmark_group("sentences in memory");
    group.throughput(Throughput::Elements(sentences.len() as u64));
    group.bench_function("a call each", |b| {
        b.iter(|| sentences.iter().for_each(|sentence| drop(black_box(cracker.crack(sentence)))))
    });
    // They are less than one batch, which stays on one thread.
    group.bench_function("one batch", |b| b.iter(|| cracker.crack_many(&sentences)));
}

criterion_group!(benches, stages, kinds, calls);
criterion_main!(benches);
