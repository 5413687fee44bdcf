//! The character references of HTML, such as `&eacute;`, by the tokenizer of the HTML standard.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

/// The longest name of a character reference has 31 letters.
pub const LONGEST_REFERENCE: usize = 32;

/// What a character reference such as `&eacute;`, and any text after it, stand for.
pub fn resolve(reference: &[u8]) -> Vec<u8> {
    let text = |event: CallbackEvent, _: Span<()>| match event {
        CallbackEvent::String { value } => Some(value.to_vec()),
        _ => None,
    };
    Tokenizer::new_with_emitter(reference, CallbackEmitter::new(text)).flatten().flatten().collect()
}
