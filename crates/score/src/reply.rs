//! Tells a continuation from a reply, and takes the answer out of a reply.

use std::borrow::Cow;

use repoquarry_language::Answer;
use repoquarry_languages::Mode;

use crate::Slot;
use crate::markup::{
    after_reasoning, blocks, end_tokens, inline_code, opens_with_reasoning, opens_with_tag,
    without_special_tokens,
};

/// No target is this long, and parsing takes a hundred times the memory of a text.
const MAX_PREDICTION_BYTES: usize = (1 << 20) + 1024;

/// No search tries more places than this in one prediction.
const MAX_TRIES: usize = 100;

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
        let text = unwrapped(slot, prediction);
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
                text: filling(slot, text).into(),
                slot: slot.with_moved(""),
                is_reply,
                has_answer,
            },
            false => Self { text: text.into(), slot, is_reply, has_answer },
        }
    }
}

fn unwrapped(slot: Slot, text: &str) -> &str {
    match slot.language.conventions().has_tags && opens_with_tag(text) {
        true => text,
        false => without_special_tokens(text),
    }
}

fn is_whole(slot: Slot, answer: &str) -> bool {
    slot.language.cut(Answer { place: slot.place, text: answer }).is_some()
}

/// A filling as a target is written. Its call's bracket must come before anything that a model runs on with.
fn filling(slot: Slot, text: &str) -> String {
    let up_to = |end: usize| slot.target_in(text[..end].trim_end());
    end_tokens(text)
        .take(MAX_TRIES)
        .map(up_to)
        .find(|it| is_whole(slot, it))
        .unwrap_or_else(|| up_to(text.len()))
}

fn answer_of_reply(slot: Slot, reply: &str) -> Option<String> {
    let language = slot.language;
    let answer_in = |code: &str| language.answer_in(code, slot.place, slot.lead);
    let last_answer = |all: &[&str]| all.iter().copied().rev().take(MAX_TRIES).find_map(answer_in);
    // Where no marks end the code, an explanation may follow it after a blank line.
    let unmarked = |text: &str| {
        let ends = text.match_indices("\n\n").take(MAX_TRIES).map(|it| it.0);
        let mut ends = ends.filter(|&at| language.opens_with_prose(&text[at..]));
        ends.find_map(|at| answer_in(&text[..at]).filter(|it| is_whole(slot, it)))
            .or_else(|| answer_in(text))
    };
    let text = unwrapped(slot, after_reasoning(reply)).trim();
    if let all @ [_, ..] = &blocks(text)[..] {
        return last_answer(all);
    }
    // Code may have backticks in a string.
    if language.opens_with_assertion(text)
        || !language.opens_with_prose(text) && !text.starts_with('`')
    {
        return unmarked(text);
    }
    if let all @ [_, ..] = &inline_code(text)[..] {
        return last_answer(all);
    }
    // Without any marks, code starts a line or follows a colon.
    let starts = text.match_indices(['\n', ':']).map(|(at, _)| text[at + 1..].trim_start());
    let first_line = |rest: &&str| !rest.lines().next().is_some_and(|it| it.ends_with(':'));
    let mut starts = starts.take(MAX_TRIES);
    let assertion = starts.clone().find(|rest| language.opens_with_assertion(rest));
    unmarked(
        assertion.or_else(|| {
            starts.next().filter(first_line).filter(|it| !language.opens_with_prose(it))
        })?,
    )
}
