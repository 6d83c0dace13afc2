//! Makes a prompt and a completion from a prefix and a target.

mod cut;
mod tokenizer;
mod words;

use self::cut::tail_within;
pub(crate) use self::tokenizer::ModelTokenizer;
use self::words::WordCounts;

const BLANKS: [char; 2] = [' ', '\t'];

/// Makes prompts on one thread, and remembers the token counts of the words that it has seen.
pub(crate) struct Prompter<'a> {
    tokenizer: &'a ModelTokenizer,
    words: WordCounts<'a>,
}

/// A prefix and a target, divided again so that no token spans the division.
pub(crate) struct Divided<'a> {
    /// The prefix without `moved`.
    pub(crate) text: &'a str,
    /// The end of the prefix that went to the start of the completion.
    pub(crate) moved: &'a str,
    pub(crate) completion: String,
}

impl<'a> Prompter<'a> {
    pub(crate) fn new(tokenizer: &'a ModelTokenizer) -> Self {
        Self { tokenizer, words: WordCounts::new(tokenizer) }
    }

    /// Moves the end of the prefix that the tokenizer would join to the next word. What moves
    /// depends only on the prefix, so that a prompt gives nothing away about its target.
    pub(crate) fn divide<'p>(&self, prefix: &'p str, target: &str) -> Divided<'p> {
        let before_bracket = prefix.strip_suffix('(').filter(|_| self.tokenizer.joins_bracket);
        let text = before_bracket.unwrap_or(prefix).trim_end_matches(BLANKS);
        let moved = &prefix[text.len()..];
        Divided { text, moved, completion: [moved, target].concat() }
    }

    /// The prompt for `text`: as much of its end as fits in `budget` tokens.
    ///
    /// This is the one place that spends the budget. Anything else that a prompt is to hold, such
    /// as the code under test, takes its tokens here before the prefix gets the rest.
    pub(crate) fn prompt<'p>(&mut self, text: &'p str, budget: usize) -> &'p str {
        tail_within(text, budget, &mut self.words)
    }

    /// The number of tokens in `text`.
    pub(crate) fn count(&mut self, text: &str) -> usize {
        self.words.exact_count(text)
    }
}
