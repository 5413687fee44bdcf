//! Markup and escapes that are valid as they stand. They were added after the shift, and stay.

use std::ops::Range;
use std::sync::LazyLock;

use regex_automata::meta::Regex;
use regex_automata::util::syntax;

const PATTERNS: [&str; 5] = [
    r"&(amp|[lg]t|quot|apos|nbsp|shy|copy|reg|trade|[mn]dash|hellip|[lr][sda]quo|bull|middot|euro|pound|deg|times|szlig|[A-Za-z](acute|grave|uml|circ|tilde|cedil|ring|slash)|\#[xX][[:xdigit:]]+);",
    r#"(?i)</?([abipsu]|[bh]r|li|[uo]l|em|t[dhrt]|h[1-6]|div|span|img|pre|code|su[bp]|strong|small|font|blockquote|table|tbody|html|head|title|body|script|style|meta|link)(\ +[\w:-]+=("[^"]*"|'[^']*'|[^\s>]+))*\ */?>"#,
    r"(?i)\[/?([bisu]|br|url|img|quote|spoiler|code|color|size|list)(=[^\]\s]*)?\]",
    // Quoted-printable: a character of UTF-8, an accent of Latin-1, or a common sign.
    r"=[C-F][0-9A-F](=[89AB][0-9A-F])+|=([C-F][0-9]|3D|0[AD]|A0)|%[0-9A-F]{2}",
    r"\\(x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|[nrt])",
];

static MARKUP: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let syntax = syntax::Config::new().unicode(false).utf8(false).ignore_whitespace(true);
    let config = Regex::config().utf8_empty(false);
    Regex::builder().syntax(syntax).configure(config).build_many(&PATTERNS).ok()
});

/// Where the markup of `text` lies, in order.
pub fn find(text: &[u8]) -> Vec<Range<usize>> {
    let may_open = |pair: &[u8; 2]| b"&<[=%\\".contains(&pair[0]) & (pair[1] > b' ');
    let Some(regex) = text.array_windows().any(may_open).then(|| MARKUP.as_ref()).flatten() else {
        return Vec::new();
    };
    // A shift makes these of many an index and a path, so they need more of their kind.
    let has_closing_tag = memchr::memmem::find(text, b"[/").is_some();
    let is_escape = |at: usize| text.get(at + 1).is_some_and(|byte| br#"nrtxu0"'\"#.contains(byte));
    let has_only_escapes = memchr::memchr_iter(b'\\', text).all(is_escape);
    let is_valid = |range: &Range<usize>| match text[range.clone()] {
        [b'[', _, b']'] => has_closing_tag,
        [b'\\', _] => has_only_escapes,
        _ => true,
    };
    regex.find_iter(text).map(|found| found.range()).filter(is_valid).collect()
}

#[test]
fn what_a_shift_often_makes_by_chance_is_no_markup() {
    let found = |text: &'static str| {
        Vec::from_iter(find(text.as_bytes()).into_iter().map(|range| &text[range]))
    };
    assert_eq!(
        found(r#"<a href="x">a&amp;b</A>[i]=C3=A9[/i]\n"#),
        [r#"<a href="x">"#, "&amp;", "</A>", "[i]", "=C3=A9", "[/i]", r"\n"]
    );
    assert!(found(r"x[i] <bob> a&b; C:\nccf\qz LEVEL=EFCVH").is_empty());
}
