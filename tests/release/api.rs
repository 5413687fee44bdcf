//! The crate: every public name, with its type and its traits.

mod ciphers;
mod streams;

use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use decaesar::{Alphabet, Case, Cracked, Cracker, Digits, Error, Keys, Method, Model, Options};

use crate::{MODEL, PLAIN, SHIFTED};

fn cracker(adjust: impl FnOnce(&mut Options)) -> Cracker {
    let mut options = Options::default();
    adjust(&mut options);
    Cracker::new(&options).unwrap()
}

fn shared<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Debug + 'static>(value: T) -> T {
    value
}

#[test]
fn the_free_functions_crack_and_encode() {
    let crack: fn(&str) -> Cracked = decaesar::crack;
    let encode: fn(&str, i64) -> String = decaesar::encode;
    let found = shared(crack(SHIFTED));
    let Cracked { text, shift, confidence, lang, alphabet, .. } = found.clone();
    let fields: (String, u8, String, String) = (text, shift, lang, alphabet);
    assert_eq!(fields, (PLAIN.into(), 3, "en".into(), "latin".into()));
    assert!((0.99..1.0_f64).contains(&confidence));
    assert_eq!(found, crack(SHIFTED));
    assert_eq!([encode(PLAIN, 3), encode(PLAIN, -23)], [SHIFTED; 2]);
}

#[test]
fn a_cracker_takes_text_bytes_and_lists() {
    let cracker = shared(cracker(|_| {}));
    assert_eq!(cracker.crack(SHIFTED).text, PLAIN);
    let bytes: Cracked<Vec<u8>> = cracker.crack_bytes(b"Wkh ihuub ohdyhv \xFF");
    assert_eq!(bytes.text, b"The ferry leaves \xFF");
    let many: Vec<Cracked> = cracker.crack_many(&[SHIFTED, "", PLAIN]);
    assert_eq!(many.iter().map(|one| &*one.text).collect::<Vec<_>>(), [PLAIN, "", PLAIN]);
    assert_eq!(many[1].confidence, 1.0);
    assert_eq!(cracker.crack_many::<String>(&[SHIFTED.to_owned()])[0].shift, 3);
    let ranked: Vec<Cracked> = cracker.candidates(SHIFTED).collect();
    assert_eq!((ranked.len(), &*ranked[0].text), (26, PLAIN));
    let ranked: Vec<Cracked<Vec<u8>>> = cracker.candidates_bytes(SHIFTED.as_bytes()).collect();
    assert_eq!((ranked.len(), &*ranked[0].text), (26, PLAIN.as_bytes()));
    assert_eq!(cracker.encode(PLAIN, 3), SHIFTED);
    assert_eq!(cracker.encode_bytes(b"az\xFF", 1), b"ba\xFF".to_vec());
}

#[test]
fn options_start_from_these_defaults() {
    let Options {
        lang,
        alphabet,
        digits,
        method,
        keys,
        shift,
        crib,
        only,
        min_confidence,
        case,
        ..
    } = shared(Options::default()).clone();
    let _: (&Vec<Model>, &Vec<String>) = (&lang, &crib);
    assert!(lang.is_empty() && crib.is_empty());
    assert_eq!((alphabet, shift, only), (None::<Alphabet>, None::<i64>, None::<String>));
    assert_eq!((digits, method, keys, case), (Digits::Keep, Method::Model, Keys::Runs, Case::Keep));
    assert_eq!(min_confidence, 0.0_f64);
}

#[test]
fn each_option_has_its_effect() {
    let text = |adjust: fn(&mut Options), message: &str| cracker(adjust).crack(message).text;
    assert_eq!(text(|o| o.shift = Some(-1), "az"), "ba");
    assert_eq!(text(|o| o.case = Case::Upper, SHIFTED), PLAIN.to_uppercase());
    assert_eq!(text(|o| o.digits = Digits::Rot5, "ybpxre ahzore 6452"), "locker number 1907");
    assert_eq!(text(|o| o.digits = Digits::Shift, "sppn ovncfs 305"), "room number 294");
    assert_eq!(text(|o| o.method = Method::TopE, "xxy"), "eef");
    assert_eq!(text(|o| o.method = Method::Frequency, SHIFTED), PLAIN);
    assert_eq!(text(|o| o.crib = vec!["qxvz{".into()], "bigk{k9_v2g}"), "qxvz{z9_k2v}");
    assert_eq!(text(|o| o.only = Some(":(.*)".into()), "Hint: wkh ihuub"), "Hint: the ferry");
    assert_eq!(text(|o| o.min_confidence = 0.9, "xqz wvk jjpr"), "xqz wvk jjpr");
    assert_eq!(text(|o| o.alphabet = "ascii94".parse().ok(), "%96 76CCJ =62G6D"), PLAIN[..16]);

    let found = cracker(|o| o.lang = Model::builtin("auto").unwrap())
        .crack("pw ecpy dlwp op wl awlkl l wld znsz");
    assert_eq!((found.shift, &*found.lang), (11, "es"));
    let shifts = |keys| {
        let many = cracker(|o| o.keys = keys).crack_many(&[SHIFTED, SHIFTED, SHIFTED, PLAIN]);
        many.iter().map(|one| one.shift).collect::<Vec<_>>()
    };
    assert_eq!(shifts(Keys::One), [3; 4]);
    assert_eq!([shifts(Keys::Each), shifts(Keys::Runs)], [[3, 3, 3, 0]; 2]);
}

#[test]
fn choices_parse_from_and_show_as_their_words() {
    fn check<T>(names: &[&str], pairs: &[(&str, T)])
    where
        T: FromStr<Err = Error> + Display + Debug + Copy + Eq + Default + Send + Sync,
    {
        for &(word, choice) in pairs {
            assert!(names.contains(&word));
            assert_eq!((word.parse(), choice.to_string()), (Ok(choice), word.to_owned()));
        }
        assert!("no such word".parse::<T>().is_err());
    }
    let methods =
        [("model", Method::Model), ("frequency", Method::Frequency), ("top-e", Method::TopE)];
    check(Method::NAMES, &methods);
    check(Keys::NAMES, &[("runs", Keys::Runs), ("each", Keys::Each), ("one", Keys::One)]);
    let digits = [("keep", Digits::Keep), ("rot5", Digits::Rot5), ("shift", Digits::Shift)];
    check(Digits::NAMES, &digits);
    check(Case::NAMES, &[("keep", Case::Keep), ("upper", Case::Upper)]);
}

#[test]
fn alphabets_parse_from_names_and_from_letters() {
    for spec in ["latin", "ru32", "ru33", "ascii94", "ascii95", "abcdefghijklmnñopqrstuvwxyz"] {
        let alphabet: Alphabet = shared(spec.parse().unwrap());
        assert_eq!((alphabet.to_string(), spec.parse()), (spec.to_owned(), Ok(alphabet.clone())));
    }
}

#[test]
fn errors_are_values_that_say_why() {
    let error: Error = shared("abca".parse::<Alphabet>().unwrap_err());
    assert_eq!(error.clone(), error);
    assert!(!Box::<dyn std::error::Error + Send + Sync>::from(error).to_string().is_empty());
    assert!(Model::builtin("xx").is_err() && Model::from_bytes(Vec::new()).is_err());
    let mut options = Options::default();
    options.min_confidence = 2.0;
    assert!(Cracker::new(&options).is_err());
}

#[test]
fn the_nine_languages_are_built_in() {
    let all = Model::builtin("auto").unwrap();
    for code in ["en", "de", "es", "fr", "it", "la", "nl", "pt", "ru"] {
        assert_eq!(shared(Model::builtin(code).unwrap())[0].clone().name(), code);
        assert!(all.iter().any(|model| model.name() == code));
    }
    assert_eq!(Model::builtin("de,fr").unwrap().len(), 2);
}

#[test]
fn a_version_1_model_opens_whole() {
    let own = cracker(|o| o.lang = vec![Model::from_bytes(MODEL.to_vec()).unwrap()]);
    // A sentence needs the pairs, a new word the sequences, and the odd one the dictionary.
    for text in ["vorn zakka tul miv drozzen", "drozzaka", "ZAKKATULMIVVORN", "qjx"] {
        let found = own.crack(&decaesar::encode(text, 7));
        assert_eq!((&*found.text, &*found.lang), (text, "version-1"));
    }
}

const LONG: &str = "Keep the lamp under the stairs until the ferry has left the harbour.";

#[test]
fn a_result_has_spans() {
    let found = cracker(|o| o.spans = true).crack("The note said that gur ohgyre oheaf gur jvyy");
    let spans: Vec<decaesar::Span> = shared(found.spans);
    let decaesar::Span { start, end, shift, confidence, .. } = spans[0].clone();
    let fields: (usize, usize, u8) = (start, end, shift);
    assert_eq!((fields, spans.len(), found.shift), ((19, 44, 13), 1, 13));
    assert_eq!(&found.text[start..end], "the butler burns the will");
    assert!((0.5..1.0_f64).contains(&confidence) && spans[0] == spans[0].clone());
    assert!(decaesar::crack(SHIFTED).spans.is_empty());
}

#[test]
fn a_result_names_its_cipher_key_and_layers() {
    use decaesar::Cipher;
    let auto = cracker(|o| (o.cipher, o.unwrap) = (Cipher::list("auto").unwrap(), true));
    let Cracked { text, shift, cipher, key, layers, .. } = auto.crack("R3N2IHV2aWliIG92emV2aA==");
    let fields: (Cipher, String, Vec<&'static str>) = (cipher, key, layers);
    assert_eq!(fields, (Cipher::Affine, "25,25".into(), vec!["base64"]));
    assert_eq!((&*text, shift), ("The ferry leaves", 0));
    let found = decaesar::crack(SHIFTED);
    assert_eq!((found.cipher, &*found.key, found.layers.len()), (Cipher::Caesar, "3", 0));
    for (hidden, layer) in [
        ("KRUGKIDGMVZHE6JANRSWC5TFOMQGC5BANZXW63Q=", "base32"),
        ("546865206665727279206c6561766573206174206e6f6f6e", "hex"),
        ("noon ta sevael yrref ehT", "reverse"),
    ] {
        let found = auto.crack(hidden);
        assert_eq!((&*found.text, &*found.layers), (PLAIN, &[layer][..]));
    }
}

#[test]
fn each_cipher_has_its_name_its_key_and_its_rule() {
    use decaesar::Cipher;
    let ciphers: [(&str, Cipher, &str, &[u8]); 10] = [
        ("caesar", Cipher::Caesar, "-1", b"Zx, ya!"),
        ("ascii94", Cipher::Ascii94, "47", b"pJ[ K3P"),
        ("ascii95", Cipher::Ascii95, "94", b"@x+~ya "),
        ("bytes", Cipher::Bytes, "227", b"$\\\x0F\x03]E\x04"),
        ("xor", Cipher::Xor, "0x17", b"Vn;7mu6"),
        ("affine", Cipher::Affine, "5,8", b"Iy, dn!"),
        ("atbash", Cipher::Atbash, "25,25", b"Zb, ay!"),
        ("progressive", Cipher::Progressive, "3,1", b"Dc, eh!"),
        ("vigenere", Cipher::Vigenere, "OAK", b"Oy, jp!"),
        ("beaufort", Cipher::Beaufort, "OAK", b"Oc, ln!"),
    ];
    let all: Result<Vec<Cipher>, Error> = Cipher::list("auto");
    let auto = cracker(|o| o.cipher = all.clone().unwrap());
    for (name, cipher, key, hidden) in ciphers {
        assert_eq!((name.parse(), shared(cipher).to_string()), (Ok(cipher), name.to_owned()));
        assert!(Cipher::NAMES.contains(&name) && all.as_ref().unwrap().contains(&cipher));
        let told = cracker(|o| (o.cipher, o.key) = (vec![cipher], Some(key.to_owned())));
        let encrypted: Result<Vec<u8>, Error> = told.encrypt(b"Ay, zb!");
        assert_eq!(encrypted.unwrap(), hidden);
        assert_eq!(told.crack_bytes(hidden).text, b"Ay, zb!");
        assert_eq!(auto.crack_bytes(&told.encrypt(LONG.as_bytes()).unwrap()).text, LONG.as_bytes());
    }
    assert_eq!(Cipher::list("XOR, rot47"), Ok(vec![Cipher::Ascii94, Cipher::Xor]));
    assert!(Cipher::list("enigma").is_err() && auto.encrypt(b"a").is_err());
    assert!(Cipher::default() == Cipher::Caesar && Cipher::Caesar.cmp(&Cipher::Xor).is_lt());
    assert!(std::collections::HashSet::from([Cipher::Xor]).contains(&Cipher::Xor));
}

#[test]
fn the_wider_options_are_off_by_default() {
    let Options { spans, learn, cipher, key, unwrap, .. } = Options::default();
    let fields: (bool, bool, Vec<decaesar::Cipher>, Option<String>, bool) =
        (spans, learn, cipher, key, unwrap);
    assert_eq!(fields, (false, false, Vec::new(), None, false));
}

#[test]
fn a_list_teaches_its_own_words() {
    let mut lines = vec![decaesar::encode(&format!("qwzzk: {LONG}"), 3); 20];
    lines.push(decaesar::encode("qwzzk", 9));
    let last =
        |learn| cracker(|o| (o.learn, o.keys) = (learn, Keys::Each)).crack_many(&lines).pop();
    assert_eq!([true, false].map(|learn| last(learn).unwrap().text == "qwzzk"), [true, false]);
}

#[test]
fn a_stream_goes_from_a_reader_to_a_writer() {
    let (text, mut out) = (format!("{SHIFTED}\r\n{PLAIN}"), Vec::new());
    let done: std::io::Result<()> =
        decaesar::crack_stream(&cracker(|_| {}), text.as_bytes(), &mut out);
    assert_eq!((done.unwrap(), out), ((), format!("{PLAIN}\r\n{PLAIN}").into_bytes()));
}

#[test]
fn an_unsure_message_leans_on_its_own_sender() {
    let cracker = cracker(|_| {});
    let said = [("Al", SHIFTED), ("Jo", "Xrrc gur ynzc yvg"), ("Al", "rn"), ("", PLAIN)];
    let found: Vec<Cracked> = cracker.crack_grouped(&said);
    let texts: Vec<_> = found.iter().map(|one| &*one.text).collect();
    assert_eq!(texts, [PLAIN, "Keep the lamp lit", "ok", PLAIN]);
    let owned = said.map(|(sender, text)| (sender.to_owned(), text));
    assert_eq!(cracker.crack_grouped::<String, &str>(&owned), found);
}

#[test]
fn a_cracker_encodes_over_its_own_alphabet() {
    let spanish = cracker(|o| o.alphabet = "abcdefghijklmnñopqrstuvwxyz".parse().ok());
    assert_eq!(spanish.encode("Mañana por la mañana", 1), "Nbobñb qps mb nbobñb");
    assert_eq!(decaesar::encode("Zebra!", 2), "Bgdtc!");
}
