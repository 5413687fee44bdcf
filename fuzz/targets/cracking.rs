//! Any bytes under any mix of options: the vector kernel in small batches must give what the table
//! kernel gives in one. The first four bytes choose the options.
#![no_main]

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use decaesar::internal::{
    Input, Job, Kernel, Layout, Origin, OutputFormat, Split, config, run, with_kernel,
};
use decaesar::{Cipher, Cracker, Digits, Keys, Method, Model, Options};

static CRACKERS: LazyLock<Vec<[Cracker; 2]>> = LazyLock::new(|| {
    let choices: [fn(&mut Options); 11] = [
        |_| {},
        |o| o.lang = Model::builtin("fr,ru").unwrap(),
        |o| o.alphabet = "ascii95".parse().ok(),
        |o| (o.alphabet, o.digits) = ("abcdefghijklmnñopqrstuvwxyz".parse().ok(), Digits::Shift),
        |o| (o.only, o.crib) = (Some(r"(?s-u):(.*?);|\w*x".into()), vec!["ab".into()]),
        |o| (o.method, o.min_confidence) = (Method::Frequency, 0.5),
        |o| (o.lang, o.shift) = (Model::builtin("de,en,ru").unwrap(), Some(3)),
        |o| o.spans = true,
        |o| {
            (o.spans, o.learn, o.only, o.lang) =
                (true, true, Some("<(.*?)>".into()), Model::builtin("en,ru").unwrap())
        },
        |o| (o.cipher, o.unwrap) = (Cipher::list("auto").unwrap(), true),
        |o| {
            (o.cipher, o.keys, o.lang) =
                (vec![Cipher::Beaufort], Keys::One, Model::builtin("ru").unwrap())
        },
    ];
    let pair = |choose: &fn(&mut Options)| {
        let mut options = Options::default();
        choose(&mut options);
        [Kernel::Table, Kernel::default()].map(|kernel| with_kernel(&options, kernel).unwrap())
    };
    choices.iter().map(pair).collect()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [options, split, flags, batch, bytes @ ..] = data else { return };
    let split: Split = Split::NAMES[usize::from(*split) % Split::NAMES.len()].parse().unwrap();
    let inputs = [Input { live: flags & 1 == 1, ..Input::new("in", Origin::Memory(bytes)) }];
    let output = |cracker, batch_bytes| {
        let format = if flags & 2 == 0 { OutputFormat::Text } else { OutputFormat::Jsonl };
        let names: &[&str] =
            [&["k"][..], &["2"], &["k", "1"], &["k.k", "k"]][usize::from(flags >> 2 & 3)];
        let fields: Vec<String> = names.iter().map(|&name| name.into()).collect();
        let layout = Layout { split, fields: &fields, ..Layout::default() };
        let top = 2 * usize::from(*flags > 240);
        let mut sink = (Vec::new(), Vec::new());
        run(
            &Job {
                layout,
                format,
                top,
                batch_bytes,
                threads: NonZeroUsize::new(1),
                ..Job::new(config(cracker))
            },
            &inputs,
            &mut sink,
        )
        .unwrap();
        sink
    };
    let [table, vector] = &CRACKERS[usize::from(*options) % CRACKERS.len()];
    assert_eq!(output(table, 8192), output(vector, usize::from(*batch) + 1));
});
