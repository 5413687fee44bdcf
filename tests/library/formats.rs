//! For each format: plain input comes back byte for byte, and only messages ever change.
//!
//! Each input is made at random with its messages marked, so the right output is known.

use data_encoding::BASE64;
use decaesar::internal::{Input, Job, Origin, config, run};
use fastrand::Rng;

use crate::cracker;
use crate::support::{encrypt, held_out};

/// Makes one file. The same seed gives the same file under any key.
struct Maker<'a> {
    random: Rng,
    sentences: &'a [String],
    key: usize,
}

impl Maker<'_> {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn sentence(&mut self) -> String {
        encrypt(&self.sentences[self.random.usize(..self.sentences.len())], self.key)
    }

    fn name(&mut self) -> &'static str {
        self.pick(&["Alice", "Robert", "Margaret", "William"])
    }

    /// From one to six results of `make`, with `between` between them.
    fn some(&mut self, between: &str, mut make: impl FnMut(&mut Self) -> String) -> String {
        (0..self.random.usize(1..7)).map(|_| make(self)).collect::<Vec<_>>().join(between)
    }

    fn table(&mut self, delimiter: &str) -> Vec<u8> {
        let end = self.pick(&["\n", "\r\n"]);
        let title = self.pick(&["", "\u{FEFF}", "Export\n\n"]);
        let rows = self.some(end, |maker| {
            let number = maker.pick(&["1.50", "1e9", "#N/A", "NaN", "", "2026-03-02T10:00:00Z"]);
            let text = maker.some("\"\"\n", Self::sentence);
            [number, maker.name(), &format!("\"{text}\"")].join(delimiter)
        });
        format!("{title}{}{end}{rows}{end}", ["amount", "from", "body"].join(delimiter)).into()
    }

    fn record(&mut self) -> String {
        let between = self.pick(&["\\n", " \\\" ", " \\u00E9 ", " \\ud83d\\ude42 ", " é "]);
        let text = self.some(between, Self::sentence);
        let other = self.pick(&["true", "null", "1.50e0", "[1, {\"qz\": []}]", "NaN"]);
        format!("{{\"qzx\": {other},\"from\":\"{}\" , \"text\":\"{text}\"}}", self.name())
    }

    fn page(&mut self) -> String {
        self.some("\n", |maker| {
            let markup = maker.pick(&[
                " <b class=qzx>",
                " <a href=\"/wkh?a>b\" title='Wkh ihuub'>",
                " <!-- wkh > ihuub --> ",
                "&nbsp ",
                " &amp; &eacute; ",
                "<br/>",
                "<script>if (a<b) wkh(\"</p>\")</script>",
                "<style>p > b { }</style>",
                " < ",
            ]);
            let element = maker.pick(&["p", "h1", "li", "td", "pre"]);
            format!("<{element}>{}</{element}>", maker.some(markup, Self::sentence))
        })
    }

    /// A text part of a mail, with its header.
    fn part(&mut self) -> Vec<u8> {
        let charsets: [(&str, &[u8]); 7] = [
            ("utf-8", "5 €".as_bytes()),
            ("iso-8859-1", b"\xE9"),
            ("euc-jp", b"\x8F\xB0\xA1"),
            ("gb2312", b"\x94\x39\xFC\x36"),
            ("big5", b"\x87\x40\xA4\x61"),
            ("shift_jis", b"\x83\x65\x83\x58"),
            ("iso-2022-jp", b"\x1B$BF|K\\\x1B(B"),
        ];
        let (charset, foreign) = charsets[self.random.usize(..charsets.len())];
        let kind = self.pick(&["text/plain", "text/html", "TEXT/Plain (prose)", "text"]);
        let between = self.pick(&[
            "\n",
            "\r\n",
            "\n-----BEGIN PGP MESSAGE-----\n\nwkhIhuub\n-----END PGP MESSAGE-----\n",
            "\nbegin 644 wkh\nMWKH\nend\n",
        ]);
        let text =
            if kind == "text/html" { self.page() } else { self.some(between, Self::sentence) };
        let text =
            [text.replace('\n', " \n").replace("\r \n", "\r\n").as_bytes(), b" ", foreign].concat();
        let coding = self.pick(&["8bit (text) ", "base64", "quoted-printable"]);
        let body = match coding {
            "base64" => BASE64.encode(&text).as_bytes().chunks(60).collect::<Vec<_>>().join(&b'\n'),
            "quoted-printable" => {
                let escape = |(at, &byte): (usize, &u8)| match byte {
                    b'=' | 0x1B => format!("={byte:02X}").into_bytes(),
                    _ if at % 50 == 0 && byte != b'\n' => vec![b'=', b'\n', byte],
                    _ => vec![byte],
                };
                text.iter().enumerate().flat_map(escape).collect()
            }
            _ => text,
        };
        let header = format!(
            "Content-Type: {kind};\n charset=\"{charset}\"\nContent-Transfer-Encoding: {coding}\n\n"
        );
        [header.as_bytes(), &body, b"\n"].concat()
    }

    fn mail(&mut self) -> Vec<u8> {
        let mut mail = b"From: qzx@example.org\nSubject: Wkh ihuub\n >From qzx\n".to_vec();
        if self.random.bool() {
            return [mail, self.part()].concat();
        }
        mail.extend(b"Content-Type: multipart/mixed; boundary=\"b (1)\"\n\nWkh ihuub\n");
        for _ in 0..self.random.usize(1..4) {
            mail.extend(b"--b (1)\n");
            mail.extend(
                self.pick(&[
                    "",
                    "Content-Type: message/global\nContent-Disposition: attachment\n\nTo: Wkh\n",
                    "Content-Type: text/calendar\n\nBEGIN:WKH\n--b (1)\n",
                    "Content-Disposition: inline; filename=a.txt\n\nWkh ihuub ohdyhv\n--b (1) \n",
                ])
                .bytes(),
            );
            mail.extend(self.part());
        }
        [&mail[..], b"--b (1)--\nWkh ihuub\n"].concat()
    }

    fn file(&mut self, name: &str) -> Vec<u8> {
        match name.rsplit('.').next().unwrap() {
            "csv" => {
                let delimiter = self.pick(&[",", ";", "|"]);
                self.table(delimiter)
            }
            "tsv" => self.table("\t"),
            "jsonl" | "lines" => (self.some("\r\n", Self::record) + "\n").into(),
            "json" | "document" => format!(
                "{{\"name\": \"Book club\",\n \"wkh\": [{}]}}\n",
                self.some(",\n", Self::record)
            )
            .into(),
            "html" => format!("<!DOCTYPE html><html><body>{}", self.page()).into(),
            "eml" => self.mail(),
            _ => {
                let envelope = b"From qzx Mon Mar  2 10:00:00 2026\n";
                (0..3).flat_map(|_| [&envelope[..], &self.mail(), b"\n"].concat()).collect()
            }
        }
    }
}

/// `name` has the extension of the format, or else a word that only this test knows.
fn check(name: &str) {
    let is_simple = |text: &String| {
        text.len() > 60
            && !text.starts_with("From")
            && text.bytes().all(|byte| byte.is_ascii_alphabetic() || b" .,".contains(&byte))
    };
    let sentences: Vec<_> = held_out("en-sentences").into_iter().filter(is_simple).collect();
    let cracker = cracker(|_| {});
    for seed in 0..60 {
        let make =
            |key| Maker { random: Rng::with_seed(seed), sentences: &sentences, key }.file(name);
        let plain = make(0);
        for key in [0, seed as usize % 25 + 1] {
            let input = make(key);
            let job = Job { batch_bytes: 40 << (seed % 8), ..Job::new(config(&cracker)) };
            let mut sink = (Vec::new(), Vec::new());
            run(&job, &[Input::new(name, Origin::Memory(&input))], &mut sink).unwrap();
            assert_eq!(sink.1, [], "{}", input.escape_ascii());
            assert_eq!(
                sink.0.escape_ascii().to_string(),
                plain.escape_ascii().to_string(),
                "{seed} {key}"
            );
        }
    }
}

#[test]
fn only_the_text_cells_of_a_table_change() {
    ["a.csv", "a.tsv"].into_iter().for_each(check);
}

#[test]
fn only_the_string_values_of_json_change() {
    ["a.jsonl", "a.json", "lines", "document"].into_iter().for_each(check);
}

#[test]
fn only_the_text_of_a_page_changes() {
    check("a.html");
}

#[test]
fn only_the_prose_of_mail_changes() {
    ["a.eml", "a.mbox", "inbox"].into_iter().for_each(check);
}

#[test]
fn comments_and_trailing_commas_of_json_stay_whatever_the_batches() {
    let settings = |key| {
        let text = encrypt("The ferry leaves at noon", key);
        let record = format!("{{\"a\": /* \"wkh\" ] */ \"{text}\", }}, // \"ihuub\r\n");
        format!("// wkh\n[{}] /* wkh */ // ihuub", record.repeat(200))
    };
    let cracker = cracker(|_| {});
    let input = settings(3);
    for batch_bytes in [1, 7, 100, 1 << 20] {
        let job = Job { batch_bytes, ..Job::new(config(&cracker)) };
        let mut sink = (Vec::new(), Vec::new());
        run(&job, &[Input::new("a.json", Origin::Memory(input.as_bytes()))], &mut sink).unwrap();
        assert_eq!(sink.1, []);
        assert_eq!(String::from_utf8(sink.0).unwrap(), settings(0));
    }
}
