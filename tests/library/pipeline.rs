//! One output, however the work is cut up and carried.

use std::io;
use std::num::NonZeroUsize;

use decaesar::internal::{
    Config, Input, Job, Kernel, Layout, MAX_RECORD, Note, Origin, OutputFormat, Severity, Sink,
    Split, config, run, with_kernel,
};
use decaesar::{Cipher, Cracker, Keys, Options};
use fastrand::Rng;
use serde_json::Value;

use crate::cracker;
use crate::support::*;

fn memory(text: &str) -> Input<'_> {
    Input::new("in", Origin::Memory(text.as_bytes()))
}

fn by(split: Split) -> Layout<'static> {
    static FIELDS: std::sync::LazyLock<[String; 1]> = std::sync::LazyLock::new(|| ["k".into()]);
    Layout { split, fields: &*FIELDS, ..Layout::default() }
}

fn output(job: &Job, input: &Input) -> (String, Vec<Note>) {
    let mut sink = (Vec::new(), Vec::new());
    run(job, std::slice::from_ref(input), &mut sink).unwrap();
    (String::from_utf8(sink.0).unwrap(), sink.1)
}

/// Mostly short messages, with keys in runs, so that many lean across the edges of batches.
fn messages(count: usize) -> Vec<String> {
    let (sentences, mut random, mut key) = (held_out("en-sentences"), Rng::with_seed(5), 0);
    let message = |i: usize| {
        key = if random.u8(..12) == 0 { random.usize(..26) } else { key };
        let sentence = &sentences[random.usize(..sentences.len())];
        let text = match random.u16(..1000) {
            _ if i % 500 > 440 => "ab".into(),
            0..3 => sentence.repeat(400),
            3..300 => sentence.clone(),
            300..400 => {
                return encrypt(sentence.split(' ').nth(1).unwrap_or("a"), random.usize(..26));
            }
            _ => String::from_iter(sentence.chars().take(random.usize(..6))),
        };
        encrypt(&text, key)
    };
    (0..count).map(message).collect()
}

/// A batch of one line has no earlier record whose form the line could be compared with.
#[test]
fn records_of_one_form_are_read_as_each_is_alone() {
    let cracker = cracker(|_| {});
    let mut random = Rng::with_seed(9);
    let record = |_| {
        let text = random.choice([FERRY, LAMP, r#"caf\u00e9 \"x\""#]).unwrap();
        let id = random.choice(["1", "-2.5e3", "true", "null", "\"7\"", "01"]).unwrap();
        let mut line = format!(
            r#"{{"id": {}, "a": [{{"k": "x"}}], "k": "{text}"}}"#,
            ["12", id][random.usize(..2)]
        );
        if random.u8(..9) == 0 {
            let at = random.usize(..line.len());
            line.replace_range(at..=at, random.choice(["", "k", "\"", "}", " ", ","]).unwrap());
        }
        line + "\n"
    };
    let text: String = (0..3000).map(record).collect();
    for fields in [&[][..], &["k".to_owned()], &["id".to_owned(), "a[].k".to_owned()]] {
        let layout = Layout { split: Split::Jsonl, fields, ..Layout::default() };
        let told = crate::cracker(|o| o.shift = Some(1));
        for cracker in [&cracker, &told] {
            let [alone, together] = [1, 1 << 20].map(|batch_bytes| {
                output(&Job { layout, batch_bytes, ..Job::new(config(cracker)) }, &memory(&text))
            });
            assert!(alone == together, "{fields:?}");
        }
    }
}

/// Inputs of known size are taken whole by one thread, and the others a chunk at a time.
#[test]
fn small_inputs_give_what_their_chunks_give() {
    let (lines, mut random) = (messages(3000), Rng::with_seed(7));
    let mut texts: Vec<_> =
        lines.chunks(30).map(|some| some[..random.usize(..30)].join("\n")).collect();
    // It claims to be small, as a compressed one may, and has more output than a thread holds.
    texts[40] = lines[..300].join("\n").repeat((9 << 20) / lines[..300].join("\n").len() + 1);
    let unsized_inputs: Vec<_> = texts.iter().map(|text| memory(text)).collect();
    let size =
        |number: usize| (!number.is_multiple_of(9)).then_some(texts[number].len().min(2000) as u64);
    let inputs: Vec<_> =
        (0..texts.len()).map(|i| Input { size: size(i), ..memory(&texts[i]) }).collect();
    for keys in [Keys::Runs, Keys::One] {
        let cracker = cracker(|options| options.keys = keys);
        let all = |inputs: &[Input], threads| {
            let mut sink = (Vec::new(), Vec::new());
            let job = Job { threads: NonZeroUsize::new(threads), ..Job::new(config(&cracker)) };
            (run(&job, inputs, &mut sink).unwrap().messages, sink.0)
        };
        let expected = all(&unsized_inputs, 1);
        assert!([1, 2, 5].into_iter().all(|threads| all(&inputs, threads) == expected), "{keys}");
    }
}

#[test]
fn a_call_owes_nothing_to_the_calls_before_it() {
    for is_wide in [false, true] {
        let new = || cracker(|options| (options.unwrap, options.spans) = (is_wide, is_wide));
        let (used, texts) = (new(), messages(150));
        for text in texts.iter().map(String::as_str).chain(["VGhlIGZlcnJ5IGxlYXZlcw==", "ok", ""]) {
            assert_eq!(used.crack(text), new().crack(text), "{text}");
        }
    }
}

#[test]
fn a_long_row_of_one_letter_does_not_choose_the_key() {
    for len in [40, 100, 600, 3000] {
        let plain =
            format!("Failed password for user from port 20000: ruser {} from", "X".repeat(len));
        assert_eq!(decaesar::crack(&encrypt(&plain, 4)).text, plain);
    }
}

#[test]
fn senders_documents_and_mailboxes_do_not_depend_on_batches() {
    let (cracker, fields) = (cracker(|_| {}), ["m[].k".to_owned()]);
    let said: Vec<_> =
        messages(12_000).into_iter().filter(|text| text.len() < 500).zip(0..).collect();
    let by = |number: usize| {
        format!("s{}", if number.is_multiple_of(3) { number % 9000 } else { number / 40 % 7 })
    };
    let elements: Vec<_> =
        said.iter().map(|(text, n)| serde_json::json!({"k": text, "by": by(*n)})).collect();
    let document = format!("{:#}", serde_json::json!({"a": [1, {"m": "x"}], "m": elements}));
    let mailbox: String =
        said.iter().map(|(text, n)| format!("From x\nBy: {}\n\n {text}\n\n", by(*n))).collect();
    for (split, text) in [(Split::Json, &document), (Split::Mail, &mailbox)] {
        let all = [(1, 8 << 20), (3, 100), (2, 20_000)].map(|(threads, batch_bytes)| {
            let layout = Layout { split, fields: &fields, key_by: Some("by"), ..Layout::default() };
            let job = Job {
                layout,
                batch_bytes,
                threads: NonZeroUsize::new(threads),
                ..Job::new(config(&cracker))
            };
            output(&Job { format: OutputFormat::Jsonl, ..job }, &memory(text))
        });
        assert!(
            all[0].0.lines().count() == said.len() && all.iter().all(|own| *own == all[0]),
            "{split}"
        );
        if split == Split::Json {
            let rows =
                cracker.crack_grouped(&Vec::from_iter(said.iter().map(|(text, n)| (by(*n), text))));
            let shifts = all[0]
                .0
                .lines()
                .map(|line| serde_json::from_str::<Value>(line).unwrap()["shift"].clone());
            // A list and a document have their messages at other offsets, and so other samples.
            let differing = shifts.zip(&rows).filter(|(shift, row)| *shift != row.shift).count();
            assert!(differing <= said.len() / 500, "{differing}");
        }
    }
}

/// Every mix of kernel, threads, batch size and kind of input must give what the plain way gives.
fn check_every_way(text: &str, adjust: impl FnOnce(&mut Options)) {
    let mut options = Options::default();
    adjust(&mut options);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    assert!(text.len() > 256 << 10, "too small to be mapped");
    let inputs = [memory(text), Input { origin: Origin::Path(file.path().into()), ..memory("") }];
    let plain = with_kernel(&options, Kernel::Table).unwrap();
    for format in [OutputFormat::Text, OutputFormat::Jsonl] {
        let whole = Job {
            format,
            threads: NonZeroUsize::new(1),
            batch_bytes: 8 << 20,
            ..Job::new(config(&plain))
        };
        let expected = output(&whole, &inputs[0]);
        for kernel in Kernel::available() {
            let cracker = with_kernel(&options, kernel).unwrap();
            for (threads, batch_bytes) in
                [1, 2, 5].into_iter().flat_map(|n| [(n, 1), (n, 3000), (n, 128 << 10)])
            {
                for (input, kind) in inputs.iter().zip(["read", "mapped"]) {
                    let threads = NonZeroUsize::new(threads);
                    let got = output(
                        &Job { format, threads, batch_bytes, ..Job::new(config(&cracker)) },
                        input,
                    );
                    assert!(
                        got == expected,
                        "{format} {kernel} {threads:?} threads, {batch_bytes} bytes, {kind}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_key_that_lasts_through_codes_does_not_depend_on_batches() {
    use crate::programs::{codes, program};
    let cracker = cracker(|_| {});
    let hidden = program(2000).into_iter().chain(codes(300)).chain(program(500)).chain(codes(100));
    let lines = hidden.map(|line| encrypt(&line, 13)).chain(codes(100)).chain(program(100));
    let text = Vec::from_iter(lines).join("\n");
    let [whole, tiny, small] = [8 << 20, 1, 700].map(|batch_bytes| {
        let job = Job { format: OutputFormat::Jsonl, batch_bytes, ..Job::new(config(&cracker)) };
        output(&job, &memory(&text))
    });
    assert!(whole == tiny && whole == small);
}

#[test]
fn lines_come_out_alike_every_way() {
    check_every_way(&messages(3000).join("\n"), |_| {});
}

#[test]
fn programs_come_out_alike_every_way() {
    let mut random = fastrand::Rng::with_seed(1);
    let lines = crate::programs::program(12_000).into_iter().enumerate().map(|(number, line)| {
        let shift = [0, 5, random.usize(..26)][number / 200 % 3];
        encrypt(&line, shift) + "\n"
    });
    check_every_way(&String::from_iter(lines), |_| ());
}

#[test]
fn blocks_come_out_alike_every_way() {
    check_every_way(
        &String::from_iter(messages(3000).iter().map(|text| format!("START\n{text}\nEND\n"))),
        |_| {},
    );
}

#[test]
fn one_key_comes_out_alike_every_way() {
    check_every_way(&messages(3000).join("\r\n"), |o| o.keys = Keys::One);
}

#[test]
fn spans_come_out_alike_every_way() {
    let (messages, mut random) = (messages(2500), Rng::with_seed(1));
    let ends = messages.iter().flat_map(|text| [text, ["\n", "\n", " ", " é "][random.usize(..4)]]);
    check_every_way(&String::from_iter(ends), |o| o.spans = true);
}

#[test]
fn other_ciphers_come_out_alike_every_way() {
    let keywords = ["OAK", "BLACKBIRD"]
        .map(|key| cracker(|o| (o.cipher, o.key) = (vec![Cipher::Vigenere], Some(key.into()))));
    let hide = |(text, i): (&String, usize)| match i % 60 {
        ..12 => keywords[i / 60 % 2].encrypt(text.as_bytes()).unwrap(),
        _ => encrypt(text, i / 9).into_bytes(),
    };
    let mut plain = held_out("en-sentences")[..150].to_vec();
    plain.iter_mut().step_by(2).for_each(|text| *text = text.chars().take(12).collect());
    plain.push(FERRY.repeat(11_000));
    let lines: Vec<_> = plain.iter().zip(0..).map(hide).collect();
    check_every_way(str::from_utf8(&lines.join(&b'\n')).unwrap(), |o| {
        o.cipher = Cipher::list("auto").unwrap()
    });
}

#[test]
fn any_two_flags_on_mixed_scripts_give_one_output() {
    let flags: [fn(&mut Options); 11] = [
        |o| o.spans = true,
        |o| o.unwrap = true,
        |o| o.cipher = Cipher::list("caesar,xor,atbash,ascii94").unwrap(),
        |o| o.keys = Keys::One,
        |o| o.learn = true,
        |o| o.crib = vec!["the".into()],
        |o| o.only = Some(r"\S+ (.*)".into()),
        |o| o.digits = decaesar::Digits::Shift,
        |o| o.min_confidence = 0.7,
        |o| o.shift = Some(3),
        |_| {},
    ];
    let mut random = Rng::with_seed(1);
    let pools = ["en", "ru", "de"].map(|lang| held_out(&format!("{lang}-sentences")));
    let alphabets = [LATIN, "абвгдеёжзийклмнопрстуфхцчшщъыьэюя", LATIN];
    for _ in 0..30 {
        let (mut options, mut text, mut script) = (Options::default(), String::new(), 0);
        options.lang = decaesar::Model::builtin("en,de,ru").unwrap();
        (0..2).for_each(|_| flags[random.usize(..flags.len())](&mut options));
        for line in 0..120 {
            script = if line % 20 == 0 { random.usize(..3) } else { script };
            let sentence = &pools[script][random.usize(..1000)];
            let opening = String::from_iter(sentence.chars().take([3, 12, 80][random.usize(..3)]));
            let shifted = encrypt_over(alphabets[script], &opening, line / 40 * 3);
            text += &match random.u8(..8) {
                0 | 1 => data_encoding::BASE64.encode(&[(); 57].map(|()| random.u8(..))),
                2 => data_encoding::BASE64.encode(shifted.as_bytes()),
                3 => format!("{FERRY}: {shifted}"),
                _ => shifted,
            };
            text += "\n";
        }
        let (Ok(cracker), top) = (Cracker::new(&options), random.usize(..3) / 2 * 2) else {
            continue;
        };
        let way = |format, threads, batch_bytes| {
            let (threads, mut sink) = (NonZeroUsize::new(threads), (Vec::new(), Vec::new()));
            let job = Job { format, top, threads, batch_bytes, ..Job::new(config(&cracker)) };
            run(&job, &[memory(&text)], &mut sink).unwrap();
            sink
        };
        for format in [OutputFormat::Text, OutputFormat::Jsonl] {
            let expected = way(format, 1, 1 << 20);
            assert!(
                way(format, 3, 1) == expected && way(format, 2, 900) == expected,
                "{options:?}"
            );
        }
    }
}

#[test]
fn a_stream_gives_what_a_list_gives() {
    let messages = messages(10_000);
    for (keys, learn) in [(Keys::Runs, false), (Keys::One, false), (Keys::Runs, true)] {
        let (cracker, text, mut out) =
            (cracker(|o| (o.keys, o.learn) = (keys, learn)), messages.join("\n"), Vec::new());
        decaesar::crack_stream(&cracker, text.as_bytes(), &mut out).unwrap();
        let texts: Vec<_> = cracker.crack_many(&messages).into_iter().map(|one| one.text).collect();
        let streamed = String::from_utf8(out).unwrap();
        for (number, (line, text)) in streamed.split('\n').zip(&texts).enumerate() {
            assert_eq!(line, text, "message {number}, --keys {keys}");
        }
        assert_eq!(streamed.len(), texts.join("\n").len());
    }
}

#[test]
fn a_stream_passes_on_the_errors_of_both_its_ends() {
    struct Failing;
    impl io::Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::new(io::ErrorKind::TimedOut, "no answer"))
        }
    }
    let (told, mut out) = (cracker(|o| o.shift = Some(1)), Vec::new());
    let error =
        decaesar::crack_stream(&told, io::Read::chain(&b"b\n"[..], Failing), &mut out).unwrap_err();
    assert_eq!(
        (error.kind(), error.to_string(), &*out),
        (io::ErrorKind::TimedOut, "no answer".into(), &b"a\n"[..])
    );
    let kind =
        |input: &[u8]| decaesar::crack_stream(&told, input, &mut [0; 2][..]).unwrap_err().kind();
    assert_eq!(
        [kind(b"too long"), kind(b"\x1F\x8Bcut")],
        [io::ErrorKind::WriteZero, io::ErrorKind::InvalidData]
    );
}

#[test]
fn a_list_in_memory_gives_what_a_file_gives() {
    let messages = messages(30_000);
    for keys in [Keys::Runs, Keys::Each, Keys::One] {
        let cracker = cracker(|o| o.keys = keys);
        let (json, _) = output(
            &Job { format: OutputFormat::Jsonl, ..Job::new(config(&cracker)) },
            &memory(&(messages.join("\n") + "\n")),
        );
        let results = cracker.crack_many(&messages);
        assert_eq!(results.len(), json.lines().count());
        for (found, line) in results.iter().zip(json.lines()) {
            let record: Value = serde_json::from_str(line).unwrap();
            assert!(
                record["text"] == found.text && record["confidence"] == found.confidence,
                "{found:?} {line}"
            );
        }
    }
}

#[test]
fn a_live_feed_leans_only_on_earlier_messages() {
    let cracker = cracker(|_| {});
    let text = encrypt(&format!("Jo\n{FERRY}\n{LAMP}\nJo\n"), 9);
    let (live, _) = output(&Job::new(config(&cracker)), &Input { live: true, ..memory(&text) });
    assert!(!live.starts_with("Jo\n") && live.ends_with("\nJo\n"), "{live}");
    assert!(output(&Job::new(config(&cracker)), &memory(&text)).0.starts_with("Jo\n"));
}

#[test]
fn random_keys_depend_on_the_seed_alone() {
    let text = format!("{FERRY}\n").repeat(500);
    let encode = |seed, threads, batch_bytes| {
        let config = Config::for_encrypting(&Options::default(), Kernel::default()).unwrap();
        let job = Job::encoding(&config, Some(seed)).unwrap();
        output(&Job { threads: NonZeroUsize::new(threads), batch_bytes, ..job }, &memory(&text)).0
    };
    let cipher = encode(1, 1, 1 << 20);
    assert_eq!(cipher, encode(1, 3, 100));
    assert_ne!(cipher, encode(2, 1, 1 << 20));
    assert!((0..26).all(|shift| cipher.contains(&encrypt(FERRY, shift))));
}

#[test]
fn a_message_too_long_to_hold_is_streamed_under_one_key() {
    let cracker = cracker(|_| {});
    let (unit, times) = ("The café by the ferry opens at noon. ", MAX_RECORD / 36);
    let (plain, cipher) = (unit.repeat(times), encrypt(unit, 5).repeat(times));
    let after = encrypt(LAMP, 20);
    for (split, input, expected) in [
        (
            Split::Lines,
            format!("{after}\n{cipher}\r\n{after}"),
            format!("{LAMP}\n{plain}\r\n{LAMP}"),
        ),
        (Split::Paragraphs, format!("{cipher}\nf\n\n{after}\n"), format!("{plain}\na\n\n{LAMP}\n")),
        (Split::Whole, format!("{cipher}\nf"), format!("{plain}\na")),
        (
            Split::Auto,
            format!("START\n{cipher}\r\nf\nEND\nSTART\n{after}\nEND\n"),
            format!("{plain}\na\n{LAMP}\n").to_ascii_uppercase(),
        ),
    ] {
        assert!(
            output(&Job { layout: by(split), ..Job::new(config(&cracker)) }, &memory(&input))
                == (expected, Vec::new()),
            "{split}"
        );
    }
    let (json, _) = output(
        &Job { format: OutputFormat::Jsonl, ..Job::new(config(&cracker)) },
        &memory(&format!("{cipher}\n{after}")),
    );
    let records: Vec<Value> =
        json.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(records[0]["text"] == plain && records[1]["text"] == LAMP && records[1]["line"] == 2);
}

#[test]
fn a_record_past_the_limit_is_passed_through_and_the_rest_decoded() {
    let (told, filler) = (cracker(|o| o.shift = Some(1)), "x".repeat(MAX_RECORD + (1 << 20)));
    let rows = format!("1,{}\n", "0".repeat(999)).repeat(MAX_RECORD / 900);
    for (split, before, last, line) in [
        (Split::Jsonl, format!("{{\"k\":\"{filler}\"}}\n"), ["{\"k\":\"b\"}", "{\"k\":\"a\"}"], 1),
        (Split::Csv, format!("id,k\n1,\"never closed\n{rows}"), ["2,b", "2,a"], 2),
    ] {
        let (got, notes) = output(
            &Job { layout: by(split), ..Job::new(config(&told)) },
            &memory(&(before.clone() + last[0])),
        );
        assert!(got == before + last[1], "{split}");
        assert_eq!(
            notes.iter().map(|note| (note.severity, note.line)).collect::<Vec<_>>(),
            [(Severity::Broken, Some(line))]
        );
    }
}

#[test]
fn one_key_does_not_depend_on_where_batches_end() {
    // Evidence this even is left to the sample of the first messages.
    let lines = (0..4000).map(|i| encrypt(["no", "hi", "of", "a"][i * i / 7 % 4], i / 3 % 2 * 6));
    let (cracker, text) = (cracker(|o| o.keys = Keys::One), Vec::from_iter(lines).join("\n"));
    let by_batches = |batch_bytes| {
        output(
            &Job { format: OutputFormat::Jsonl, batch_bytes, ..Job::new(config(&cracker)) },
            &memory(&text),
        )
        .0
    };
    let whole = by_batches(1 << 20);
    assert!([1, 700, 3000, 4000].into_iter().all(|bytes| by_batches(bytes) == whole));
}

#[test]
fn an_escape_sequence_is_not_cut_in_a_message_too_long_to_hold() {
    let (told, times) = (cracker(|o| o.shift = Some(1)), MAX_RECORD / 14);
    let job = Job { batch_bytes: 50_001, ..Job::new(config(&told)) };
    let (got, _) = output(&job, &memory(&"b\x1b]0;a title\x07\x1b[m".repeat(times)));
    assert!(got == "a\x1b]0;a title\x07\x1b[m".repeat(times));
}

/// Work is done a batch at a time, so batches that stay small keep time linear and memory flat.
#[test]
fn awkward_input_still_comes_in_small_batches() {
    struct Largest(usize);
    impl Sink for Largest {
        fn write(&mut self, _: usize, bytes: &[u8]) -> io::Result<()> {
            self.0 = self.0.max(bytes.len());
            Ok(())
        }
        fn note(&mut self, _: usize, _: Note) {}
    }
    let told = cracker(|o| o.shift = Some(1));
    for (split, top, text) in [
        (Split::Blocks, 0, "START\n".repeat(50_000)),
        (Split::Csv, 0, format!("x,k,y\n{}", "a\",b,\"c\n".repeat(20_000))),
        (Split::Csv, 0, format!("x,k\n1,\"never closed\n{}", "1,b\n".repeat(20_000))),
        (Split::Lines, 26, "a\n".repeat(1000)),
    ] {
        let mut largest = Largest(0);
        let job = Job { layout: by(split), top, batch_bytes: 2000, ..Job::new(config(&told)) };
        run(&job, &[memory(&text)], &mut largest).unwrap();
        assert!((1..15_000).contains(&largest.0), "{split}: {}", largest.0);
    }
}

#[test]
fn a_failed_write_ends_the_run() {
    struct Full(usize);
    impl Sink for Full {
        fn write(&mut self, _: usize, _: &[u8]) -> io::Result<()> {
            self.0 += 1;
            if self.0 < 5 { Ok(()) } else { Err(io::ErrorKind::StorageFull.into()) }
        }
        fn note(&mut self, _: usize, _: Note) {}
    }
    let (cracker, mut sink) = (cracker(|_| {}), Full(0));
    let job = Job { threads: NonZeroUsize::new(4), batch_bytes: 500, ..Job::new(config(&cracker)) };
    let error = run(&job, &[memory(&messages(2000).join("\n"))], &mut sink).unwrap_err();
    assert_eq!((error.kind(), sink.0), (io::ErrorKind::StorageFull, 5));
}
