//! A stripped function is valid Python, and stripping it again changes at most its indentation.

#![no_main]

use repoquarry_python::{documented_functions, has_body, strip};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let inner = documented_functions(source).into_iter().take(2).map(|function| function.code);
    for code in inner.filter(|code| *code != source).chain([source]) {
        let Ok(once) = strip(code) else { continue };
        assert_eq!(once.has_body, has_body(code));
        let twice = strip(&once.code).unwrap();
        // A bare string that followed a docstring is the docstring now.
        if quotes(&once.code) == quotes(&twice.code) {
            assert_eq!(unindented(&once.code), unindented(&twice.code));
        }
    }
});

/// A deep body under a `def` at the margin is taken for a method's, and moves left on each pass.
fn unindented(code: &str) -> Vec<&str> {
    code.split('\n').map(str::trim_ascii_start).collect()
}

fn quotes(code: &str) -> usize {
    code.matches(['"', '\'']).count()
}
