//! Text that is only partly shifted.

use decaesar::{Case, Cracked, Digits, Keys, Model, Options};
use fastrand::Rng;

use crate::cracker;
use crate::support::*;

const RU33: &str = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя";

/// What stands between tildes is shifted. Gives the ciphertext and the plaintext.
fn hide(template: &str, alphabet: &str, shift: usize) -> (String, String) {
    let piece =
        |(piece, number): (&str, usize)| encrypt_over(alphabet, piece, shift * (number % 2));
    (template.split('~').zip(0..).map(piece).collect(), template.replace('~', ""))
}

fn crack(adjust: impl FnOnce(&mut Options), text: &str) -> Cracked {
    cracker(|options| {
        options.spans = true;
        adjust(options);
    })
    .crack(text)
}

fn inside(found: &Cracked) -> Vec<(&str, u8)> {
    found.spans.iter().map(|span| (&found.text[span.start..span.end], span.shift)).collect()
}

#[test]
fn spans_say_what_was_decoded() {
    let (cipher, plain) =
        hide("~Turn left at the café~ [mind the dog] ~then count the posts~!", LATIN, 13);
    let found = crack(|_| {}, &cipher);
    assert_eq!((&found.text, found.shift), (&plain, 13));
    assert_eq!(inside(&found), [("Turn left at the café", 13), ("then count the posts", 13)]);
    assert!(
        found.confidence > 0.9
            && found.spans.iter().all(|span| span.confidence >= found.confidence)
    );

    assert_eq!(inside(&crack(|_| {}, &encrypt(FERRY, 5))), [(FERRY, 5)]);
    assert_eq!(inside(&crack(|_| {}, FERRY)), []);
    assert_eq!(decaesar::crack(&encrypt(FERRY, 5)).spans, []);
    let two = crack(|_| {}, &format!("{}. {}", encrypt(FERRY, 5), encrypt(LAMP, 6)));
    assert_eq!((inside(&two), two.shift), (vec![(FERRY, 5), (LAMP, 6)], 6));
}

#[test]
fn an_edge_that_could_be_elsewhere_lowers_the_confidence() {
    let (cipher, _) =
        hide("and the reply from the office was ~nothing more than~ qzk at all", LATIN, 9);
    let found = crack(|_| {}, &cipher);
    assert!(found.spans.len() == 1 && found.confidence < 0.9, "{found:?}");
}

#[test]
fn spans_are_found_in_every_language_and_alphabet() {
    let ascii94: String = ('!'..='~').collect();
    for (lang, alphabet, template) in [
        ("fr", LATIN, "Le film est très beau, mais ~le jardinier brûle la maison~ à la fin"),
        ("auto", LATIN, "She wrote back that ~der Schlüssel liegt unter der Brücke~ and left"),
        ("ru", RU33, "Фильм очень хороший, но ~садовник сжигает свой старый дом~ в самом конце"),
        ("auto", RU33, "The note said: ~поезд уходит с площади в восемь часов~ (in Russian)"),
        ("en", &ascii94, "The answer to the riddle is ~a candle in the window~ of course"),
    ] {
        let (cipher, plain) = hide(template, alphabet, 11);
        let adjust = |options: &mut Options| {
            options.lang = Model::builtin(lang).unwrap();
            options.alphabet = (alphabet.len() == 94).then(|| "ascii94".parse().unwrap());
        };
        assert_eq!(crack(adjust, &cipher).text, plain);
    }
}

#[test]
fn names_in_another_script_do_not_cut_one_shift_into_spans() {
    let plain = "В прошлом году группа выпустила свой второй большой альбом Songs of the Northern Sea \
        и Letters from the Old Harbour, а потом уехала домой";
    for shift in 1..33 {
        let found = decaesar::crack(&encrypt_over(RU33, plain, shift));
        assert_eq!((&*found.text, &found.spans[..]), (plain, &[][..]), "shift {shift}");
    }
}

#[test]
fn a_label_is_shifted_or_left_as_its_own_letters_say() {
    let hidden = encrypt(&format!("{FERRY}, and {LAMP}"), 9);
    let whole = decaesar::crack(&format!("{}: {hidden}", encrypt("Warning", 9)));
    let around = decaesar::crack(&format!("<alice> {hidden}"));
    assert_eq!(whole.text, format!("Warning: {FERRY}, and {LAMP}"));
    assert_eq!(around.text, format!("<alice> {FERRY}, and {LAMP}"));
    assert!(whole.confidence > 0.999 && around.confidence > 0.9, "{whole:?} {around:?}");
}

#[test]
fn spans_go_with_the_other_options() {
    let (cipher, plain) = hide("Gate 4 is shut, so ~meet me at locker number~ 1907", LATIN, 13);
    let rot18 = cipher.replace("1907", "6452");
    assert_eq!(crack(|o| o.digits = Digits::Rot5, &rot18).text, plain);
    assert_eq!(crack(|o| o.digits = Digits::Rot5, &plain).text, plain);
    assert_eq!(crack(|o| o.case = Case::Upper, &cipher).text, plain.to_uppercase());
    assert_eq!(crack(|o| o.shift = Some(13), &cipher).text, plain);
    assert_eq!(crack(|o| o.shift = Some(12), &cipher).text, cipher);

    let (cipher, plain) = hide(
        "wkh ihuub <it says \x1b[1m~keep the\x1b[0m lamp~> ab <~under the stairs~ for now>",
        LATIN,
        3,
    );
    let found = crack(|o| o.only = Some("<(.*?)>".into()), &cipher.replace("[0p", "[0m"));
    assert_eq!(found.text, plain);
    assert_eq!(inside(&found), [("keep the\x1b[0m lamp> ab <under the stairs", 3)]);

    let grouped = "MEETM EATTH EOLDM ILLAT NOON";
    assert_eq!(crack(|_| {}, &encrypt(grouped, 3)).text, grouped);
}

#[test]
fn one_key_rules_out_the_spans_of_others() {
    let lines = [13, 13, 5]
        .map(|shift| hide("She told me that ~the butler burns the will~ today", LATIN, shift));
    let found = cracker(|o| (o.spans, o.keys) = (true, Keys::One))
        .crack_many(&lines.clone().map(|line| line.0));
    assert_eq!([&found[0].text, &found[2].text], [&lines[0].1, &lines[2].0]);
}

#[test]
fn most_spans_of_five_words_are_exact_in_short_messages_and_in_long() {
    let (mut random, mut plain, mut cipher) = (Rng::with_seed(1), Vec::new(), Vec::new());
    for sentence in held_out("en-sentences").into_iter().filter(|s| s.split(' ').count() > 9) {
        let mut words: Vec<_> = sentence.split(' ').map(str::to_owned).collect();
        let (start, shift) = (random.usize(..words.len() - 5), random.usize(1..26));
        words[start..start + 5].iter_mut().for_each(|word| *word = encrypt(word, shift));
        plain.push(sentence);
        cipher.push(words.join(" "));
    }
    let span_proposer = cracker(|o| o.spans = true);
    let exact = |got: Vec<String>| {
        got.iter().zip(&plain).filter(|pair| pair.0 == pair.1).count() * 100 / plain.len()
    };
    let each = exact(span_proposer.crack_many(&cipher).into_iter().map(|one| one.text).collect());
    let whole =
        exact(span_proposer.crack(&cipher.join("\n")).text.lines().map(str::to_owned).collect());
    assert!(each >= 95 && whole >= 93, "{each} {whole}");
    assert_eq!(
        exact(span_proposer.crack_many(&plain).into_iter().map(|one| one.text).collect()),
        100
    );
}

#[test]
fn options_that_spans_cannot_follow_are_refused() {
    for adjust in [
        |o: &mut Options| o.method = decaesar::Method::TopE,
        |o: &mut Options| o.alphabet = "ascii95".parse().ok(),
    ] {
        let mut options = Options::default();
        options.spans = true;
        adjust(&mut options);
        assert!(decaesar::Cracker::new(&options).unwrap_err().to_string().contains("spans"));
    }
}
