//! The text of an HTML part, apart from its tags, which a sender's key leaves alone.

use std::ops::Range;
use std::sync::LazyLock;

use regex_automata::meta::Regex;

use crate::base::{Buffer, text};

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?is-u)<style\b.*?</style>|<script\b.*?</script>|<!--.*?-->|<[!/?a-z][^<>]*>|&#?\w+;";
    Regex::builder()
        .syntax(regex_automata::util::syntax::Config::new().utf8(false))
        .build(pattern)
        .expect("the pattern is valid")
});

/// The tags and entities of `html`; none, if they have been shifted along with the text.
fn markup(html: &[u8]) -> Vec<Range<usize>> {
    let all: Vec<_> = MARKUP.find_iter(html).map(|found| found.range()).collect();
    let is_known = |range: &Range<usize>| {
        let name = html[range.start + 1..range.end]
            .split(|byte| !byte.is_ascii_alphanumeric())
            .next()
            .unwrap_or_default();
        ["html", "body", "div", "span", "table", "br", "pre"]
            .iter()
            .any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
            || html[range.clone()].eq_ignore_ascii_case(b"</p>")
    };
    if all.iter().any(is_known) { all } else { Vec::new() }
}

/// Appends `html` with a space for each tag and entity.
pub fn strip(html: &[u8], out: &mut Buffer) {
    let mut done = 0;
    for range in markup(html) {
        out.push(&html[std::mem::replace(&mut done, range.end)..range.start]);
        out.push(b" ");
    }
    out.push(&html[done..]);
}

/// `new`, which stands for the text of `html` character by character, with the markup put back.
pub fn restore(html: &[u8], mut new: &[u8]) -> Vec<u8> {
    let (mut out, mut done) = (Vec::with_capacity(html.len()), 0);
    for range in markup(html) {
        let count =
            text::chars(&html[std::mem::replace(&mut done, range.end)..range.start]).count();
        let space = text::char_ranges(new).nth(count).map_or(new.len()..new.len(), |own| own.1);
        out.extend(&new[..space.start]);
        out.extend(&html[range]);
        new = &new[space.end..];
    }
    out.extend(new);
    out
}
