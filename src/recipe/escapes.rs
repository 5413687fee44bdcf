//! Taking the escapes of one [`Notation`] out of a text, and telling why they are there.
//!
//! Most escapes only *quote*: they write a mark or an accent that a URL, a page or a string literal
//! could not hold otherwise. Such escapes belong to their text. Escapes *conceal* if they write
//! what needs no escape, or if the whole message is written in them.

use super::notations::{Escape, Notation, Notations};
use crate::tuning::layers::{FEWEST_ESCAPED_LETTERS, FEWEST_ESCAPED_SPACES};

/// How far below ASCII fonts usually number their glyphs: not at all, in TrueType's standard
/// order, and in PostScript's.
const GLYPH_OFFSETS: [u8; 3] = [0, 29, 31];

/// An escape, with the plain characters that stand before it.
struct Piece<'t> {
    before: &'t [u8],
    escape: Escape,
}

/// A text that has been cut at its escapes.
pub struct Escaped<'t> {
    notation: Notation,
    /// There is at least one piece.
    pieces: Vec<Piece<'t>>,
    /// The plain characters after the last escape.
    rest: &'t [u8],
}

impl<'t> Escaped<'t> {
    /// Finds the escapes of `notation` in `text`. Returns `None` if there are none, or if they
    /// seem to be there by chance.
    pub fn find(notation: Notation, text: &'t [u8]) -> Option<Self> {
        Self::cut(notation, text).filter(|escaped| !escaped.is_by_chance())
    }

    /// Whether no encoder would have written this text. A cipher of symbols makes many a `%96` and
    /// `\123`, but beside spaces and backslashes that an encoder would have escaped too.
    fn is_by_chance(&self) -> bool {
        let count_plain = |mark: u8| self.plain_bytes().filter(|&byte| byte == mark).count();
        let is_utf8 = || str::from_utf8(&Vec::from_iter(self.escaped_bytes())).is_ok();
        match self.notation {
            Notation::Percent => count_plain(b' ') > 0 && !(self.conceals() && is_utf8()),
            Notation::Backslash => {
                let strays = count_plain(b'\\');
                strays > 0 && !(self.conceals() && 4 * strays <= self.pieces.len())
            }
            _ => false,
        }
    }

    /// Cuts `text` at everything that reads as an escape, if anything does.
    fn cut(notation: Notation, text: &'t [u8]) -> Option<Self> {
        let mut pieces = Vec::new();
        let mut rest = text;
        let mut searched = 0;
        while let Some(at) = notation.next_opener(&rest[searched..]).map(|at| searched + at) {
            searched = at + 1;
            if let Some(escape) = notation.read(&rest[at..]) {
                let before = &rest[..at];
                rest = &rest[at + escape.len..];
                searched = 0;
                pieces.push(Piece { before, escape });
            }
        }
        (!pieces.is_empty()).then_some(Self { notation, pieces, rest })
    }

    /// The bytes that are in no escape.
    fn plain_bytes(&self) -> impl Iterator<Item = u8> {
        self.pieces.iter().flat_map(|piece| piece.before).chain(self.rest).copied()
    }

    /// The bytes that the escapes stand for.
    fn escaped_bytes(&self) -> impl Iterator<Item = u8> {
        self.pieces.iter().flat_map(|piece| &piece.escape.text).copied()
    }

    /// Whether one space stands between each two escapes, and so only parts them.
    fn is_spaced_list(&self) -> bool {
        self.pieces.len() > 2 && self.pieces[1..].iter().all(|piece| piece.before == b" ")
    }

    /// The byte for a plain space. Among glyph numbers, that is the number of the font's own space,
    /// so that one shift of bytes gives both the letters and the spaces.
    fn space(&self) -> u8 {
        if !self.notation.has_glyph_numbers() {
            return b' ';
        }
        let letters = |offset: &u8| {
            let bytes = self.plain_bytes().chain(self.escaped_bytes());
            bytes.filter(|byte| byte.wrapping_add(*offset).is_ascii_alphabetic()).count()
        };
        b' ' - GLYPH_OFFSETS.into_iter().rev().max_by_key(letters).unwrap_or(0)
    }

    /// The text with each escape replaced by what the escape stands for.
    pub fn unescaped(&self) -> Vec<u8> {
        let space = self.space();
        let respaced = |&byte: &u8| if byte == b' ' { space } else { byte };
        let is_spaced_list = self.is_spaced_list();
        let mut text = Vec::new();
        for (number, Piece { before, escape }) in self.pieces.iter().enumerate() {
            if number == 0 || !is_spaced_list {
                text.extend(before.iter().map(respaced));
            }
            text.extend(&escape.text);
        }
        text.extend(self.rest.iter().map(respaced));
        text
    }

    /// Whether the escapes conceal, and do not only quote.
    pub fn conceals(&self) -> bool {
        self.hides_letters() || self.has_every_letter() || self.has_every_space()
    }

    /// Whether several escapes stand for letters of A to Z within words. The `%4d` of a format
    /// string stands for a letter too, but has no other letter after it.
    pub fn hides_letters(&self) -> bool {
        let is_letter = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphabetic);
        let is_spaced_list = self.is_spaced_list();
        let is_in_word = |&(number, piece): &(usize, &Piece)| {
            let after = match self.pieces.get(number + 1) {
                Some(next) if next.before.is_empty() || is_spaced_list => &next.escape.text[..],
                Some(next) => next.before,
                None => self.rest,
            };
            is_letter(piece.escape.text.first())
                && (is_letter(after.first()) || is_letter(piece.before.last()))
        };
        self.pieces.iter().enumerate().filter(is_in_word).count() >= FEWEST_ESCAPED_LETTERS
    }

    /// Whether no letter is left plain, and no quote shows that the text is a string literal.
    pub fn has_every_letter(&self) -> bool {
        let is_source = |byte: u8| byte.is_ascii_alphabetic() || b"\"'".contains(&byte);
        self.pieces.len() >= FEWEST_ESCAPED_LETTERS && !self.plain_bytes().any(is_source)
    }

    /// Whether the text is several words that have been escaped as one, with none of the marks that
    /// a URL or a string literal has around such words.
    fn has_every_space(&self) -> bool {
        let spaces = self.escaped_bytes().filter(|&byte| byte == b' ').count();
        // Some encoders leave a slash as it is, but a sentence has far fewer slashes than a path.
        let slashes = self.plain_bytes().filter(|&byte| byte == b'/').count();
        spaces >= FEWEST_ESCAPED_SPACES * (1 + 2 * slashes)
            && !self.plain_bytes().any(|byte| b" :?=\"".contains(&byte))
    }

    /// Whether the escapes take up more of the text than the plain characters do.
    fn is_mostly_escapes(&self) -> bool {
        self.pieces.iter().map(|piece| piece.escape.len).sum::<usize>() > self.plain_bytes().count()
    }
}

/// Whether `text` has escapes that may hide a text, however plain its letters look. One quick pass
/// rules out nearly every text.
#[inline]
pub fn may_be_escaped(text: &[u8]) -> bool {
    let may_hide = |escaped: Escaped| escaped.conceals() || escaped.is_mostly_escapes();
    let mut notations = Notations::seen_in(text).without_named_entities().iter();
    notations.any(|notation| Escaped::find(notation, text).is_some_and(may_hide))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_notation_is_seen_and_read_among_plain_characters() {
        for (notation, text, plain) in [
            (Notation::Entities, "&lt;&#97;&#x62&eacute;&#146; &notit; & b", "<abé’ &notit; & b"),
            (Notation::Percent, "a%20%C3%a9%u0416 5% %4", "a éЖ 5% %4"),
            (Notation::Backslash, r"\u0061\ud83d\ude42\u{e9}\x41\101\n\\u0061", "a🙂éAA\n\\u0061"),
            (Notation::Backslash, r"\U00000061 \ud83d \u00 \q \777", r"a \ud83d \u00 \q \777"),
            (Notation::Glyphs, "/gid00097/g98GLYPH<99>GLYPH<c=100,font=/A+B>/go", "abcd/go"),
            (Notation::Cid, "(cid:68)(cid:92) (cid:93)", "D\\\x03]"),
            (Notation::Cid, "(cid:97) (cid:98) (cid:99)", "abc"),
            (Notation::PrivateUse, "\u{F061}\u{E062}\u{FFFD}", "ab\u{FFFD}"),
        ] {
            assert!(Notations::seen_in(text.as_bytes()).iter().any(|seen| seen == notation));
            let unescaped = Escaped::cut(notation, text.as_bytes()).unwrap().unescaped();
            assert_eq!(str::from_utf8(&unescaped), Ok(plain));
        }
    }

    #[test]
    fn the_quick_test_misses_no_escapes_that_conceal() {
        let parts = ["&#", "&lt;", "%", "\\", "u00", "x", "61", "97", "141", ";", "/g", "a", " "];
        let mut random = fastrand::Rng::with_seed(3);
        let mut concealing = 0;
        for _ in 0..20_000 {
            let few = [(); 3].map(|()| *random.choice(&parts).unwrap()).concat();
            let text = few.repeat(4) + random.choice(&parts).unwrap();
            for notation in [Notation::Entities, Notation::Percent, Notation::Backslash] {
                let escaped = Escaped::find(notation, text.as_bytes());
                if escaped.is_some_and(|escaped| escaped.hides_letters()) {
                    concealing += 1;
                    assert!(may_be_escaped(text.as_bytes()), "{text}");
                }
            }
        }
        assert!(concealing > 50, "{concealing}");
    }
}
