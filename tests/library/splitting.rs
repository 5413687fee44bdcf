//! Splitters and field readers against the plain reference, on inputs made of awkward pieces.

use fastrand::Rng;

use crate::reference::{
    check_csv_fields, check_html, check_json_document, check_json_fields, check_mail,
    check_splitters,
};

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

#[test]
fn broken_documents_do_not_depend_on_batches() {
    let pieces: [&[u8]; 14] = [
        b"{\"k\":",
        b"[",
        b"[{\"a\":",
        b"\"words\"",
        b"\"a\\nb\\u0041\"",
        b",",
        b",\"k\":",
        b"]",
        b"}",
        b"}]",
        b"\r\n",
        b" ",
        b"-1.5e3",
        b"null",
    ];
    on_random_inputs(&pieces, check_json_document);
}

#[test]
fn whole_documents_agree_with_serde_json() {
    fn value(random: &mut Rng, depth: usize) -> serde_json::Value {
        let most = if random.u8(..8) == 0 { 40 } else { 4 };
        let count = random.usize(..most);
        match random.usize(..if depth < 3 { 5 } else { 3 }) {
            0 => random.choice(["Some words", "", "caf\u{e9}\n\"q\"\\", "\u{1F642} x"]).into(),
            1 => "ok".into(),
            2 => random.i32(..).into(),
            3 => (0..count).map(|_| value(random, depth + 1)).collect(),
            _ => (0..count).map(|key| (format!("k{key}"), value(random, depth + 1))).collect(),
        }
    }
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let document = value(&mut random, 0);
        let text = if random.bool() { format!("{document:#}") } else { document.to_string() };
        check_json_document(text.as_bytes(), random.usize(1..200));
    }
}

#[test]
fn broken_pages_keep_their_markup() {
    let pieces: [&[u8]; 22] = [
        b"<p>",
        b"</p>",
        b"<b>",
        b"<td>",
        b"<tr>",
        b"<pre>",
        b"</pre>",
        b"<br>",
        b"<a href=\"",
        b"\">",
        b"<style>",
        b"</style>",
        b"<title>",
        b"<!--",
        b"-->",
        b"<",
        b"&nbsp",
        b"&#97;",
        b"&",
        b"some words",
        b"\r\n",
        b"\xC3\xA9",
    ];
    on_random_inputs(&pieces, check_html);
}

#[test]
fn broken_mailboxes_keep_their_mails() {
    let pieces: [&[u8]; 20] = [
        b"\n\nFrom x\nTo: b\n",
        b"Content-Transfer-Encoding: quoted-printable\n",
        b"Content-Transfer-Encoding: base64\n",
        b"Content-Type: text/html\n",
        b"Content-Type: text/plain; charset=euc-jp\n",
        b"Content-Type: text/plain; charset=iso-2022-jp\n",
        b"Content-Type: multipart/mixed; boundary=b\n",
        b"Content-Type: message/global\n",
        b"\n--b\n",
        b"\n--o",
        b"\n",
        b"\r\n",
        b"=",
        b"=41",
        b"d29yZHMg",
        b"Sebz ",
        b">From ",
        b"<b>",
        b"\x8F\xB0\xA1",
        b"\x1B$B",
    ];
    on_random_inputs(&pieces, |bytes, batch| {
        check_mail(&[b"From x\nTo: b\n", bytes].concat(), batch)
    });
}
