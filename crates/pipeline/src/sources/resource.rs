//! Finds the files of an import, tokenizer or model, and takes their digests.

use std::path::{Path, PathBuf};

use repoquarry_dataset::{Resource, sha256_file};
use repoquarry_fetch::{Download, Hub};
use repoquarry_filters::Tokenizer;

use super::Resolver;
use crate::cache::digest;
use crate::config::{ImportSource, Location};
use crate::error::At;
use crate::event::Activity;
use crate::fault::Stop;
use crate::lock::LockedResource;
use crate::sample;
use crate::tasks::{ImportJob, Tool};

/// Downloads a name at a revision.
type Fetch = dyn Fn(&Hub, &str, Option<&str>) -> repoquarry_fetch::Result<Download>;

/// Files on disk, with their digests.
#[derive(Debug)]
pub(crate) struct Resolved {
    /// Their folder, or the only file.
    path: PathBuf,
    files: Vec<(PathBuf, String)>,
    pub resource: Resource,
    pub locked: LockedResource,
}

#[derive(Debug)]
pub(crate) struct Import {
    pub label: String,
    pub resolved: Resolved,
    pub jobs: Vec<ImportJob>,
}

impl Resolved {
    pub(crate) fn tool(&self) -> Tool {
        Tool { path: self.path.clone(), resource: self.resource.clone() }
    }
}

impl Resolver<'_> {
    pub(crate) fn tokenizer(&self, location: &Location) -> Result<Resolved, Stop> {
        let list = |path: &Path| Tokenizer::files(path).map_err(Stop::because);
        self.resource(location, self.lock.tokenizer.as_slice(), &list, &Hub::tokenizer)
    }

    pub(crate) fn model(&self, location: &Location) -> Result<Resolved, Stop> {
        self.resource(location, self.lock.embedding_model.as_slice(), &model_files, &Hub::model)
    }

    pub(super) fn import(&self, source: &ImportSource) -> Result<Import, Stop> {
        let locked = self.lock.imports.get(&source.label).map_or(&[][..], Vec::as_slice);
        let list = |path: &Path| {
            let mut files = repoquarry_imports::table_files(path).map_err(Stop::because)?;
            // A folder may hold this build's own output.
            let out = &self.config.out;
            files.retain(|file| !file.starts_with(out) || path.starts_with(out));
            Ok(files)
        };
        let download = |hub: &Hub, name: &str, revision: Option<&str>| {
            hub.dataset(name, revision, &|path| is_wanted(name, path))
        };
        let mut resolved = self.resource(&source.location, locked, &list, &download)?;
        resolved.resource.source = Some(source.label.clone());
        let job = |(path, sha256): &(PathBuf, String)| {
            let within = path.strip_prefix(&resolved.path).ok().filter(|rest| *rest != "");
            ImportJob {
                label: source.label.clone(),
                name: within
                    .map_or_else(|| last_part(path), |it| it.to_string_lossy().into_owned()),
                path: path.clone(),
                sha256: sha256.clone(),
                columns: source.columns.clone(),
            }
        };
        Ok(Import {
            label: source.label.clone(),
            jobs: resolved.files.iter().map(job).collect(),
            resolved,
        })
    }

    fn resource(
        &self,
        location: &Location,
        earlier: &[LockedResource],
        list: &dyn Fn(&Path) -> Result<Vec<PathBuf>, Stop>,
        download: &Fetch,
    ) -> Result<Resolved, Stop> {
        let (mut resource, mut locked, mut pin) =
            (Resource::default(), LockedResource::default(), None);
        let (path, files);
        match location {
            Location::Local(local) => {
                (resource.name, files, path) = (last_part(local), list(local)?, local.clone())
            }
            Location::Sample => {
                path = sample::tokenizer(&self.cache.sample()).at(&self.cache.sample())?;
                (resource.name, files) = ("sample".to_owned(), list(&path)?);
            }
            Location::Hub { name, revision } => {
                let _activity = (!self.is_offline())
                    .then(|| Activity::start(self.observer, format!("fetch {name}")));
                (locked.name, locked.rev) = (Some(name.clone()), revision.clone());
                let is_same =
                    |it: &&LockedResource| (&it.name, &it.rev) == (&locked.name, &locked.rev);
                pin = earlier.iter().find(is_same).filter(|_| !self.config.update);
                let revision = pin.and_then(|pin| pin.commit.as_deref()).or(revision.as_deref());
                let download = download(&Hub::from_env(self.is_offline()), name, revision)?;
                (resource.name, resource.revision) = (name.clone(), Some(download.revision));
                (path, files) = (download.folder, download.files);
            }
        }
        let with_digest = |file: PathBuf| match sha256_file(&file) {
            Ok(sha256) => Ok((file, sha256)),
            Err(cause) => Err(Stop::because(format!("cannot read {}: {cause}", file.display()))),
        };
        let files = files.into_iter().map(with_digest).collect::<Result<Vec<_>, _>>()?;
        resource.sha256 = match &files[..] {
            [(_, only)] => only.clone(),
            files => digest(&Vec::from_iter(files.iter().map(|(_, sha256)| sha256))),
        };
        if pin.is_some_and(|pin| pin.sha256 != resource.sha256) {
            return Err(Stop::because(format!(
                "the files in {} are not those that the lock file pins; delete them and the blobs \
                 they link to, or accept them with --update",
                path.display()
            )));
        }
        (locked.commit, locked.sha256) = (resource.revision.clone(), resource.sha256.clone());
        Ok(Resolved { path, files, resource, locked })
    }
}

/// CodeSearchNet has a folder for each of six languages, and one that repeats them all.
fn is_wanted(dataset: &str, path: &str) -> bool {
    let is_other = |folder| ["all", "go", "java", "javascript", "php", "ruby"].contains(&folder);
    repoquarry_imports::is_table(path)
        && !(dataset.ends_with("code_search_net") && path.split('/').any(is_other))
}

/// The files that decide a model's vectors.
fn model_files(folder: &Path) -> Result<Vec<PathBuf>, Stop> {
    let unreadable = |cause| {
        Stop::because(format!("cannot read the model's folder {}: {cause}", folder.display()))
    };
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let path = entry.map_err(unreadable)?.path();
        let name = last_part(&path);
        if name == "config.json" || name == "tokenizer.json" || name.contains(".safetensors") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

fn last_part(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
