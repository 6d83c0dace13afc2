//! Pins the sources of a build.

use super::Lock;
use crate::config::Config;
use crate::corpus::Corpus;
use crate::options::Part;
use crate::sources::TOKENIZER;

impl Lock {
    /// Pins the sources. What failed or was not asked for keeps its entry.
    pub(crate) fn with_sources(&self, config: &Config, corpus: &Corpus<'_>) -> Self {
        let (mut lock, sources) = (self.clone(), &corpus.sources);
        lock.repositories.retain(|id, locked| {
            locked.retired = config.repositories.binary_search_by(|it| it.id.cmp(id)).is_err();
            !locked.retired || locked.split.is_some()
        });
        for pinned in &sources.repositories {
            let locked = lock.repositories.entry(pinned.job.id.clone()).or_default();
            (locked.request, locked.commit) = (pinned.request.clone(), pinned.job.commit.clone());
        }
        if corpus.worker.context.builds(Part::Docstrings) {
            if !sources.has_failed(TOKENIZER) {
                lock.tokenizer = sources.tokenizer.as_ref().map(|found| found.locked.clone());
            }
            lock.imports.retain(|label, _| sources.has_failed(label));
            for import in &sources.imports {
                let pins = lock.imports.entry(import.label.clone()).or_default();
                if !pins.contains(&import.resolved.locked) {
                    pins.push(import.resolved.locked.clone());
                }
            }
        }
        if let Some(found) = &sources.model {
            lock.embedding_model = Some(found.locked.clone());
        }
        lock
    }
}
