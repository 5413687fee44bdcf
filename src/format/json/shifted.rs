//! Telling whether JSON was shifted whole, with its keys and its literals.
//!
//! Such JSON may not parse, since `true` and `\n` have letters too. So it is only cut into keys,
//! string values and bare words here.

use std::collections::BTreeSet;

use crate::base::text::safe_cut;
use crate::format::layout::{Look, TextProbe};
use crate::format::vocabulary::is_shifted;

const LITERALS: [&str; 3] = ["true", "false", "null"];

/// Words that are common in keys. Shorter words would match under some shift by chance.
const KEY_WORDS: [&str; 32] = [
    "author",
    "body",
    "code",
    "comment",
    "content",
    "count",
    "created",
    "data",
    "date",
    "description",
    "email",
    "event",
    "from",
    "items",
    "label",
    "level",
    "message",
    "messages",
    "name",
    "note",
    "path",
    "role",
    "sender",
    "source",
    "status",
    "text",
    "time",
    "timestamp",
    "title",
    "type",
    "user",
    "value",
];

/// Only this many words of keys are compared with [`KEY_WORDS`], so that matches by chance are rare.
const MOST_KEY_WORDS: usize = 16;
/// The keys, and likewise the values, are judged by at most this many bytes.
const JUDGED_BYTES: usize = 512;

/// The tokens of a value that have letters.
#[derive(Default)]
struct Tokens<'a> {
    /// The runs of letters outside strings.
    bare_words: Vec<&'a [u8]>,
    keys: Vec<&'a [u8]>,
    strings: Vec<&'a [u8]>,
    /// Whether the value has ended.
    is_complete: bool,
}

/// The length of the contents of a string whose opening quote stands before `rest`.
fn string_len(rest: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr::memchr2(b'"', b'\\', rest.get(at..)?)?;
        if rest[at] == b'"' {
            return Some(at);
        }
        at += 2;
    }
}

fn leading_word(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()]
}

impl<'a> Tokens<'a> {
    /// The tokens of the first array or object in `rest`.
    fn of_first_value(mut rest: &'a [u8]) -> Self {
        let mut tokens = Self::default();
        let mut depth = 0_usize;
        while let Some((&first, after)) = rest.split_first().filter(|_| !tokens.is_complete) {
            let word = leading_word(rest);
            rest = after;
            match first {
                b'{' | b'[' => depth += 1,
                b'}' | b']' => {
                    depth = depth.saturating_sub(1);
                    tokens.is_complete = depth == 0;
                }
                b'"' => {
                    let Some(len) = string_len(after) else { break };
                    rest = after[len + 1..].trim_ascii_start();
                    let is_key = rest.starts_with(b":");
                    let list = if is_key { &mut tokens.keys } else { &mut tokens.strings };
                    list.push(&after[..len]);
                }
                _ if word.is_empty() => {}
                _ => {
                    tokens.bare_words.push(word);
                    rest = &after[word.len() - 1..];
                }
            }
        }
        tokens
    }
}

/// The first `texts`, with spaces between them, up to [`JUDGED_BYTES`].
fn joined(texts: &[&[u8]]) -> Vec<u8> {
    let mut sample = Vec::new();
    for text in texts {
        let Some(room) = JUDGED_BYTES.checked_sub(sample.len()) else { break };
        sample.extend(&text[..safe_cut(text, text.len().min(room))]);
        sample.push(b' ');
    }
    sample
}

fn is_among(word: &[u8], known: &[&str]) -> bool {
    known.iter().any(|other| word.eq_ignore_ascii_case(other.as_bytes()))
}

/// Whether the JSON that opens with `head` was shifted whole, as its first value shows. Returns
/// `None` if that value goes on past `head`, and more of it `may_follow`.
///
/// A shifted literal is proof. Shifted keys are enough if no literal, key or value is plain.
pub fn is_shifted_whole(head: &[u8], may_follow: bool, judge: TextProbe) -> Option<bool> {
    let Tokens { bare_words, mut keys, strings, is_complete } = Tokens::of_first_value(head);
    if may_follow && !is_complete {
        return None;
    } else if is_shifted(bare_words.iter(), &LITERALS) {
        return Some(true);
    }
    // A key that comes again is no new evidence.
    let mut seen = BTreeSet::new();
    keys.retain(|&key| seen.insert(key));
    let key_words = || {
        let words = keys.iter().flat_map(|key| key.split(|byte| !byte.is_ascii_alphabetic()));
        words.filter(|word| !word.is_empty())
    };
    if keys.is_empty()
        || bare_words.iter().any(|word| is_among(word, &LITERALS))
        || key_words().any(|word| is_among(word, &KEY_WORDS))
    {
        return Some(false);
    }
    let has_shifted_word = is_shifted(key_words().take(MOST_KEY_WORDS), &KEY_WORDS);
    let Some(judge) = judge else { return Some(has_shifted_word) };
    let look_of_keys = judge(&joined(&keys));
    let mut look_of_strings = || judge(&joined(&strings));
    Some(match look_of_keys {
        Look::Plain => false,
        _ if has_shifted_word => look_of_strings() != Look::Plain,
        Look::Encrypted(shift) => look_of_strings().shift() == shift,
        Look::Unclear(_) => false,
    })
}

/// What to add to the report of bad JSON at the start of `rest`: a hint if a shifted literal or a
/// shifted escape stands there, and otherwise nothing.
pub fn hint(rest: &[u8]) -> &'static str {
    let is_odd_escape = matches!(rest, [b'\\', letter, ..] if letter.is_ascii_lowercase());
    if is_odd_escape || is_shifted([leading_word(rest)].iter(), &LITERALS) {
        " (if it was shifted whole, give --split lines)"
    } else {
        ""
    }
}
