//! The entry point: test files in, and the context of each of their rows out.

use std::sync::Arc;

use repoquarry_language::{Context, Contexts, Files, ReadError, TestFile, Unreadable};
use repoquarry_python::Outline;

use crate::analysis::Analysis;
use crate::module::Module;
use crate::project::{ModuleCache, Project, Reader};
use crate::ranking::Ranker;

/// Finds the context of rows. It caches the files that it has parsed, so use one resolver for all
/// the commits of a repository. The cache never changes a result.
#[derive(Default)]
pub struct Resolver {
    cache: ModuleCache,
}

impl Resolver {
    /// Finds the context of every row of `tests` among `files`. Fails only if `files` does.
    pub fn resolve<'a, F: Files + ?Sized>(
        &mut self,
        files: &mut F,
        tests: impl IntoIterator<Item = TestFile<'a>>,
    ) -> Result<Contexts, F::Error> {
        let mut reader = Reader { files, error: None };
        let mut project = Project::new(&mut reader, &mut self.cache);
        let files = tests.into_iter().map(|test| resolve_file(&mut project, &test)).collect();
        let unreadable = (project.unreadable.into_iter())
            .map(|(path, reason)| Unreadable { path, reason: reason.to_string() })
            .collect();
        reader.error.map_or(Ok(Contexts { files, unreadable }), Err)
    }
}

impl repoquarry_language::Resolver for Resolver {
    fn resolve(
        &mut self,
        files: &mut dyn Files<Error = ReadError>,
        tests: Vec<TestFile<'_>>,
    ) -> Result<Contexts, ReadError> {
        Self::resolve(self, files, tests)
    }
}

fn resolve_file(project: &mut Project<'_>, test: &TestFile<'_>) -> Vec<Context> {
    // The file is outlined once for all its rows, so later text must not affect earlier lines.
    let module = Arc::new(Module::new(Outline::without_lookahead(test.text.to_owned())));
    let mut ranker = Ranker::new(Analysis::new(project, test.path, Arc::clone(&module)), module);
    let mut in_source_order: Vec<_> = test.prefix_lens.iter().copied().enumerate().collect();
    in_source_order.sort_by_key(|&(_, prefix_len)| prefix_len);
    let mut contexts = vec![Context::default(); in_source_order.len()];
    for (row, prefix_len) in in_source_order {
        contexts[row] = ranker.context(prefix_len);
    }
    contexts
}
