//! Works out the graph of a build without running any of it.

use crate::config::{Config, Location, Place};
use crate::corpus::Corpus;
use crate::error::Result;
use crate::event::Event;
use crate::graph::Graph;
use crate::lock::Lock;
use crate::sources::{MODEL, TOKENIZER};
use crate::tasks::{Job, Kind, RepositoryJob, Work};
use crate::write::{Group, Written};
use crate::{describe, output};

const NOT_FETCHED: &str = "it is not in the cache";

impl Graph {
    /// Adds a job's tasks after `fetches`, and returns them.
    fn add_work(
        &mut self,
        corpus: &Corpus<'_>,
        work: &Work,
        fetches: &Fetches,
        fetch: Option<usize>,
    ) -> Vec<(Kind, usize)> {
        let mut added: Vec<(Kind, usize)> = Vec::new();
        for task in &work.tasks {
            let mined = added.iter().find(|(kind, _)| *kind == Kind::Mine).map(|(_, node)| *node);
            let needs = match task.kind {
                Kind::License | Kind::Mine => [fetch, None],
                Kind::Anchor => [mined, None],
                Kind::Docstrings | Kind::Import => [fetch, fetches.tokenizer],
                Kind::Embed => [mined, fetches.model],
            };
            let name = work.name_of(task.kind);
            let reason =
                task.result.is_none().then(|| corpus.worker.cache.why_missing(&name, &task.inputs));
            added.push((task.kind, self.add(name, needs.into_iter().flatten().collect(), reason)));
        }
        added
    }
}

#[derive(Default)]
struct Fetches {
    tokenizer: Option<usize>,
    model: Option<usize>,
}

/// `corpus` is that of a dry run, in which what has yet to be fetched counts as failed.
pub(crate) fn plan(config: &Config, lock: &Lock, mut corpus: Corpus<'_>) -> Result<Graph> {
    let (mut graph, mut fetches, mut tasks) = (Graph::default(), Fetches::default(), Vec::new());
    for failure in std::mem::take(&mut corpus.sources.failures) {
        let subject = failure.subject.as_str();
        let is_repository = config.repositories.iter().any(|it| {
            it.id == subject && matches!(&it.place, Place::Remote(it) if config.may_reach(it))
        });
        if !is_repository && (config.offline || !is_on_hub(config, subject)) {
            (corpus.worker.observer)(Event::Failed { subject, cause: &failure.cause });
            corpus.sources.failures.push(failure);
            continue;
        }
        let fetch = graph.add(format!("fetch {subject}"), Vec::new(), Some(NOT_FETCHED.to_owned()));
        if is_repository {
            let (id, commit) = (subject.to_owned(), Some("unknown".to_owned()));
            let job = RepositoryJob { id, commit, path: Default::default(), shallow: Vec::new() };
            let work = corpus.worker.inspect(Job::Repository(job));
            tasks.extend(graph.add_work(&corpus, &work, &fetches, Some(fetch)));
        } else if subject == TOKENIZER {
            fetches.tokenizer = Some(fetch);
        } else if subject == MODEL {
            fetches.model = Some(fetch);
        } else {
            let reason = graph.after(&[fetch]);
            tasks.push((Kind::Import, graph.add(format!("import {subject}"), vec![fetch], reason)));
        }
    }
    for (index, work) in corpus.works.iter().enumerate() {
        let remote = corpus.sources.repositories.get(index).filter(|it| it.remote.is_some());
        let fetch = remote.map(|pinned| {
            let why =
                if config.update { "--update is set" } else { "the lock file does not pin it" };
            let reason = pinned.is_fetched.then(|| why.to_owned());
            graph.add(format!("fetch {}", pinned.job.id), Vec::new(), reason)
        });
        tasks.extend(graph.add_work(&corpus, work, &fetches, fetch));
    }
    add_assembly(&mut graph, config, lock, &corpus, &tasks)?;
    Ok(graph)
}

fn add_assembly(
    graph: &mut Graph,
    config: &Config,
    lock: &Lock,
    corpus: &Corpus<'_>,
    tasks: &[(Kind, usize)],
) -> Result<()> {
    let of = |wanted: &dyn Fn(Kind) -> bool| -> Vec<usize> {
        tasks.iter().filter(|(kind, _)| wanted(*kind)).map(|(_, node)| *node).collect()
    };
    let (context, cache) = (&corpus.worker.context, corpus.worker.cache);
    let mut new_lock = lock.with_sources(config, corpus);
    let splits = new_lock.assign_splits(config, corpus)?;
    let assignment = context.mines().then(|| {
        let needs = of(&|kind| kind == Kind::Mine);
        let drawn = |lock: &Lock, id| lock.repositories.get(id).and_then(|locked| locked.split);
        let is_new = splits.keys().any(|id| drawn(lock, id) != drawn(&new_lock, id));
        let reason = is_new.then(|| "the lock file does not have these splits".to_owned());
        graph.add("assign splits", needs.clone(), graph.after(&needs).or(reason))
    });

    let (mut groups, mut needs) = (Vec::new(), of(&|kind| kind == Kind::License));
    for group in Group::all(&context.settings) {
        let (mut reads, inputs) = (of(&|kind| group.reads(kind)), group.inputs(corpus, &splits));
        let written = cache.get::<Written>(&inputs).map(|entry| entry.summary);
        let reason = graph.after(&reads).or_else(|| match &written {
            None => Some(cache.why_missing(group.name(), &inputs)),
            Some(written) => (written.files.iter().find(|file| !output::holds(&config.out, file)))
                .map(|file| format!("{} is missing or differs", file.path)),
        });
        reads.extend(assignment);
        needs.push(graph.add(group.name(), reads, reason));
        groups.extend(written.map(|written| (group, written)));
    }
    let manifest = describe::manifest(config, corpus, &splits, groups);
    let is_stale = !output::is_described(&config.out, &manifest);
    let reason = is_stale.then(|| "the manifest, card or report is out of date".to_owned());
    graph.add("describe", needs.clone(), graph.after(&needs).or(reason));
    Ok(())
}

fn is_on_hub(config: &Config, subject: &str) -> bool {
    let imports = config.imports.iter().map(|it| (it.label.as_str(), &it.location));
    let tools = [(TOKENIZER, &config.tokenizer), (MODEL, &config.embedding_model)];
    let mut all =
        imports.chain(tools.into_iter().filter_map(|(name, it)| Some((name, it.as_ref()?))));
    all.any(|(name, location)| name == subject && matches!(location, Location::Hub { .. }))
}
