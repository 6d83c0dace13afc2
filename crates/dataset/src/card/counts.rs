//! The card's sections that count what the dataset holds and what was left out of it.

use repoquarry_text::number;

use super::markdown::{section, size, table, text};
use super::splits;
use crate::{Funnel, Manifest, Suite, Table, TableKind, explain_reason};

pub(super) fn failures(manifest: &Manifest) -> Vec<String> {
    let rows =
        manifest.failures.iter().map(|failure| [text(&failure.subject), text(&failure.cause)]);
    let lead = "**This dataset is incomplete.** These parts were asked for and failed.";
    section("## What is missing", lead, table(&["Missing", "Cause"], rows))
}

pub(super) fn tables(manifest: &Manifest) -> Vec<String> {
    let splits = splits(manifest);
    let rows = splits.iter().map(|split| {
        let [config, stem, path] =
            [&split.config, split.table.stem(), &split.file.path].map(|name| format!("`{name}`"));
        let loaded = Some(split.file.loaded_bytes).filter(|&bytes| bytes > 0).map(size);
        [
            config,
            stem,
            number(split.file.rows),
            path,
            size(split.file.bytes),
            loaded.unwrap_or_default(),
        ]
    });
    let meanings = splits.chunk_by(|a, b| a.config == b.config).map(|config| {
        let meaning = match config[0].table.kind() {
            TableKind::Qna => {
                "an assertion to complete: a test file up to the target, and the target"
            }
            TableKind::Commits => {
                "a commit that gave assertions, with the diff of its production code"
            }
            TableKind::SnapshotQna => {
                "an assertion for a model that sees one state of a repository"
            }
            TableKind::SnapshotCommits => "a commit of those assertions, without its diff",
            TableKind::Definitions => {
                "code under test, which the `context_ids` of assertions refer to"
            }
            _ => "a function without its comments, and its docstring",
        };
        format!("- A row of `{}` is {meaning}.", config[0].config)
    });
    let lead = meanings.collect::<Vec<_>>().join("\n");
    section(
        "## Tables",
        &lead,
        table(&["Config", "Split", "Rows", "File", "On disk", "Loaded"], rows),
    )
}

pub(super) fn suites(manifest: &Manifest) -> Vec<String> {
    let rows = Suite::ALL.iter().filter_map(|&suite| {
        let count = number(*manifest.suites.get(suite.name())?);
        let [name, file] =
            [suite.name(), &Table::of(TableKind::Qna, suite).path()].map(|it| format!("`{it}`"));
        Some([name, suite.meaning().to_owned(), file, count])
    });
    let settings = &manifest.settings;
    let cap = match settings.cap {
        Some(caps) => format!(
            "Training rows have no trivial target, and are capped at {} a file and {} a commit.",
            caps.per_file, caps.per_commit
        ),
        None => "Training rows are not capped.".to_owned(),
    };
    let lead = format!(
        "The history of each training repository is split {} in order. The rules are {} \
         and the seed is {}. {cap}",
        settings.in_repo_shares,
        text(&settings.rules),
        settings.seed
    );
    let header = ["Suite", "Holds", "File", "Rows"];
    let mut blocks = section("## Suites", &lead, table(&header, rows));
    let dropped =
        manifest.dropped.iter().filter(|(_, count)| **count > 0).map(|(reason, count)| {
            [text(reason), number(*count), explain_reason(reason).unwrap_or_default().to_owned()]
        });
    blocks.extend(table(&["Assertions left out", "Rows", "Why"], dropped));
    blocks
}

pub(super) fn funnel(manifest: &Manifest) -> Vec<String> {
    let funnels = &manifest.funnels;
    if funnels.is_empty() {
        return Vec::new();
    }
    let mut reasons = Vec::new();
    for (reason, _) in funnels.iter().flat_map(|funnel| &funnel.dropped) {
        if !reasons.contains(&reason) {
            reasons.push(reason);
        }
    }
    let row = |step: String, cell: &dyn Fn(&Funnel) -> String| -> Vec<String> {
        [step].into_iter().chain(funnels.iter().map(cell)).collect()
    };
    let mut rows = vec![row("Found".to_owned(), &|funnel| number(funnel.found))];
    for reason in reasons {
        rows.push(row(format!("Dropped: {}", text(reason)), &|funnel| {
            let drops = funnel.dropped.iter().filter(|(name, _)| name == reason).map(|it| it.1);
            if funnel.not_run.contains(reason) { "not run".to_owned() } else { number(drops.sum()) }
        }));
    }
    rows.push(row("**Kept**".to_owned(), &|funnel| number(funnel.kept)));
    let sources: Vec<_> = funnels.iter().map(|funnel| text(&funnel.source)).collect();
    let header: Vec<_> = ["Step"].into_iter().chain(sources.iter().map(String::as_str)).collect();
    let mut lead = "What became of each source's docstrings, step by step.".to_owned();
    if manifest.file(Table::RejectedDocstrings).is_some() {
        lead += &format!(" `{}` has the dropped rows.", Table::RejectedDocstrings.path());
    }
    section("## Docstring funnel", &lead, table(&header, rows))
}

pub(super) fn benchmarks(manifest: &Manifest) -> Vec<String> {
    let rows = manifest.benchmarks.iter().map(|it| {
        let (matched, dropped) = (it.matches.len() as u64, it.matches.values().sum());
        let counts = [it.items, it.items_too_short, it.match_tokens, matched, dropped].map(number);
        Vec::from_iter([text(&it.name)].into_iter().chain(counts))
    });
    let header = [
        "Benchmark",
        "Items",
        "Too short to find",
        "Tokens in a match",
        "Items found",
        "Rows dropped",
    ];
    let lead = "Docstring pairs, and training rows whose prefix, test function or context holds a text of \
                these benchmarks, were dropped as `contaminated`. In the diffs of training commits such \
                texts are overwritten with `*`. `manifest.json` names the items.";
    section("## Decontamination", lead, table(&header, rows))
}

pub(super) fn credentials(manifest: &Manifest) -> Vec<String> {
    let lead = match manifest.drops_credentials() {
        true => {
            "These rows of the sources held what looks like a live token or private key. It is \
            overwritten with `*`, and an assertion or a docstring pair that held one itself is left out."
        }
        false => {
            "These rows hold what looks like a live token or private key. **It is in the tables.**"
        }
    };
    let counts = manifest.credentials.iter().filter(|(_, count)| **count > 0);
    let rows = counts.map(|(config, count)| [text(config), number(*count)]);
    section("## Credentials", lead, table(&["Config", "Rows"], rows))
}
