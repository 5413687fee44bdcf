//! Finding the parts of a message that are often added after it was shifted: markup, escapes,
//! labels and names.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::LazyLock;

use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input};

use crate::base::Eighths;
use crate::base::text::{self, has_any, is_one_of};
use crate::tuning::spans::{PLAIN_LABEL, PLAIN_MENTION, PLAIN_REFERENCE, PLAIN_SPEAKER};

/// The patterns of *syntax*: markup and escapes that are valid as they stand, and would seldom be
/// valid if they had been shifted.
const SYNTAX: [&str; 7] = [
    // HTML's character references.
    r"&(amp|[lg]t|quot|apos|nbsp|shy|copy|reg|trade|[mn]dash|hellip|[lr][sda]quo|bull|middot|euro|pound|deg|times|szlig|[A-Za-z](acute|grave|uml|circ|tilde|cedil|ring|slash)|\#[xX][[:xdigit:]]+);",
    // HTML's common tags.
    r#"(?i)</?([abipsu]|[bh]r|li|[uo]l|em|t[dhrt]|h[1-6]|div|span|img|pre|code|su[bp]|strong|small|font|blockquote|table|tbody|html|head|title|body|script|style|meta|link)(\ +[\w:-]+=("[^"]*"|'[^']*'|[^\s>]+))*\ */?>"#,
    // The tags of BBCode.
    r"(?i)\[/?([bisu]|br|url|img|quote|spoiler|code|color|size|list)(=[^\]\s]*)?\]",
    // A language's code in brackets.
    r"\[(?i:en|de|fr|es|it|nl|pt|ru|pl|cz|se|eng|ger|deu|fra)\]",
    // Quoted-printable for a character of UTF-8, an accent of Latin-1 or a common sign, and then
    // the escapes of URLs.
    r"=[C-F][0-9A-F](=[89AB][0-9A-F])+|=([C-F][0-9]|3D|0[AD]|A0)|%[0-9A-F]{2}",
    // The escapes of string literals.
    r"\\(x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|u\{[[:xdigit:]]+\}|[nrt])",
    // The hex numbers of programs, whose few letters spell short words under some shift.
    r"\b0x[[:xdigit:]]{2,}\b",
];

/// The longest name, and how far into a message a name that opens it may start.
const LONGEST_NAME: usize = 40;

static PATTERNS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let syntax = syntax::Config::new().unicode(false).utf8(false).ignore_whitespace(true);
    // The regex is built anew in each run, so the engines that it can do without are left out.
    let config =
        Regex::config().utf8_empty(false).auto_prefilter(false).onepass(false).backtrack(false);
    Regex::builder().syntax(syntax).configure(config).build_many(&SYNTAX).ok()
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HoleKind {
    /// A match of one of the [`SYNTAX`] patterns.
    Syntax,
    /// A name or a label, with the usual log odds that such a name was left plain.
    Name(Eighths),
    /// A stretch that another cipher or a coding explains.
    Coded,
}

/// A part of a message that a shift may have passed over.
#[derive(Clone, Debug)]
pub struct Hole {
    pub bytes: Range<usize>,
    pub kind: HoleKind,
}

impl Hole {
    pub fn is_syntax(&self) -> bool {
        self.kind == HoleKind::Syntax
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, HoleKind::Name(_))
    }
}

/// Whether `byte` may belong to a letter. Any byte beyond ASCII may.
fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

/// Whether a match of [`SYNTAX`] could open with the bytes `first` and `second`. The test has no
/// branch.
#[inline(always)]
fn may_open_syntax(first: u8, second: u8) -> bool {
    let is_alphanumeric = text::is_letter(second) | text::is_digit(second);
    (is_one_of(first, b"&<[") & (text::is_letter(second) | is_one_of(second, b"/#")))
        | (is_one_of(first, b"=%") & is_alphanumeric)
        | ((first == b'\\') & is_one_of(second, b"nrtux"))
        | ((first == b'0') & (second == b'x'))
}

/// The matches of [`SYNTAX`] in `text`, in order. The regex is tried only where a match could start,
/// and most texts have no such place.
fn matches(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut last_end = 0;
    text::pairs_where(text, may_open_syntax).filter_map(move |start| {
        let regex = PATTERNS.as_ref().filter(|_| start >= last_end)?;
        let from_start = Input::new(text).range(start..).anchored(Anchored::Yes);
        last_end = regex.search_half(&from_start)?.offset();
        Some(start..last_end)
    })
}

/// Where the syntax of `text` lies, in order.
pub fn syntax(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    // A shift turns many an index, as in `x[i]`, and many a Windows path into what looks like
    // syntax. So short tags and escapes count only if the rest of the text agrees.
    let has_closing_tag = LazyCell::new(|| memchr::memmem::find(text, b"[/").is_some());
    let is_escape = |at: usize| text.get(at + 1).is_some_and(|byte| br#"nrtxu0"'\"#.contains(byte));
    let has_only_escapes = LazyCell::new(move || memchr::memchr_iter(b'\\', text).all(is_escape));
    let is_valid = move |range: &Range<usize>| match text[range.clone()] {
        [b'[', _, b']'] => *has_closing_tag,
        [b'[', first, _, b']'] if first | 0x20 != b'b' => {
            *has_closing_tag
                || text[..range.start].last().is_none_or(|byte| !byte.is_ascii_alphanumeric())
        }
        [b'\\', _] => *has_only_escapes,
        _ => true,
    };
    matches(text).filter(is_valid)
}

/// The speaker or the label that opens `text`, as in `<jo> hi`, `[info] hi` and `10:02 Jo: hi`.
fn opening_name(text: &[u8]) -> Option<Hole> {
    let start = text.iter().take(LONGEST_NAME).position(is_letter)?;
    // A bracket that was closed before the name, as around a time, does not enclose the name.
    let before = text[..start].rsplit(|byte| b"]>)".contains(byte)).next()?;
    let end_mark = match before.iter().rfind(|byte| b"<[".contains(byte)) {
        Some(b'<') => b'>',
        Some(_) => b']',
        None => b':',
    };
    let odds = if end_mark == b'>' { PLAIN_SPEAKER } else { PLAIN_LABEL };
    let len = text[start..].iter().take(LONGEST_NAME).position(|&byte| byte == end_mark)?;
    let (name, rest) = text[start..].split_at(len);
    let is_name = name.split(|&byte| byte == b' ').count() <= 2
        && !name.iter().any(|byte| b"=\"(,".contains(byte));
    let is_followed = matches!(rest, [_, b' ' | b'\t', ..] | [b'>' | b']', b':', b' ', ..]);
    (is_name && is_followed)
        .then_some(Hole { bytes: start..start + len, kind: HoleKind::Name(odds) })
}

/// The mentions in `text`, such as `@jo` and a chat program's `<@U02XYZ>`.
fn mentions(text: &[u8]) -> impl Iterator<Item = Hole> {
    memchr::memchr2_iter(b'@', b'#', text).filter_map(|at| {
        let is_part =
            |byte: &&u8| is_letter(byte) || byte.is_ascii_digit() || b"_-|".contains(byte);
        let end = at + 1 + text[at + 1..].iter().take(LONGEST_NAME).take_while(is_part).count();
        let odds = match (text[..at].last(), text[at], text.get(end)) {
            (Some(b'<'), _, Some(b'>')) => PLAIN_REFERENCE,
            (None | Some(b' ' | b'('), b'@', _) => PLAIN_MENTION,
            _ => return None,
        };
        text[at..end]
            .iter()
            .any(is_letter)
            .then_some(Hole { bytes: at + 1..end, kind: HoleKind::Name(odds) })
    })
}

/// The markup and the names of `text`, in no order. A name may lie within other markup.
pub fn find(text: &[u8]) -> Vec<Hole> {
    let syntax = syntax(text).map(|bytes| Hole { bytes, kind: HoleKind::Syntax });
    syntax.chain(mentions(text)).chain(opening_name(text)).collect()
}

/// Whether `text` has a byte that syntax or a mention opens with.
#[inline]
fn has_opener(text: &[u8]) -> bool {
    has_any(text, |byte| is_one_of(byte, br"&<[=%\@"))
}

/// Whether `text` opens with a speaker or a label.
#[inline]
pub fn opens_with_name(text: &[u8]) -> bool {
    has_any(&text[..text.len().min(2 * LONGEST_NAME)], |byte| is_one_of(byte, b">]:"))
        && opening_name(text).is_some()
}

/// Whether `text` has any syntax, mention, speaker or label.
pub fn has_markup(text: &[u8]) -> bool {
    opens_with_name(text)
        || (has_opener(text) && (mentions(text).next().is_some() || syntax(text).next().is_some()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        find(text.as_bytes()).into_iter().map(|hole| &text[hole.bytes]).collect()
    }

    #[test]
    fn what_a_shift_often_makes_by_chance_is_no_markup() {
        assert_eq!(
            found(r#"<a href="x">a&amp;b</A>[i]=C3=A9[/i] 0x5a\n"#),
            [r#"<a href="x">"#, "&amp;", "</A>", "[i]", "=C3=A9", "[/i]", "0x5a", r"\n"]
        );
        assert!(found(r"x[i] <bob> a&b; y[de] C:\nccf\qz LEVEL=EFCVH jo@home 10xde").is_empty());
    }

    #[test]
    fn trying_only_the_possible_starts_finds_every_match() {
        let pieces = r"&amp; &#x1f; &Aacute; <a href='x'> </B> < [url= [/i] [EN] [ ] =C3=A9 =3D =0A = %20 %C3 %
            \n \r \t \x1f \u00a0 \u{1} \ 0x1f 0 x ; ferry é";
        let pieces =
            Vec::from_iter(pieces.split_inclusive(' ').flat_map(|piece| [piece, piece.trim()]));
        let mut random = fastrand::Rng::with_seed(1);
        let mut total = 0;
        for _ in 0..2000 {
            let text = String::from_iter(
                (0..random.usize(..30)).map(|_| pieces[random.usize(..pieces.len())]),
            );
            let found = PATTERNS.as_ref().unwrap().find_iter(&text).map(|found| found.range());
            let expected = Vec::from_iter(found);
            assert_eq!(Vec::from_iter(matches(text.as_bytes())), expected, "{text}");
            total += expected.len();
        }
        assert!(total > 10_000, "{total}");
    }

    #[test]
    fn speakers_labels_and_mentions_are_found() {
        assert_eq!(found("[10:02] <jo_7> hi @al and <@U02XYZ>"), ["al", "U02XYZ", "jo_7"]);
        assert_eq!(found("1/2/24, 10:02 - Jo Marsh: hi"), ["Jo Marsh"]);
        assert_eq!(found("[info] hi"), ["info"]);
        assert!(found("We said it twice: hi").is_empty());
    }
}
