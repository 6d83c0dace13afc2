//! Keeps parsed modules from one commit to the next, within a bound on memory.

use std::sync::Arc;

use foldhash::HashMap;

use crate::module::Module;

/// The bound counts bytes of source. With its parsed parts a module takes a few times as much.
const MAX_SOURCE_BYTES: usize = 16 << 20;
/// What an entry counts for besides its source, so that empty files are bounded too.
const ENTRY_BYTES: usize = 256;

/// A parsed module, or the reason why the file cannot be used.
pub(crate) type Parsed = Result<Arc<Module>, Arc<str>>;

/// Parsed modules by the version of their file. When it is full, the least recently used go.
#[derive(Default)]
pub(crate) struct ModuleCache {
    /// Each module has the value of `clock` at its last use.
    modules: HashMap<u128, (Parsed, u64)>,
    clock: u64,
    bytes: usize,
}

impl ModuleCache {
    pub(crate) fn get(&mut self, version: u128) -> Option<Parsed> {
        let (parsed, last_used) = self.modules.get_mut(&version)?;
        self.clock += 1;
        *last_used = self.clock;
        Some(parsed.clone())
    }

    pub(crate) fn insert(&mut self, version: u128, parsed: Parsed) {
        self.clock += 1;
        self.bytes += weight(&parsed);
        self.modules.insert(version, (parsed, self.clock));
    }

    /// Brings the cache back within its bound. It frees a quarter more, so that it seldom sorts.
    pub(crate) fn trim(&mut self) {
        if self.bytes <= MAX_SOURCE_BYTES {
            return;
        }
        let mut by_age: Vec<_> =
            self.modules.iter().map(|(key, (_, used))| (*used, *key)).collect();
        by_age.sort_unstable();
        for (_, version) in by_age {
            if self.bytes > MAX_SOURCE_BYTES / 4 * 3
                && let Some((parsed, _)) = self.modules.remove(&version)
            {
                self.bytes -= weight(&parsed);
            }
        }
    }
}

fn weight(parsed: &Parsed) -> usize {
    ENTRY_BYTES + parsed.as_ref().map_or(0, |module| module.outline.source().len())
}
