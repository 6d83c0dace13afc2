//! Finds the files of an import, tokenizer or model, and takes their digests.

use std::path::{Path, PathBuf};

use repoquarry_dataset::{Resource, sha256_file};
use repoquarry_disk::At;
use repoquarry_fetch::{Download, Hub};
use repoquarry_recipe::Location;

use super::resolver::Resolver;
use crate::cache::digest;
use crate::environment::Environment;
use crate::lock::LockedResource;
use crate::setup::Tool;
use crate::stop::Stop;

/// Downloads a name on the hub at a revision.
type Downloader = dyn Fn(&Hub, &str, Option<&str>) -> repoquarry_fetch::Result<Download>;

/// The files of an import, tokenizer or model.
#[derive(Debug)]
pub(super) struct FoundFiles {
    /// Their folder, or the only file.
    pub path: PathBuf,
    /// Each file with its SHA-256.
    pub digests: Vec<(PathBuf, String)>,
    /// What the manifest says about them.
    pub resource: Resource,
    /// What the lock file says about them.
    pub locked: LockedResource,
}

impl FoundFiles {
    pub(super) fn tool(&self) -> Tool {
        Tool { path: self.path.clone(), resource: self.resource.clone(), is_unfetched: false }
    }
}

impl Resolver<'_> {
    /// Lists local files with `list`, or gets them from the hub with `download`. If one of `pins` is
    /// for the same name on the hub, the files must be the ones that it recorded.
    pub(super) fn find_files(
        &self,
        location: &Location,
        pins: &[LockedResource],
        list: &dyn Fn(&Path) -> Result<Vec<PathBuf>, Stop>,
        download: &Downloader,
    ) -> Result<FoundFiles, Stop> {
        let Environment { config, watcher, cache, .. } = self.environment;
        let (mut resource, mut locked, mut pin) =
            (Resource::default(), LockedResource::default(), None);
        let (path, files);
        match location {
            Location::Local(local) => {
                (resource.name, files, path) = (last_part(local), list(local)?, local.clone())
            }
            Location::Sample => {
                path = repoquarry_sample::tokenizer(&cache.sample()).at(&cache.sample())?;
                (resource.name, files) = ("sample".to_owned(), list(&path)?);
            }
            Location::Hub { name, revision } => {
                let _activity =
                    (!self.is_offline()).then(|| watcher.start(format!("fetch {name}")));
                (locked.name, locked.rev) = (Some(name.clone()), revision.clone());
                let is_same =
                    |it: &&LockedResource| (&it.name, &it.rev) == (&locked.name, &locked.rev);
                pin = pins.iter().find(is_same).filter(|_| !config.update);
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
        Ok(FoundFiles { path, digests: files, resource, locked })
    }
}

pub(super) fn last_part(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
