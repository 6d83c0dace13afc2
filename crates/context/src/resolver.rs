//! The entry point: test files in, and the context of each of their rows out.

use std::sync::Arc;

use repoquarry_python::Outline;

use crate::analysis::Analysis;
use crate::cache::ModuleCache;
use crate::definition::Definition;
use crate::files::Files;
use crate::module::Module;
use crate::project::{Project, Reader};
use crate::ranking::Ranker;

/// The definitions that one row's test uses, most useful first.
pub type Context = Arc<[Arc<Definition>]>;

/// A test file and the rows in it that need context.
#[derive(Clone, Debug)]
pub struct TestFile<'a> {
    /// Its path among the [`Files`]. The file at this path is never read.
    pub path: &'a str,
    /// Its decoded text, at least as far as the last row's target.
    pub text: &'a str,
    /// For each row, the length in bytes of the text before its target.
    pub prefix_lens: Vec<usize>,
}

/// The result of [`Resolver::resolve`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contexts {
    /// For each test file, the context of each row. Both are in the order of the input.
    pub files: Vec<Vec<Context>>,
    /// The files that a row needed and that cannot be used, sorted by path.
    pub unreadable: Vec<Unreadable>,
}

/// A file that is too large or cannot be decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unreadable {
    /// Its path.
    pub path: String,
    /// The cause, as a clause such as `it is not valid utf-8`.
    pub reason: String,
}

/// Finds the context of rows. It caches the files that it has parsed, so use one resolver for all
/// the commits of a repository. The cache never changes a result.
#[derive(Default)]
pub struct Resolver {
    cache: ModuleCache,
}

impl Resolver {
    /// This number changes whenever a rule or a serialised form does. Include it in the key of any
    /// cache of results.
    pub const VERSION: u32 = 1;

    /// Finds the context of every row of `tests` among `files`. Fails only if `files` does.
    pub fn resolve<'a, F: Files>(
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
    project.trim_cache();
    contexts
}
