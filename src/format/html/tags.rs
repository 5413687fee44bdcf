//! Where the markup of HTML lies, by the tokenizer of the HTML standard.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use html5gum::emitters::callback::{Callback, CallbackEmitter, CallbackEvent};
use html5gum::{Error, Span, Tokenizer};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Start,
    End,
    /// A comment, a doctype or the like.
    #[default]
    Other,
    /// A tag that the input ends inside.
    Unfinished,
}

/// A tag, a comment or another token that is not text.
#[derive(Clone, Debug, Default)]
pub struct Tag {
    /// Where the tag lies in the HTML.
    pub bytes: Range<usize>,
    pub kind: Kind,
    /// The element's name in small letters. Only start tags and end tags have a name.
    pub name: SmallVec<[u8; 16]>,
    /// A hash of the first name in the `class` attribute, or 0.
    pub class: u32,
}

/// Puts the tokenizer's events together into tags.
#[derive(Default)]
struct TagBuilder {
    /// The start tag that is being read.
    tag: Tag,
    /// Whether the attribute that is being read is `class`.
    is_in_class: bool,
    /// Where the last whole token ended.
    done: usize,
}

impl Callback<Tag, usize> for TagBuilder {
    fn handle_event(&mut self, event: CallbackEvent, span: Span<usize>) -> Option<Tag> {
        let bytes = span.start..span.end;
        match event {
            CallbackEvent::OpenStartTag { name } => {
                self.tag = Tag { bytes, kind: Kind::Start, name: name.into(), class: 0 };
                None
            }
            CallbackEvent::AttributeName { name } => {
                self.is_in_class = name == b"class";
                None
            }
            CallbackEvent::AttributeValue { value } => {
                if self.is_in_class {
                    let first = value.trim_ascii().split(u8::is_ascii_whitespace).next();
                    self.tag.class = FixedState::default().hash_one(first) as u32;
                }
                None
            }
            CallbackEvent::CloseStartTag { .. } => {
                self.done = span.end;
                self.tag.bytes.end = span.end;
                Some(std::mem::take(&mut self.tag))
            }
            CallbackEvent::EndTag { name } => {
                self.done = span.end;
                Some(Tag { bytes, kind: Kind::End, name: name.into(), class: 0 })
            }
            CallbackEvent::Error(Error::EofInTag) => {
                Some(Tag { bytes: self.done..span.end, kind: Kind::Unfinished, ..Tag::default() })
            }
            CallbackEvent::String { .. } | CallbackEvent::Error(_) => None,
            _ => {
                self.done = span.end;
                Some(Tag { bytes, ..Tag::default() })
            }
        }
    }
}

/// The tags and comments of `html`, in order and without overlap. The content of a script or a
/// style is not searched for tags.
pub fn tags(html: &[u8]) -> impl Iterator<Item = Tag> {
    let mut emitter = CallbackEmitter::new(TagBuilder::default());
    emitter.naively_switch_states(true);
    let mut done = 0;
    // The tokenizer misspells `noframes`, and so finds tags in that element's raw text.
    let mut is_in_noframes = false;
    let is_real = move |tag: &Tag| {
        let is_noframes = &tag.name[..] == b"noframes";
        let is_real = !is_in_noframes || (is_noframes && tag.kind == Kind::End);
        if is_noframes {
            is_in_noframes = tag.kind == Kind::Start;
        }
        is_real
    };
    Tokenizer::new_with_emitter(html, emitter).flatten().filter(is_real).map(move |mut tag: Tag| {
        let end = tag.bytes.end.clamp(done, html.len());
        let mut start = tag.bytes.start.clamp(done, end);
        // An unfinished tag is reported with the text before it, so its `<` has to be found.
        if tag.kind == Kind::Unfinished {
            let opens =
                |pair: &[u8]| pair[0] == b'<' && (pair[1] == b'/' || pair[1].is_ascii_alphabetic());
            start += html[start..end].windows(2).position(opens).unwrap_or(0);
        }
        tag.bytes = start..end;
        done = end;
        tag
    })
}
