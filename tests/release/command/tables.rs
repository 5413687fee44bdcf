//! These tests pin how a column of CSV or TSV is found and written back.

use super::{check, shell};

#[test]
fn a_table_keeps_its_titles_delimiter_and_quoting() {
    check(&[
        (
            r#"printf 'Export\n\nBy;Body\nQzx;"Wkh ihuub; vrrq"\n' | d --split csv --field body"#,
            "Export\n\nBy;Body\nQzx;\"The ferry; soon\"\n",
        ),
        (r"printf 'n\tk\nb\tb\n' | d --split csv --field k --shift 1", "n\tk\nb\ta\n"),
        (r"printf 'n|k\nb|b\n' | d --split csv --field k --shift 1", "n|k\nb|a\n"),
        (r#"printf 'n,k\nb,"b\nc"\n' | d --split csv --field k --shift 1"#, "n,k\nb,\"a\nb\"\n"),
        (r"printf 'n,k\nb,\\N\n' | d --split csv --field k --shift 1", "n,k\nb,\\N\n"),
        (r"printf 'n,m\nb,b\n' | d --split csv --field 'k?' --shift 1", "n,m\nb,b\n"),
    ]);
}

#[test]
fn decoding_makes_no_formula_and_encoding_adds_no_quote() {
    check(&[
        (
            r"printf 'n,k\n1,=TVN(B1)\n2,- cvz njml\n' | d --split csv --field k --shift 1",
            "n,k\n1,'=SUM(A1)\n2,- buy milk\n",
        ),
        (
            r"printf 'n,k\n1,=SUM(A1)\n' | d encode --split csv --field k --shift 1",
            "n,k\n1,=TVN(B1)\n",
        ),
    ]);
}

#[test]
fn a_row_that_ends_before_the_column_passes_through_with_status_1() {
    let script = r"printf 'n,k\nb,b\nb\nb,b\n' | d --split csv --field k --shift 1";
    assert_eq!(shell(script), (1, "n,k\nb,a\nb\nb,a\n".into()));
}
