//! One reading of a message, as the page shows it.

use decaesar::Cracked;
use serde::{Deserialize, Serialize};

/// These languages are not written in A to Z. Each has one alphabet, which has the language's code as
/// its name.
const LANGUAGES_OF_ONE_ALPHABET: [&str; 2] = ["el", "uk"];

/// How a stretch of text was encrypted.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Recipe {
    pub cipher: String,
    pub key: String,
    /// The key as a number, if the cipher is a shift.
    pub shift: u8,
    /// The codings that were peeled off, from the outermost.
    pub layers: Vec<String>,
    pub alphabet: String,
    /// The language of the plaintext.
    pub lang: String,
}

/// A stretch of the output. The page gets text in pieces, because its strings are not indexed by bytes.
#[derive(Serialize)]
pub struct Piece {
    pub text: String,
    /// A stretch that was not decoded has no recipe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recipe: Option<Recipe>,
}

/// A decoded stretch of a [`Reading`], with the fields that the command's JSON Lines give it.
#[derive(Deserialize)]
pub struct Span {
    start: usize,
    end: usize,
    cipher: String,
    key: String,
    shift: u8,
    layers: Vec<String>,
}

/// A message's plaintext, with the fields that the command's JSON Lines give it.
#[derive(Deserialize)]
pub struct Reading {
    pub text: String,
    pub confidence: f64,
    pub lang: String,
    /// JSON Lines leave out the alphabet if it is A to Z, or if the language has no other.
    alphabet: Option<String>,
    #[serde(default)]
    spans: Vec<Span>,
}

impl From<Cracked> for Reading {
    fn from(cracked: Cracked) -> Self {
        let span = |span: decaesar::Span| Span {
            start: span.start,
            end: span.end,
            cipher: span.cipher.to_string(),
            key: span.key,
            shift: span.shift,
            layers: span.layers.into_iter().map(String::from).collect(),
        };
        Self {
            text: cracked.text,
            confidence: cracked.confidence,
            lang: cracked.lang,
            alphabet: Some(cracked.alphabet),
            spans: cracked.spans.into_iter().map(span).collect(),
        }
    }
}

/// Adds `text` to `pieces` as a stretch that was not decoded.
pub fn push_undecoded(pieces: &mut Vec<Piece>, text: &str) {
    match pieces.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.recipe.is_none() => last.text += text,
        _ => pieces.push(Piece { text: text.to_owned(), recipe: None }),
    }
}

impl Reading {
    fn alphabet(&self) -> &str {
        match &self.alphabet {
            Some(name) => name,
            None if LANGUAGES_OF_ONE_ALPHABET.contains(&self.lang.as_str()) => &self.lang,
            None => "latin",
        }
    }

    fn recipe(&self, span: &Span) -> Recipe {
        Recipe {
            cipher: span.cipher.clone(),
            key: span.key.clone(),
            shift: span.shift,
            layers: span.layers.clone(),
            alphabet: self.alphabet().to_owned(),
            lang: self.lang.clone(),
        }
    }

    /// The recipe of each decoded stretch.
    pub fn recipes(&self) -> Vec<Recipe> {
        self.spans.iter().map(|span| self.recipe(span)).collect()
    }

    /// Adds the plaintext to `pieces`, cut at the edges of the decoded stretches.
    pub fn push_pieces(&self, pieces: &mut Vec<Piece>) {
        let mut done = 0;
        for span in &self.spans {
            // A span's offsets can miss the characters of a plaintext that was not UTF-8.
            let Some(before) = self.text.get(done..span.start) else { continue };
            let Some(decoded) = self.text.get(span.start..span.end) else { continue };
            push_undecoded(pieces, before);
            pieces.push(Piece { text: decoded.to_owned(), recipe: Some(self.recipe(span)) });
            done = span.end;
        }
        push_undecoded(pieces, &self.text[done..]);
    }
}
