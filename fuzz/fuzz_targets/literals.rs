//! Any text, however it is escaped, comes back as the value of its literal.

#![no_main]

use repoquarry_python::documented_functions;
use repoquarry_python::reference::literal_value;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for prefix in ["", "r", "b"] {
        let value = literal_value(&format!("{prefix}\"\"\"{text}\"\"\"")).unwrap();
        assert!(value == text || prefix != "r" && text.contains('\\'));
    }
    literal_value(text);

    let escaped: String = text.char_indices().map(|(at, c)| spell(c, at + text.len())).collect();
    let function = format!("def f():\n    '{escaped}'\n");
    assert_eq!(documented_functions(&function)[0].docstring, text);
});

/// One of the ways to write a character between single quotes.
fn spell(character: char, choice: usize) -> String {
    let code = u32::from(character);
    match (choice % 7, character) {
        (0, _) if code < 0o400 => format!("\\{code:03o}"),
        (1, _) if code < 0x100 => format!("\\x{code:02x}"),
        (2, _) if code < 0x1_0000 => format!("\\u{code:04X}"),
        (3, _) => format!("\\U{code:08x}\\\n"),
        (_, '\\' | '\'') => format!("\\{character}"),
        (_, '\n') => "\\n".to_owned(),
        (4, _) => format!("{character}' u'"),
        _ => character.to_string(),
    }
}
