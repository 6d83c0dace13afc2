//! The trait through which the resolver reads files.

use std::collections::BTreeMap;
use std::convert::Infallible;

use xxhash_rust::xxh3::xxh3_128;

/// What is at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A regular file.
    File {
        /// A number that identifies the content, such as its hash. Files with the same version
        /// are parsed only once, whatever their paths.
        version: u128,
    },
    /// A folder.
    Folder,
}

/// The files of a project at one moment. Paths are relative to its top and use `/`. The top itself
/// is the empty path.
pub trait Files {
    /// The error of a failed read.
    type Error;

    /// What is at `path`, if anything.
    fn entry(&mut self, path: &str) -> Result<Option<Entry>, Self::Error>;

    /// The names of the folders directly inside `folder`, in any order.
    fn subfolders(&mut self, folder: &str) -> Result<Vec<String>, Self::Error>;

    /// The names of the files directly inside `folder`, in any order, for the languages that need them.
    fn files(&mut self, _folder: &str) -> Result<Vec<String>, Self::Error> {
        Ok(Vec::new())
    }

    /// The content of the file at `path`, or `None` if it is too large to read.
    fn read(&mut self, path: &str) -> Result<Option<Vec<u8>>, Self::Error>;
}

/// Files in memory, as a map from path to content.
impl<T: AsRef<[u8]>> Files for BTreeMap<String, T> {
    type Error = Infallible;

    fn entry(&mut self, path: &str) -> Result<Option<Entry>, Infallible> {
        Ok(match self.get(path) {
            Some(content) => Some(Entry::File { version: xxh3_128(content.as_ref()) }),
            None => paths_inside(self, path).next().map(|_| Entry::Folder),
        })
    }

    fn subfolders(&mut self, folder: &str) -> Result<Vec<String>, Infallible> {
        let first_folder = |path: &str| Some(path.split_once('/')?.0.to_owned());
        let mut names: Vec<_> = paths_inside(self, folder).filter_map(first_folder).collect();
        names.dedup();
        Ok(names)
    }

    fn files(&mut self, folder: &str) -> Result<Vec<String>, Infallible> {
        Ok(paths_inside(self, folder).filter(|it| !it.contains('/')).map(str::to_owned).collect())
    }

    fn read(&mut self, path: &str) -> Result<Option<Vec<u8>>, Infallible> {
        Ok(self.get(path).map(|content| content.as_ref().to_vec()))
    }
}

/// The paths of all files inside `folder`, relative to it.
fn paths_inside<'a, T>(
    files: &'a BTreeMap<String, T>,
    folder: &str,
) -> impl Iterator<Item = &'a str> + use<'a, T> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    files.range(prefix.clone()..).map_while(move |(path, _)| path.strip_prefix(&prefix))
}
