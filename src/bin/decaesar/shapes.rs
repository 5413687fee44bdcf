//! The kinds of text that benchmarks run on, such as sentences, logs and code. Each kind is called
//! a shape, and is generated from a seed and the words of real sentences.
//!
//! The programs in `benches/` include this file too, so it imports nothing else from the command.

use fastrand::Rng;

/// The source of all words. No model was trained on these sentences.
const TEXT: &str = include_str!("../../../data/test/en-sentences.txt");
/// A corpus that is larger than this repeats one tile of at most about this many bytes.
const TILE_BYTES: usize = 8 << 20;
/// The size of a cold corpus: the cracker's word tables are still filling at the end of it.
pub const COLD_BYTES: usize = 256 << 10;

/// Templates of chat lines, for [`Generator::fill`].
const CHAT: [&str; 2] = ["[19:39] <W> P", "[09:59] <W99> W: P?"];
/// Templates of log lines, for [`Generator::fill`].
const LOGS: [&str; 4] = [
    "2026-09-19 19:29:59.999 [W-9] C: P id=XXXXXXXX took 999 ms",
    "199.99.9.99 - - [19/C/2026:19:39:49 +0000] \"/W/W?W=9999\" 200 9999 \"P\"",
    "C 19 09:19:39 W99 W[99999]: P (W=999, W=0xXXXX)",
    "1799999999 R99-M9-N9 W.W.CC XXXXXXXX-XXXX-XXXX-XXXX-XXXXXXXXXXXX P",
];
/// Templates of lines of source code, for [`Generator::fill`].
const CODE: [&str; 8] = [
    "def W_W(self, W, W=None):",
    "    # P",
    "        self.W = W_W(W, 9)",
    "        if W.W_W() and not W[9]:",
    "            return CC(W, W9)",
    "    let WC = W.WC(&W)?;",
    "    }",
    "            else:",
];

/// Makes random plaintext messages.
struct Generator {
    words: Vec<&'static str>,
    random: Rng,
}

impl Generator {
    /// From `fewest` to `most` words that follow one another in [`TEXT`].
    fn consecutive_words(&mut self, fewest: usize, most: usize) -> Vec<&'static str> {
        let count = self.random.usize(fewest..=most);
        self.words[self.random.usize(..self.words.len() - count)..][..count].to_vec()
    }

    /// The letters of `word`, in lower case. In one word of fifty, one letter is mistyped.
    fn with_typos(&mut self, word: &str) -> String {
        let mut letters: Vec<_> = word.chars().filter(char::is_ascii_alphabetic).collect();
        if letters.is_empty() {
            letters.push('a');
        } else if self.random.u8(..50) == 0 {
            let at = self.random.usize(..letters.len());
            letters[at] = self.random.lowercase();
        }
        letters.iter().map(char::to_ascii_lowercase).collect()
    }

    /// Up to `most` words with no capitals or punctuation, as in a chat.
    fn phrase(&mut self, most: usize) -> String {
        let words: Vec<_> =
            self.consecutive_words(1, most).iter().map(|word| self.with_typos(word)).collect();
        words.join(" ")
    }

    /// A random one of `templates`, filled in. In a template, `W` is a word, `C` a word with a
    /// capital, `P` a phrase, `9` a digit and `X` a hex digit.
    fn fill(&mut self, templates: &[&str]) -> String {
        let template = templates[self.random.usize(..templates.len())];
        let fill = |c| match c {
            'W' => self.phrase(1),
            'C' => {
                let word = self.phrase(1);
                word[..1].to_uppercase() + &word[1..]
            }
            'P' => self.phrase(12),
            '9' => self.random.digit(10).into(),
            'X' => self.random.digit(16).into(),
            _ => c.into(),
        };
        template.chars().map(fill).collect()
    }

    /// A line of random Base64, as long as a line in a mail.
    fn base64(&mut self) -> String {
        let mut digit = || match self.random.u8(..64) {
            0 => '+',
            1 => '/',
            _ => self.random.alphanumeric(),
        };
        (0..76).map(|_| digit()).collect()
    }

    fn sentence(&mut self) -> String {
        self.consecutive_words(1, 23).join(" ")
    }
}

/// One kind of text.
pub struct Shape {
    pub name: &'static str,
    /// Whether the shape is also measured on a corpus of [`COLD_BYTES`].
    pub has_cold: bool,
    /// The unencrypted text before each message.
    prefix: &'static str,
    /// The unencrypted text after each message.
    suffix: &'static str,
    /// Makes the plaintext of one message.
    message: fn(&mut Generator) -> String,
}

pub const SHAPES: [Shape; 9] = [
    Shape::lines("sentences", Generator::sentence),
    Shape { prefix: "START\n", suffix: "\nEND\n", ..Shape::lines("blocks", Generator::sentence) },
    Shape::lines("4 KB messages", |generator| generator.consecutive_words(600, 750).join(" ")),
    Shape::lines("chat", |generator| generator.fill(&CHAT)).also_cold(),
    Shape::lines("logs", |generator| generator.fill(&LOGS)).also_cold(),
    Shape::lines("code", |generator| generator.fill(&CODE)).also_cold(),
    Shape::lines("a tenth Base64", |generator| match generator.random.u8(..10) {
        0 => generator.base64(),
        _ => generator.sentence(),
    }),
    Shape::lines("only Base64", Generator::base64),
    Shape::lines("single words", |generator| generator.phrase(1)).also_cold(),
];

impl Shape {
    /// A shape with one message on each line.
    const fn lines(name: &'static str, message: fn(&mut Generator) -> String) -> Self {
        Self { name, has_cold: false, prefix: "", suffix: "\n", message }
    }

    const fn also_cold(self) -> Self {
        Self { has_cold: true, ..self }
    }

    /// About `size` bytes of messages, each under its own key.
    pub fn corpus(&self, size: usize, seed: u64) -> Vec<u8> {
        let words = TEXT.split_ascii_whitespace().collect();
        let mut generator = Generator { words, random: Rng::with_seed(seed) };
        let mut tile = String::new();
        let tiles = size.div_ceil(TILE_BYTES);
        while tile.len() < size / tiles {
            let plaintext = (self.message)(&mut generator);
            let ciphertext = decaesar::encode(&plaintext, generator.random.i64(0..26));
            tile.extend([self.prefix, &ciphertext, self.suffix]);
        }
        tile.repeat(tiles).into_bytes()
    }
}
