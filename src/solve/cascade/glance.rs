//! What messages show at a glance, mostly by their first 32 bytes, when their pair samples have
//! left them open. Reading words costs several times what a sample does, and the first pass need
//! not read most lines of a program.

use super::code::looks_like_code;
use super::sample::{Need, is_blind};
use crate::base::mask::{keep_where, mask_where};
use crate::base::text::is_ascii;
use crate::kernel::{Kernel, LONGEST_OPENING, SampleGroup};
use crate::solve::verdict::Texts;
use crate::tuning::pairs::{LONGEST_UNREAD, PLAIN_FITS, SHORTEST};

/// What up to 32 messages show without their words being read. Each mask has one bit for each
/// message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Glance {
    /// The message has only marks and blanks, which no key changes.
    pub is_blank: u32,
    /// The first letter follows a zero or a backslash, as in nearly every table of hex numbers.
    pub may_be_hex_table: u32,
    /// The letter pairs fit plain text about as well as any shift. The second pass reads the words,
    /// unless the message lies among plain ones.
    pub seems_plain: u32,
}

/// What the `open` ones of up to 32 `texts` show. The texts have these `samples`.
#[inline]
pub fn glance(kernel: Kernel, texts: Texts, samples: &SampleGroup, open: u32) -> Glance {
    let openings = kernel.openings(texts.bytes, texts.messages, open);
    let has_len = |least: usize, most: usize| {
        mask_where(|place| (least as u8..=most as u8).contains(&samples.lens[place]))
    };
    let is_unsettled_by_sample = has_len(SHORTEST, u8::MAX.into()) & !Need::KEY.met_in(samples);

    let opens_blank = open & !(openings.has_letter | openings.has_digit_or_foreign);
    let is_short = has_len(0, LONGEST_OPENING);
    let is_mark = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric();
    let is_long_blank =
        keep_where(opens_blank & !is_short, |place| texts.get(place).iter().all(is_mark));

    let mut fits_plain = openings.has_letter
        & is_unsettled_by_sample
        & has_len(0, LONGEST_UNREAD)
        & mask_where(|place| samples.plain_gaps[place] <= PLAIN_FITS);
    // The pairs of A to Z say nothing of other letters.
    if !texts.is_ascii {
        fits_plain = keep_where(fits_plain, |place| is_ascii(texts.get(place)));
    }
    // Among shifted messages, one that is left unread costs a decision. So a line without an indent
    // is left unread only if it looks like code, or if a repeated word is all that has spoilt its
    // sample.
    let may_be_left = keep_where(fits_plain & !openings.is_indented, |place| {
        is_blind(samples.get(place)) || looks_like_code(texts.get(place))
    });
    Glance {
        is_blank: (opens_blank & is_short) | is_long_blank,
        may_be_hex_table: openings.may_be_hex & is_unsettled_by_sample,
        seems_plain: (fits_plain & openings.is_indented) | may_be_left,
    }
}

#[test]
fn a_glance_answers_marks_hex_tables_and_short_plain_lines() {
    let config = crate::config::Config::english();
    let mut sampler = super::sample::Sampler::new(&config).unwrap();
    let mut glance_at = |text: &str| {
        let messages = [crate::base::Message::new(0..text.len(), 0)];
        let texts = Texts::new(text.as_bytes(), &messages);
        sampler.sample(texts, Need::KEY);
        let seen = glance(config.kernel, texts, &sampler.groups[0], 1);
        [seen.is_blank, seen.may_be_hex_table, seen.seems_plain]
    };
    assert_eq!(glance_at("\t\t})"), [1, 0, 0]);
    assert_eq!(glance_at(&"=".repeat(40)), [1, 0, 0]);
    assert_eq!(glance_at("0a1i, 0aD0, 0a7f,")[1], 1);
    assert_eq!(glance_at("\t\treturn nil, err"), [0, 0, 1]);
    let long_line = "\treturn nil, err;".repeat(4);
    let after_marks = "=".repeat(40) + " uv";
    for needs_words in
        ["\tuhwxuq qlo, huu", "see you at six", "on it, 12345", "12:30", &long_line, &after_marks]
    {
        assert_eq!(glance_at(needs_words), [0, 0, 0], "{needs_words}");
    }
}
