//! Checks the embeddings of the commits tables.

use repoquarry_dataset::{StoredCommit, TableFile};

use super::findings::{Findings, Rule};

/// Rounding to float16 moves a unit vector's length by under 0.001, and bfloat16 by under 0.004.
const LENGTH_TOLERANCE: f32 = 0.01;

#[derive(Default)]
pub(super) struct EmbeddingCheck {
    /// The width of the first vector, which all others must have.
    width: Option<usize>,
}

impl EmbeddingCheck {
    pub(super) fn check(&mut self, file: &TableFile, row: &StoredCommit, findings: &mut Findings) {
        for (column, vector, is_normalised) in [
            ("diff_embedding", &row.diff_embedding, false),
            ("repo_state_embedding", &row.repo_state_embedding, true),
        ] {
            let Some(vector) = vector else { continue };
            let fault = self.fault_of(vector, is_normalised);
            findings.require(Rule::Embeddings, fault.is_none(), || {
                format!("{}: {column} of {} {}", file.name, row.commit, fault.unwrap_or_default())
            });
        }
    }

    fn fault_of(&mut self, vector: &[f32], is_normalised: bool) -> Option<String> {
        if vector.is_empty() {
            return Some("is empty or null".to_owned());
        }
        let width = *self.width.get_or_insert(vector.len());
        if vector.len() != width {
            return Some(format!("has {} values; the first vector has {width}", vector.len()));
        }
        if !vector.iter().all(|value| value.is_finite()) {
            return Some("has a value that is not finite".to_owned());
        }
        let length = is_normalised.then(|| vector.iter().map(|v| v * v).sum::<f32>().sqrt())?;
        let is_off = length != 0.0 && (length - 1.0).abs() > LENGTH_TOLERANCE;
        is_off.then(|| format!("has length {length}, neither 1 nor 0"))
    }
}
