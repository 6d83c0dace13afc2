//! Finds the files of each import.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use repoquarry_dataset::Resource;
use repoquarry_fetch::Hub;
use repoquarry_recipe::ImportSource;

use super::files::{FoundFiles, last_part};
use super::resolver::{Attempt, FETCHES_AT_ONCE, Resolution, Resolver};
use crate::error::Result;
use crate::source::{Fetch, ImportFile, Source};
use crate::stop::Stop;
use crate::threads;

impl Resolver<'_> {
    /// Returns the imports, sorted by label and content, and a source for each of their files.
    pub(super) fn imports(
        &self,
        resolution: &mut Resolution,
    ) -> Result<(Vec<Resource>, Vec<Source>)> {
        let attempts = threads::map(FETCHES_AT_ONCE, &self.environment.config.imports, |import| {
            let is_fetchable = self.is_fetchable(&import.location);
            Ok((import, self.attempt(&import.label, is_fetchable, || self.import(import))?))
        })?;
        let (mut found, mut failed, mut absent) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for (import, attempt) in attempts {
            match attempt {
                Attempt::Found(files) => found.push((import, files)),
                Attempt::Unfetched => {
                    absent.insert(&import.label);
                    let label = import.label.clone();
                    let file = ImportFile { label, fetch: Fetch::MISSING, ..Default::default() };
                    resolution.unfetched.push(Source::Import(file));
                }
                Attempt::Failed(failure) => {
                    failed.insert(&import.label);
                    resolution.failures.push(failure);
                }
            }
        }
        // The imports under one label are used together or not at all.
        found.retain(|(import, _)| !failed.contains(&import.label));
        found.sort_by_cached_key(|(it, files)| (it.label.clone(), files.resource.sha256.clone()));

        let pins = &mut resolution.lock.imports;
        pins.retain(|label, _| failed.contains(label) || absent.contains(label));
        let (mut resources, mut sources) = (Vec::new(), Vec::new());
        for (import, files) in found {
            sources.extend(files.digests.iter().map(|file| source_of(import, &files.path, file)));
            let pins = pins.entry(import.label.clone()).or_default();
            if !pins.contains(&files.locked) {
                pins.push(files.locked);
            }
            resources.push(files.resource);
        }
        Ok((resources, sources))
    }

    fn import(&self, import: &ImportSource) -> Result<FoundFiles, Stop> {
        let pins = self.environment.old_lock.imports.get(&import.label);
        let list = |path: &Path| {
            let mut files = repoquarry_records::table_files(path).map_err(Stop::because)?;
            // A folder to import may hold this build's own output.
            let out = &self.environment.config.out;
            files.retain(|file| !file.starts_with(out) || path.starts_with(out));
            Ok(files)
        };
        let download = |hub: &Hub, name: &str, revision: Option<&str>| {
            hub.dataset(name, revision, &|path| is_wanted(name, path))
        };
        let pins = pins.map_or(&[][..], Vec::as_slice);
        let mut files = self.find_files(&import.location, pins, &list, &download)?;
        files.resource.source = Some(import.label.clone());
        Ok(files)
    }
}

fn source_of(import: &ImportSource, root: &Path, (path, sha256): &(PathBuf, String)) -> Source {
    let within = path.strip_prefix(root).ok().filter(|rest| *rest != "");
    Source::Import(ImportFile {
        label: import.label.clone(),
        name: within.map_or_else(|| last_part(path), |it| it.to_string_lossy().into_owned()),
        path: path.clone(),
        sha256: sha256.clone(),
        columns: import.columns.clone(),
        fetch: Fetch::None,
    })
}

/// CodeSearchNet has a folder for each of six languages, and one that repeats them all.
fn is_wanted(dataset: &str, path: &str) -> bool {
    let is_other = |folder| ["all", "go", "java", "javascript", "php", "ruby"].contains(&folder);
    repoquarry_records::is_table(path)
        && !(dataset.ends_with("code_search_net") && path.split('/').any(is_other))
}
