//! Finds the code that a test uses.

use std::sync::Arc;

use crate::{Definition, Files};

/// Why a file could not be read.
pub type ReadError = Box<dyn std::error::Error + Send + Sync>;

/// Finds the context of rows. One resolver serves all the commits of a repository, so it may keep
/// a cache, as long as that never changes a result.
pub trait Resolver: Send {
    /// Finds the context of every row of `tests` among `files`. It fails only if `files` does.
    fn resolve(
        &mut self,
        files: &mut dyn Files<Error = ReadError>,
        tests: Vec<TestFile<'_>>,
    ) -> Result<Contexts, ReadError>;
}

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
pub struct Contexts {
    /// For each test file, the context of each row. Both are in the order of the input.
    pub files: Vec<Vec<Context>>,
    /// The files that a row needed and that cannot be used, sorted by path.
    pub unreadable: Vec<Unreadable>,
}

/// A file that is too large or cannot be decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    /// Its path.
    pub path: String,
    /// The cause, as a clause such as `it is not valid utf-8`.
    pub reason: String,
}
