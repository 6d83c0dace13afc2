//! Reads a prediction up to where the target would end, and compares it as syntax.

use std::borrow::Cow;

use repoquarry_language::{Answer, Part, Place};

use super::code::{Arguments, Test};
use super::expression::Expression;

/// Whether a model's raw continuation says the same as a target. Layout, comments, quote style,
/// trailing commas and redundant brackets do not count.
pub fn matches(prediction: Answer<'_>, target: Answer<'_>) -> bool {
    let [guess, answer] = [prediction.text, target.text].map(|text| match text.contains('\r') {
        true => Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")),
        false => Cow::Borrowed(text),
    });
    let Some(answer) = read(target.place, &answer, usize::MAX) else { return false };
    // No spelling of the target takes more tokens, so the limit only saves time and memory.
    let limit = 4 * target.text.len() + 1024;
    read(prediction.place, &guess, limit).is_some_and(|guess| guess.same_as(&answer))
}

/// A prediction up to where the target would end, written as a target is.
pub fn cut(Answer { place, text }: Answer<'_>) -> Option<String> {
    let tokens = read(place, text, usize::MAX)?.tokens;
    let closer = if place.part.is_in_call() { ")" } else { "" };
    Some([&text[tokens.first()?.start..tokens.last()?.end()], closer].concat())
}

/// The type of value that an answer is, or `None` if it is no whole expression.
pub fn type_of(answer: Answer<'_>) -> Option<&'static str> {
    read(answer.place, answer.text, usize::MAX)?.type_name()
}

/// What `text` puts in the slot. Gives nothing where it breaks or stops before the target's end.
pub(super) fn read(place: Place, text: &str, limit: usize) -> Option<Expression<'_>> {
    let (place, open) = (place.part, usize::from(place.open_brackets));
    if let Part::Test | Part::Operand = place {
        let test = Test::read(text, open, limit)?;
        let lead = if place == Part::Operand { "_ ==" } else { "" };
        return Some(Expression { opened: open, lead, tokens: test.tokens, unclosed: test.open });
    }
    let mut call = Arguments::read(text, limit);
    let target = match place {
        Part::Keywords => call.first_with_keywords(),
        Part::Two => call.span(0..call.count_positional(2)?),
        Part::Last => call.span(0..call.count_positional(usize::MAX)?),
        _ => call.span(0..1),
    };
    call.tokens.truncate(target?.end);
    Some(Expression { opened: 0, lead: "_(", tokens: call.tokens, unclosed: 1 })
}
