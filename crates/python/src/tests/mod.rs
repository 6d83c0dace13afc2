mod above;
mod edits;
mod forms;
mod quick;
mod readings;
mod rewritten;
mod suffixes;
mod text;

use crate::{Scan, Scanner};

fn scan(source: &str) -> Scan {
    Scanner::default().scan(source)
}

/// Each assertion as `function|kind|last line of the prefix|target`.
fn rows(source: &str) -> Vec<String> {
    let row = |a: &crate::Assertion| {
        let line = source[..a.target_start()].rsplit('\n').next().unwrap().trim_start();
        format!("{}|{}|{line}|{}", a.function(), a.form.kind, a.target())
    };
    scan(source).assertions.iter().map(row).collect()
}
