//! The embeddings of a history. Each diff's and file's vector is cached alone as soon as it is
//! made, so none is made twice and a kill loses one batch.

use std::collections::{HashMap, HashSet};

use half::f16;
use repoquarry_embed::{BACKEND, Model, Windows, pool_repository};
use repoquarry_extract::{File, KeptCommit, Repository};
use repoquarry_python::decode;

use super::{Summary, Vectors, Worker};
use crate::cache::{Entry, Inputs, Writer, digest};
use crate::config::WindowSettings;
use crate::event::Activity;
use crate::fault::Stop;
use crate::options::Part;

/// Enough text for each thread to have several windows of like length.
const BATCH_BYTES_PER_THREAD: usize = 32 << 10;

/// None for a file too short to have a window.
type Vector = Option<Vec<f32>>;

#[derive(Clone, Copy, PartialEq)]
enum Of {
    Diff,
    File,
}

pub(super) fn embed(
    worker: &Worker<'_>,
    model: &Model,
    repository: &Repository,
    history: &Entry<Summary>,
    activity: &Activity<'_>,
    out: &mut Writer,
) -> Result<Summary, Stop> {
    let embedder = Embedder { worker, model, repository, history };
    let mut summary = Summary::default();
    // The first pass only measures, so that progress comes with an estimate.
    let (mut done, mut total) = (0, 0);
    embedder.for_each_missing(&mut summary, |_, _, text| {
        total += text.len() as u64;
        Ok(())
    })?;
    let mut batches = [Vec::new(), Vec::new()];
    activity.progress(done, total);
    embedder.for_each_missing(&mut Summary::default(), |of, inputs, text| {
        let batch = &mut batches[of as usize];
        batch.push((inputs, text));
        let bytes: usize = batch.iter().map(|(_, text)| text.len()).sum();
        if bytes >= BATCH_BYTES_PER_THREAD * rayon::current_num_threads() {
            embedder.make(of, std::mem::take(batch))?;
            done += bytes as u64;
            activity.progress(done, total);
        }
        Ok(())
    })?;
    for (of, batch) in [Of::Diff, Of::File].into_iter().zip(batches) {
        embedder.make(of, batch)?;
    }
    embedder.pool(out)?;
    Ok(summary)
}

struct Embedder<'a> {
    worker: &'a Worker<'a>,
    model: &'a Model,
    repository: &'a Repository,
    history: &'a Entry<Summary>,
}

impl Embedder<'_> {
    /// Visits each text that has no vector yet, once.
    fn for_each_missing(
        &self,
        summary: &mut Summary,
        mut visit: impl FnMut(Of, Inputs, String) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let is_missing = |inputs: &Inputs| self.worker.cache.get::<Vector>(inputs).is_none();
        let mut seen = HashSet::new();
        for commit in self.history.records::<KeptCommit>()? {
            let commit = commit?;
            for file in self.files(&commit)?.iter().filter(|file| seen.insert(file.blob_id())) {
                let inputs = self.inputs(Of::File, &file.blob_id());
                match self.text(file)? {
                    Ok(text) if is_missing(&inputs) => visit(Of::File, inputs, text)?,
                    Ok(_) => {}
                    Err(why) => summary.skipped.add(&commit.sha, file.path(), &why),
                }
            }
            if let Some((inputs, diff)) = self.diff(commit)
                && is_missing(&inputs)
            {
                visit(Of::Diff, inputs, diff)?;
            }
        }
        Ok(())
    }

    fn make(&self, of: Of, batch: Vec<(Inputs, String)>) -> Result<(), Stop> {
        let WindowSettings { tokens, overlap, min_tokens } = self.windows(of);
        let windows = Windows::new(tokens, overlap, min_tokens).map_err(Stop::because)?;
        let texts: Vec<&str> = batch.iter().map(|(_, text)| text.as_str()).collect();
        let vectors = match of {
            Of::Diff => self
                .model
                .embed_diffs(&texts, windows)
                .map(|all| all.into_iter().map(Some).collect()),
            Of::File => self.model.embed_files(&texts, windows),
        };
        for ((inputs, _), vector) in batch.iter().zip(vectors.map_err(Stop::because)?) {
            self.worker.cache.writer(inputs)?.finish(vector)?;
        }
        Ok(())
    }

    /// Writes each commit's vectors, holding those of one commit's files at a time.
    fn pool(&self, out: &mut Writer) -> Result<(), Stop> {
        let load = |inputs: &Inputs| -> Result<Vector, Stop> {
            let gone = || Stop::because("a vector left the cache during the build; run again");
            Ok(self.worker.cache.get(inputs).ok_or_else(gone)?.summary)
        };
        let bits =
            |vector: Vec<f32>| vector.into_iter().map(|it| f16::from_f32(it).to_bits()).collect();
        let mut held: HashMap<String, Vector> = HashMap::new();
        for commit in self.history.records::<KeptCommit>()? {
            let commit = commit?;
            let files = self.files(&commit)?;
            let mut earlier = std::mem::take(&mut held);
            for file in &files {
                let id = file.blob_id();
                let vector = match earlier.remove(&id) {
                    Some(vector) => vector,
                    None if held.contains_key(&id) => continue,
                    None if self.text(file)?.is_err() => None,
                    None => load(&self.inputs(Of::File, &id))?,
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
        Ok(self
            .repository
            .files(&commit.sha, |path| path.ends_with('/') || path.ends_with(".py"))?)
    }

    /// A file's text, or why it has no vector.
    fn text(&self, file: &File) -> Result<Result<String, String>, Stop> {
        let max_bytes = self.worker.context.settings.embedding.max_file_bytes;
        Ok(match self.repository.read(file, max_bytes)?.as_deref().map(decode) {
            Some(Ok(text)) => Ok(text.into_owned()),
            Some(Err(error)) => Err(format!("not embedded: it {error}")),
            None => Err("not embedded: over the size limit".to_owned()),
        })
    }

    /// The diff as the table will have it; none when no table will.
    fn diff(&self, KeptCommit { mut diff, .. }: KeptCommit) -> Option<(Inputs, String)> {
        let context = &self.worker.context;
        if context.settings.drop_credentials {
            repoquarry_dataset::mask_credentials(&mut diff);
        }
        context.builds(Part::Qna).then(|| (self.inputs(Of::Diff, &digest(&diff)), diff))
    }

    fn windows(&self, of: Of) -> WindowSettings {
        let settings = self.worker.context.settings.embedding;
        if of == Of::Diff { settings.diff_windows } else { settings.file_windows }
    }

    fn inputs(&self, of: Of, content: &str) -> Inputs {
        let model = self.worker.context.model.as_ref().map(|tool| &tool.resource.sha256);
        Inputs::new(if of == Of::Diff { "diff vector" } else { "file vector" }, 1)
            .with("content", content)
            .with("model", (model, BACKEND))
            .with("windows", self.windows(of))
    }
}
