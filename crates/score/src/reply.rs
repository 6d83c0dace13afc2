//! Tells a continuation from a reply, and takes the answer out of a reply.

use std::borrow::Cow;

use repoquarry_languages::Mode;

use crate::Slot;
use crate::markup::{
    after_reasoning, last_block, last_inline_code, opens_with_reasoning, without_special_tokens,
};

/// No target is this long, and parsing takes a hundred times the memory of a text.
const MAX_PREDICTION_BYTES: usize = (1 << 20) + 1024;

pub(crate) fn within_limit(prediction: &str) -> &str {
    &prediction[..prediction.floor_char_boundary(MAX_PREDICTION_BYTES)]
}

/// What a prediction answers. It is worked out without the target, so it cannot depend on that.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading<'a> {
    /// A continuation of the prompt of `slot`. For a reply without an answer it is the whole reply.
    pub text: Cow<'a, str>,
    /// The slot that `text` continues.
    pub slot: Slot,
    /// Whether the prediction was read as a reply.
    pub is_reply: bool,
    /// Whether it holds an answer at all.
    pub has_answer: bool,
}

impl<'a> Reading<'a> {
    /// The answer alone, written as a target is, if it is whole.
    pub fn answer(&self) -> Option<String> {
        self.slot.language.cut(crate::exact::answer(self).filter(|_| self.has_answer)?)
    }
    /// Reads a model's raw text.
    pub fn of(slot: Slot, prediction: &'a str) -> Self {
        let (prediction, language) = (within_limit(prediction), slot.language);
        let text = without_special_tokens(prediction);
        let is_reply = slot.mode == Mode::Reply
            || opens_with_reasoning(prediction)
            || language.opens_with_assertion(text)
            || language.opens_with_prose(text);
        if is_reply {
            let answer = answer_of_reply(slot, prediction);
            let has_answer = answer.is_some();
            return Self {
                text: answer.map_or(text.into(), Cow::Owned),
                slot: slot.with_moved(""),
                is_reply,
                has_answer,
            };
        }
        let has_answer = !text.trim().is_empty();
        match slot.mode == Mode::Fill && has_answer {
            true => Self {
                text: slot.target_in(text.trim_end()).into(),
                slot: slot.with_moved(""),
                is_reply,
                has_answer,
            },
            false => Self { text: text.into(), slot, is_reply, has_answer },
        }
    }
}

fn answer_of_reply(slot: Slot, reply: &str) -> Option<String> {
    let (language, answer_in) =
        (slot.language, |code| slot.language.answer_in(code, slot.place, slot.lead));
    let text = without_special_tokens(after_reasoning(reply)).trim();
    if let Some(block) = last_block(text) {
        return answer_in(block);
    }
    // Code may have backticks in a string.
    if language.opens_with_assertion(text)
        || !language.opens_with_prose(text) && !text.starts_with('`')
    {
        return answer_in(text);
    }
    if let Some(code) = last_inline_code(text) {
        return answer_in(code);
    }
    // Without any marks, code starts a line or follows a colon.
    let starts = text.match_indices(['\n', ':']).map(|(at, _)| text[at + 1..].trim_start());
    let first_line = |rest: &&str| !rest.lines().next().is_some_and(|it| it.ends_with(':'));
    let mut starts = starts.take(100);
    let assertion = starts.clone().find(|rest| language.opens_with_assertion(rest));
    answer_in(
        assertion.or_else(|| {
            starts.next().filter(first_line).filter(|it| !language.opens_with_prose(it))
        })?,
    )
}
