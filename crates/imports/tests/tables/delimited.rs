use crate::{assert_fails, gzip, pairs};

const CLEAN: &str = "code,docstring\n\"def f():\n    return \"\"é\"\"\",Doc.\nx,\n";

#[test]
fn ordinary_variants_give_the_clean_result() {
    let expected = [["def f():\n    return \"é\"", "Doc."], ["x", "-"]];
    for text in [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', ", "),
        CLEAN.replace(',', "\t"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        CLEAN.replace("code,docstring", " Func Code String , DOCSTRING,,"),
        format!("Pairs, exported\n\n,\n{CLEAN}\n,\n \n"),
        CLEAN.replace("x,", "code,docstring\nx,,,"),
    ] {
        assert_eq!(pairs("a.csv", &text), expected, "{text:?}");
        assert_eq!(pairs("A.TSV.GZ", gzip(&text)), expected, "{text:?}");
    }
    assert!(pairs("a.csv", "code,docstring").is_empty());
}

#[test]
fn a_broken_file_is_named_with_its_line_and_cause() {
    for ending in ["\n", "\r\n"] {
        let after_rows = |row: &str| format!("{CLEAN}\n{row}").replace('\n', ending);
        assert_fails(
            "a.csv",
            after_rows("f(a, b),\"d\nd\"\ny,z\n"),
            "line 6: the row has 3 fields",
        );
        assert_fails("a.csv", after_rows("def f"), "line 6: the row has 1 fields");
        assert_fails("a.csv", after_rows("c,\"Cut\nshort"), "line 6: a quote is never closed");
    }
    assert_fails("a.csv", b"code,docstring\nc,caf\xe9\n", "line 2: the text is not valid UTF-8");
    assert_fails("a.csv", "code, docstring\nc, \"d\"\n", "line 2: a space stands between");
    assert_fails("a.csv", "", "empty");
    assert_fails("a.csv", "code,docstring,code\n", "two columns are named \"code\"");
    assert_fails("a.csv", "Title\nbody;doc\nf(a, b, c);d\n", r#"its columns are ["body", "doc"]"#);
}
