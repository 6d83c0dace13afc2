//! The modules of a project at one commit, and the folders in which imports find them.
//!
//! A *root* is a folder that would be on Python's `sys.path`. Nothing is run, so roots are those that
//! the project declares, and guesses from its folders. A module's *stem* is its path without `.py` or `/__init__.py`.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use repoquarry_python::{Outline, decode};

use crate::files::{folders_above, join};
use crate::layout::{Layout, PROJECT_FILES};
use crate::module::Module;
use crate::syntax::Name;
use crate::{Entry, Files};

/// Folders with these names hold the packages of the project around them.
const SOURCE_FOLDERS: [&str; 3] = ["src", "lib", "python"];
/// Sibling projects are sought this far below the top, as in `packages/core/src`.
const MAX_ROOT_DEPTH: usize = 3;
/// The search for sibling projects looks into at most this many folders.
const MAX_ROOTS: usize = 500;

/// The cache counts bytes of source. With its parsed parts a module takes a few times as much.
const MAX_CACHED_BYTES: u64 = 16 << 20;

/// A parsed module, or the reason why the file cannot be used.
type Parsed = Result<Arc<Module>, Arc<str>>;

/// Keeps parsed modules from one commit to the next, by the version of their file, and the latest
/// version of each of the project's files.
pub(crate) struct ModuleCache(
    quick_cache::unsync::Cache<u128, Parsed, SourceBytes>,
    HashMap<&'static str, (u128, Arc<Layout>)>,
);

impl Default for ModuleCache {
    fn default() -> Self {
        Self(
            quick_cache::unsync::Cache::with_weighter(MAX_CACHED_BYTES, SourceBytes),
            HashMap::default(),
        )
    }
}

struct SourceBytes;

impl quick_cache::Weighter<u128, Parsed> for SourceBytes {
    fn weight(&self, _: &u128, parsed: &Parsed) -> u64 {
        256 + parsed.as_ref().map_or(0, |module| module.outline.source().len() as u64)
    }
}

/// [`Files`] for the analysis, which has no use for errors. A failed read looks like a missing
/// file, and the first error is kept for the caller.
pub(crate) struct Reader<'a, F: Files + ?Sized> {
    pub files: &'a mut F,
    pub error: Option<F::Error>,
}

/// The methods of [`Reader`], so that the analysis need not be generic.
pub(crate) trait InfallibleFiles {
    fn entry(&mut self, path: &str) -> Option<Entry>;
    fn subfolders(&mut self, folder: &str) -> Vec<String>;
    /// Returns `None` after an error, and `Some(None)` for a file that is too large.
    fn read(&mut self, path: &str) -> Option<Option<Vec<u8>>>;
}

impl<F: Files + ?Sized> Reader<'_, F> {
    fn attempt<T>(&mut self, read: impl FnOnce(&mut F) -> Result<T, F::Error>) -> Option<T> {
        if self.error.is_some() {
            return None;
        }
        read(self.files).map_err(|error| self.error = Some(error)).ok()
    }
}

impl<F: Files + ?Sized> InfallibleFiles for Reader<'_, F> {
    fn entry(&mut self, path: &str) -> Option<Entry> {
        self.attempt(|files| files.entry(path))?
    }

    fn subfolders(&mut self, folder: &str) -> Vec<String> {
        self.attempt(|files| files.subfolders(folder)).unwrap_or_default()
    }

    fn read(&mut self, path: &str) -> Option<Option<Vec<u8>>> {
        self.attempt(|files| files.read(path))
    }
}

pub(crate) struct Project<'a> {
    files: &'a mut dyn InfallibleFiles,
    cache: &'a mut ModuleCache,
    pub layouts: Arc<[Arc<Layout>]>,
    /// The roots for the files of each folder.
    roots: HashMap<String, Arc<[String]>>,
    /// For each name, the folders outside any package that have a subfolder of that name.
    distant_roots: Option<HashMap<String, Vec<String>>>,
    /// The files that were needed and cannot be used, each with the reason.
    pub unreadable: BTreeMap<String, Arc<str>>,
}

impl<'a> Project<'a> {
    pub(crate) fn new(files: &'a mut dyn InfallibleFiles, cache: &'a mut ModuleCache) -> Self {
        let (roots, unreadable) = Default::default();
        let layouts = PROJECT_FILES.into_iter().filter_map(|name| {
            let Entry::File { version } = files.entry(name)? else { return None };
            if cache.1.get(name).is_none_or(|cached| cached.0 != version) {
                let layout = Layout::parse(name, &decode(&files.read(name)??).ok()?);
                cache.1.insert(name, (version, layout.into()));
            }
            Some(Arc::clone(&cache.1[name].1))
        });
        Self { layouts: layouts.collect(), files, cache, roots, distant_roots: None, unreadable }
    }

    pub(crate) fn module(&mut self, path: &str) -> Option<Arc<Module>> {
        let Entry::File { version } = self.files.entry(path)? else { return None };
        let parsed = match self.cache.0.get(&version).cloned() {
            Some(parsed) => parsed,
            None => {
                let parsed = parse(self.files.read(path)?);
                self.cache.0.insert(version, parsed.clone());
                parsed
            }
        };
        parsed.map_err(|reason| self.unreadable.insert(path.to_owned(), reason)).ok()
    }

    /// The file of the module at `stem`. As in Python, a package wins over a single file.
    pub(crate) fn file_of(&mut self, stem: &str) -> Option<String> {
        [join(stem, "__init__.py"), [stem, ".py"].concat()].into_iter().find(|it| self.is_file(it))
    }

    pub(crate) fn is_folder(&mut self, path: &str) -> bool {
        self.files.entry(path) == Some(Entry::Folder)
    }

    fn is_file(&mut self, path: &str) -> bool {
        matches!(self.files.entry(path), Some(Entry::File { .. }))
    }

    fn is_package(&mut self, folder: &str) -> bool {
        self.is_file(&join(folder, "__init__.py"))
    }

    /// The stem of the module that an absolute import in the file `importer` names. As in Python,
    /// a folder without `__init__.py` is a namespace package, and counts only if no root has a
    /// regular module.
    pub(crate) fn find_absolute(&mut self, importer: &str, parts: &[Name]) -> Option<String> {
        let relative = parts.join("/");
        let mut stems: Vec<_> =
            self.roots(importer).iter().map(|root| join(root, &relative)).collect();
        // The importer's own folder comes first, as pytest and scripts have it, but no other guess does.
        let own_folder =
            folders_above(importer).next().is_some_and(|it| stems[0] == join(it, &relative));
        let declared =
            self.layouts.iter().flat_map(|it| &it.folders).filter_map(|(package, folder)| {
                Some(
                    parts
                        .strip_prefix(&package.parts[..])?
                        .iter()
                        .fold(folder.clone(), |it, part| join(&it, part)),
                )
            });
        stems.splice(usize::from(own_folder)..usize::from(own_folder), declared);
        let near = stems.len();
        if let Some(stem) = stems.iter().find(|stem| self.file_of(stem).is_some()) {
            return Some(stem.clone());
        }
        let distant = self.distant_roots(parts.first()?);
        stems.extend(distant.iter().map(|root| join(root, &relative)));
        let regular = stems[near..].iter().find(|stem| self.file_of(stem).is_some());
        regular.or_else(|| stems.iter().find(|stem| self.is_folder(stem))).cloned()
    }

    /// The roots for a file, nearest first: each folder above it that is not a package, followed
    /// by its source folders. The top is always a root.
    fn roots(&mut self, file: &str) -> Arc<[String]> {
        let own_folder = folders_above(file).next().unwrap_or_default();
        if let Some(roots) = self.roots.get(own_folder) {
            return Arc::clone(roots);
        }
        let mut roots = Vec::new();
        for folder in folders_above(file) {
            if folder.is_empty() || !self.is_package(folder) {
                roots.push(folder.to_owned());
                let source_folders = SOURCE_FOLDERS.map(|name| join(folder, name));
                roots.extend(source_folders.into_iter().filter(|path| self.is_folder(path)));
            }
        }
        Arc::clone(self.roots.entry(own_folder.to_owned()).or_insert(roots.into()))
    }

    /// The roots anywhere in the project that have a folder called `package`, shallowest first.
    fn distant_roots(&mut self, package: &str) -> Vec<String> {
        if self.distant_roots.is_none() {
            self.distant_roots = Some(self.find_distant_roots());
        }
        self.distant_roots
            .as_ref()
            .and_then(|roots| roots.get(package))
            .cloned()
            .unwrap_or_default()
    }

    fn find_distant_roots(&mut self) -> HashMap<String, Vec<String>> {
        let mut roots: HashMap<String, Vec<String>> = HashMap::default();
        let mut queue = std::collections::VecDeque::from([(String::new(), 0)]);
        for _ in 0..MAX_ROOTS {
            let Some((root, depth)) = queue.pop_front() else { break };
            let mut names = self.files.subfolders(&root);
            names.sort_unstable();
            for name in names.into_iter().filter(|name| !name.starts_with('.')) {
                let folder = join(&root, &name);
                if depth < MAX_ROOT_DEPTH && !self.is_package(&folder) {
                    queue.push_back((folder, depth + 1));
                }
                roots.entry(name).or_default().push(root.clone());
            }
        }
        roots
    }
}

fn parse(content: Option<Vec<u8>>) -> Parsed {
    let content = content.ok_or("it is over the size limit")?;
    let text = decode(&content).map_err(|error| format!("it {error}"))?;
    Ok(Arc::new(Module::new(Outline::new(text.into_owned()))))
}
