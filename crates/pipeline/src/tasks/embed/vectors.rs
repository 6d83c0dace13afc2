//! The embeddings of a history. Each diff's and file's vector is cached alone as soon as it is
//! made, so none is made twice and a kill loses one batch.

use std::collections::{HashMap, HashSet};

use half::f16;
use repoquarry_embed::{BACKEND, Model, Windows, pool_repository};
use repoquarry_extract::{File, KeptCommit, Repository, RuleSet};
use repoquarry_recipe::{Part, WindowSettings};
use repoquarry_screen::mask_credentials;

use super::{Vectors, back_end};
use crate::cache::{Inputs, Writer, digest, libraries};
use crate::stop::Stop;
use crate::tasks::kept_commits;
use crate::tasks::kind::{Summary, TaskResult, Workbench};

/// Enough text for each thread to have several windows of like length.
const BATCH_BYTES_PER_THREAD: usize = 32 << 10;
/// Enough text for many full batches, so that a GPU seldom waits for the next to be read.
const GPU_BATCH_BYTES: usize = 8 << 20;

/// A file that is too short to fill a window has no vector.
type Vector = Option<Vec<f32>>;

#[derive(Clone, Copy, PartialEq)]
enum TextKind {
    Diff,
    File,
}

pub(super) fn embed(bench: &Workbench<'_>, out: &mut Writer) -> Result<Summary, Stop> {
    let (model, (repository, _)) = (bench.tools.model(bench.setup)?, bench.open_repository()?);
    let (history, activity) = (bench.needed[0], bench.activity);
    let follows_paper = bench.setup.settings.extract.rules == RuleSet::Paper;
    let embedder = Embedder { bench, model, repository, history, follows_paper };
    let mut summary = Summary::default();
    // The first pass only measures, so that progress comes with an estimate.
    let (mut done, mut total) = (0, 0);
    embedder.for_each_missing(&mut summary, |_, _, text| {
        total += text.len() as u64;
        Ok(())
    })?;
    let batch_bytes = match BACKEND {
        "cpu" => BATCH_BYTES_PER_THREAD * rayon::current_num_threads(),
        _ => GPU_BATCH_BYTES,
    };
    let mut batches = [Vec::new(), Vec::new()];
    activity.reach(done, total)?;
    embedder.for_each_missing(&mut Summary::default(), |kind, inputs, text| {
        let batch = &mut batches[kind as usize];
        batch.push((inputs, text));
        let bytes: usize = batch.iter().map(|(_, text)| text.len()).sum();
        if bytes >= batch_bytes {
            embedder.make(kind, std::mem::take(batch))?;
            done += bytes as u64;
            activity.reach(done, total)?;
        }
        Ok(())
    })?;
    for (kind, batch) in [TextKind::Diff, TextKind::File].into_iter().zip(batches) {
        embedder.make(kind, batch)?;
    }
    embedder.pool(out)?;
    Ok(summary)
}

struct Embedder<'a> {
    bench: &'a Workbench<'a>,
    model: &'a Model,
    repository: &'a Repository,
    history: &'a TaskResult,
    /// Whether files are read and pooled exactly as the Code2LoRA authors do.
    follows_paper: bool,
}

impl Embedder<'_> {
    /// Visits each text that has no vector yet, once.
    fn for_each_missing(
        &self,
        summary: &mut Summary,
        mut visit: impl FnMut(TextKind, Inputs, String) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let is_missing = |inputs: &Inputs| self.bench.cache.get::<Vector>(inputs).is_none();
        let mut seen = HashSet::new();
        for commit in kept_commits(self.history)? {
            self.bench.ensure_not_cancelled()?;
            let commit = commit?;
            for file in self.files(&commit)?.iter().filter(|file| seen.insert(file.blob_id())) {
                let inputs = self.inputs(TextKind::File, &file.blob_id());
                match self.text(file)? {
                    Ok(text) if is_missing(&inputs) => visit(TextKind::File, inputs, text)?,
                    Ok(_) => {}
                    Err(why) => summary.skipped.add(&commit.sha, file.path(), &why),
                }
            }
            if let Some((inputs, diff)) = self.diff(commit)
                && is_missing(&inputs)
            {
                visit(TextKind::Diff, inputs, diff)?;
            }
        }
        Ok(())
    }

    fn make(&self, kind: TextKind, batch: Vec<(Inputs, String)>) -> Result<(), Stop> {
        self.bench.ensure_not_cancelled()?;
        let WindowSettings { tokens, overlap, min_tokens, .. } = self.windows(kind);
        let windows = Windows::new(tokens, overlap, min_tokens).map_err(Stop::because)?;
        let texts: Vec<&str> = batch.iter().map(|(_, text)| text.as_str()).collect();
        let vectors = match kind {
            TextKind::Diff => self
                .model
                .embed_diffs(&texts, windows)
                .map(|all| all.into_iter().map(Some).collect()),
            TextKind::File => self.model.embed_files(&texts, windows),
        };
        for ((inputs, _), vector) in batch.iter().zip(vectors.map_err(Stop::because)?) {
            self.bench.cache.writer(inputs)?.finish(vector)?;
        }
        Ok(())
    }

    /// Writes each commit's vectors, holding those of one commit's files at a time.
    fn pool(&self, out: &mut Writer) -> Result<(), Stop> {
        let load = |inputs: &Inputs| -> Result<Vector, Stop> {
            let gone = || Stop::because("a vector left the cache during the build; run again");
            Ok(self.bench.cache.get(inputs).ok_or_else(gone)?.summary)
        };
        let bits =
            |vector: Vec<f32>| vector.into_iter().map(|it| f16::from_f32(it).to_bits()).collect();
        let mut held: HashMap<String, Vector> = HashMap::new();
        for commit in kept_commits(self.history)? {
            self.bench.ensure_not_cancelled()?;
            let commit = commit?;
            let files = self.files(&commit)?;
            let mut earlier = std::mem::take(&mut held);
            for file in &files {
                let id = file.blob_id();
                let vector = match earlier.remove(&id) {
                    Some(vector) => vector,
                    None if held.contains_key(&id) => continue,
                    None if self.text(file)?.is_err() => None,
                    None => match load(&self.inputs(TextKind::File, &id))? {
                        // The authors count a file that is too short as zeros, unless it is empty.
                        None if self.follows_paper && self.repository.read(file, 0)?.is_none() => {
                            Some(vec![0.0; self.model.width()])
                        }
                        vector => vector,
                    },
                };
                held.insert(id, vector);
            }
            let vectors = files.iter().filter_map(|file| held[&file.blob_id()].as_deref());
            let state = bits(pool_repository(self.model.width(), vectors));
            let diff = self.diff(commit).map(|(inputs, _)| load(&inputs)).transpose()?;
            out.push(&Vectors { diff: bits(diff.flatten().unwrap_or_default()), state })?;
        }
        Ok(())
    }

    fn files(&self, commit: &KeptCommit) -> Result<Vec<File>, Stop> {
        Ok(self.repository.files(&commit.sha, |path| match path.strip_suffix('/') {
            Some(folder) => !self.bench.rules.closed_folders().contains(folder),
            None => self.bench.rules.language_of(path).is_some(),
        })?)
    }

    /// Returns a file's text, or why it has no vector.
    fn text(&self, file: &File) -> Result<Result<String, String>, Stop> {
        let max_bytes = self.bench.setup.settings.embedding.max_file_bytes;
        let language = self.bench.rules.language_of(file.path()).unwrap_or_default();
        let whole = self.repository.read(file, max_bytes)?;
        let bytes = whole.as_deref().map(|it| language.production_part(it));
        if let Some(bytes) = bytes.as_ref().filter(|_| self.follows_paper) {
            let valid = String::from_iter(bytes.utf8_chunks().map(|chunk| chunk.valid()));
            return Ok(Ok(valid.replace("\r\n", "\n").replace('\r', "\n")));
        }
        Ok(match bytes.as_deref().map(|it| language.decode(it)) {
            Some(Ok(text)) => Ok(text.into_owned()),
            Some(Err(error)) => Err(format!("not embedded: it {error}")),
            None => Err("not embedded: over the size limit".to_owned()),
        })
    }

    /// Returns the diff as the commits table will hold it, or `None` if that table is not built.
    fn diff(&self, KeptCommit { mut diff, .. }: KeptCommit) -> Option<(Inputs, String)> {
        if self.bench.setup.settings.drop_credentials {
            mask_credentials(&mut diff);
        }
        self.bench
            .setup
            .settings
            .builds(Part::Qna)
            .then(|| (self.inputs(TextKind::Diff, &digest(&diff)), diff))
    }

    fn windows(&self, kind: TextKind) -> WindowSettings {
        let settings = self.bench.setup.settings.embedding;
        if kind == TextKind::Diff { settings.diff_windows } else { settings.file_windows }
    }

    fn inputs(&self, kind: TextKind, content: &str) -> Inputs {
        let model = self.bench.setup.model.as_ref().map(|tool| &tool.resource.sha256);
        Inputs::new(
            if kind == TextKind::Diff { "diff vector" } else { "file vector" },
            1,
            libraries::EMBEDDING,
        )
        .with("content", (content, kind == TextKind::File && self.follows_paper))
        .with("model", (model, back_end()))
        .with("windows", self.windows(kind))
    }
}
