use repoquarry_imports::Columns;
use repoquarry_records::MAX_ROW_BYTES;

use crate::{assert_fails, gzip, pairs, rows, rows_with};

const LINE: &str = "{\"code\": \"c\", \"docstring\": \"d\"}\n";

#[test]
fn reads_the_original_codesearchnet_layout() {
    let line = r#"{"repo": "o/n", "path": "a.py", "func_name": "A.f", "original_string": "x", "language": "python", "code": "def f():\n\t\u00e9", "code_tokens": ["def", ["f"]], "docstring": "d", "sha": "abc"}"#;
    let row = rows("a.jsonl.gz", gzip(line)).unwrap().remove(0);
    assert!(row.is_python());
    let texts = [row.code, row.docstring, row.repo_id, row.commit_sha, row.path, row.function_name];
    assert_eq!(texts.map(Option::unwrap), ["def f():\n\té", "d", "o/n", "abc", "a.py", "A.f"]);
}

#[test]
fn our_own_output_gives_its_indented_docstring() {
    let line = r#"{"code": "c", "docstring": "flat", "docstring_indented": "indented"}"#;
    assert_eq!(pairs("a.jsonl", line), [["c", "indented"]]);
}

#[test]
fn odd_rows_cost_only_themselves() {
    let lines = [
        "\u{feff}{\"code\": \"early\"}",
        "",
        r#"{"code": null, "docstring": 7, "extra": {"code": "no"}}"#,
        r#"{"code": "\ud800", "docstring": "d"}"#,
        r#"{" Code": "c", "DOCSTRING": "d", "tokens": ["\udc00", -Infinity], "NaN": NaN}"#,
        "  ",
    ];
    assert_eq!(
        pairs("a.json", lines.join("\r\n")),
        [["early", "-"], ["-", "-"], ["-", "-"], ["c", "d"]]
    );
    assert!(pairs("empty.jsonl", "").is_empty());
}

#[test]
fn line_numbers_and_languages_come_in_many_spellings() {
    let read = |key: &str, value: &str| {
        rows("a.jsonl", LINE.replace('}', &format!(", \"{key}\": {value}}}"))).unwrap().remove(0)
    };
    let lines =
        ["12", "12.0", "\" 12\"", "1.5", "99999999999", "null"].map(|it| read("lineno", it).lineno);
    assert_eq!(lines, [Some(12), Some(12), Some(12), None, None, None]);
    let python =
        ["\"Python \"", "null", "\"\"", "\"go\""].map(|it| read("language", it).is_python());
    assert_eq!(python, [true, true, true, false]);
}

#[test]
fn named_columns_win_and_must_exist() {
    let line = r#"{"code": "c", "body": "b", "docstring": "d"}"#;
    let mut columns: Columns = serde_json::from_str(r#"{"code": "body"}"#).unwrap();
    assert_eq!(rows_with("a.jsonl", line, &columns).unwrap()[0].code.as_deref(), Some("b"));
    columns.path = Some("file".into());
    let message = rows_with("a.jsonl", line, &columns).unwrap_err().to_string();
    assert!(message.contains("no column \"file\"") && message.contains("`columns`"), "{message}");
    assert_fails("a.jsonl", r#"{"code": "c", "doc": "d"}"#, r#"its columns are ["code", "doc"]"#);
}

#[test]
fn every_gzip_member_is_read_and_checked() {
    let mut bytes = [gzip(LINE), gzip(LINE)].concat();
    assert_eq!(pairs("a.jsonl.gz", &bytes).len(), 2);
    assert_fails("a.jsonl.gz", &bytes[..bytes.len() - 3], "line 3: the gzip data is cut short");
    let checksum = bytes.len() - 8;
    bytes[checksum] ^= 1;
    assert_fails("a.jsonl.gz", &bytes, "checksum");
}

#[test]
fn a_broken_file_is_named_with_its_line_and_cause() {
    let after_a_row = |line: &[u8]| [LINE.as_bytes(), b"\n", line].concat();
    assert_fails("a.jsonl", after_a_row(b"{\"code\": \"de"), "line 3: the line is cut short");
    assert_fails("a.jsonl", after_a_row(b"{\"code\": None}"), "line 3: invalid JSON");
    assert_fails("a.jsonl", after_a_row(b"{} {}"), "line 3: invalid JSON");
    assert_fails("a.jsonl", after_a_row(b"[1]"), "line 3: the line is not a JSON object");
    assert_fails(
        "a.jsonl",
        after_a_row(b"{\"x\": \"\xe9\"}"),
        "line 3: the text is not valid UTF-8",
    );
    assert_fails("a.json", format!("[\n{LINE}]"), "JSON array");
    assert_fails("a.jsonl", gzip(LINE), "end its name with .gz");
    assert_fails("a.jsonl.gz", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
}

#[test]
fn utf16_with_a_byte_order_mark_is_read_in_both_text_formats() {
    for (name, text) in [("a.jsonl", LINE), ("a.csv", "code,docstring\nc,d\n")] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes));
            assert_eq!(pairs(name, bytes), [["c", "d"]]);
        }
    }
}

#[test]
fn a_row_past_the_limit_is_refused() {
    let endless = gzip(vec![b'x'; 1 << 20]).repeat((MAX_ROW_BYTES >> 20) as usize + 1);
    for (name, first) in [("a.jsonl.gz", LINE), ("a.csv.gz", "code,docstring\n")] {
        assert_fails(
            name,
            [&gzip(first), &endless[..]].concat(),
            "line 2: the row is over the limit of 64 MiB",
        );
    }
}

#[test]
fn a_lone_surrogate_outside_the_code_costs_no_row() {
    let line = r#"{"code": "\\ud800 \ud83d\ude00", "docstring": "d", "path": "caf\udce9.py"}"#;
    assert_eq!(pairs("a.jsonl", line), [["\\ud800 😀", "d"]]);
}

#[test]
fn gzip_members_may_be_padded_with_zeros() {
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut member, b"{\"code\": \"c\", \"docstring\": \"d\"}\n").unwrap();
    let padded = [member.finish().unwrap(), vec![0; 100_000]].concat();
    assert_eq!(pairs("a.jsonl.gz", padded.repeat(2)), [["c", "d"]; 2]);
}
