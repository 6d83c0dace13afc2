//! Exact match: the language reads a prediction up to where the target would end, as syntax.

use repoquarry_language::{Answer, Place};

use crate::{Reading, Slot};

/// Whether `prediction`, a model's raw continuation or its reply, says the same as `target`.
///
/// Where the prediction ends depends only on the slot and on the prediction itself. Layout,
/// comments, quote style, trailing commas, redundant brackets and the order in a dictionary or set do
/// not count.
pub fn exact_match(slot: Slot, prediction: &str, target: &str) -> bool {
    is_target(slot, prediction, target) || matches(&Reading::of(slot, prediction), target)
}

/// The target itself always matches, however odd it looks.
pub(crate) fn is_target(slot: Slot, prediction: &str, target: &str) -> bool {
    slot.after_moved(prediction).is_some_and(|rest| trimmed(rest) == trimmed(target))
}

pub(crate) fn matches(reading: &Reading<'_>, target: &str) -> bool {
    let Slot { language, place, .. } = reading.slot;
    reading.has_answer
        && (is_target(reading.slot, &reading.text, target)
            || answer(reading)
                .is_some_and(|it| language.matches(it, Answer { place, text: target })))
}

pub(crate) fn answer<'a>(Reading { slot, text, .. }: &'a Reading<'_>) -> Option<Answer<'a>> {
    let place = slot.place;
    match slot.after_moved(text) {
        Some(text) => Some(Answer { place, text }),
        // A bracket around a statement's test is redundant, but a call needs its own.
        None => Some(Answer {
            place: Place { open_brackets: place.open_brackets.checked_sub(1)?, ..place },
            text,
        }),
    }
}

/// A line break at the start stays, because it may end the statement.
fn trimmed(text: &str) -> &str {
    text.trim_ascii_end().trim_start_matches([' ', '\t'])
}
