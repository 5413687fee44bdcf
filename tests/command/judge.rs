//! All modes weigh their readings alike: plain text is safe, and the flags go together.

use serde_json::{Value, json};

use crate::run;
use crate::support::*;

const WIDEST: &str = "-q --cipher auto --unwrap --spans";

fn rot47(text: &str) -> String {
    String::from_utf8(hidden("--cipher ascii94 --key 47", text)).unwrap()
}

fn hidden(flags: &str, text: &str) -> Vec<u8> {
    run(&format!("encode {flags}"), text).bytes
}

#[test]
fn plain_text_and_data_stay_as_they_are() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut lines = Vec::from(
        [
            "HTTP_PROXY_PORT",
            "    continue",
            "link up, peer 0e:ff:xx:xx:xx:xx:xx:xx:xx:xx:xx:xx:xx:xx:xx:xx, job 1z506z6r",
            ":-) ;-) <3",
            "CTF{NOTHING_TO_SEE}",
            "THEY LEFT AT DAWN AND TOOK THE ONLY LAMP WITH THEM",
            "if (rc != 0) { goto out; }",
            "2031-04-02 07:11:52,104 WARN pool-3 [db] retry 2/5 after 250 ms",
            r"\x7f\x45\x4c\x46\x02\x01\x01\x00",
        ]
        .map(String::from),
    );
    for _ in 0..40 {
        lines.push(String::from_iter((0..40).map(|_| random.digit(16))));
        lines.push(String::from_iter((0..48).map(|_| random.alphanumeric())));
        lines.push(Vec::from_iter((0..12).map(|_| random.u16(..300).to_string())).join(", "));
    }
    let text = lines.join("\n");
    for flags in [WIDEST, "-q --cipher auto --unwrap --keys each"] {
        assert_eq!(run(flags, &text).clean(), text, "{flags}");
    }
}

#[test]
fn capitals_logs_and_code_come_back_from_other_ciphers() {
    for plain in [
        "WE SHALL MEET UNDER THE CLOCK AT NOON",
        "Apr  2 07:11:52 gate sshd[4121]: Connection closed by 10.0.3.17 port 50214",
        "7 1904412231 K12-B4-S0:U07 2031-04-02-07.11.52.104418 K12-B4-S0:U07 DISK INFO closing file.4411",
        "        self.buffer = bytearray(size)  # filled later",
    ] {
        for flags in ["--cipher ascii94 --key 47", "--cipher xor --key 0x9c", "--shift 3"] {
            assert_eq!(run("--cipher auto", hidden(flags, plain)).clean(), plain, "{flags}");
        }
    }
}

#[test]
fn a_stretch_may_have_any_recipe() {
    let (secret, coded) =
        ("meet the boat under the bridge", "bWVldCB0aGUgYm9hdCB1bmRlciB0aGUgYnJpZGdl");
    let atbash = String::from_utf8(hidden("--cipher atbash", secret)).unwrap();
    for (stretch, recipe) in [
        (rot47(secret), json!(["ascii94", "47", []])),
        (atbash, json!(["affine", "25,25", []])),
        (coded.into(), json!(["caesar", "0", ["base64"]])),
        (encrypt(secret, 9), json!(["caesar", "9", []])),
    ] {
        let line = |inside: &str| format!("She wrote \"{inside}\" and left the room.");
        let report = run(&format!("{WIDEST} --format jsonl"), line(&stretch));
        let record: Value = serde_json::from_str(&report.clean()).unwrap();
        let span = &record["spans"][0];
        assert_eq!(record["text"], line(secret));
        assert_eq!(json!([span["cipher"], span["key"], span["layers"]]), recipe);
        assert_eq!(json!([span["start"], span["end"]]), json!([11, 11 + secret.len()]));
    }
    let (first, second) = (rot47(secret), encrypt("Then he went home to sleep.", 13));
    let both = run(WIDEST, format!("He said: {first} and ran. {second}")).clean();
    assert_eq!(both, format!("He said: {secret} and ran. Then he went home to sleep."));
    let page = run("explain --cipher auto --spans", format!("She wrote {} to me", rot47(secret)));
    assert!(page.out.contains("         ascii94 47 "), "{}", page.out);
}

#[test]
fn spans_leave_markup_and_agree_with_the_default_on_a_whole_shift() {
    for markup in ["&amp;", "<br />", "[br]", "=C3=A9", r"\n"] {
        let line = |a: &str, b: &str| format!("{a} {markup} {b}");
        let [a, b] = ["The ferry leaves", "and waits for nobody"];
        assert_eq!(run("--spans", line(&encrypt(a, 13), &encrypt(b, 13))).clean(), line(a, b));
    }
    let hidden =
        String::from_iter(held_out("en-sentences").iter().zip(1..).map(|(line, number)| {
            encrypt(&line.split(' ').take(3 + number % 5).collect::<Vec<_>>().join(" "), 7) + "\n"
        }));
    let [whole, spans] = ["", "--spans"].map(|flags| run(&format!("-q {flags}"), &hidden).out);
    let differing = whole.lines().zip(spans.lines()).filter(|pair| pair.0 != pair.1);
    assert!(differing.clone().count() <= 10, "{:?}", differing.collect::<Vec<_>>());
}

#[test]
fn one_key_is_that_of_all_the_input_and_noise_takes_none() {
    let lines = held_out("en-sentences");
    let (plain, secret) = (lines[..40].join("\n"), lines[40..300].join("\n"));
    let ran = run("-q --keys one --cipher auto", format!("{plain}\n{}", encrypt(&secret, 5)));
    assert!(ran.clean().ends_with(&secret));

    let (known, noise) = (hidden("--cipher xor --key 1", &lines[0]), "q7#Zk!v0w]x|Jm2@pQ");
    let ran = run("-q --cipher auto", [&known, &b"\n"[..], noise.as_bytes()].concat());
    assert_eq!(ran.clean(), format!("{}\n{noise}", lines[0]));
}
