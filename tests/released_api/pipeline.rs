//! The public API of `repoquarry-pipeline` in release 0.1.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::time::Duration;

use repoquarry_dataset::Manifest;
use repoquarry_pipeline::{
    Build, Error, Event, Executor, Graph, Node, Observer, Options, Outcome, Part, RECIPE_TEMPLATE,
    Result, RuleSet, SlurmOptions, clean, run_tasks,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::AutoTraits;

signatures! {
    Build::new: fn(Options) -> Result<Build>;
    Build::embeds: fn(&Build) -> bool;
    Build::graph: fn(&Build, Observer<'_>) -> Result<Graph>;
    Build::run: fn(&Build, Observer<'_>) -> Result<Outcome>;
    Error::is_usage: fn(&Error) -> bool;
    RECIPE_TEMPLATE: &str;
    clean: fn(Option<&Path>, bool, Observer<'_>) -> Result<(PathBuf, u64)>;
    run_tasks: fn(&Path, usize, usize, Observer<'_>) -> Result<bool>;
}

structs! {
    Graph { nodes: Vec<Node> } ..;
    Node { name: String, needs: Vec<usize>, reason: Option<String> } ..;
    Options { recipe: Option<PathBuf>, repos: Vec<String>, repos_from: Vec<PathBuf>,
        imports: Vec<String>, sample: bool, out: Option<PathBuf>, cache_dir: Option<PathBuf>,
        only: Vec<Part>, rules: Option<RuleSet>, no_cap: bool,
        seed: Option<u64>, jobs: Option<usize>, tokenizer: Option<String>, keep_rejected: bool,
        embed: bool, embed_model: Option<String>, executor: Option<Executor>, slurm: SlurmOptions,
        worker: Option<PathBuf>, locked: bool, update: bool, offline: bool } ..;
    Outcome { manifest: Manifest, out: PathBuf, is_written: bool, tasks_run: usize,
        tasks_cached: usize, timings: Vec<(&'static str, Duration)> } ..;
    SlurmOptions { partition: Option<String>, account: Option<String>, time: Option<String>,
        memory: Option<String>, cpus: Option<usize>, throttle: Option<usize>,
        max_array_size: Option<usize>, sbatch_args: Vec<String> } ..;
}

enums! {
    Error {
        Input { path: PathBuf, cause: String },
        Options(String),
        Locked { path: PathBuf, differences: Vec<String> },
        Occupied { path: PathBuf },
        Disk { path: PathBuf, cause: std::io::Error },
        NoEmbeddings,
        Slurm(String),
        Threads(String),
        Fetch(repoquarry_fetch::Error),
        Splits(repoquarry_splits::Error),
        Dataset(repoquarry_dataset::Error),
        Report(repoquarry_audit::Error),
    } ..;
    Event {
        Stage { name: &str, tasks: u64 },
        Started { task: &str },
        Progress { task: &str, done: u64, total: u64 },
        Finished { task: &str },
        Share(f64),
        Note(&'static str),
        Warning(&'static str),
        Failed { subject: &str, cause: &str },
    } ..;
    Executor { Local, Slurm } ..;
    Part { Qna, Docstrings, Snapshots } ..;
}

implements! {
    Build: Debug, AutoTraits;
    Error: From<repoquarry_audit::Error>, From<repoquarry_dataset::Error>,
        From<repoquarry_splits::Error>, std::error::Error, Send, Sync, Unpin;
    Event<'_>: Copy, Debug, AutoTraits;
    Executor: Copy, Debug, Default, DeserializeOwned, Eq, Serialize, AutoTraits;
    Graph: Clone, Debug, Default, AutoTraits;
    Node: Clone, Debug, AutoTraits;
    Options: Clone, Debug, Default, AutoTraits;
    Outcome: Clone, Debug, AutoTraits;
    Part: Copy, Debug, DeserializeOwned, Ord, Serialize, AutoTraits;
    SlurmOptions: Clone, Debug, Default, DeserializeOwned, Eq, Serialize, AutoTraits;
}

type_alias!(Observer<'_> = &(dyn Fn(Event<'_>) + Sync));
type_alias!(Result<u8> = std::result::Result<u8, Error>);
type_alias!(Result<u8, ()> = std::result::Result<u8, ()>);
type_alias!(RuleSet = repoquarry_extract::RuleSet);

fn observer_borrows<'a>(observe: &'a (dyn Fn(Event<'_>) + Sync)) -> Observer<'a> {
    observe
}

fn events_borrow(text: &str) -> [Event<'_>; 7] {
    [
        Event::Stage { name: text, tasks: 0 },
        Event::Started { task: text },
        Event::Progress { task: text, done: 0, total: 0 },
        Event::Finished { task: text },
        Event::Note(text),
        Event::Warning(text),
        Event::Failed { subject: text, cause: text },
    ]
}
