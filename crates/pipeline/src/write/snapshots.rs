//! Chooses a repository's training rows among the assertions at its anchor.

use std::mem::take;

use repoquarry_dataset::{Counts, QnaRow};
use repoquarry_recipe::Settings;
use repoquarry_smartcap::{Difficulty, select_balanced};

use super::written::count;

/// `alive` is every assertion at the anchor.
pub(super) fn training_rows(
    mut alive: Vec<QnaRow>,
    settings: &Settings,
    dropped: &mut Counts,
) -> Vec<QnaRow> {
    let Some(repo_id) = alive.first().map(|row| row.repo_id.clone()) else { return alive };
    let caps = &settings.snapshot_cap;
    let chosen = select_balanced(&alive, difficulty, caps, settings.seed, &repo_id);

    let inside = || alive.iter().filter(|row| !row.test_function.is_empty());
    let short = inside().filter(|row| row.target.chars().count() <= caps.max_target_chars).count();
    count(dropped, "snapshot_outside_function", alive.len() - inside().count());
    count(dropped, "snapshot_long_target", inside().count() - short);
    count(dropped, "snapshot_over_cap", short - chosen.len());

    chosen.into_iter().map(|index| take(&mut alive[index])).collect()
}

/// Gives each row its structured prefix. Until then its prefix must be a view of its whole file.
pub(super) fn restructure(
    rows: Vec<QnaRow>,
    settings: &Settings,
    dropped: &mut Counts,
) -> Vec<QnaRow> {
    let caps = &settings.snapshot_cap;
    let restructure = |mut row: QnaRow| {
        let Some(prefix) = row.language.structured_prefix(
            row.prefix.source(),
            row.prefix.len(),
            caps.prefix_lines,
        ) else {
            count(dropped, "snapshot_outside_function", 1);
            return None;
        };
        // A prefix that lost nothing stays a view of its file, so that the row can count as verbatim.
        if prefix != *row.prefix {
            row.prefix = prefix.into();
        }
        row.difficulty = Some(difficulty(&row));
        Some(row)
    };
    rows.into_iter().filter_map(restructure).collect()
}

fn difficulty(row: &QnaRow) -> Difficulty {
    row.language.difficulty(&row.assertion_type, &row.target)
}
