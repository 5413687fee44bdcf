//! These tests pin `--split mail`, for one mail and for a mailbox.

use serde_json::json;

use super::{check, check_fields, json_lines, shell};
use crate::{PLAIN, SHIFTED};

/// Runs the command on `mail`. Returns the exit status and the output.
fn decode(mail: &str, flags: &str) -> (i32, String) {
    shell(&format!("printf %s '{mail}' | d --split mail {flags}"))
}

#[test]
fn only_the_text_of_a_mail_changes() {
    let forms: [fn(&str) -> String; 4] = [
        |text| format!("From: al@example.org\r\nSubject: {SHIFTED}\r\n\r\n{text}\r\n"),
        |text| format!("Content-Type: text/html\n\n<p class=\"note\">{text}&nbsp;</p>\n"),
        |text| format!("Content-Type: message/rfc822\n\nSubject: Plans\n\n{text}\n"),
        |text| {
            format!(
                "Content-Type: multipart/mixed; boundary=cut\n\n\
                 --cut\nContent-Type: text/plain\n\n{text}\n\
                 --cut\nContent-Disposition: attachment\n\n{SHIFTED}\n\
                 --cut--\n"
            )
        },
    ];
    for mail in forms {
        assert_eq!(decode(&mail(SHIFTED), ""), (0, mail(PLAIN)));
    }
}

#[test]
fn a_part_keeps_its_charset_and_transfer_encoding() {
    let base64 = |body| format!("Content-Transfer-Encoding: base64\n\n{body}\n");
    let hidden = base64("V2toIGlodXViIG9oZHlodg==");
    assert_eq!(decode(&hidden, ""), (0, base64("VGhlIGZlcnJ5IGxlYXZlcw==")));

    let quoted = |body| {
        format!(
            "Content-Type: text/plain; charset=iso-8859-1\n\
             Content-Transfer-Encoding: quoted-printable\n\n{body}\n"
        )
    };
    assert_eq!(decode(&quoted("dbg=E9"), "--shift 1"), (0, quoted("caf=E9")));
    assert_eq!(decode(&quoted("dbg=E9"), "--shift 1 -H"), (0, "-:1:café\n".into()));
}

#[test]
fn each_mail_of_a_mailbox_has_a_key_and_a_sender() {
    let mailbox = r#"printf 'From x\nFrom: %s\n\n%s\n\n' 'Al <al@example.org>' "$S" \
                     jo@example.org 'Xrrc gur ynzc yvg' al@example.org rn"#;
    let records = json_lines(&format!("{mailbox} | d --split mail --key-by from --format jsonl"));
    assert_eq!(records.len(), 3);
    check_fields(&records[0], json!({"group": "al@example.org", "shift": 3}));
    check_fields(&records[1], json!({"group": "jo@example.org", "shift": 13}));
    check_fields(&records[2], json!({"group": "al@example.org", "shift": 3}));
    check(&[(&format!("{mailbox} > a.mbox; d a.mbox --key-by from | sed -n 14p"), "ok\n")]);
}

#[test]
fn a_selection_is_the_text_of_the_parts() {
    let mail = format!("Subject: Plans\n\n{SHIFTED}\n");
    assert_eq!(decode(&mail, "--select decoded"), (0, format!("{PLAIN}\n")));
}

#[test]
fn a_broken_mail_passes_through_with_status_1() {
    let mail = format!("Content-Transfer-Encoding: unheard-of\n\n{SHIFTED}\n");
    assert_eq!(decode(&mail, ""), (1, mail));
}
