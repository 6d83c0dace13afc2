//! All four metrics of one prediction.

use serde::{Deserialize, Serialize};

use crate::paper::Pair;
use crate::{Slot, exact_match};

/// What one prediction is worth. The default is that of a missing one: wrong under every metric.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scores {
    /// See [`exact_match`].
    pub exact_match: bool,
    /// See [`paper_exact_match`](crate::paper_exact_match).
    pub paper_exact_match: bool,
    /// See [`edit_similarity`](crate::edit_similarity).
    pub edit_similarity: f64,
    /// See [`bleu`](crate::bleu).
    pub bleu: f64,
}

impl Scores {
    /// Scores a model's raw continuation. A bracket that was moved from the prefix to the completion
    /// counts under no metric.
    pub fn of(slot: Slot, prediction: &str, target: &str) -> Self {
        let prediction = crate::exact::within_limit(prediction);
        let pair = Pair::cleaned(slot.after_moved(prediction).unwrap_or(prediction), target);
        Self {
            exact_match: exact_match(slot, prediction, target),
            paper_exact_match: pair.matches(),
            edit_similarity: pair.similarity(),
            bleu: pair.bleu(),
        }
    }
}
