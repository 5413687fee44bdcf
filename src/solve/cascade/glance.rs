//! The messages that a pair sample has left open, but whose words the first pass need not read.
//! Reading words costs several times what a sample does, and most lines of a program are of one of
//! these kinds.

use super::code::{looks_like_code, shift_of_hex_table};
use super::sample::Sampler;
use crate::kernel::PairSample;
use crate::tuning::pairs::{LONGEST_UNREAD, PLAIN_FITS, SHORTEST};

/// What a message shows without its words being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glance {
    /// The message has only marks and blanks, which no key changes.
    Blank,
    /// The message is a table of hex numbers under this shift.
    HexTable(u8),
    /// The letter pairs fit plain text about as well as any shift. The second pass reads the words,
    /// unless the message lies among plain ones.
    SeemsPlain,
}

/// What `text`, which has this `sample`, shows at a glance. Returns `None` if its words are needed.
#[inline(always)]
pub fn glance(text: &[u8], sample: PairSample) -> Option<Glance> {
    let Some(first_letter) = text.iter().position(u8::is_ascii_alphabetic) else {
        let is_mark = |byte: &u8| byte.is_ascii() && !byte.is_ascii_digit();
        return text.iter().all(is_mark).then_some(Glance::Blank);
    };
    if text.len() < SHORTEST || Sampler::settled_shift(sample, text.len()).is_some() {
        return None;
    }
    // Nearly every table of hex numbers opens with one of them.
    if matches!(text[..first_letter], [.., b'0' | b'\\'])
        && let Some(shift) = shift_of_hex_table(text)
    {
        return Some(Glance::HexTable(shift));
    }
    // Among shifted messages, one that is left unread costs a decision. So prose is left only if a
    // repeated word is all that has kept its sample from counting.
    let fits_plain = (text.len() <= LONGEST_UNREAD) & (sample.plain_gap <= PLAIN_FITS);
    (fits_plain && (sample.is_blind() || looks_like_code(text))).then_some(Glance::SeemsPlain)
}

#[test]
fn a_glance_answers_marks_hex_tables_and_short_plain_lines() {
    let fits = PairSample { close: 3, ..PairSample::default() };
    let misfits = PairSample { plain_gap: PLAIN_FITS + 1, ..fits };
    assert_eq!(glance(b"\t\t})", misfits), Some(Glance::Blank));
    assert_eq!(glance(b"0a1i, 0aD0, 0a7f,", fits), Some(Glance::HexTable(3)));
    assert_eq!(glance(b"\treturn nil, err", fits), Some(Glance::SeemsPlain));
    assert_eq!(glance(b"\tuhwxuq qlo, huu", misfits), None);
    assert_eq!(glance(b"see you at six", fits), None);
    assert_eq!(glance(b"12:30", fits), None);
    assert_eq!(glance("\treturn nil, err;".repeat(4).as_bytes(), fits), None);
}
