//! The card's sections, each a list of Markdown blocks that is empty when there is nothing to say.

use super::markdown::{number, table, text};
use super::{entry, splits};
use crate::{Counts, Funnel, Manifest, Repository, Resource, Suite, Table};

/// A heading, a paragraph and a table. The whole section is left out if there is no table.
fn section(heading: &str, lead: &str, table: Option<String>) -> Vec<String> {
    table.map_or_else(Vec::new, |table| vec![heading.to_owned(), lead.to_owned(), table])
}

fn count_rows(counts: &Counts) -> impl Iterator<Item = [String; 2]> {
    counts.iter().filter(|(_, count)| **count > 0).map(|(name, count)| [text(name), number(*count)])
}

pub(super) fn introduction(manifest: &Manifest) -> Vec<String> {
    let origin = format!(
        "Training data for code models, mined from Python code by {}. `manifest.json` has the \
         settings, the counts and each file's SHA-256.",
        text(&manifest.generator)
    );
    let usage = match splits(manifest).first() {
        Some(split) => format!(
            "```python\nfrom datasets import load_dataset\n\n\
             rows = load_dataset(\"path/to/this/folder\", \"{}\", split=\"{}\")\n```",
            split.config,
            split.table.stem()
        ),
        None => "The sources gave no rows, so there is nothing to load.".to_owned(),
    };
    vec!["# A repoquarry dataset".to_owned(), origin, usage]
}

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
        [config, stem, number(split.file.rows), path]
    });
    let meanings = splits.chunk_by(|a, b| a.config == b.config).map(|config| {
        let meaning = match config[0].table {
            Table::Qna(_) => {
                "an assertion to complete: a test file up to the target, and the target"
            }
            Table::Commits(_) => {
                "a commit that gave assertions, with the diff of its production code"
            }
            Table::SnapshotQna(_) => "an assertion for a model that sees one state of a repository",
            Table::SnapshotCommits(_) => "a commit of those assertions, without its diff",
            Table::Definitions => "code under test, which the `context_ids` of assertions refer to",
            _ => "a function without its comments, and its docstring",
        };
        format!("- A row of `{}` is {meaning}.", config[0].config)
    });
    let lead = meanings.collect::<Vec<_>>().join("\n");
    section("## Tables", &lead, table(&["Config", "Split", "Rows", "File"], rows))
}

pub(super) fn suites(manifest: &Manifest) -> Vec<String> {
    if manifest.suites.is_empty() {
        return Vec::new();
    }
    let rows = Suite::ALL.map(|suite| {
        let (title, split, filter) = match suite {
            Suite::Train => ("Training", "`cr_train`", "`in_repo_split == \"train\"`"),
            Suite::IrVal => ("IR val", "`cr_train`", "`in_repo_split == \"val\"`"),
            Suite::IrTest => ("IR test", "`cr_train`", "`in_repo_split == \"test\"`"),
            Suite::CrVal => ("CR val", "`cr_val`", "all"),
            Suite::CrTest => ("CR test", "`cr_test`", "all"),
        };
        let count = manifest.suites.get(suite.name()).copied().unwrap_or(0);
        [title.to_owned(), split.to_owned(), filter.to_owned(), number(count)]
    });
    let settings = &manifest.settings;
    let cap = match settings.cap {
        Some(caps) => format!(
            "Training rows have no trivial target, and are capped at {} a file and {} a commit.",
            caps.per_file, caps.per_commit
        ),
        None => "Training rows are not capped.".to_owned(),
    };
    let mut lead = format!(
        "In-repo (IR) suites hold the later commits of the training repositories, whose histories \
         are split {} in order. Cross-repo (CR) suites hold other repositories. The rules are {} \
         and the seed is {}. {cap}",
        settings.in_repo_shares,
        text(&settings.rules),
        settings.seed
    );
    if settings.rules == "paper" {
        lead += " Under these rules an edit near the top of a file makes every assertion below it \
                 new again, which repeats training rows in the IR suites: `repoquarry verify` \
                 measures how many.";
    }
    let mut blocks =
        section("## Suites", &lead, table(&["Suite", "Split of `qna`", "Filter", "Rows"], rows));
    blocks.extend(table(&["Assertions left out", "Rows"], count_rows(&manifest.dropped)));
    blocks
}

pub(super) fn labels(manifest: &Manifest) -> Vec<String> {
    let has_assertions =
        splits(manifest).iter().any(|it| matches!(it.table, Table::Qna(_) | Table::SnapshotQna(_)));
    let meanings = [
        ("id", "The row's name in files of predictions. It is the same under any seed or cap"),
        ("committed_at", "The commit's committer date, in UTC"),
        (
            "target_role",
            "What the target is: an `expected` value, an `exception`, a `container`, a whole \
             `condition`, or the `actual` value where the operands are swapped",
        ),
        ("trivial", "Whether the target is too short to learn from"),
        ("verbatim", "Whether `prefix + target` is how the file starts"),
        ("copyable", "Whether the completed line already stands earlier in the prefix"),
    ];
    let rows = meanings.map(|(column, meaning)| [format!("`{column}`"), meaning.to_owned()]);
    let lead = "These columns of each assertion show whether a model could guess or copy its \
                target. `repoquarry export` turns the rows into prompts for training and \
                evaluation, and `repoquarry score` scores a model's predictions.";
    section("## Labels", lead, table(&["Column", "Holds"], rows).filter(|_| has_assertions))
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
    let row = |step: String, count: &dyn Fn(&Funnel) -> u64| -> Vec<String> {
        [step].into_iter().chain(funnels.iter().map(|funnel| number(count(funnel)))).collect()
    };
    let mut rows = vec![row("Found".to_owned(), &|funnel| funnel.found)];
    for reason in reasons {
        rows.push(row(format!("Dropped: {}", text(reason)), &|funnel| {
            funnel.dropped.iter().filter(|(name, _)| name == reason).map(|(_, rows)| rows).sum()
        }));
    }
    rows.push(row("**Kept**".to_owned(), &|funnel| funnel.kept));
    let sources: Vec<_> = funnels.iter().map(|funnel| text(&funnel.source)).collect();
    let header: Vec<_> = ["Step"].into_iter().chain(sources.iter().map(String::as_str)).collect();
    let mut lead = "What became of each source's docstrings, step by step.".to_owned();
    if entry(manifest, Table::RejectedDocstrings).is_some() {
        lead += &format!(" `{}` has the dropped rows.", Table::RejectedDocstrings.path());
    }
    section("## Docstring funnel", &lead, table(&header, rows))
}

pub(super) fn credentials(manifest: &Manifest) -> Vec<String> {
    let lead = "These rows of the sources hold what looks like a live token or private key. Unless \
                they are also counted above as left out or dropped, they are in the tables.";
    section("## Credentials", lead, table(&["Config", "Rows"], count_rows(&manifest.credentials)))
}

pub(super) fn sources(manifest: &Manifest) -> Vec<String> {
    let known = |value: Option<&str>| text(value.unwrap_or("unknown"));
    let repositories = manifest.repositories.iter().map(|repository| {
        [
            text(&repository.id),
            known(repository.url.as_deref()),
            text(repository.commit.as_deref().unwrap_or("none")),
            known(repository.license.as_deref()),
            repository.cross_repo_split.map_or_else(String::new, |split| format!("`{split}`")),
            number(repository.rows),
            number(repository.docstrings),
            notes(repository),
        ]
    });
    let resource = |role: String, resource: &Resource| {
        [role, text(&resource.name), known(resource.revision.as_deref()), text(&resource.sha256)]
    };
    let imports = manifest
        .imports
        .iter()
        .map(|import| resource(format!("Import: {}", known(import.source.as_deref())), import));
    let tools =
        [("Tokenizer", &manifest.tokenizer), ("Embedding model", &manifest.embedding_model)];
    let tools = tools.map(|(role, tool)| tool.as_ref().map(|tool| resource(role.to_owned(), tool)));

    let header =
        ["Repository", "URL", "Commit", "Licence", "Split", "Assertions", "Docstrings", "Notes"];
    let tables = [
        table(&header, repositories),
        table(
            &["Input", "Name", "Revision", "SHA-256"],
            imports.chain(tools.into_iter().flatten()),
        ),
    ];
    let lead = "Every row keeps the licence of its source. The licences here were detected from \
                each repository's files: check them before you redistribute.";
    let tables = tables.into_iter().flatten().reduce(|first, second| first + "\n\n" + &second);
    section("## Sources", lead, tables)
}

fn notes(repository: &Repository) -> String {
    let shallow = repository.shallow.then(|| "shallow clone, so part of its history".to_owned());
    let excluded = repository.excluded.iter().map(|reason| format!("left out: {}", text(reason)));
    let skipped =
        count_rows(&repository.skipped).map(|[reason, count]| format!("{count} skipped: {reason}"));
    shallow.into_iter().chain(excluded).chain(skipped).collect::<Vec<_>>().join("; ")
}

pub(super) fn credit() -> Vec<String> {
    let credit = "## Credit\n\n\
        The assertion and snapshot tables follow the recipe of the Code2LoRA authors \
        (<https://github.com/lilianahotsko/RepoPeftData>). The docstring table follows that of the \
        Google-style docstring dataset, which builds on CodeSearchNet and \
        `juraj-juraj/python_googlestyle_docstrings`.";
    vec![credit.to_owned()]
}
