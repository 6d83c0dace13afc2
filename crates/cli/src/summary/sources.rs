//! What the summary says of single sources. Each part is empty when there is nothing to say.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use repoquarry_dataset::{Manifest, Repository};
use repoquarry_text::{counted, escape_line, escape_message, number};

const EXAMPLES: usize = 3;
const LISTED: usize = 10;

/// Files, definitions and diffs that could not be used, summed by reason.
pub(super) fn skipped(manifest: &Manifest) -> String {
    let mut reasons = BTreeMap::<&str, (u64, Vec<&Repository>)>::new();
    for repository in &manifest.repositories {
        for (reason, &count) in repository.skipped.iter().filter(|(_, count)| **count > 0) {
            let (total, repositories) = reasons.entry(reason).or_default();
            *total += count;
            repositories.push(repository);
        }
    }
    let mut reasons = Vec::from_iter(reasons);
    reasons.sort_by_key(|(_, (total, _))| Reverse(*total));
    let items = reasons.iter().map(|(reason, (total, repositories))| {
        let examples = repositories.iter().flat_map(|repository| {
            let places = repository.skipped_examples.iter();
            let places = places.filter_map(|place| place.strip_suffix(reason)?.strip_suffix(": "));
            let share = EXAMPLES.div_ceil(repositories.len());
            places.take(share).map(|place| escape_line(&format!("{} {place}", repository.id)))
        });
        let within = counted(repositories.len() as u64, "repository");
        let heading = format!("{}: {} in {within}", escape_line(reason), number(*total));
        [heading].into_iter().chain(examples.take(EXAMPLES)).collect::<Vec<_>>().join("\n")
    });
    list("Skipped, counted once for each version of a file", items, "in manifest.json")
}

/// Repositories that gave less than one might expect.
pub(super) fn notes(manifest: &Manifest) -> String {
    let mut groups = BTreeMap::<String, Vec<&str>>::new();
    for repository in &manifest.repositories {
        let note = match repository {
            Repository { excluded: Some(reason), .. } => Some(format!("excluded ({reason})")),
            Repository { commit: None, .. } => Some("no commits".to_owned()),
            Repository { shallow: true, .. } => {
                Some("shallow clone, so part of the history".to_owned())
            }
            _ => None,
        };
        for note in note.into_iter().chain(repository.why_empty.iter().cloned()) {
            groups.entry(note).or_default().push(&repository.id);
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, ids)| Reverse(ids.len()));
    let items = groups.iter().map(|(note, ids)| escape_line(&format!("{}: {note}", names(ids))));
    list("Notes on repositories", items, "in manifest.json")
}

/// Sources that failed for the same cause share a line.
pub(super) fn failures(manifest: &Manifest) -> String {
    let mut causes = BTreeMap::<&str, Vec<&str>>::new();
    for failure in &manifest.failures {
        causes.entry(&failure.cause).or_default().push(&failure.subject);
    }
    let mut causes = Vec::from_iter(causes);
    causes.sort_by(|(_, these), (_, those)| these.cmp(those));
    let items = causes.iter().map(|(cause, subjects)| {
        format!("{}: {}", escape_line(&names(subjects)), escape_message(cause))
    });
    let heading = format!("Failed ({})", number(manifest.failures.len() as u64));
    list(&heading, items, "among the errors above")
}

fn names(names: &[&str]) -> String {
    match names.split_at_checked(EXAMPLES).filter(|(_, more)| more.len() > 1) {
        Some((first, more)) => {
            format!("{} and {} more", first.join(", "), number(more.len() as u64))
        }
        None => names.join(", "),
    }
}

fn list(heading: &str, items: impl ExactSizeIterator<Item = String>, rest_is: &str) -> String {
    let count = items.len();
    let lines = items.take(LISTED).map(|item| format!("  {}\n", item.replace('\n', "\n    ")));
    let lines: String = lines.collect();
    match count.saturating_sub(LISTED) {
        _ if count == 0 => String::new(),
        0 => format!("{heading}\n{lines}"),
        more => format!("{heading}\n{lines}  and {} more, {rest_is}\n", number(more as u64)),
    }
}
