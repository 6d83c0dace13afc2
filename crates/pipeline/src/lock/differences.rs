//! How two lock files differ, in words.

use std::collections::{BTreeMap, BTreeSet};

use super::{Lock, LockedRepository, LockedResource};

impl Lock {
    /// Returns one line for each source or setting that differs.
    pub(crate) fn differences(&self, new: &Self) -> Vec<String> {
        let (old, new) = (self.facts(), new.facts());
        let subjects: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        let line = |subject: &String| match (old.get(subject), new.get(subject)) {
            (Some(old), Some(new)) => {
                let changed = old.iter().zip(new).filter(|(old, new)| old != new);
                let changes =
                    changed.map(|((name, old), (_, new))| format!("{name} {old} -> {new}"));
                let changes = Vec::from_iter(changes).join(", ");
                (!changes.is_empty()).then(|| format!("{subject}: {changes}"))
            }
            (None, _) => Some(format!("{subject} is new")),
            (_, None) => Some(format!("{subject} is gone")),
        };
        subjects.into_iter().filter_map(line).collect()
    }

    /// Lists what the file records about each source or setting, as named values.
    fn facts(&self) -> BTreeMap<String, Vec<(&'static str, String)>> {
        let mut facts = BTreeMap::new();
        if let Some(draw) = &self.splits {
            let values = vec![("seed", draw.seed.clone()), ("shares", draw.shares.to_string())];
            facts.insert("the cross-repo split".to_owned(), values);
        }
        for (subject, tool) in
            [("the tokenizer", &self.tokenizer), ("the model", &self.embedding_model)]
        {
            facts.extend(
                tool.as_ref()
                    .map(|tool| (subject.to_owned(), of_resources(std::slice::from_ref(tool)))),
            );
        }
        for (label, imports) in &self.imports {
            facts.insert(format!("the import {label}"), of_resources(imports));
        }
        for (name, files) in &self.benchmarks {
            facts
                .insert(format!("the benchmark {name}"), of_resources(std::slice::from_ref(files)));
        }
        let listed = self.repositories.iter().filter(|(_, repository)| !repository.retired);
        facts.extend(listed.map(|(id, it)| (format!("the repository {id}"), of_repository(it))));
        facts
    }
}

fn of_repository(repository: &LockedRepository) -> Vec<(&'static str, String)> {
    vec![
        ("source", repository.request.source.clone()),
        ("rev", listed(&repository.request.rev)),
        ("cut-off", listed(&repository.request.before)),
        ("commit", listed(&repository.commit)),
        ("split", listed(repository.split)),
        ("roots", listed(&repository.roots)),
    ]
}

fn of_resources(all: &[LockedResource]) -> Vec<(&'static str, String)> {
    vec![
        ("name", listed(all.iter().flat_map(|it| &it.name))),
        ("rev", listed(all.iter().flat_map(|it| &it.rev))),
        ("commit", listed(all.iter().flat_map(|it| &it.commit))),
        ("digest", listed(all.iter().map(|it| &it.sha256))),
    ]
}

fn listed(values: impl IntoIterator<Item = impl ToString>) -> String {
    let values: Vec<_> = values.into_iter().map(|value| value.to_string()).collect();
    if values.is_empty() { "none".to_owned() } else { values.join(" ") }
}
