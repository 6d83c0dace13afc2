//! The card's sections on where the rows and the recipes come from.

use repoquarry_text::number;

use super::markdown::{section, table, text};
use crate::{Manifest, Repository, Resource};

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
                each repository's licence files and packaging: check them before you redistribute.";
    let tables = tables.into_iter().flatten().reduce(|first, second| first + "\n\n" + &second);
    section("## Sources", lead, tables)
}

fn notes(repository: &Repository) -> String {
    let shallow = repository.shallow.then(|| "shallow clone, so part of its history".to_owned());
    let excluded = repository.excluded.iter().map(|reason| format!("left out: {}", text(reason)));
    let skipped = repository
        .skipped
        .iter()
        .map(|(why, &count)| format!("{} skipped: {}", number(count), text(why)));
    let others = repository.license_problem.iter().chain(&repository.why_empty).map(|it| text(it));
    let others = others.chain(repository.notes_on_folders().map(|it| text(&it)));
    shallow.into_iter().chain(excluded).chain(others).chain(skipped).collect::<Vec<_>>().join("; ")
}

pub(super) fn credit() -> Vec<String> {
    let credit = "## Credit\n\n\
        The assertion and snapshot tables follow the recipe of the Code2LoRA authors \
        (<https://github.com/lilianahotsko/RepoPeftData>). The docstring table follows that of the \
        Google-style docstring dataset, which builds on CodeSearchNet and \
        `juraj-juraj/python_googlestyle_docstrings`.";
    vec![credit.to_owned()]
}
