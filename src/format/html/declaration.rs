//! The charset that a page declares in its head.

use super::tags::{Kind, tags};
use crate::format::charset::Charset;

/// The elements that may stand before the declaration.
const HEAD_ELEMENTS: [&[u8]; 9] =
    [b"html", b"head", b"meta", b"title", b"base", b"link", b"style", b"script", b"noscript"];

/// What the first bytes of a page say of its charset.
pub enum Declaration {
    /// The page names this charset, which is not UTF-8.
    Charset(Charset),
    /// The page names UTF-8, or a charset that cannot be used, or has no declaration in its head.
    None,
    /// The bytes end inside the page's head.
    NotYet,
}

/// The label that follows `name=` in `tag`, with or without quotes.
fn label_after(name: &str, tag: &[u8]) -> Option<String> {
    let tag = String::from_utf8_lossy(tag).to_ascii_lowercase();
    let value = tag.split(name).skip(1).find_map(|after| after.trim_start().strip_prefix('='))?;
    let value = value.trim_start_matches([' ', '"', '\'']);
    value.split([' ', '"', '\'', ';', '/', '>']).next().map(str::to_owned)
}

/// Looks for a `<meta>` tag or an XML declaration that names the charset of the page that opens
/// with `head`.
pub fn find(head: &[u8]) -> Declaration {
    for tag in tags(head) {
        let written = &head[tag.bytes.clone()];
        let label = match tag.kind {
            Kind::Start if &tag.name[..] == b"meta" => label_after("charset", written),
            Kind::Start if !HEAD_ELEMENTS.contains(&&tag.name[..]) => return Declaration::None,
            Kind::Other if written.starts_with(b"<?xml") && written.ends_with(b">") => {
                label_after("encoding", written)
            }
            _ => None,
        };
        if let Some(label) = label {
            // Tags are found in the page's own bytes, so their marks must be those of ASCII.
            let charset = Charset::of(&label, head).ok().flatten();
            let usable = charset.filter(|charset| charset.keeps_ascii_marks());
            return usable.map_or(Declaration::None, Declaration::Charset);
        }
    }
    Declaration::NotYet
}
