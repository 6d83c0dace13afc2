//! Finds and loads the benchmarks. A build that went on without one would look clean and not be, so
//! here a failure stops the build.

use std::path::Path;

use repoquarry_fetch::Hub;
use repoquarry_recipe::BenchmarkSource;
use repoquarry_records::{is_table, table_files};

use super::resolver::{Mode, Resolver};
use crate::benchmark::LoadedBenchmark;
use crate::error::{Error, Result};
use crate::lock::{Lock, LockedResource};
use crate::stop::{Stop, isolate};

impl Resolver<'_> {
    pub(super) fn benchmarks(&self, lock: &mut Lock) -> Result<Vec<LoadedBenchmark>> {
        let (sources, mut loaded) = (&self.environment.config.benchmarks, Vec::new());
        lock.benchmarks.retain(|name, _| sources.iter().any(|source| source.name == *name));
        for source in sources {
            match isolate(|| self.benchmark(source))? {
                Ok((benchmark, locked)) => {
                    lock.benchmarks.insert(source.name.clone(), locked);
                    loaded.push(benchmark);
                }
                Err(_) if self.mode == Mode::DryRun && self.is_fetchable(&source.location) => {}
                Err(error) => {
                    return Err(Error::Options(format!(
                        "the benchmark {}: {}",
                        source.name, error.cause
                    )));
                }
            }
        }
        Ok(loaded)
    }

    fn benchmark(
        &self,
        source: &BenchmarkSource,
    ) -> Result<(LoadedBenchmark, LockedResource), Stop> {
        let pin = self.environment.old_lock.benchmarks.get(&source.name).cloned();
        let list = |path: &Path| table_files(path).map_err(Stop::because);
        let download = |hub: &Hub, name: &str, at: Option<&str>| hub.dataset(name, at, &is_table);
        let found = self.find_files(&source.location, pin.as_slice(), &list, &download)?;
        let files = found.digests.iter().map(|(path, _)| path.as_path());
        let loaded = LoadedBenchmark::load(source, files, found.resource);
        Ok((loaded.map_err(Stop::because)?, found.locked))
    }
}
