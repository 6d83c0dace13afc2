//! A repository list means the same however it is saved.

#![no_main]

#[path = "../../crates/recipe/src/list.rs"]
mod list;

libfuzzer_sys::fuzz_target!(|text: &str| {
    list::parse(text).ok();
    let clean = text.replace('\r', "\n");
    let entries = list::parse(&clean);
    for saved in
        [clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{feff}{clean} \n\n")]
    {
        assert_eq!(list::parse(&saved), entries);
    }
    for (line, entry) in entries.unwrap_or_default() {
        assert!(line <= clean.lines().count());
        assert!(!entry.is_empty() && entry == entry.trim());
    }
});
