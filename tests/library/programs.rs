//! Lines of programs and lists of codes, mostly far enough into an input that the first pass leaves the
//! plain ones unread.

use crate::support::{LAMP, encrypt, held_out};

/// The lines of a made-up program, which has about 25 bytes in each of `count` lines.
pub fn program(count: usize) -> Vec<String> {
    let words = held_out("en-single-words");
    let mut random = fastrand::Rng::with_seed(1);
    let line = |_| {
        let name = &words[random.usize(..words.len())];
        let number = random.u8(..);
        match random.u8(..8) {
            0 => format!("\tif err := {name}(x); err != nil {{"),
            1 => "\t\treturn nil, err".to_owned(),
            2 => "\t}".to_owned(),
            3 => format!("\t// Keep the {name} for the next call."),
            4 => format!("\t0x{number:02x}, 0x1f, 0xa0, 0x7c,"),
            5 => format!("\tv.{name} = buf[{number}:]"),
            6 => format!("\tfor i := range {name} {{"),
            _ => format!("\tcount += len({name})"),
        }
    };
    (0..count).map(line).collect()
}

/// How many of the lines of `plain` do not come back from `hidden`.
fn count_wrong(hidden: &[String], plain: &[String]) -> usize {
    let found = crate::cracker(|_| {}).crack_many(hidden);
    found.iter().zip(plain).filter(|(found, plain)| found.text != **plain).count()
}

#[test]
fn a_shifted_comment_is_found_in_a_plain_program() {
    let mut plain = program(3000);
    let mut hidden = plain.clone();
    for (shift, place) in (1..26).zip((1000..).step_by(70)) {
        plain[place] = format!("\t// {LAMP}");
        hidden[place] = encrypt(&plain[place], shift);
    }
    assert_eq!(count_wrong(&hidden, &plain), 0);
}

#[test]
fn a_shifted_line_whose_pairs_fit_plain_text_is_still_read() {
    let mut plain = program(3000);
    // Under some shifts, these few letters have pairs that are as usual as their own.
    (1000..3000)
        .step_by(5)
        .for_each(|place| plain[place] = "\t\t\tif !ok { x++ } // 12".to_owned());
    let mut random = fastrand::Rng::with_seed(2);
    let hidden = Vec::from_iter(plain.iter().map(|line| encrypt(line, random.usize(..26))));
    let wrong = count_wrong(&hidden, &plain);
    assert!(wrong < 10, "{wrong}");
}

#[test]
fn a_table_of_codes_takes_the_key_of_a_shifted_program_and_stays_in_a_plain_one() {
    let mut plain = program(3000);
    let mut random = fastrand::Rng::with_seed(3);
    for place in (2000..2600).filter(|place| place % 12 != 0) {
        plain[place] = format!("\t{},", String::from_iter((0..9).map(|_| random.uppercase())));
    }
    let hidden = Vec::from_iter(plain.iter().map(|line| encrypt(line, 7)));
    // A code may spell words under some other key by chance, and some lines between have no
    // letters.
    let wrong = count_wrong(&hidden, &plain);
    assert!(wrong <= 30, "{wrong}");
    assert_eq!(count_wrong(&plain, &plain), 0);
}

/// Lines of nine random capitals.
pub fn codes(count: usize) -> impl Iterator<Item = String> {
    let mut random = fastrand::Rng::with_seed(5);
    (0..count).map(move |_| format!("\t{},", String::from_iter((0..9).map(|_| random.uppercase()))))
}

#[test]
fn one_key_lasts_through_a_table_that_has_no_clear_line() {
    let mut plain = program(6000);
    plain.splice(5000..5000, codes(600));
    let hidden = Vec::from_iter(plain.iter().map(|line| encrypt(line, 13)));
    let wrong = count_wrong(&hidden, &plain);
    assert!(wrong <= 10, "{wrong}");
}

#[test]
fn a_key_does_not_last_into_plain_text_or_hashes_or_far_into_codes() {
    let head = program(3000);
    let wrong_after_head = |tail: Vec<String>, from: usize| {
        let hidden = head.iter().map(|line| encrypt(line, 13)).chain(tail.iter().cloned());
        let found = crate::cracker(|_| {}).crack_many(&Vec::from_iter(hidden));
        let pairs = found[head.len()..].iter().zip(&tail).skip(from);
        pairs.filter(|(found, plain)| found.text != **plain).count()
    };
    let mut random = fastrand::Rng::with_seed(6);
    let hashes = Vec::from_iter((0..500).map(|_| format!("{:032x}", random.u128(..))));
    assert_eq!(wrong_after_head(program(500), 2), 0);
    assert_eq!(wrong_after_head(hashes, 32), 0);
    // A few codes spell a word under some key by chance.
    let wrong = wrong_after_head(codes(4000).collect(), 2000);
    assert!(wrong <= 100, "{wrong}");
}

#[test]
fn lists_of_short_codes_stay_although_many_spell_a_word_under_some_shift() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let price = |_| {
            let code = String::from_iter((0..3).map(|_| random.uppercase()));
            format!("{code} {}.{:02}", random.u16(100..1000), random.u8(..100))
        };
        let prices = Vec::from_iter((0..1000).map(price));
        let wrong = count_wrong(&prices, &prices);
        assert!(wrong <= 2, "seed {seed}: {wrong}");
    }
}

#[test]
fn letters_of_another_script_stay_in_a_shifted_program() {
    let mut plain = program(3000);
    for (letter, place) in "абгдежзлмнпртуфαβγδλπ".chars().zip((1000..).step_by(3))
    {
        plain[place] = format!("\t\"{letter}\",");
    }
    let hidden = Vec::from_iter(plain.iter().map(|line| encrypt(line, 13)));
    assert_eq!(count_wrong(&hidden, &plain), 0);
}

#[test]
fn a_lone_line_of_hex_numbers_stays() {
    for line in ["250b abf4", "af:57:4f:09:eb:09", "89-04-29-04-51-AA", "#d5d2fb", "cf53c44"] {
        let lines = [line.to_owned()];
        assert_eq!(count_wrong(&lines, &lines), 0, "{line}");
    }
}

#[test]
fn a_few_lines_of_labelled_figures_stay() {
    let figures = ["2018-01-06T11:52:00Z", "v2.10.1-rc1", "1h30m15s", "EUR 12.50", "100 km/h"];
    for line in figures {
        for count in [1, 3, 10] {
            let lines = vec![line.to_owned(); count];
            assert_eq!(count_wrong(&lines, &lines), 0, "{count} of {line}");
        }
    }
}

#[test]
fn the_short_end_of_base64_stays() {
    let full_line = "q83vEjRWeJC6mHZUMhD+3KmHZUMhD/7dzLuqmYh3ZlVEMyIRAP/u3cy7qpmId2ZVRDMiEQDx4tPE";
    for end in ["Kg==", "052LWw==", "WI2hRA==", "nv3Bo/Es/bo=", "YK9T", "c2Gs", "R/4GJwfB"] {
        let lines = [full_line, end].map(String::from);
        assert_eq!(count_wrong(&lines, &lines), 0, "{end}");
    }
}

#[test]
fn asking_for_confidence_does_not_change_a_mention() {
    let plain = "If so @kangarooo, then this link: http://example.org/software/box/ has some great choices!";
    let cracker = crate::cracker(|options| options.keys = decaesar::Keys::Each);
    for shift in 1..26 {
        let hidden = encrypt(plain, shift);
        let mut streamed = Vec::new();
        decaesar::crack_stream(&cracker, hidden.as_bytes(), &mut streamed).unwrap();
        assert_eq!(cracker.crack(&hidden).text.as_bytes(), streamed, "shift {shift}");
    }
}

#[test]
fn an_indented_line_of_verse_is_read_in_its_language() {
    let cracker =
        crate::cracker(|options| options.lang = decaesar::Model::builtin("en,de").unwrap());
    let verse = "    Schlaf ein, Kind";
    let found = cracker.crack(&encrypt(verse, 9));
    assert_eq!((&*found.text, &*found.lang), (verse, "de"));
}

#[test]
fn an_indent_does_not_make_letters_in_groups_a_line_of_a_program() {
    for plain in ["\tMEETM EATNO ONATT HEBRI", "    W E M E E T"] {
        assert_eq!(decaesar::crack(&encrypt(plain, 3)).text, plain);
    }
}

#[test]
fn strings_of_hex_escapes_stay_although_their_letters_repeat_a_shifted_word() {
    let mut plain = program(3000);
    let mut random = fastrand::Rng::with_seed(4);
    for line in &mut plain[1000..2000] {
        let record = |_| {
            let letter = random.alphabetic();
            format!(r"\xff\xff\xff\xff\x{:02x}{letter}\x{:02x}\x90", random.u8(..), random.u8(..))
        };
        *line = format!("\t\"{}\" +", String::from_iter((0..4).map(record)));
    }
    let text = plain.join("\n");
    let mut streamed = Vec::new();
    decaesar::crack_stream(&crate::cracker(|_| {}), text.as_bytes(), &mut streamed).unwrap();
    assert!(streamed == text.as_bytes());
    assert_eq!(count_wrong(&plain, &plain), 0);
}
