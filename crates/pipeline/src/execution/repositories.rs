//! Finds the repositories of some rows on disk, and fetches those that lack a row's commit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use repoquarry_disk::At;
use repoquarry_fetch::{Mirror, Remote, unbundle};
use repoquarry_judge::Question;
use repoquarry_progress::Watcher;
use repoquarry_recipe::{Config, Place};

use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::threads;

/// Returns the path of each repository, by its id. A flag wins over the manifest's URL.
pub(super) fn find(
    config: &Config,
    questions: &[Question],
    urls: &BTreeMap<String, String>,
    cache: &Cache,
    watcher: &dyn Watcher,
) -> Result<BTreeMap<String, PathBuf>> {
    let mut commits = BTreeMap::<&str, BTreeSet<&str>>::new();
    questions
        .iter()
        .for_each(|it| _ = commits.entry(&it.repo_id).or_default().insert(&it.commit_sha));
    let place = |id: &str| {
        let given = config.repositories.iter().find(|it| it.id == id).map(|it| it.place.clone());
        // A dataset from elsewhere must not point at this machine's files.
        given.or_else(|| {
            urls.get(id)
                .and_then(|url| Remote::parse(url))
                .filter(|it| !it.is_local())
                .map(Place::Remote)
        })
    };
    let unknown = Vec::from_iter(commits.keys().filter(|id| place(id).is_none()));
    if let Some(first) = unknown.first() {
        return Err(Error::Options(format!(
            "no URL is known for {} of the repositories, such as {first}; give each as --repo {first}=PATH, or list them for --repos-from",
            unknown.len()
        )));
    }
    let locate = |(id, commits): (&str, BTreeSet<&str>)| {
        let path = match place(id) {
            Some(Place::Local(path)) => {
                unbundle(&path, &cache.clones()).map_err(Error::Fetch)?.unwrap_or(path)
            }
            Some(Place::Remote(remote)) => {
                let mirror = Mirror::new(&cache.clones(), &remote);
                for commit in commits
                    .into_iter()
                    .filter(|it| !mirror.has_commit(it) && config.may_reach(&remote))
                {
                    match mirror.fetch_watched(Some(commit), &watcher.start(format!("fetch {id}")))
                    {
                        Ok(_) | Err(repoquarry_fetch::Error::NoSuchRevision { .. }) => {}
                        Err(repoquarry_fetch::Error::Cancelled) => return Err(Error::Cancelled),
                        Err(error) => {
                            return Err(Error::Options(format!(
                                "{error}; or give a clone as --repo {id}=PATH"
                            )));
                        }
                    }
                }
                mirror.path().to_owned()
            }
            _ => {
                let samples =
                    repoquarry_sample::repositories(&cache.sample()).at(&cache.sample())?;
                samples.into_iter().find(|it| it.0 == id).unwrap_or_default().1
            }
        };
        cache.note_use_of_repository(&path);
        Ok((id.to_owned(), path))
    };
    Ok(threads::map(config.jobs, commits, locate)?.into_iter().collect())
}
