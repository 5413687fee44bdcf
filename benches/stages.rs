//! What each stage adds and what each kind of text costs, on one thread. Run with `cargo bench`.

use std::hint::black_box;
use std::io;
use std::num::NonZeroUsize;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use decaesar::internal::{Format, Input, Job, Kernel, Note, Origin, Sink, run, with_kernel};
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
        ("split lines, rotate", &lines, Some(3), Method::Model, Format::Text),
        ("split blocks, rotate", &blocks, Some(3), Method::Model, Format::Text),
        ("and solve", &lines, None, Method::Model, Format::Text),
        ("and solve by frequency", &lines, None, Method::Frequency, Format::Text),
        ("and report", &lines, None, Method::Model, Format::Jsonl),
    ] {
        let mut options = Options::default();
        (options.shift, options.method) = (shift, method);
        let inputs = [Input::new("in", Origin::Memory(text))];
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Bytes(text.len() as u64));
        for kernel in Kernel::available() {
            let cracker = with_kernel(&options, kernel).unwrap();
            let job = Job { format, threads: NonZeroUsize::new(1), ..Job::new(&cracker) };
            group.bench_function(kernel.name(), |b| {
                b.iter(|| run(&job, &inputs, &mut Discard).unwrap())
            });
        }
    }
}

/// Each run starts with empty word tables, so they are cold throughout a small corpus.
fn kinds(criterion: &mut Criterion) {
    let cracker = with_kernel(&Options::default(), Kernel::default()).unwrap();
    let job = Job { threads: NonZeroUsize::new(1), ..Job::new(&cracker) };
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

criterion_group!(benches, stages, kinds);
criterion_main!(benches);
