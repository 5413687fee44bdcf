//! What the elements of HTML mean for the text around them: which elements part one block of text
//! from the next, and which hold no text at all.

use super::tags::{Kind, Tag, tags};
use crate::format::vocabulary::is_shifted;

/// The elements that stand inside a sentence.
const INLINE: &str = "a abbr b bdi bdo big cite code data del dfn em font i img ins kbd mark nobr \
                      q s samp small span strike strong sub sup time tt u var wbr";

/// The commonest elements that are not inline. The list only serves to recognise shifted tags.
const BLOCKS: &str = "article blockquote body br button center dd div dl dt footer form frame \
                      frameset h1 h2 h3 h4 head header hr html input li link meta nav ol p pre \
                      script section style table tbody td th title tr ul";

impl Tag {
    /// Whether the text before the tag and the text after it are not one sentence.
    pub fn ends_block(&self) -> bool {
        let is_inline = || INLINE.split(' ').any(|name| name.as_bytes() == &self.name[..]);
        self.kind != Kind::Other && !is_inline()
    }

    /// Whether what follows the tag, up to the next tag, is a program or other markup and no text.
    pub fn hides_content(&self) -> bool {
        let names: [&[u8]; 6] =
            [b"script", b"style", b"iframe", b"noembed", b"noframes", b"noscript"];
        self.kind == Kind::Start && names.contains(&&self.name[..])
    }
}

/// Whether the tags of `html` were shifted along with its text.
pub fn has_shifted_tags(html: &[u8]) -> bool {
    let known: Vec<_> = INLINE.split(' ').chain(BLOCKS.split(' ')).collect();
    let names = tags(html).filter(|tag| !tag.name.is_empty()).map(|tag| tag.name);
    is_shifted(names, &known)
}
