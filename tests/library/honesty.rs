//! Doing no harm, doubting what is wrong, and learning a corpus's words.

use decaesar::{Keys, crack};

use crate::cracker;
use crate::support::*;

#[test]
fn a_repeated_word_is_one_piece_of_evidence() {
    // Under some shift, each name is a common word or looks like one.
    for line in
        ["vjg = first(vjg, vjg, width)", "self.jvgu = jvgu.lower()", "return argval, argval"]
    {
        assert_eq!(crack(line).text, line);
    }
}

#[test]
fn a_line_among_plain_ones_needs_more_than_a_word_to_be_changed() {
    let mut lines = vec![FERRY.to_owned(); 200];
    // The last lies beyond the reach of its nearest neighbours.
    lines[60..120].fill("0, 1, xq9".into());
    let odd = [(20, "Brun."), (21, "x = gur"), (119, "qz = xjv")];
    odd.iter().for_each(|&(at, text)| lines[at] = text.into());
    let plain = lines.clone();
    assert!(odd.iter().filter(|(_, text)| crack(text).shift != 0).count() >= 2);
    lines[150] = encrypt(FERRY, 13);
    let found = cracker(|_| {}).crack_many(&lines);
    found.iter().zip(&plain).for_each(|(one, text)| assert_eq!(&one.text, text));
}

#[test]
fn an_answer_that_is_only_partly_right_is_doubted() {
    let sentences = held_out("en-sentences");
    let long = Vec::from_iter(sentences.iter().filter(|s| s.len() > 60 && s.is_ascii()));
    let (ascii94, ascii95) = (String::from_iter('!'..='~'), String::from_iter(' '..='~'));
    let impostors: [&dyn Fn(usize) -> String; 4] = [
        &|i| format!("{} {}", long[i], encrypt(long[i + 1], 13)),
        &|i| format!("{} {}", long[i].repeat(30), encrypt(long[i + 1], 7)),
        &|i| encrypt_over(&ascii94, long[i], 47),
        &|i| encrypt_over(&ascii95, long[i], 1 + i % 5),
    ];
    let whole = cracker(|o| o.no_spans = true);
    for (kind, make) in impostors.iter().enumerate() {
        let sure = (0..200).filter(|&i| whole.crack(&make(i)).confidence >= 0.9).count();
        assert!(sure <= 2, "{kind}: {sure}");
    }
    let is_sure = |text| crack(&encrypt(text, 3)).confidence >= 0.9;
    assert!(is_sure("so_good_to_see_you") && !is_sure("sooooooo_good_to_see_you"));
    assert!(crack("Գնացքը մեկնում է ժամը 8, ok").confidence < 0.5);
    assert!(crack("The café opens at nine, мир").confidence > 0.99);
}

#[test]
fn names_that_sure_messages_use_are_learned() {
    let names = ["qwzzk", "xjvobr", "Zzyxk"];
    let mut plain = Vec::from_iter(
        held_out("en-sentences")
            .iter()
            .zip(names.iter().cycle())
            .take(90)
            .map(|(text, name)| format!("{name}: {text}")),
    );
    plain.extend(names.map(str::to_owned));
    let cipher =
        Vec::from_iter(plain.iter().zip(1..).map(|(text, shift)| encrypt(text, 7 * shift)));
    let right = |learn| {
        let found = cracker(|o| (o.learn, o.keys) = (learn, Keys::Each)).crack_many(&cipher);
        found.iter().zip(&plain).skip(90).filter(|(one, text)| one.text == **text).count()
    };
    assert_eq!((right(false), right(true)), (0, 3));
}
