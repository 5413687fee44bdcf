//! These tests pin how files are recognised, and where their output goes.

use super::{INTERCEPTS, MAKE_INTERCEPTS, check, shell};

#[test]
fn the_name_of_a_file_says_where_its_field_is() {
    let shift = "--field k --shift 1";
    check(&[
        (&format!(r"printf 'n\tk\nb\tb\n' > a.tsv; d a.tsv {shift}"), "n\tk\nb\ta\n"),
        (&format!(r"printf 'n,k\nb,b\n' | gzip > a.csv.gz; d a.csv.gz {shift}"), "n,k\nb,a\n"),
        (&format!(r#"printf '{{"k":"b"}}' > a.ndjson; d a.ndjson {shift}"#), r#"{"k":"a"}"#),
        (&format!(r#"printf '{{"k":\n"b"}}' > a.json; d a.json {shift}"#), "{\"k\":\n\"a\"}"),
        (&format!(r"printf 'To: b\n\nb\n' > a.eml; d a.eml {shift}"), "To: b\n\na\n"),
        (&format!(r"printf 'n,k\nb,b\n' > a.json; d a.json --split csv {shift}"), "n,k\nb,a\n"),
    ]);
}

#[test]
fn a_folder_is_mirrored_with_each_file_in_its_own_format() {
    check(&[
        (
            &format!(
                "{MAKE_INTERCEPTS}; d {INTERCEPTS} --key-by from --out-dir out && cd out && \
                 sed -n 7p chat.json && cat notes.txt radio.csv && tail -n 1 post.eml | base64 -d"
            ),
            "  {\"from\": \"gull\", \"text\": \"ok\"}\n\
             Nothing to report from the bridge\n\
             from,text\nwren,Keep the lamp lit tonight\ngull,no\n\
             Bring the maps to the old mill\n",
        ),
        (
            "mkdir f g; echo $S > f/a; echo $S > g/a; d f g --out-dir out; cat out/f/a out/g/a",
            "$P\n$P\n",
        ),
        ("echo $S | d --out-dir out; cat out/stdin", "$P\n"),
    ]);
}

#[test]
fn inputs_that_share_an_output_each_start_a_line() {
    check(&[("mkdir f; printf c > f/2; printf b > f/1; d f --shift 1", "a\nb")]);
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_its_links() {
    check(&[(
        "touch a; chmod 640 a; ln -s a b; echo $S | d -o b; cat a; ls -l a | cut -c 1-10",
        "$P\n-rw-r-----\n",
    )]);
}

#[test]
fn other_encodings_come_out_as_utf_8() {
    check(&[
        (r"printf 'b\202\240' | d --encoding shift_jis --shift 1", "aあ"),
        (r"printf 'b\326\320' | d --encoding gbk --shift 1", "a中"),
        (r"printf '\341' | d --encoding windows-1251 --lang ru --shift 1", "а"),
        (r"printf '\357\273\277b' | d --shift 1", "\u{FEFF}a"),
    ]);
    assert_eq!(shell(r"printf 'b\377' | d --encoding utf-8 --shift 1"), (1, "a\u{FFFD}".into()));
}
