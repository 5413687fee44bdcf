//! The formats, read the slow and obvious way over a whole input, and checks that the pipeline
//! agrees. The property tests and the fuzz targets both call these.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use decaesar::internal::{
    Input, Job, Layout, Note, Origin, OutputFormat, Severity, Split, config, run,
};
use decaesar::{Cracker, Options};
use regex::bytes::Regex;
use serde_json::Value;

const BOM: &[u8] = b"\xEF\xBB\xBF";
/// The marks for a missing value, which no key changes.
const NULLS: &str =
    r"\N NULL null None NaN nan NaT NA <NA> N/A n/a #N/A #NULL! #NUM! #REF! #NAME? #VALUE! #DIV/0!";

pub fn rot13(bytes: &[u8]) -> Vec<u8> {
    let turn = |&byte: &u8| match byte.to_ascii_lowercase() {
        b'a'..=b'm' => byte + 13,
        b'n'..=b'z' => byte - 13,
        _ => byte,
    };
    outside_sequences(bytes, turn)
}

/// `bytes` with `change` applied to all but a terminal's escape sequences.
fn outside_sequences(bytes: &[u8], change: impl Fn(&u8) -> u8) -> Vec<u8> {
    static SEQUENCE: LazyLock<Regex> = LazyLock::new(|| {
        let string = r"(?:|[^\x00-\x1f\x7f]*?[ -~\xc2])\x9c|[^\x00-\x1f\x7f]*(\x07|\x1b\\)";
        let (control, opens) = (r"(\x1b[\[NO]|[\x8f\x9b])[ -?]*[@-~]?", r"\x1b[\]PX^_]|[\x90\x9d]");
        Regex::new(&format!(r"(?-u)^({control}|({opens})({string})?|\x1b[ -/]*[0-~]?)")).unwrap()
    });
    let (mut changed, mut at): (Vec<u8>, _) = (bytes.iter().map(change).collect(), 0);
    while at < bytes.len() {
        let may_start =
            bytes[at] == 0x1B || matches!(bytes[..at].last(), None | Some(..0x80 | 0xC2));
        let sequence =
            SEQUENCE.find(&bytes[at..]).filter(|_| may_start).map_or(0, |found| found.len());
        changed[at..at + sequence].copy_from_slice(&bytes[at..at + sequence]);
        at += sequence.max(1);
    }
    changed
}

fn capitals(bytes: &[u8]) -> Vec<u8> {
    outside_sequences(bytes, u8::to_ascii_uppercase)
}

/// Each line, and its end.
fn lines(mut bytes: &[u8]) -> Vec<(&[u8], &[u8])> {
    let mut lines = Vec::new();
    while !bytes.is_empty() {
        let len = bytes.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(bytes.len());
        let next = bytes.len().min(len + if bytes[len..].starts_with(b"\r\n") { 2 } else { 1 });
        lines.push((&bytes[..len], &bytes[len..next]));
        bytes = &bytes[next..];
    }
    lines
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}

/// Messages with their line numbers.
type Messages = Vec<(usize, Vec<u8>)>;

fn paragraphs(bytes: &[u8]) -> Messages {
    let (mut messages, mut gap): (Messages, Option<&[u8]>) = (Vec::new(), None);
    for (number, (line, end)) in (1..).zip(lines(bytes)) {
        match (gap, messages.last_mut()) {
            _ if is_blank(line) => {}
            (Some(gap), Some(open)) => open.1.extend([gap, line].concat()),
            _ => messages.push((number, line.to_vec())),
        }
        gap = (!is_blank(line)).then_some(end);
    }
    messages
}

fn up_to_nuls(bytes: &[u8]) -> Messages {
    let mut start = 0;
    let message = |piece: &[u8]| {
        let ends = lines(&bytes[..start]).iter().filter(|line| !line.1.is_empty()).count();
        start += piece.len();
        (1 + ends, piece.strip_suffix(b"\0").unwrap_or(piece).to_vec())
    };
    bytes.split_inclusive(|&byte| byte == 0).map(message).collect()
}

/// The messages, and the lines of the blocks that are not closed.
fn blocks(bytes: &[u8]) -> (Messages, Vec<u64>) {
    let lines: Vec<&[u8]> = lines(bytes).into_iter().map(|line| line.0).collect();
    let word = |i: usize| {
        let line = lines
            .get(i)
            .map_or(&[][..], |line| line.strip_prefix(BOM).unwrap_or(line).trim_ascii());
        let text = String::from_utf8_lossy(line).to_ascii_uppercase();
        if line.is_ascii() || line.len() >= 64 { text } else { text.trim().to_owned() }
    };
    let mut messages = Vec::new();
    let mut unclosed = Vec::new();
    let text = |i: usize| lines[i].strip_prefix(BOM).unwrap_or(lines[i]);
    let mut filled = (0..lines.len()).filter(|&i| !is_blank(text(i)));
    let title = filled.by_ref().take(21).find(|&i| word(i) == "START");
    let mut i = title.unwrap_or(0);
    while i < lines.len() {
        i += 1;
        if word(i - 1) != "START" {
            let is_marker = ["END", "ENDOFINPUT"].contains(&word(i - 1).as_str());
            messages
                .extend((!is_marker && !is_blank(text(i - 1))).then(|| (i, text(i - 1).to_vec())));
            continue;
        }
        let is_next = |&j: &usize| {
            ["START", "ENDOFINPUT"].contains(&word(j).as_str()) && !(j == i && word(j + 1) == "END")
        };
        let next = (i..lines.len()).find(is_next).unwrap_or(lines.len());
        let closing = (i..next).rfind(|&j| word(j) == "END");
        let end = closing.unwrap_or_else(|| {
            unclosed.push(i as u64);
            (i..next).rfind(|&j| !is_blank(lines[j])).map_or(i, |last| last + 1)
        });
        messages.push((i + 1, lines[i..end].join(&b'\n')));
        i = closing.map_or(next, |end| end + 1);
    }
    (messages, unclosed)
}

/// The output with key 13, and the lines reported as broken. `None` if the input is not plain
/// bytes, but looks compressed, binary or like UTF-16 or UTF-32.
fn decode(
    bytes: &[u8],
    split: Split,
    field: &str,
    format: OutputFormat,
    batch_bytes: usize,
) -> Option<(Vec<u8>, Vec<u64>)> {
    let head = &bytes[..bytes.len().min(1024)];
    let marks: [&[u8]; 5] = [b"\x1F\x8B", b"(\xB5", b"\xFF\xFE", b"\xFE\xFF", b"\0\0\xFE\xFF"];
    let low = head.iter().filter(|&&byte| byte <= 6).count();
    if marks.iter().any(|mark| head.starts_with(mark))
        || head.get(1..4) == Some(b"*M\x18")
        || 3 * low >= head.len().max(1)
    {
        return None;
    }
    decode_with(13, bytes, split, field, format, batch_bytes)
}

fn decode_with(
    shift: i64,
    bytes: &[u8],
    split: Split,
    field: &str,
    format: OutputFormat,
    batch_bytes: usize,
) -> Option<(Vec<u8>, Vec<u64>)> {
    let head = &bytes[..bytes.len().min(1024)];
    let fields = Vec::from_iter((!field.is_empty()).then(|| field.to_owned()));
    let mut options = Options::default();
    options.shift = Some(shift);
    let cracker = Cracker::new(&options).unwrap();
    let layout = Layout { split, fields: &fields, ..Layout::default() };
    let job = Job {
        layout,
        format,
        batch_bytes,
        threads: NonZeroUsize::new(1),
        ..Job::new(config(&cracker))
    };
    let mut sink = (Vec::new(), Vec::<Note>::new());
    run(&job, &[Input::new("in", Origin::Memory(bytes))], &mut sink).unwrap();
    if let Some(failure) = sink.1.iter().find(|note| note.severity == Severity::Failed) {
        let is_text = head.iter().all(|&byte| byte >= 0x1B || (7..14).contains(&byte))
            && str::from_utf8(head).is_ok()
            && !head.starts_with(b"%PDF");
        assert!(failure.cause.contains("not text") && !is_text, "{failure:?}");
        return None;
    }
    let broken = sink.1.iter().filter(|note| note.severity == Severity::Broken);
    Some((sink.0, broken.filter_map(|note| note.line).collect()))
}

/// Checks lines, paragraphs, whole, nul and blocks on `bytes`, as text and as JSON Lines.
pub fn check_splitters(bytes: &[u8], batch_bytes: usize) {
    let body = bytes.strip_prefix(BOM).unwrap_or(bytes);
    let (blocks, unclosed) = blocks(body);
    let listed: Vec<u8> =
        blocks.iter().flat_map(|block| [&rot13(&block.1)[..], b"\n"].concat()).collect();
    let each_line =
        (1..).zip(lines(body)).map(|(number, line)| (number, line.0.to_vec())).collect();
    let whole = Vec::from_iter((!body.is_empty()).then(|| (1, body.to_vec())));
    let in_capitals = blocks.into_iter().map(|(line, text)| (line, capitals(&text))).collect();
    for (split, messages, text, broken) in [
        (Split::Lines, each_line, rot13(bytes), Vec::new()),
        (Split::Paragraphs, paragraphs(body), rot13(bytes), Vec::new()),
        (Split::Whole, whole, rot13(bytes), Vec::new()),
        (Split::Nul, up_to_nuls(body), rot13(bytes), Vec::new()),
        (Split::Blocks, in_capitals, capitals(&listed), unclosed),
    ] {
        let Some(got) = decode(bytes, split, "", OutputFormat::Text, batch_bytes) else { return };
        assert_eq!(got, (text, broken), "{split}: {}", bytes.escape_ascii());

        let json = String::from_utf8(
            decode(bytes, split, "", OutputFormat::Jsonl, batch_bytes).unwrap().0,
        )
        .unwrap();
        let record = |line: &str| {
            let record: Value = serde_json::from_str(line).unwrap();
            (record["line"].as_u64().unwrap() as usize, record["text"].as_str().unwrap().to_owned())
        };
        let expected = |(line, text): &(usize, Vec<u8>)| {
            (*line, String::from_utf8_lossy(&rot13(text)).into_owned())
        };
        let (got, expected): (Vec<_>, Vec<_>) =
            (json.lines().map(record).collect(), messages.iter().map(expected).collect());
        assert_eq!(got, expected, "{split}: {}", bytes.escape_ascii());
    }
}

/// Shifts a string, or the strings of a list and the `k` of each object in the list.
fn rot13_texts(value: &mut Value) {
    let in_list = |element: &mut Value| match element {
        Value::Object(object) => object.get_mut("k").into_iter().for_each(rot13_texts),
        other => rot13_texts(other),
    };
    match value {
        Value::String(text) if NULLS.split(' ').any(|null| null == text) => {}
        Value::String(text) => *text = String::from_utf8(rot13(text.as_bytes())).unwrap(),
        Value::Array(elements) => elements.iter_mut().for_each(in_list),
        _ => {}
    }
}

fn rot13_all(value: &mut Value) {
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(rot13_all),
        Value::Object(members) => members.values_mut().for_each(rot13_all),
        Value::String(text) if is_timestamp(text) => {}
        other => rot13_texts(other),
    }
}

/// Whether `text` has a `T` and a `:` where a timestamp has them, and is otherwise a short figure.
fn is_timestamp(text: &str) -> bool {
    static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(([0-9][eET])+[0-9+-]|[0-9 $%+-/:])*(([0-9][eET])*[0-9]Z)?$").unwrap()
    });
    let bytes = text.as_bytes();
    bytes.len() <= 32
        && matches!(bytes.get(10..14), Some([b'T', _, _, b':']))
        && FIGURE.is_match(bytes)
}

/// Checks what holds of any `bytes` in any format: shift 0 changes nothing, and neither the text nor
/// the report depends on batches. Returns the text under key 13, and the lines reported as broken.
fn check_any(bytes: &[u8], split: Split, batch_bytes: usize) -> Option<(Vec<u8>, Vec<u64>)> {
    let shown = bytes.escape_ascii();
    let whole = decode(bytes, split, "", OutputFormat::Text, 1 << 20)?;
    let unshifted = decode_with(0, bytes, split, "", OutputFormat::Text, batch_bytes)?;
    assert!(unshifted.0 == bytes, "{shown}");
    for format in [OutputFormat::Text, OutputFormat::Jsonl] {
        let [small, large] =
            [batch_bytes, 1 << 20].map(|size| decode(bytes, split, "", format, size));
        assert!(small == large, "{format}: {shown}");
    }
    Some(whole)
}

/// Checks every string of a JSON document against serde_json's reading of the document.
pub fn check_json_document(bytes: &[u8], batch_bytes: usize) {
    let Some((output, broken)) = check_any(bytes, Split::Json, batch_bytes) else { return };
    let shown = bytes.escape_ascii();
    assert_eq!(output.len(), bytes.len(), "{shown}");
    if let Ok(mut expected) = serde_json::from_slice::<Value>(bytes) {
        rot13_all(&mut expected);
        assert!(broken.is_empty(), "{shown}");
        assert_eq!(serde_json::from_slice::<Value>(&output).unwrap(), expected, "{shown}");
    }
}

/// Checks that only letters and numeric references change in a web page, and nothing inside a tag
/// of the plainest form.
pub fn check_html(bytes: &[u8], batch_bytes: usize) {
    let Some((output, _)) = check_any(bytes, Split::Html, batch_bytes) else { return };
    let marks = |text: &[u8]| {
        text.iter().copied().filter(|byte| b"<>\"=/".contains(byte)).collect::<Vec<_>>()
    };
    assert_eq!(marks(&output), marks(bytes), "{}", bytes.escape_ascii());
    if !bytes.contains(&b'&') {
        let is_turned = |(&a, &b): (&u8, &u8)| a == b || rot13(&[a]) == [b];
        assert!(bytes.iter().zip(&output).all(is_turned), "{}", bytes.escape_ascii());
    }
}

/// Checks that a mail keeps its header, and that a mailbox keeps the number of its mails.
pub fn check_mail(bytes: &[u8], batch_bytes: usize) {
    let Some((output, _)) = check_any(bytes, Split::Mail, batch_bytes) else { return };
    let shown = bytes.escape_ascii();
    let first_line = |text| lines(text).first().map(|line| line.0.to_vec());
    assert_eq!(first_line(&output), first_line(bytes), "{shown}");
    let count = |text: &[u8]| text.windows(7).filter(|window| window == b"\n\nFrom ").count();
    assert!(!bytes.starts_with(b"From x") || count(&output) == count(bytes), "{shown}");
}

/// Checks the field `k` of JSON Lines against serde_json's reading of each record.
pub fn check_json_fields(bytes: &[u8], batch_bytes: usize) {
    let Some((output, broken)) = decode(bytes, Split::Jsonl, "k", OutputFormat::Text, batch_bytes)
    else {
        return;
    };
    assert_eq!(output.len(), bytes.len());
    let body = |bytes| lines(<[u8]>::strip_prefix(bytes, BOM).unwrap_or(bytes));
    for (number, (before, after)) in (1..).zip(body(bytes).into_iter().zip(body(&output))) {
        let (shown, record) =
            (before.0.escape_ascii(), before.0.strip_prefix(BOM).unwrap_or(before.0));
        let is_turned = |(a, b): (&u8, &u8)| {
            a == b || rot13(&[*a]) == [*b] || (a.is_ascii_hexdigit() && b.is_ascii_hexdigit())
        };
        assert!(before.0.iter().zip(after.0).all(is_turned), "{shown}");
        assert!(!broken.contains(&number) || before == after, "{shown}");
        let Ok(mut expected) = serde_json::from_slice::<Value>(record) else {
            // What only a reader of values refuses, such as a huge number, may be let through.
            let is_json = serde_json::from_slice::<serde::de::IgnoredAny>(record).is_ok();
            let is_python = ["NaN", "Infinity"].iter().any(|word| shown.to_string().contains(word));
            assert!(
                is_json || is_python || is_blank(record) || broken.contains(&number),
                "{shown}"
            );
            continue;
        };
        let is_usable =
            matches!(expected.get("k"), Some(Value::String(_) | Value::Null | Value::Array(_)));
        assert_eq!(broken.contains(&number), !is_usable, "{shown}");
        expected.get_mut("k").into_iter().for_each(rot13_texts);
        let after = &after.0[before.0.len() - record.len()..];
        assert_eq!(serde_json::from_slice::<Value>(after).unwrap(), expected, "{shown}");
    }
}

/// The cells of the row that `bytes` start with, and the row's length, unless its quotes are bad.
fn csv_row(bytes: &[u8]) -> Option<(Vec<std::ops::Range<usize>>, usize)> {
    let (mut cells, mut i) = (Vec::new(), 0);
    let skip = |i: &mut usize, while_is: &dyn Fn(u8) -> bool| {
        *i += bytes[*i..].iter().take_while(|&&b| while_is(b)).count()
    };
    loop {
        let start = i;
        skip(&mut i, &|byte| byte == b' ');
        if bytes.get(i) == Some(&b'"') {
            let inside = i + 1;
            while bytes.get(i) == Some(&b'"') {
                i += 1;
                skip(&mut i, &|byte| byte != b'"');
                bytes.get(i)?;
                i += 1;
            }
            cells.push(inside..i - 1);
            skip(&mut i, &|byte| byte == b' ');
        } else {
            skip(&mut i, &|byte| !b",\r\n".contains(&byte));
            cells.push(start..i);
        }
        match bytes[i..] {
            [b',', ..] => i += 1,
            [b'\r', b'\n', ..] => return Some((cells, i + 2)),
            [b'\r' | b'\n', ..] => return Some((cells, i + 1)),
            [] => return Some((cells, i)),
            _ => return None,
        }
    }
}

/// Whether the `cell` of `row` marks a missing value. In quotes, `\N` is text.
fn is_null_cell(row: &[u8], cell: &std::ops::Range<usize>) -> bool {
    let is_quoted = row[..cell.start].ends_with(b"\"");
    let mut nulls = NULLS.split(' ').skip(usize::from(is_quoted));
    nulls.any(|null| null.as_bytes() == &row[cell.clone()])
}

/// Checks the middle column of a table of three whose rows are `rows`.
pub fn check_csv_fields(rows: &[u8], batch_bytes: usize) {
    const HEADER: &[u8] = b"a,zq9,c\n";
    // Formulas have a test of their own, and the header must stay the only one.
    let rows: Vec<u8> = rows.iter().copied().filter(|byte| !b"=+-@9\x1B".contains(byte)).collect();
    let (mut expected, mut broken, mut line, mut rest) =
        (HEADER.to_vec(), Vec::new(), 2, &rows[..]);
    while !rest.is_empty() {
        let first_line = lines(rest)[0];
        let first_len = first_line.0.len() + first_line.1.len();
        let fits = |(cells, _): &(Vec<std::ops::Range<usize>>, usize)| {
            cells.iter().skip(3).all(|cell| cell.is_empty() || cell.end <= first_line.0.len())
        };
        let row = csv_row(rest).filter(fits);
        let (cells, len) = row.unwrap_or((Vec::new(), first_len));
        match cells.get(1) {
            Some(cell) if is_null_cell(rest, cell) => expected.extend(&rest[..len]),
            Some(cell) => expected.extend(
                [&rest[..cell.start], &rot13(&rest[cell.clone()]), &rest[cell.end..len]].concat(),
            ),
            None => {
                expected.extend(&rest[..len]);
                broken.extend((!is_blank(&rest[..len])).then_some(line));
            }
        }
        line += lines(&rest[..len]).len() as u64;
        rest = &rest[len..];
    }
    if let Some(got) =
        decode(&[HEADER, &rows].concat(), Split::Csv, "zq9", OutputFormat::Text, batch_bytes)
    {
        assert_eq!(got, (expected, broken), "{}", rows.escape_ascii());
    }
}
