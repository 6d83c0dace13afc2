//! The summary's tables of rows. Each is empty when there is nothing to say.

use repoquarry_audit::terminal::{number, table};
use repoquarry_dataset::{Counts, Funnel, Manifest, Suite, Table};

pub(super) fn suites(manifest: &Manifest) -> String {
    let assertions = |suite: Suite| manifest.suites.get(suite.name()).copied();
    let snapshots = |suite| {
        let path = Table::SnapshotQna(suite).path();
        manifest.files.iter().find(|file| file.path == path).map(|file| file.rows)
    };
    let mut rows = vec![vec!["Suite".to_owned()]];
    rows.extend(Suite::ALL.map(|suite| vec![suite.name().to_owned()]));
    let columns = [("qna", Suite::ALL.map(assertions)), ("snapshot", Suite::ALL.map(snapshots))];
    for (heading, counts) in columns {
        if counts.iter().any(Option::is_some) {
            let cells = counts.map(|count| number(count.unwrap_or(0)));
            let column = [format!("{heading} rows")].into_iter().chain(cells);
            rows.iter_mut().zip(column).for_each(|(row, cell)| row.push(cell));
        }
    }
    if rows[0].len() == 1 { String::new() } else { table(&rows) }
}

pub(super) fn dropped(manifest: &Manifest) -> String {
    listed("Assertions dropped", &manifest.dropped)
}

pub(super) fn credentials(manifest: &Manifest) -> String {
    listed("What looks like a live credential", &manifest.credentials)
}

fn listed(heading: &str, counts: &Counts) -> String {
    let mut rows = vec![vec![heading.to_owned(), "rows".to_owned()]];
    let counts = counts.iter().filter(|(_, count)| **count > 0);
    rows.extend(counts.map(|(name, count)| vec![format!("  {name}"), number(*count)]));
    if rows.len() == 1 { String::new() } else { table(&rows) }
}

pub(super) fn funnel(manifest: &Manifest) -> String {
    let funnels = &manifest.funnels;
    if funnels.is_empty() {
        return String::new();
    }
    let row = |label: &str, cell: &dyn Fn(&Funnel) -> String| -> Vec<String> {
        [label.to_owned()].into_iter().chain(funnels.iter().map(cell)).collect()
    };
    let mut rows = vec![
        row("Docstrings", &|funnel| funnel.source.clone()),
        row("found", &|funnel| number(funnel.found)),
    ];
    rows.extend(steps(funnels).into_iter().map(|step| {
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
