//! Detects renames, with the same results as `git diff -M`.
//!
//! A deleted file is a possible *source* and an added file a possible *target*. As in git they are
//! matched in three rounds: by equal content, by equal file name and similar content, and by similar
//! content alone.

use std::cmp::Reverse;
use std::collections::VecDeque;

use foldhash::HashMap;

use crate::error::Result;
use crate::objects::Reader;
use crate::similarity::{IDENTICAL, Spans};
use crate::tree::{Blob, Change};

/// Two files must be at least this similar to count as a rename.
const SIMILAR: u64 = IDENTICAL / 2;
/// A file with the same name that is this similar is taken without looking at the others.
const SIMILAR_BY_NAME: u64 = IDENTICAL * 3 / 4;
/// Git's `diff.renameLimit`, squared.
const MAX_COMPARISONS: usize = 1000 * 1000;
const CANDIDATES_PER_FILE: usize = 4;

/// A change, and where the file came from if it was renamed.
#[derive(Clone, Debug)]
pub(crate) struct FileChange {
    pub change: Change,
    /// The old path, and the similarity in percent.
    pub renamed: Option<(Vec<u8>, u64)>,
}

impl FileChange {
    pub(crate) fn old_path(&self) -> &[u8] {
        self.renamed.as_ref().map_or(&self.change.path, |(path, _)| path)
    }
}

/// Merges each deletion and addition that form a rename into one change at the new path. A file
/// over `max_bytes` matches only an identical one.
pub(crate) fn detect_renames(
    reader: &Reader,
    changes: Vec<Change>,
    max_bytes: u64,
) -> Result<Vec<FileChange>> {
    let side = |pick: fn(&Change) -> Option<Blob>| -> Vec<_> {
        let files = changes.iter().enumerate();
        let lone = files.filter(|(_, change)| change.old.is_none() || change.new.is_none());
        lone.filter_map(|(index, it)| {
            Some(File { index, blob: pick(it)?, name: file_name(&it.path) })
        })
        .collect()
    };
    let mut matcher = Matcher {
        deleted: side(|change| change.old),
        added: side(|change| change.new),
        partners: vec![None; changes.len()],
    };
    if matcher.retain_unpaired() {
        matcher.match_exactly();
        matcher.match_by_content(reader, max_bytes)?;
    }
    let partners = matcher.partners;
    let pair = |(change, partner): (&Change, Option<(usize, u64)>)| match partner {
        None => Some(FileChange { change: change.clone(), renamed: None }),
        Some(_) if change.new.is_none() => None,
        Some((source, score)) => Some(FileChange {
            change: Change { old: changes[source].old, ..change.clone() },
            renamed: Some((changes[source].path.clone(), score * 100 / IDENTICAL)),
        }),
    };
    Ok(changes.iter().zip(partners).filter_map(pair).collect())
}

fn file_name(path: &[u8]) -> &[u8] {
    path.rsplit(|&byte| byte == b'/').next().unwrap_or(path)
}

#[derive(Clone, Copy)]
struct File<'a> {
    index: usize,
    blob: Blob,
    name: &'a [u8],
}

struct Matcher<'a> {
    deleted: Vec<File<'a>>,
    added: Vec<File<'a>>,
    /// For each change, the other half of its rename and their score.
    partners: Vec<Option<(usize, u64)>>,
}

impl Matcher<'_> {
    /// Removes the files that are already paired, and returns whether both sides have files left.
    fn retain_unpaired(&mut self) -> bool {
        self.deleted.retain(|file| self.partners[file.index].is_none());
        self.added.retain(|file| self.partners[file.index].is_none());
        !self.deleted.is_empty() && !self.added.is_empty()
    }

    fn pair(partners: &mut [Option<(usize, u64)>], source: usize, target: usize, score: u64) {
        if partners[source].is_none() && partners[target].is_none() {
            (partners[source], partners[target]) = (Some((target, score)), Some((source, score)));
        }
    }

    fn match_exactly(&mut self) {
        let mut by_content: HashMap<_, VecDeque<File<'_>>> = HashMap::default();
        for file in &self.deleted {
            by_content.entry(file.blob.id).or_default().push_back(*file);
        }
        for target in &self.added {
            let Some(sources) = by_content.get_mut(&target.blob.id) else { continue };
            let same_name = sources.iter().take(100).position(|it| it.name == target.name);
            if let Some(source) = sources.remove(same_name.unwrap_or(0)) {
                Self::pair(&mut self.partners, source.index, target.index, IDENTICAL);
            }
        }
    }

    fn match_by_content(&mut self, reader: &Reader, max_bytes: u64) -> Result<()> {
        let spans = |file: &File<'_>| Spans::new(reader, file.blob, max_bytes);
        if !self.retain_unpaired() {
            return Ok(());
        }
        let sources = uniquely_named(&self.deleted);
        let targets = uniquely_named(&self.added);
        for source in self.deleted.iter().filter(|file| sources[file.name].is_some()) {
            if let Some(Some(target)) = targets.get(source.name) {
                let score = spans(source)?.score(&spans(target)?, reader)?;
                if score >= SIMILAR_BY_NAME {
                    Self::pair(&mut self.partners, source.index, target.index, score);
                }
            }
        }

        if !self.retain_unpaired() || self.deleted.len() * self.added.len() > MAX_COMPARISONS {
            return Ok(());
        }
        let sources = self.deleted.iter().map(spans).collect::<Result<Vec<_>>>()?;
        let mut candidates = Vec::new();
        for target in &self.added {
            let content = spans(target)?;
            // Each source replaces the worst candidate so far. As in git, the position in this
            // array breaks ties.
            let mut best = [(None, 0); CANDIDATES_PER_FILE];
            for (source, spans) in self.deleted.iter().zip(&sources) {
                let rank = Some((spans.score(&content, reader)?, source.name == target.name));
                if let Some(worst) = best.iter_mut().min_by_key(|(rank, _)| *rank)
                    && worst.0 < rank
                {
                    *worst = (rank, source.index);
                }
            }
            let candidate = |(rank, source): (Option<_>, _)| Some((rank?, source, target.index));
            candidates.extend(best.into_iter().filter_map(candidate));
        }
        candidates.retain(|((score, _), ..)| *score >= SIMILAR);
        candidates.sort_by_key(|(rank, ..)| Reverse(*rank));
        for ((score, _), source, target) in candidates {
            Self::pair(&mut self.partners, source, target, score);
        }
        Ok(())
    }
}

/// Maps each file name to its file, or to `None` if several files have that name.
fn uniquely_named<'a>(files: &[File<'a>]) -> HashMap<&'a [u8], Option<File<'a>>> {
    let mut names = HashMap::default();
    for file in files {
        names.entry(file.name).and_modify(|only| *only = None).or_insert(Some(*file));
    }
    names
}
