//! Splitters and field readers against the plain reference, on inputs made of awkward pieces.

use fastrand::Rng;

use crate::reference::{check_csv_fields, check_json_fields, check_splitters};

fn on_random_inputs(pieces: &[&[u8]], check: fn(&[u8], usize)) {
    for seed in 0..1500 {
        let mut random = Rng::with_seed(seed);
        let input: Vec<&[u8]> =
            (0..random.usize(..60)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        check(&input.concat(), random.usize(1..80));
    }
}

#[test]
fn lines_paragraphs_and_blocks_split_alike_at_any_batch_size() {
    let pieces: [&[u8]; 23] = [
        b"START\n",
        b"START\r\n",
        b"END\n",
        b"END\r\n",
        b"\nEND\nSTART\n",
        b"\r\nEND\r\nSTART\r\n",
        b"ENDOFINPUT\n",
        b" start\t\r",
        b"End",
        b"WEEKEND",
        b"\n",
        b"\r",
        b" ",
        b"some words",
        b"\xEF\xBB\xBF",
        b"caf\xC3\xA9",
        b"\xFF\xC3",
        b"\"\\\x1B",
        b"\xC2\xA0",
        b"\x1B[1;31m",
        b"\x1B]0;",
        b"\x07",
        b"\0",
    ];
    on_random_inputs(&pieces, check_splitters);
}

#[test]
fn json_fields_agree_with_serde_json() {
    let pieces: [&[u8]; 17] = [
        b"\n{\"k\":\"",
        b"\n{\"a\": [1.50, {\"k\": \"no\"}], \"k\" : \"",
        b"\"}\n",
        b"\", \"z\":null}\r\n",
        b"words",
        b"more words",
        b"\\n",
        b"\\\"",
        b"\\\\",
        b"\\u00e9",
        b"\\u006F",
        b"\\u001b[m",
        b"\", \"\\u006b\":\"",
        b"\\ud83d\\ude42",
        b"\\ud83d",
        b"\n{\"k\":7}\n",
        b"\xFF",
    ];
    on_random_inputs(&pieces, check_json_fields);
}

#[test]
fn flat_records_with_a_byte_out_of_place_agree_with_serde_json() {
    let values =
        r#"0 -12.50 1e9 true false null "" "a\\\"b\/" "\n" "words-that-run-past-one-vector-of-32""#;
    let (values, mut random): (Vec<_>, _) = (values.split(' ').collect(), Rng::with_seed(1));
    let mut record = || {
        let [first, last] = [(); 2].map(|_| values[random.usize(..values.len())]);
        let key = ["k", "kk", "z"][random.usize(..3)];
        let mut record = format!(r#"{{"a":{first}, "k": "word","{key}":{last}}}"#).into_bytes();
        let (at, stray) = (random.usize(..record.len()), random.choice(b"{}\":,\\ \t0.-e\x01\xC3"));
        record.splice(at..at + random.usize(..2), stray.filter(|_| random.bool()).copied());
        [record, b"\n".to_vec()].concat()
    };
    (0..200).for_each(|_| check_json_fields(&[(); 50].map(|_| record()).concat(), 1000));
}

#[test]
fn csv_cells_agree_with_a_plain_reader() {
    let pieces: [&[u8]; 12] = [
        b"x,",
        b",",
        b"\"",
        b"\"\"",
        b"\nid,\"",
        b"\",end\n",
        b"words",
        b" ",
        b"\n",
        b"\r\n",
        b"\r",
        b"\na,plain row,c\n",
    ];
    on_random_inputs(&pieces, check_csv_fields);
}
