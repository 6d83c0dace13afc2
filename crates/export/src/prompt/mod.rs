//! Makes a prompt and a completion from a prefix and a target.

mod context;
mod frame;

use std::borrow::Cow;

use foldhash::HashMap;
use repoquarry_dataset::{DefinitionRow, StoredAssertion};
use repoquarry_languages::{Mode, Part, Slot};
use repoquarry_tokens::{Counter, Tokenizer};

use self::context::Blocks;
use self::frame::Frame;
pub(crate) use self::frame::QUOTES;
use crate::input::Example;
use crate::{Result, Settings};

const BLANKS: [char; 2] = [' ', '\t'];

/// Makes prompts on one thread, and remembers the token counts of the words that it has seen.
pub(crate) struct Prompter<'a> {
    words: Counter<'a>,
    model: &'a Model<'a>,
}

/// What is known of the model that the prompts are for.
pub(crate) struct Model<'a> {
    tokenizer: Tokenizer,
    joins_bracket: bool,
    frame: Frame,
    settings: &'a Settings,
}

impl<'a> Model<'a> {
    pub(crate) fn new(tokenizer: Tokenizer, settings: &'a Settings) -> Result<Self> {
        let frame = Frame::new(settings, &tokenizer)?;
        Ok(Self { joins_bracket: tokenizer.joins_bracket(), tokenizer, frame, settings })
    }

    pub(crate) fn prompter(&self) -> Prompter<'_> {
        Prompter { words: self.tokenizer.counter(), model: self }
    }
}

/// A prefix and a target, divided again so that no token spans the division.
pub(crate) struct Divided<'a> {
    /// The prefix without what went to the start of the completion.
    text: &'a str,
    /// An assertion's place at the end of the prompt.
    pub(crate) slot: Option<Slot>,
    pub(crate) completion: String,
}

#[derive(Default)]
pub(crate) struct Prompt<'a> {
    /// It is empty if not even the prefix's last character fits.
    pub(crate) text: Cow<'a, str>,
    /// Whether it lacks some of the row's code.
    pub(crate) is_cut: bool,
    pub(crate) has_context: bool,
}

impl Prompter<'_> {
    /// Moves the end of the prefix that the tokenizer would join to the next word. What moves
    /// depends only on the prefix, so that a prompt gives nothing away about its target.
    pub(crate) fn divide<'p>(&self, example: &Example<'p>) -> Divided<'p> {
        let Example { prefix, target, .. } = *example;
        let Some((row, ..)) = example.assertion else {
            return Divided { text: prefix, slot: None, completion: target.to_owned() };
        };
        let mode = match self.model.frame {
            Frame::Chat(_) => Some(Mode::Reply),
            Frame::Fim(_) => row.suffix.flatten().map(|_| Mode::Fill),
            Frame::Completion => None,
        };
        let text = match self.model.frame {
            Frame::Completion => {
                let before_bracket = prefix.strip_suffix('(').filter(|_| self.model.joins_bracket);
                before_bracket.unwrap_or(prefix).trim_end_matches(BLANKS)
            }
            // A marker stands between the prefix and the completion, so no token spans the two.
            _ => prefix,
        };
        let moved = &prefix[text.len()..];
        let mut slot = row.slot().with_moved(moved);
        slot.mode = mode.unwrap_or(slot.mode);
        Divided { text, slot: Some(slot), completion: slot.completion(moved, target) }
    }

    /// Prepares definitions for use in prompts.
    pub(crate) fn blocks(&mut self, definitions: HashMap<String, DefinitionRow>) -> Blocks {
        Blocks::new(definitions, &mut self.words)
    }

    /// The whole prompt of a row.
    pub(crate) fn prompt<'p>(
        &mut self,
        example: &Example<'p>,
        divided: &Divided<'p>,
        blocks: Option<&Blocks>,
    ) -> Prompt<'p> {
        let (Model { frame, settings, .. }, text) = (self.model, divided.text);
        if let Some((pair, _)) = example.docstring {
            return self.framed(
                |code| frame.asking_for_docstring(pair, code),
                |this, budget| {
                    let head = this.words.head_within(text, budget);
                    Prompt {
                        text: head.into(),
                        is_cut: head.len() < text.len(),
                        has_context: false,
                    }
                },
            );
        }
        let Some(((row, ..), slot)) = example.assertion.zip(divided.slot) else {
            return Prompt::default();
        };
        let code = |this: &mut Self, budget| this.code(text, blocks.zip(Some(row)), budget);
        let closers = usize::from(slot.place.open_brackets)
            + usize::from(!matches!(slot.place.part, Part::Test | Part::Operand));
        let whole = match (frame, row.suffix.flatten()) {
            (Frame::Completion, _) => return code(self, settings.prompt_tokens),
            (_, Some(suffix)) => suffix.to_owned(),
            (Frame::Fim(_), None) => "\n".to_owned(),
            (Frame::Chat(_), None) => ")".repeat(closers),
        };
        // A suffix gets up to half of the budget, but always the first line of the code that is checked.
        let least = whole.match_indices('\n').nth(1).map_or(whole.len(), |(end, _)| end);
        let suffix =
            &whole[..self.words.head_within(&whole, settings.prompt_tokens / 2).len().max(least)];
        let prompt = self.framed(|code| frame.around(row.language, code, suffix), code);
        Prompt { is_cut: prompt.is_cut || suffix.len() < whole.len(), ..prompt }
    }

    /// Puts as much code in a frame as the budget leaves room for.
    fn framed<'p>(
        &mut self,
        frame: impl Fn(&str) -> String,
        code: impl Fn(&mut Self, usize) -> Prompt<'p>,
    ) -> Prompt<'p> {
        let budget = self.model.settings.prompt_tokens;
        let mut allowed = budget.saturating_sub(self.count(&frame("")));
        while allowed > 0
            && let inner = code(self, allowed)
            && !inner.text.is_empty()
        {
            let whole = frame(&inner.text);
            match self.count(&whole).saturating_sub(budget) {
                0 => return Prompt { text: whole.into(), ..inner },
                excess => allowed = allowed.saturating_sub(excess),
            }
        }
        Prompt::default()
    }

    /// The row's context, and then as much of the end of `text` as still fits.
    fn code<'p>(
        &mut self,
        text: &'p str,
        context: Option<(&Blocks, &StoredAssertion)>,
        budget: usize,
    ) -> Prompt<'p> {
        let (settings, words) = (self.model.settings, &mut self.words);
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
