//! Lays out a row's context: whole definitions, each under its path as a comment, and then the path
//! of the test file that follows. The most useful definition comes last, nearest to the test.

use foldhash::HashMap;
use repoquarry_dataset::DefinitionRow;

use super::words::WordCounts;

/// The definitions of some rows as they appear in a prompt, each with its tokens, by id.
pub(crate) struct Blocks(HashMap<String, (String, usize)>);

impl Blocks {
    pub(super) fn new(
        definitions: HashMap<String, DefinitionRow>,
        counts: &mut WordCounts,
    ) -> Self {
        let block = |(id, definition): (String, DefinitionRow)| {
            let DefinitionRow { path, name, text, .. } = definition;
            // A method's text does not show its class, so the comment does.
            let heading = if name.contains('.') { format!("{path}: {name}") } else { path };
            let block = format!("{}{}\n\n", comment(&heading), text.trim_end());
            let tokens = counts.exact_count(&block);
            (id, (block, tokens))
        };
        Self(definitions.into_iter().map(block).collect())
    }

    /// Chooses the definitions that fit in `budget` tokens, in the order of `ids`. One that is too
    /// large is passed over, and later ones may still fit. The result is empty if none does.
    pub(super) fn lay_out(
        &self,
        ids: &[&str],
        test_file: &str,
        budget: usize,
        counts: &mut WordCounts,
    ) -> (String, usize) {
        let ending = comment(test_file);
        let (mut chosen, mut room) =
            (Vec::new(), budget.saturating_sub(counts.exact_count(&ending)));
        for (block, tokens) in ids.iter().filter_map(|&id| self.0.get(id)) {
            if let Some(rest) = room.checked_sub(*tokens) {
                chosen.push(block.as_str());
                room = rest;
            }
        }
        // Tokens can form differently where two blocks meet, so the whole is counted again.
        while !chosen.is_empty() {
            let text = String::from_iter(chosen.iter().rev().copied().chain([ending.as_str()]));
            match counts.exact_count(&text) {
                tokens if tokens <= budget => return (text, tokens),
                _ => chosen.pop(),
            };
        }
        (String::new(), 0)
    }
}

/// A line break in a path must not end the comment.
fn comment(text: &str) -> String {
    format!("# {}\n", text.replace(char::is_control, " "))
}
