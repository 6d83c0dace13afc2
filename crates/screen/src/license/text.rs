//! Identifies the licence that one file holds.

use super::additions::added_condition;
use super::common;
use super::rare::rare_license;
use super::words::words_of;

/// No SPDX licence is this long, so text past this point can only be other people's notices.
const MAX_BYTES: usize = 64 * 1024;
/// At this similarity a file is a licence's own text.
const VERBATIM_SCORE: f32 = 0.98;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Identity {
    Known(String),
    /// A known licence with a condition added, whose first words are quoted.
    Altered {
        id: String,
        addition: String,
    },
    Unrecognised,
}

/// A file counts for the licence that it starts with.
pub(super) fn identify(text: &str) -> Identity {
    let text = &text[..text.floor_char_boundary(MAX_BYTES)];
    let words = words_of(text);
    let leading = common::leading_license(&words);
    let identity = |id: &str, addition: Option<String>| match addition {
        Some(addition) => Identity::Altered { id: id.to_owned(), addition },
        None => Identity::Known(id.to_owned()),
    };
    if let Some(found) = leading.as_ref().filter(|it| it.is_certain && it.addition.is_none()) {
        return identity(found.id, None);
    }
    let rare = rare_license(text, &words).map(|(id, score)| {
        let addition = added_condition(&words, 0..0, &id);
        (identity(&id, addition), score)
    });
    // A rarer licence is often a common one with a clause more, so it wins when it fits better.
    match (leading, rare) {
        (Some(found), Some((rare @ Identity::Known(_), score)))
            if score >= VERBATIM_SCORE
                || found.addition.is_some()
                || (found.says_more && score > found.score) =>
        {
            rare
        }
        (Some(found), _) => identity(found.id, found.addition),
        (None, rare) => rare.map_or(Identity::Unrecognised, |(rare, _)| rare),
    }
}
