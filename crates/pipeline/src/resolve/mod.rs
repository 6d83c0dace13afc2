//! The first stage: turns the names of sources and tools into exact commits and files on disk, and
//! pins those in the lock file. This is where a build uses the network.

mod benchmarks;
mod files;
mod imports;
mod repositories;
mod repository;
mod resolver;
mod tools;

use repoquarry_dataset::{Failure, Resource};
use repoquarry_recipe::Part;

pub(crate) use self::resolver::Mode;
use self::resolver::{Resolution, Resolver};
use crate::benchmark::LoadedBenchmark;
use crate::environment::Environment;
use crate::error::Result;
use crate::lock::Lock;
use crate::setup::Setup;
use crate::source::Source;

/// All that a build has to work with.
pub(crate) struct Sources {
    pub setup: Setup,
    /// The repositories in order of id, and then the files of the imports.
    pub found: Vec<Source>,
    /// The imports that those files belong to.
    pub imports: Vec<Resource>,
    pub benchmarks: Vec<LoadedBenchmark>,
    /// What could not be had.
    pub failures: Vec<Failure>,
}

/// Returns the sources, and the lock file with them pinned in it. Whatever failed, or was not asked
/// for this time, keeps the entry that it had.
pub(crate) fn resolve(environment: &Environment<'_>, mode: Mode) -> Result<(Sources, Lock)> {
    let resolver = Resolver { environment, mode };
    let mut resolution = Resolution::starting_from(environment.old_lock.clone());
    resolution.lock.retire_unlisted(environment.config);

    let benchmarks = resolver.benchmarks(&mut resolution.lock)?;
    let setup = resolver.tools(&mut resolution)?;
    let (mut repositories, mut files, mut imports) = Default::default();
    if setup.settings.builds(Part::Docstrings) {
        (imports, files) = resolver.imports(&mut resolution)?;
    }
    if !setup.settings.only.is_empty() {
        repositories = resolver.repositories(&mut resolution)?;
    }

    let Resolution { lock, failures, unfetched } = resolution;
    environment.old_lock.ensure_unchanged_if_locked(&lock, environment.config)?;
    let found = [unfetched, repositories, files].into_iter().flatten().collect();
    Ok((Sources { setup, found, imports, benchmarks, failures }, lock))
}
