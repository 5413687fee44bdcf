//! `decaesar explain`: one message, shown to a person.

use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::path::Path;

use decaesar::internal::{
    KeyTable, LetterShares, MAX_RECORD, Origin, ReadOptions, config, key_table, letter_shares,
    printable, read_all,
};
use decaesar::{Cipher, Cracked, Cracker};

use crate::advice;
use crate::args::ExplainArgs;
use crate::failure::{Failure, Outcome, print};
use crate::inputs;
use crate::paint::{Palette, bar, excerpt};
use crate::report::Reporter;

const BAR: usize = 12;
const HISTOGRAM_BAR: usize = 16;
/// A large alphabet's histogram has rows only for the symbols that matter, up to this many.
const MOST_ROWS: usize = 40;
const MOST_SPANS: usize = 6;
/// The width to fit when the output is not a terminal.
const PIPE_WIDTH: usize = 400;

fn read_message(args: &ExplainArgs) -> Outcome<Vec<u8>> {
    let path = match &args.message {
        Some(text)
            if text != "-" && !Path::new(text).metadata().is_ok_and(|found| !found.is_dir()) =>
        {
            if text.to_str().is_some_and(inputs::looks_like_a_path) {
                Reporter::new(false).hint(&format!(
                    "no file is named '{}', so that is taken as the message",
                    text.display()
                ));
            }
            return Ok(text.as_encoded_bytes().to_vec());
        }
        path => path.iter().map(Into::into).collect::<Vec<_>>(),
    };
    let (mut reporter, mut message) = (Reporter::new(false), Vec::new());
    for entry in inputs::list(&path, None, 1, &mut reporter).entries {
        if matches!(entry.origin, Origin::Terminal) {
            reporter.hint("type the message, then Ctrl-D");
        }
        let options = ReadOptions { encoding: args.encoding, ..ReadOptions::default() };
        read_all(&entry.input(false), &options, |text| {
            message.extend_from_slice(text);
            match message.len() {
                ..=MAX_RECORD => Ok(()),
                _ => Err(io::Error::other("explain shows one message, of at most 16 MiB")),
            }
        })
        .map_err(|error| Failure::on(entry.label(), &error))?;
    }
    while message.pop_if(|last| b"\r\n".contains(last)).is_some() {}
    Ok(message.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&message).to_vec())
}

pub fn run(args: ExplainArgs) -> Outcome {
    let message = read_message(&args)?;
    let mut options = args.cipher.options(false)?;
    args.key.apply(&mut options);
    let cracker = Cracker::new(&options)?;
    Reporter::new(false).hints(advice::idle_flags(&options, None));
    let best = cracker.crack_bytes(&message);

    let terminal = io::stdout().is_terminal();
    let palette = Palette::of(terminal);
    let width =
        if terminal { usize::from(console::Term::stdout().size().1).max(60) } else { PIPE_WIDTH };

    // The answer comes last, where a short terminal still shows it.
    let mut page = String::new();
    let config = config(&cracker);
    let shares = |text: &[u8]| letter_shares(config, text, &best.alphabet, &best.lang);
    histogram(&shares(&message), &shares(&best.text), &best.lang, &palette, &mut page);
    let names_ciphers = config.names_ciphers();
    let name = |found: &Cracked<_>| recipe(found.cipher, &found.key, &found.layers);
    let expected = options.lang.first().map_or("en", |model| model.name());
    let has_languages = options.all || options.lang.len() > 1 || expected == "ru";
    let heading = format!("shift  {:1$}  plaintext", "confidence", BAR + 8);
    let _ = writeln!(page, "{}", palette.paint(Palette::BOLD, &heading));
    for (rank, candidate) in cracker.candidates_bytes(&message).take(args.top.into()).enumerate() {
        let colour = match candidate.confidence {
            0.99.. => Palette::GREEN,
            0.5.. => Palette::YELLOW,
            _ => Palette::RED,
        };
        let language = (has_languages || candidate.lang != expected)
            .then(|| format!("[{} {:.7}] ", candidate.lang, candidate.alphabet));
        let named = names_ciphers.then(|| format!("[{}] ", name(&candidate)));
        let label = String::from_iter(named.into_iter().chain(language));
        let text = excerpt(&[label.as_bytes(), &candidate.text].concat(), width - BAR - 17);
        let text = palette.paint(if rank == 0 { Palette::BOLD } else { Palette::DIM }, &text);
        let Cracked { shift, confidence, .. } = candidate;
        let (bar, percent) = (palette.paint(colour, &bar(confidence, BAR)), 100.0 * confidence);
        let _ = writeln!(page, "{shift:>5}  {bar} {percent:>6.2}%  {text}");
    }
    page.push('\n');
    if !best.spans.is_empty() {
        spans(&best, &palette, width, &mut page);
    }
    if let Some(table) = key_table(config, &best) {
        alphabets(&table, &palette, width, &mut page);
    }
    let key = if names_ciphers { name(&best) } else { format!("shift {}", best.shift) };
    let lines = [
        ("verdict", verdict(&key, &best, options.all)),
        ("message", excerpt(&message, width - 9)),
        ("reads", excerpt(&best.text, width - 9)),
    ];
    for (name, line) in lines {
        let _ = writeln!(page, "{}  {line}", palette.paint(Palette::BOLD, &format!("{name:7}")));
    }
    print(page)
}

/// The cipher, the key and the layers.
fn recipe(cipher: Cipher, key: &str, layers: &[&str]) -> String {
    layers.iter().fold(format!("{cipher} {key}"), |all, layer| all + " +" + layer)
}

/// The plaintext with its decoded stretches marked, and a line for each.
fn spans(best: &Cracked<Vec<u8>>, palette: &Palette, width: usize, page: &mut String) {
    let (mut marked, mut done) = (String::new(), 0);
    let shown = || best.spans.iter().take(MOST_SPANS);
    for span in shown() {
        let inside = printable(&best.text[span.start..span.end]);
        marked += &printable(&best.text[std::mem::replace(&mut done, span.end)..span.start]);
        marked += &if palette.has_colour() {
            palette.paint(Palette::YELLOW, &inside)
        } else {
            format!("«{inside}»")
        };
    }
    marked += &excerpt(&best.text[done..], width);
    let marked = console::truncate_str(&marked, width - 9, "…");
    let _ = writeln!(page, "{}    {marked}", palette.paint(Palette::BOLD, "spans"));
    for span in shown() {
        let key = match (span.cipher, &span.layers[..]) {
            (Cipher::Caesar, []) => format!("shift {:>2}", span.shift),
            (cipher, layers) => recipe(cipher, &span.key, layers),
        };
        let text = excerpt(&best.text[span.start..span.end], width.saturating_sub(21 + key.len()));
        let _ = writeln!(page, "         {key} {:>6.2}%  {text}", 100.0 * span.confidence);
    }
    page.push('\n');
}

/// How sure the `best` answer is, in words. The run may be one that `tries_all` ciphers already.
fn verdict(key: &str, best: &Cracked<Vec<u8>>, tries_all: bool) -> String {
    match best.confidence {
        1.0.. => format!("{key}: it was given, or no shift changes this message"),
        0.99.. => format!("{key}, language {}", best.lang),
        0.5.. => format!("probably {key}, language {}", best.lang),
        _ if tries_all => "unsure: too short to tell, or no language that is built in".to_owned(),
        _ => "unsure: too short to tell, or try --all".to_owned(),
    }
}

/// The plain alphabet above the cipher alphabet, as a textbook shows a key.
fn alphabets(table: &KeyTable, palette: &Palette, width: usize, page: &mut String) {
    let gap = if 2 * table.plain.chars().count() + 9 <= width.min(100) { " " } else { "" };
    for (name, symbols) in [("plain", &table.plain), ("cipher", &table.cipher)] {
        let spaced = symbols.chars().map(String::from).collect::<Vec<_>>().join(gap);
        let name = palette.paint(Palette::BOLD, &format!("{name:7}"));
        let _ = writeln!(page, "{name}  {}", excerpt(spaced.as_bytes(), width - 9));
    }
    page.push('\n');
}

/// The shares of each letter in the message as it `came`, as it was `decoded`, and in its language.
fn histogram(
    came: &[LetterShares],
    decoded: &[LetterShares],
    lang: &str,
    palette: &Palette,
    page: &mut String,
) {
    let shares = |row: usize| [came[row].seen, decoded[row].seen, decoded[row].usual];
    let largest = |row: usize| shares(row).into_iter().fold(0.0, f64::max);
    let mut heights: Vec<f64> = (0..decoded.len()).map(largest).collect();
    heights.sort_by(|a, b| b.total_cmp(a));
    let Some(&tallest) = heights.first() else { return };

    let column = HISTOGRAM_BAR + 7;
    let heading = format!(
        "   {:column$}  {:column$}  letters in {lang}",
        "letters as they came", "letters as decoded"
    );
    let _ = writeln!(page, "{}", palette.paint(Palette::BOLD, &heading));
    for row in (0..decoded.len())
        .filter(|&row| heights.get(MOST_ROWS).is_none_or(|&floor| largest(row) > floor))
    {
        let cell = |(share, colour): (f64, u8)| {
            format!(
                "{:>5.1}% {}",
                100.0 * share,
                palette.paint(colour, &bar(share / tallest, HISTOGRAM_BAR))
            )
        };
        let cells: Vec<_> = shares(row)
            .into_iter()
            .zip([Palette::YELLOW, Palette::CYAN, Palette::DIM])
            .map(cell)
            .collect();
        let symbol = if decoded[row].symbol == ' ' { '␣' } else { decoded[row].symbol };
        let _ = writeln!(page, "{symbol}  {}", cells.join("  ").trim_end());
    }
    page.push('\n');
}
