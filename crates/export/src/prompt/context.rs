//! Lays out a row's context: whole definitions, each under its path as a comment, and then the path
//! of the test file that follows. The most useful definition comes last, nearest to the test.

use foldhash::HashMap;
use repoquarry_dataset::{DefinitionRow, StoredAssertion};
use repoquarry_languages::AnyLanguage;
use repoquarry_tokens::Counter;

/// The definitions of some rows as they appear in a prompt, each with its tokens, by id.
pub(crate) struct Blocks(HashMap<String, (String, usize)>);

impl Blocks {
    pub(super) fn new(definitions: HashMap<String, DefinitionRow>, counts: &mut Counter) -> Self {
        let block = |(id, definition): (String, DefinitionRow)| {
            let DefinitionRow { path, name, text, .. } = definition;
            let language = AnyLanguage::of_path(&path).unwrap_or_default();
            // A method's text does not show its class, so the comment does.
            let heading = if name.contains('.') { format!("{path}: {name}") } else { path };
            let block = format!("{}{}\n\n", comment(language, &heading), text.trim_end());
            let tokens = counts.count(&block);
            (id, (block, tokens))
        };
        Self(definitions.into_iter().map(block).collect())
    }

    /// Chooses the definitions that fit in `budget` tokens, in the row's order. One that is too
    /// large is passed over, and later ones may still fit. The result is empty if none does.
    pub(super) fn lay_out(
        &self,
        row: &StoredAssertion,
        budget: usize,
        counts: &mut Counter,
    ) -> (String, usize) {
        let ending = comment(row.language, row.test_file);
        let (mut chosen, mut room) = (Vec::new(), budget.saturating_sub(counts.count(&ending)));
        for (block, tokens) in row.context_ids.iter().flatten().filter_map(|&id| self.0.get(id)) {
            if let Some(rest) = room.checked_sub(*tokens) {
                chosen.push(block.as_str());
                room = rest;
            }
        }
        // Tokens can form differently where two blocks meet, so the whole is counted again.
        while !chosen.is_empty() {
            let text = String::from_iter(chosen.iter().rev().copied().chain([ending.as_str()]));
            match counts.count(&text) {
                tokens if tokens <= budget => return (text, tokens),
                _ => chosen.pop(),
            };
        }
        (String::new(), 0)
    }
}

/// A line break in a path must not end the comment.
fn comment(language: AnyLanguage, text: &str) -> String {
    format!("{} {}\n", language.conventions().comment, text.replace(char::is_control, " "))
}
