//! Scanning line by line, and with memory of another version, equals parsing the file whole.

#![no_main]

use repoquarry_python::reference::{both_ways, parsers_agree};
use repoquarry_python::{Scanner, decode, structured_prefix};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = decode(bytes) else { return };
    assert_ne!(parsers_agree(&source), Some(false));
    let scanner = Scanner::default();
    let scan = scanner.scan(&source);
    for start in scan.assertions.iter().take(3).map(|assertion| assertion.target_start()) {
        let own_line = source[..start].rsplit('\n').next();
        if let Some(prefix) = structured_prefix(&source, start, 600) {
            assert_eq!(prefix.rsplit('\n').next(), own_line);
        }
    }
    let edited = edit(&source);
    assert_eq!(scanner.scan(&edited), Scanner::default().scan(&edited));
    // In a whole file, tree-sitter miscounts indentation that a backslash continues.
    let continues_margin = source.lines().any(|line| line.trim_ascii() == "\\");
    if !continues_margin && let Some([by_line, whole]) = both_ways(&source) {
        assert_eq!(by_line, whole);
    }
});

/// The source with one line dropped, doubled, indented or moved, as its own bytes decide.
fn edit(source: &str) -> String {
    let choice: usize = source.bytes().map(usize::from).sum();
    let mut lines: Vec<String> = source.split('\n').map(str::to_owned).collect();
    let at = choice / 4 % lines.len();
    match choice % 4 {
        0 => drop(lines.remove(at)),
        1 => lines.insert(at, lines[at].clone()),
        2 => lines[at].insert_str(0, "    "),
        _ => lines[..=at].rotate_right(1),
    }
    lines.join("\n")
}
