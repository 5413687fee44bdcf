//! The layout of the page that `decaesar explain` prints. Each method appends one section or line.

use std::fmt::Write;
use std::io::{self, IsTerminal};

use decaesar::internal::{KeyTable, LetterShares, printable};
use decaesar::{Cipher, Cracked};

use crate::paint::{Palette, bar, excerpt};

/// The width of the bar that shows a candidate's confidence.
const CONFIDENCE_BAR: usize = 12;
/// The columns before a candidate's plaintext: its shift, its bar and its percentage.
const CANDIDATE_INDENT: usize = CONFIDENCE_BAR + 17;
/// The width of the longest bar in the histogram.
const HISTOGRAM_BAR: usize = 16;
/// The columns before the text of a labelled line: a label of seven, and a gap of two.
const LABEL_INDENT: usize = 9;
/// A large alphabet's histogram has rows only for its commonest symbols, up to this many.
const MOST_ROWS: usize = 40;
/// The most spans that are marked and listed.
const MOST_SPANS: usize = 6;
/// The width to fit when the output is not a terminal.
const PIPE_WIDTH: usize = 400;
/// A narrower terminal is taken to be this wide.
const LEAST_WIDTH: usize = 60;

/// A cipher, its key and its layers in words, such as `xor 0x17 +base64`.
pub fn describe_recipe(cipher: Cipher, key: &str, layers: &[&str]) -> String {
    layers.iter().fold(format!("{cipher} {key}"), |all, layer| all + " +" + layer)
}

pub struct Page {
    text: String,
    palette: Palette,
    /// The number of columns that a line should fit in.
    width: usize,
}

impl Page {
    /// An empty page with the width and the colours that suit standard output.
    pub fn for_stdout() -> Self {
        let is_terminal = io::stdout().is_terminal();
        let width = if is_terminal {
            let (_rows, columns) = console::Term::stdout().size();
            usize::from(columns).max(LEAST_WIDTH)
        } else {
            PIPE_WIDTH
        };
        Self { text: String::new(), palette: Palette::of(is_terminal), width }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    fn heading(&mut self, heading: &str) {
        let _ = writeln!(self.text, "{}", self.palette.paint(Palette::BOLD, heading));
    }

    /// Appends `line` after a bold `label`.
    pub fn labelled(&mut self, label: &str, line: &str) {
        let label = self.palette.paint(Palette::BOLD, &format!("{label:7}"));
        let _ = writeln!(self.text, "{label}  {line}");
    }

    /// Appends as much of `bytes` as fits on a line after a bold `label`.
    pub fn labelled_excerpt(&mut self, label: &str, bytes: &[u8]) {
        self.labelled(label, &excerpt(bytes, self.width - LABEL_INDENT));
    }

    /// Appends a row for each letter, with its share of the `ciphertext`, of the `plaintext`, and
    /// of the language `lang`.
    pub fn histogram(
        &mut self,
        ciphertext: &[LetterShares],
        plaintext: &[LetterShares],
        lang: &str,
    ) {
        let shares = |row: usize| [ciphertext[row].seen, plaintext[row].seen, plaintext[row].usual];
        let largest_share = |row: usize| shares(row).into_iter().fold(0.0, f64::max);
        let mut heights: Vec<f64> = (0..plaintext.len()).map(largest_share).collect();
        heights.sort_by(|a, b| b.total_cmp(a));
        let Some(&tallest) = heights.first() else { return };
        let is_shown =
            |&row: &usize| heights.get(MOST_ROWS).is_none_or(|&floor| largest_share(row) > floor);

        let column = HISTOGRAM_BAR + 7;
        self.heading(&format!(
            "   {:column$}  {:column$}  letters in {lang}",
            "letters as they came", "letters as decoded"
        ));
        for row in (0..plaintext.len()).filter(is_shown) {
            let mut cells = Vec::new();
            for (share, colour) in
                shares(row).into_iter().zip([Palette::YELLOW, Palette::CYAN, Palette::DIM])
            {
                let bar = self.palette.paint(colour, &bar(share / tallest, HISTOGRAM_BAR));
                cells.push(format!("{:>5.1}% {bar}", 100.0 * share));
            }
            let symbol = if plaintext[row].symbol == ' ' { '␣' } else { plaintext[row].symbol };
            let _ = writeln!(self.text, "{symbol}  {}", cells.join("  ").trim_end());
        }
        self.text.push('\n');
    }

    /// Appends a table of `candidates`, which come best first. `label` gives the text to put before
    /// a candidate's plaintext.
    pub fn candidates(
        &mut self,
        candidates: impl Iterator<Item = Cracked<Vec<u8>>>,
        label: impl Fn(&Cracked<Vec<u8>>) -> String,
    ) {
        self.heading(&format!("shift  {:1$}  plaintext", "confidence", CONFIDENCE_BAR + 8));
        for (rank, candidate) in candidates.enumerate() {
            let line = [label(&candidate).as_bytes(), &candidate.text].concat();
            let style = if rank == 0 { Palette::BOLD } else { Palette::DIM };
            let line = self.palette.paint(style, &excerpt(&line, self.width - CANDIDATE_INDENT));
            let Cracked { shift, confidence, .. } = candidate;
            let colour = match confidence {
                0.99.. => Palette::GREEN,
                0.5.. => Palette::YELLOW,
                _ => Palette::RED,
            };
            let bar = self.palette.paint(colour, &bar(confidence, CONFIDENCE_BAR));
            let percent = 100.0 * confidence;
            let _ = writeln!(self.text, "{shift:>5}  {bar} {percent:>6.2}%  {line}");
        }
        self.text.push('\n');
    }

    /// Appends the plaintext of `best` with its decoded spans marked, and then a line for each
    /// span.
    pub fn spans(&mut self, best: &Cracked<Vec<u8>>) {
        let marked = self.mark_spans(best);
        let marked = console::truncate_str(&marked, self.width - LABEL_INDENT, "…");
        let _ = writeln!(self.text, "{}    {marked}", self.palette.paint(Palette::BOLD, "spans"));
        for span in best.spans.iter().take(MOST_SPANS) {
            let key = match (span.cipher, &span.layers[..]) {
                (Cipher::Caesar, []) => format!("shift {:>2}", span.shift),
                (cipher, layers) => describe_recipe(cipher, &span.key, layers),
            };
            // The percentage and the gaps around it take up to twelve columns.
            let room = self.width.saturating_sub(LABEL_INDENT + key.len() + 12);
            let text = excerpt(&best.text[span.start..span.end], room);
            let _ = writeln!(self.text, "         {key} {:>6.2}%  {text}", 100.0 * span.confidence);
        }
        self.text.push('\n');
    }

    /// The plaintext of `best`, with its first spans in colour, or in guillemets without colour.
    fn mark_spans(&self, best: &Cracked<Vec<u8>>) -> String {
        let mut marked = String::new();
        let mut done = 0;
        for span in best.spans.iter().take(MOST_SPANS) {
            marked += &printable(&best.text[done..span.start]);
            let inside = printable(&best.text[span.start..span.end]);
            marked += &if self.palette.has_colour() {
                self.palette.paint(Palette::YELLOW, &inside)
            } else {
                format!("«{inside}»")
            };
            done = span.end;
        }
        marked + excerpt(&best.text[done..], self.width).as_str()
    }

    /// Appends the plain alphabet above the cipher alphabet, as a textbook shows a key.
    pub fn alphabets(&mut self, table: &KeyTable) {
        let spaced_width = LABEL_INDENT + 2 * table.plain.chars().count();
        let gap = if spaced_width <= self.width.min(100) { " " } else { "" };
        for (label, symbols) in [("plain", &table.plain), ("cipher", &table.cipher)] {
            let spaced = symbols.chars().map(String::from).collect::<Vec<_>>().join(gap);
            self.labelled_excerpt(label, spaced.as_bytes());
        }
        self.text.push('\n');
    }
}
