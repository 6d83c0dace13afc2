//! Finds the context of rows, by showing the resolver the files of their commit.
//!
//! Only the trees and blobs that a row needs are read. Trees are cached by id, so from one commit
//! to the next only the folders that changed are read again.

use std::sync::Arc;

use foldhash::HashMap;
use gix::ObjectId;
use repoquarry_language::{Context, Entry, Files, ReadError, Resolver};
use repoquarry_languages::AnyLanguage;
use xxhash_rust::xxh3::xxh3_128;

use crate::checkpoint::Skipped;
use crate::error::{Error, Result};
use crate::kept::TestFile;
use crate::objects::Reader;
use crate::repository::{Repository, object_id};
use crate::rules::Rules;
use crate::tree::{entries, path_text, regular_file};

/// The cache of trees is emptied when its folders have this many entries in all.
const MAX_CACHED_ENTRIES: usize = 100_000;

/// Finds the definitions that the rows of a repository use. It caches what it has parsed, so keep
/// one for the whole history and give it the commits in order. The cache never changes a result.
pub struct ContextFinder<'a> {
    repository: &'a Repository,
    rules: &'a Rules,
    resolvers: Vec<(AnyLanguage, Box<dyn Resolver>)>,
    trees: TreeCache,
}

impl<'a> ContextFinder<'a> {
    /// Creates a finder that ignores the vendored folders of `rules`, and keeps to its limit on the
    /// size of a file.
    pub fn new(repository: &'a Repository, rules: &'a Rules) -> Self {
        let resolvers =
            rules.languages.iter().filter_map(|&it| Some((it, it.resolver()?))).collect();
        Self { repository, rules, resolvers, trees: TreeCache::default() }
    }

    /// The context of each row of each of `files`, in their order, as it was at `commit`.
    ///
    /// `files` come from a [`KeptCommit`](crate::KeptCommit) or from
    /// [`Repository::assertions_at`]. A file that a row needs and that is too large or cannot be
    /// decoded is counted in `skipped`, once for each call.
    pub fn find(
        &mut self,
        commit: &str,
        files: &[TestFile],
        skipped: &mut Skipped,
    ) -> Result<Vec<Vec<Context>>> {
        let Self { repository, rules, resolvers, trees } = self;
        let mut found =
            Vec::from_iter(files.iter().map(|it| vec![Context::default(); it.rows.len()]));
        for (language, resolver) in resolvers {
            let own = files.iter().zip(&mut found).filter(|(file, _)| language.owns(&file.path));
            let (own, places): (Vec<_>, Vec<_>) = own.unzip();
            let tests = own.iter().map(|file| repoquarry_language::TestFile {
                path: &file.path,
                text: &file.text,
                prefix_lens: file.rows.iter().map(|row| row.prefix_len).collect(),
            });
            let contexts = repository.objects.with_reader(|reader| {
                let root = repository.commit(reader, object_id(commit)?)?.tree;
                let resolved = resolver
                    .resolve(&mut CommitFiles { reader, rules, trees, root }, tests.collect());
                resolved.map_err(|error| {
                    error.downcast().map_or_else(|it| Error::damaged("a file", &*it), |it| *it)
                })
            })?;
            for file in contexts.unreadable {
                skipped.add(commit, &file.path, &format!("left out of context: {}", file.reason));
            }
            places.into_iter().zip(contexts.files).for_each(|(place, rows)| *place = rows);
        }
        Ok(found)
    }
}

#[derive(Clone, Copy)]
enum Child {
    Blob(ObjectId),
    Tree(ObjectId),
}

/// The source files, the project's files and the subfolders of one tree, by name.
type Folder = HashMap<String, Child>;

#[derive(Default)]
struct TreeCache {
    folders: HashMap<ObjectId, Arc<Folder>>,
    entries: usize,
}

/// The files of one commit, without links, submodules and vendored folders.
struct CommitFiles<'a> {
    reader: &'a Reader,
    rules: &'a Rules,
    trees: &'a mut TreeCache,
    root: ObjectId,
}

impl CommitFiles<'_> {
    fn folder(&mut self, tree: ObjectId) -> Result<Arc<Folder>> {
        if let Some(folder) = self.trees.folders.get(&tree) {
            return Ok(Arc::clone(folder));
        }
        let data = self.reader.read_tree(Some(tree))?;
        let mut folder = Folder::default();
        for entry in entries(Some(tree), &data)? {
            let name = path_text(entry.filename);
            let is_read = |it: &AnyLanguage| {
                it.owns(&name) || it.conventions().project_files.contains(&&*name)
            };
            if entry.mode.is_tree() && !self.rules.is_vendored(&name) {
                folder.insert(name.into_owned(), Child::Tree(entry.oid.to_owned()));
            } else if let Some(blob) =
                regular_file(entry).filter(|_| self.rules.languages.iter().any(is_read))
            {
                folder.insert(name.into_owned(), Child::Blob(blob.id));
            }
        }
        if self.trees.entries > MAX_CACHED_ENTRIES {
            *self.trees = TreeCache::default();
        }
        self.trees.entries += 1 + folder.len();
        Ok(Arc::clone(self.trees.folders.entry(tree).or_insert(folder.into())))
    }

    fn find(&mut self, path: &str) -> Result<Option<Child>> {
        let mut found = Some(Child::Tree(self.root));
        let is_inside = |folder: &String| {
            path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        if self.rules.closed_folders().iter().any(is_inside) {
            return Ok(None);
        }
        for name in path.split('/').filter(|name| !name.is_empty()) {
            let Some(Child::Tree(tree)) = found else { return Ok(None) };
            found = self.folder(tree)?.get(name).copied();
        }
        Ok(found)
    }
}

impl Files for CommitFiles<'_> {
    type Error = ReadError;

    fn entry(&mut self, path: &str) -> Result<Option<Entry>, ReadError> {
        Ok(self.find(path)?.map(|child| match child {
            Child::Blob(id) => Entry::File { version: xxh3_128(id.as_bytes()) },
            Child::Tree(_) => Entry::Folder,
        }))
    }

    fn subfolders(&mut self, folder: &str) -> Result<Vec<String>, ReadError> {
        let Some(Child::Tree(tree)) = self.find(folder)? else { return Ok(Vec::new()) };
        let folder = self.folder(tree)?;
        let subfolders = folder.iter().filter(|(_, child)| matches!(child, Child::Tree(_)));
        Ok(subfolders.map(|(name, _)| name.clone()).collect())
    }

    fn files(&mut self, folder: &str) -> Result<Vec<String>, ReadError> {
        let Some(Child::Tree(tree)) = self.find(folder)? else { return Ok(Vec::new()) };
        let folder = self.folder(tree)?;
        Ok(folder
            .iter()
            .filter(|it| matches!(it.1, Child::Blob(_)))
            .map(|it| it.0.clone())
            .collect())
    }

    fn read(&mut self, path: &str) -> Result<Option<Vec<u8>>, ReadError> {
        let Some(Child::Blob(id)) = self.find(path)? else { return Ok(None) };
        let mut content = self.reader.read_blob_within(id, self.rules.limits.file_bytes)?;
        if let Some(content) = content.as_mut().filter(|_| self.rules.conceals_credentials) {
            repoquarry_screen::conceal_credentials(content);
        }
        Ok(content)
    }
}
