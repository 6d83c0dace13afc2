//! The languages as their users call them.

#![cfg(feature = "default")]

mod answers;
mod context;
mod samples;
mod versions;

use repoquarry_language::Language;

fn language(name: &str) -> &'static dyn Language {
    repoquarry_grammars::languages()
        .find(|it| it.conventions().name.eq_ignore_ascii_case(name))
        .unwrap()
}

/// A language's sample with its marks, and without them.
fn sample(language: &dyn Language) -> [String; 2] {
    let folder = language.conventions().name.to_lowercase();
    let marked = std::fs::read_to_string(format!(
        "{}/src/languages/{folder}/sample.txt",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
    .replace('\r', "");
    let plain = ["⟦exception: ", "⟦condition: ", "⟦actual: ", "⟦", "⟧", "«", "»"]
        .iter()
        .fold(marked.clone(), |text, it| text.replace(it, ""));
    [marked, plain]
}
