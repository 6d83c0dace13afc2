//! Makes a prompt and a completion from a prefix and a target.

mod context;

use std::borrow::Cow;

use foldhash::HashMap;
use repoquarry_dataset::{DefinitionRow, StoredAssertion};
use repoquarry_tokens::{Counter, Tokenizer};

use self::context::Blocks;
use crate::Settings;

const BLANKS: [char; 2] = [' ', '\t'];

/// Makes prompts on one thread, and remembers the token counts of the words that it has seen.
pub(crate) struct Prompter<'a> {
    words: Counter<'a>,
    joins_bracket: bool,
}

/// The tokenizer of the model that the prompts are for.
pub(crate) struct Model {
    tokenizer: Tokenizer,
    joins_bracket: bool,
}

impl Model {
    pub(crate) fn new(tokenizer: Tokenizer) -> Self {
        Self { joins_bracket: tokenizer.joins_bracket(), tokenizer }
    }

    pub(crate) fn prompter(&self) -> Prompter<'_> {
        Prompter { words: self.tokenizer.counter(), joins_bracket: self.joins_bracket }
    }
}

/// A prefix and a target, divided again so that no token spans the division.
pub(crate) struct Divided<'a> {
    /// The prefix without `moved`.
    pub(crate) text: &'a str,
    /// The end of the prefix that went to the start of the completion.
    pub(crate) moved: &'a str,
    pub(crate) completion: String,
}

#[derive(Default)]
pub(crate) struct Prompt<'a> {
    /// It is empty if not even the prefix's last character fits.
    pub(crate) text: Cow<'a, str>,
    /// Whether it lacks the start of the prefix.
    pub(crate) is_cut: bool,
    pub(crate) has_context: bool,
}

impl Prompter<'_> {
    /// Moves the end of the prefix that the tokenizer would join to the next word. What moves
    /// depends only on the prefix, so that a prompt gives nothing away about its target.
    pub(crate) fn divide<'p>(&self, prefix: &'p str, target: &str) -> Divided<'p> {
        let before_bracket = prefix.strip_suffix('(').filter(|_| self.joins_bracket);
        let text = before_bracket.unwrap_or(prefix).trim_end_matches(BLANKS);
        let moved = &prefix[text.len()..];
        Divided { text, moved, completion: [moved, target].concat() }
    }

    /// Prepares definitions for use in prompts.
    pub(crate) fn blocks(&mut self, definitions: HashMap<String, DefinitionRow>) -> Blocks {
        Blocks::new(definitions, &mut self.words)
    }

    /// The prompt for `text`: the row's context, and then as much of the text's end as still fits.
    pub(crate) fn prompt<'p>(
        &mut self,
        text: &'p str,
        context: Option<(&Blocks, &StoredAssertion)>,
        settings: &Settings,
    ) -> Prompt<'p> {
        let (budget, words) = (settings.prompt_tokens, &mut self.words);
        let (context, context_tokens) = context.map_or_else(Default::default, |(blocks, row)| {
            // No definition is worth the start of the assertion's own line.
            let own_line = text.rsplit('\n').next().unwrap_or(text);
            let room = budget.saturating_sub(words.count(own_line));
            blocks.lay_out(row, settings.context_tokens.min(room), words)
        });
        let mut allowed = if context.is_empty() { 0 } else { budget - context_tokens };
        while allowed > 0
            && let tail = words.tail_within(text, allowed)
            && (tail.len() == text.len() || text[..text.len() - tail.len()].ends_with('\n'))
            && !tail.is_empty()
        {
            // Tokens can form differently where the two meet, so the whole is counted again.
            let whole = [&context, tail].concat();
            match words.count(&whole).saturating_sub(budget) {
                0 => {
                    return Prompt {
                        is_cut: tail.len() < text.len(),
                        has_context: true,
                        text: whole.into(),
                    };
                }
                excess => allowed = allowed.saturating_sub(excess),
            }
        }
        let tail = words.tail_within(text, budget);
        Prompt { text: tail.into(), is_cut: tail.len() < text.len(), has_context: false }
    }

    /// The number of tokens in `text`.
    pub(crate) fn count(&mut self, text: &str) -> usize {
        self.words.count(text)
    }
}
