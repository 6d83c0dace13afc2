//! Finds the definitions that a test uses. A name that could be several definitions gives none.

mod file;
mod names;
mod project;
mod uses;

use std::sync::Arc;

use foldhash::HashMap;
use repoquarry_language::{Contexts, Files, ReadError, Resolver, TestFile};

use self::file::File;
pub(crate) use self::project::{Project, folder_of, resolved};
use crate::engine::Grammar;

/// The cache of files is emptied at this many bytes of their text.
const MAX_CACHED_BYTES: usize = 32 << 20;

pub(crate) struct ContextFinder {
    grammar: Grammar,
    /// By path and version.
    files: HashMap<(String, u128), Arc<File>>,
}

impl ContextFinder {
    pub(crate) fn new(grammar: Grammar) -> Self {
        Self { grammar, files: HashMap::default() }
    }
}

impl Resolver for ContextFinder {
    fn resolve(
        &mut self,
        files: &mut dyn Files<Error = ReadError>,
        tests: Vec<TestFile<'_>>,
    ) -> Result<Contexts, ReadError> {
        if self.files.values().map(|it| it.text.len()).sum::<usize>() > MAX_CACHED_BYTES {
            self.files.clear();
        }
        let mut project = Project::new(self.grammar, files, &mut self.files);
        let files = tests.iter().map(|test| uses::of_rows(&mut project, test)).collect();
        Ok(Contexts { files, unreadable: project.finish()? })
    }
}
