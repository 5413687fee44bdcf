//! Lines of each kind of text, for the automaton of shapes.
//!
//! Prose, code and some logs are real. Chat and the other logs are real sentences in model-written
//! templates, since Debian has no corpus of either.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use fastrand::Rng;
use regex::{Captures, Regex};

use crate::technical::files;

/// The fortunes that quote chat are kept for measuring, and one file is pictures.
const SKIPPED: [&str; 4] = ["knghtbrd", "debian", "linux", "ascii-art"];
/// The endings of source files, and the most lines that are taken of each kind.
const CODE: [(&str, usize); 10] = [
    ("py", 24_000),
    ("go", 8000),
    ("js", 6000),
    ("rb", 4000),
    ("pm", 3000),
    ("c", 3000),
    ("html", 3000),
    ("service", 500),
    ("conf", 500),
    ("json", 1000),
];

// In a template, `9` is a digit, `N` a number, `w` a word, `W` one with a capital, `U` one in
// capitals, `H` some hex digits, `I` an address, `C` a time of day and `T` a few words.
const CHAT: [&str; 12] = [
    "T",
    "T",
    "T",
    "w: T",
    "<w> T",
    "<W> w: T",
    "[99:99] <w> T",
    "[C] <W> w, T",
    "99:99 < w9> T",
    "[9999-99-99 99:99] w_: T",
    "N/N/99, 99:99 - W W: T",
    "@w T #w",
];
const STAMPS: [&str; 12] = [
    "W  9 C w w[N]: ",
    "W 99 C w9 w: ",
    "9999-99-99 C,999 U w.w.W: ",
    "9999-99-99TC.999Z U [w] ",
    "9999-99-99 C.999999+99:99 [N] U:  ",
    "[W W 99 C.999999 9999] [w:w] [w N] ",
    "9999/99/99 C [w] N#N: ",
    "[ 9999.999999] w: ",
    "I - - [99/W/9999:C +9999] \"U /w/w.w U/9.9\" N N ",
    "U9999 C.999999 N w.w:N] ",
    "99-99 C.999  N  N U WW: ",
    "w=9999-99-99TCZ w=w w=",
];
const VALUES: [&str; 20] = [
    "N",
    "N",
    "I",
    "I:N",
    "0xH",
    "H",
    "w=N",
    "w=w",
    "w_w=N,",
    "/w/w/w.w",
    "(N)",
    "[w]",
    "'w'",
    "\"T\"",
    "w.w.w",
    "w@w.w",
    "H-H-H-H-H",
    "w://w.w.w/w/w?w=N&w=w",
    "U:\\W W\\W\\w.w",
    "WW",
];
/// Messages that are one token.
const TOKENS: [&str; 8] =
    ["w{w_w_w}", "U{U_U_U_U}", "wU{W_w9w_9w}", "U_U_U", "w_w", "wWW", "W", "w"];

fn fill(template: &str, prose: &[String], random: &mut Rng) -> String {
    let mut line = String::new();
    for c in template.chars() {
        let digits = |count: usize, base, random: &mut Rng| {
            String::from_iter((0..count).map(|_| random.digit(base)))
        };
        line += &match c {
            '9' => digits(1, 10, random),
            'N' => digits(random.usize(1..6), 10, random),
            'H' => digits([4, 8, 8, 12][random.usize(..4)], 16, random),
            'I' => [(); 4].map(|()| digits(random.usize(1..4), 10, random)).join("."),
            'C' => fill("99:99:99", prose, random),
            'T' => {
                let sentence = &prose[random.usize(..prose.len())];
                let words =
                    sentence.split(' ').take(random.usize(1..16)).collect::<Vec<_>>().join(" ");
                let words = words.trim_end_matches(['.', ',']);
                let ending =
                    ["", "", "", "", "", "", ".", "?", "...", " :)", "!", " ?"][random.usize(..12)];
                (if random.u8(..3) > 0 { words.to_lowercase() } else { words.to_owned() }) + ending
            }
            'w' => "word".into(),
            'W' => "Word".into(),
            'U' => "WORD".into(),
            other => other.into(),
        };
    }
    line
}

fn read(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> crate::Result<Vec<String>> {
    let mut paths = Vec::new();
    files(folder, &mut paths)?;
    paths.sort();
    let texts = paths.iter().filter(|path| is_wanted(path)).map(fs::read);
    texts.map(|bytes| Ok(String::from_utf8_lossy(&bytes?).into_owned())).collect()
}

/// At most `most` distinct lines.
fn some<'a>(lines: impl Iterator<Item = &'a str>, most: usize, random: &mut Rng) -> Vec<String> {
    let distinct =
        BTreeSet::from_iter(lines.filter(|line| !line.trim().is_empty() && line.len() < 400));
    random.choose_multiple(distinct.into_iter().map(str::to_owned), most)
}

/// The share of each kind of text, and its lines.
pub fn all(sources: &Path) -> crate::Result<Vec<(f64, Vec<String>)>> {
    let random = &mut Rng::with_seed(1);
    let is_prose = |path: &Path| {
        path.extension().is_none() && !SKIPPED.iter().any(|name| path.ends_with(name))
    };
    let fortunes = read(&sources.join("shapes/usr/share/games/fortunes"), is_prose)?.concat();
    let (credit, stop) =
        (Regex::new(r"(?m)^\s+-- .*")?, Regex::new(r#"([a-z]{3}[.?!]"?) +("?[A-Z])"#)?);
    let joined = |fortune: &str| fortune.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    let fortunes = String::from_iter(credit.replace_all(&fortunes, "").split("\n%\n").map(joined));
    // One sentence in ten is as a word processor sets it.
    let sentences =
        stop.replace_all(&fortunes, |parts: &Captures| format!("{}\n{}", &parts[1], &parts[2]));
    let mut prose = some(sentences.lines(), 20_000, random);
    prose
        .iter_mut()
        .step_by(10)
        .for_each(|line| *line = line.replace("--", "—").replace(['"', '\''], "’"));
    let capitals = prose.iter().step_by(4).map(|line| line.to_uppercase()).collect();

    let mut code = Vec::new();
    for (ending, most) in CODE {
        let texts = read(&sources.join("technical"), |path| {
            path.extension().is_some_and(|own| own == ending)
        })?;
        code.extend(some(texts.iter().flat_map(|text| text.lines()), most, random));
    }
    let rules = read(&sources.join("shapes/etc/prelude-lml"), |_| true)?.concat();
    let logs = some(rules.lines().filter_map(|line| line.strip_prefix("#LOG:")), 6000, random);
    let mut made = |template: &dyn Fn(&mut Rng) -> String| {
        Vec::from_iter((0..6000).map(|_| fill(&template(random), &prose, random)))
    };
    let one_of = |list: &[&str], random: &mut Rng| list[random.usize(..list.len())].to_owned();
    let chat = made(&|random| one_of(&CHAT, random));
    let tokens = made(&|random| one_of(if random.bool() { &TOKENS } else { &VALUES }, random));
    let stamped = made(&|random| {
        let parts = (0..random.usize(1..5)).map(|_| {
            one_of(&["w ", "W w ", "w w w ", "w: ", ""], random) + &one_of(&VALUES, random)
        });
        parts
            .collect::<Vec<_>>()
            .into_iter()
            .fold(one_of(&STAMPS, random) + "w", |line, part| line + " " + &part)
    });
    let endings = ["\n", "\n", "\r\n", "\n\n"].into_iter().cycle();
    let lines = prose.iter().zip(&code).flat_map(|pair| [pair.0, pair.0, pair.1]).zip(endings);
    let lines = Vec::from_iter(lines.map(|(line, ending)| line.clone() + ending));
    let paragraphs = lines.chunks(3).take(2000).map(<[String]>::concat).collect();
    Ok(vec![
        (0.28, prose),
        (0.04, capitals),
        (0.12, chat),
        (0.33, code),
        (0.08, logs),
        (0.12, stamped),
        (0.01, tokens),
        (0.02, paragraphs),
    ])
}
