//! The summary's tables of rows. Each is empty when there is nothing to say.

use repoquarry_dataset::{Funnel, Manifest, Suite, Table, TableKind};
use repoquarry_text::{number, table};

/// Only the suites that have rows are listed.
pub(super) fn suites(manifest: &Manifest) -> String {
    let count = |kind, suite: Suite| match kind {
        TableKind::Qna => manifest.suites.get(suite.name()).copied(),
        _ => manifest.file(Table::of(kind, suite)).map(|file| file.rows),
    };
    let mut columns = vec![("qna rows", TableKind::Qna), ("snapshot rows", TableKind::SnapshotQna)];
    columns.retain(|&(_, kind)| Suite::ALL.iter().any(|&suite| count(kind, suite).is_some()));
    let headings = ["Suite"].into_iter().chain(columns.iter().map(|column| column.0));
    let mut rows = vec![headings.map(str::to_owned).collect()];
    for suite in Suite::ALL {
        let counts = columns.iter().map(|&(_, kind)| count(kind, suite).unwrap_or(0));
        if counts.clone().any(|count| count > 0) {
            rows.push([suite.name().to_owned()].into_iter().chain(counts.map(number)).collect());
        }
    }
    if rows.len() == 1 { String::new() } else { table(&rows) }
}

pub(super) fn dropped(manifest: &Manifest) -> String {
    let mut rows = vec![vec!["Assertions dropped".to_owned(), "rows".to_owned()]];
    let counts = manifest.dropped.iter().filter(|(_, count)| **count > 0);
    rows.extend(counts.map(|(name, count)| vec![format!("  {name}"), number(*count)]));
    if rows.len() == 1 { String::new() } else { table(&rows) }
}

pub(super) fn funnel(manifest: &Manifest) -> String {
    let funnels = &manifest.funnels;
    if funnels.iter().all(|funnel| funnel.found == 0) {
        return String::new();
    }
    let row = |label: &str, cell: &dyn Fn(&Funnel) -> String| -> Vec<String> {
        [label.to_owned()].into_iter().chain(funnels.iter().map(cell)).collect()
    };
    let mut rows = vec![
        row("Docstrings", &|funnel| funnel.source.clone()),
        row("found", &|funnel| number(funnel.found)),
    ];
    let has_drops = |step: &&str| {
        funnels
            .iter()
            .flat_map(|it| &it.dropped)
            .any(|(reason, count)| reason == step && *count > 0)
    };
    rows.extend(steps(funnels).into_iter().filter(has_drops).map(|step| {
        row(&format!("  - {step}"), &|funnel| {
            let drops = funnel.dropped.iter().filter(|(reason, _)| reason == step);
            number(drops.map(|(_, count)| count).sum())
        })
    }));
    rows.push(row("kept", &|funnel| number(funnel.kept)));
    table(&rows)
}

/// The reasons of all the funnels, in an order that keeps to that of each.
fn steps(funnels: &[Funnel]) -> Vec<&str> {
    let mut steps = Vec::new();
    for funnel in funnels {
        let mut next = 0;
        for (reason, _) in &funnel.dropped {
            next = 1 + steps.iter().position(|step| step == reason).unwrap_or_else(|| {
                steps.insert(next, reason.as_str());
                next
            });
        }
    }
    steps
}
