//! Exact match: reads a prediction up to where the target would end, and compares it as syntax.

use crate::code::{Call, Test};
use crate::slot::{Place, Slot};
use crate::syntax::Expression;

/// Whether `prediction`, a model's raw continuation, says the same as `target`.
///
/// Where the prediction ends depends only on the slot and on the prediction itself. Layout,
/// comments, quote style, trailing commas and redundant brackets do not count.
pub fn exact_match(slot: Slot, prediction: &str, target: &str) -> bool {
    if slot.after_moved(prediction).is_some_and(|rest| trimmed(rest) == trimmed(target)) {
        return true;
    }
    let prediction = prediction.strip_prefix("<|fim_middle|>").unwrap_or(prediction);
    let open = usize::from(slot.open_brackets);
    let (prediction, prediction_open) = match slot.after_moved(prediction) {
        Some(rest) => (rest, open),
        // A bracket around an assert's test is redundant, but a call needs its own.
        None if open > 0 => (prediction, open - 1),
        None => return false,
    };
    let Some(answer) = read(slot.place, target, open, usize::MAX) else { return false };
    // No spelling of the target takes more tokens, so the limit only saves time and memory.
    let limit = 4 * target.len() + 1024;
    read(slot.place, prediction, prediction_open, limit).is_some_and(|guess| guess.same_as(&answer))
}

/// A line break at the start stays, because it may end the statement.
fn trimmed(text: &str) -> &str {
    text.trim_ascii_end().trim_start_matches([' ', '\t'])
}

/// What `text` puts in the slot. Gives nothing where it breaks or stops before the target's end.
fn read(place: Place, text: &str, open: usize, limit: usize) -> Option<Expression<'_>> {
    if let Place::Test | Place::Operand = place {
        let test = Test::read(text, open, limit)?;
        let lead = if place == Place::Operand { "_ ==" } else { "" };
        return Some(Expression { opened: open, lead, tokens: test.tokens, unclosed: test.open });
    }
    let mut call = Call::read(text, limit);
    let target = match place {
        Place::Keywords => call.first_with_keywords(),
        Place::Two => call.span(0..call.count_positional(2)?),
        Place::Last => call.span(0..call.count_positional(usize::MAX)?),
        _ => call.span(0..1),
    };
    call.tokens.truncate(target?.end);
    Some(Expression { opened: 0, lead: "_(", tokens: call.tokens, unclosed: 1 })
}
