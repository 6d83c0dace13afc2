//! `cargo xtask bench` times a build against `git log -p` on the same repositories.
//!
//! The ratio of the two depends less on the machine than either time does. A cold build starts with
//! an empty cache, and a warm build repeats it with nothing changed.

mod measure;
mod report;
mod subject;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use repoquarry_languages::AnyLanguage;

use self::measure::{Usage, measure};
use self::subject::Subject;

/// Time cold builds beside `git log --first-parent -p -- '*.py' '*.md' '*.rst'`
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Each build has a fresh cache and output under TMPDIR. The result is Markdown.

Examples:
  cargo xtask bench pallets/click=../click ../keras --scaling
  cargo xtask bench --repos-from corpus/repos.txt --together --runs 1
  cargo xtask bench ../keras --only docstrings -- --tokenizer none")]
pub(crate) struct Args {
    /// A local repository, as PATH or ID=PATH
    #[arg(value_name = "REPO", required_unless_present = "repos_from")]
    repos: Vec<String>,
    /// A file with one REPO a line
    #[arg(long, value_name = "FILE")]
    repos_from: Option<PathBuf>,
    /// Build all the repositories as one corpus
    #[arg(long)]
    together: bool,
    /// How many times to repeat each measurement; the figures are medians
    #[arg(long, value_name = "N", default_value = "3")]
    runs: NonZeroUsize,
    /// The rule set
    #[arg(long, default_value = "strict")]
    rules: String,
    /// The languages to read, whose files git is given too
    #[arg(long, value_name = "LIST", default_value = "python", value_delimiter = ',')]
    languages: Vec<String>,

    /// The parts to build
    #[arg(long, value_name = "LIST", default_value = "qna")]
    only: String,
    /// Threads [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Also build on one thread, for the speed-up in wall time
    #[arg(long)]
    scaling: bool,
    /// More flags for build-dataset
    #[arg(last = true)]
    flags: Vec<String>,
}

/// One measurement of everything that is compared. They are taken one after another, so that a
/// change in the machine's load affects them alike.
struct Run {
    git: Usage,
    cold: Usage,
    /// The name and the elapsed seconds of each stage of the cold build.
    stages: Vec<(String, f64)>,
    warm: Usage,
    one_thread: Option<Usage>,
}

impl Args {
    /// The files whose history git prints: those that the build reads.
    fn pathspecs(&self) -> Result<Vec<String>> {
        let languages = AnyLanguage::listed(&self.languages).map_err(anyhow::Error::msg)?;
        let sources = languages.iter().flat_map(|it| it.conventions().extensions);
        Ok(sources.chain(&["md", "rst"]).map(|it| format!("*.{it}")).collect())
    }
}

/// Runs the benchmark and returns its report.
pub(crate) fn run(args: &Args) -> Result<String> {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let jobs = args.jobs.map_or(cores, NonZeroUsize::get);
    let mut results = Vec::new();
    for subject in Subject::all(args)? {
        let runs = (1..=args.runs.get()).map(|number| {
            crate::print_to_stderr(format_args!("{}: run {number} of {}", subject.name, args.runs));
            run_once(&subject, args, jobs).with_context(|| subject.name.clone())
        });
        let runs = runs.collect::<Result<Vec<_>>>()?;
        results.push((subject.name, runs));
    }
    let flags: String = args.flags.iter().map(|flag| format!(" {flag}")).collect();
    Ok(format!(
        "`build-dataset --only {} --rules {} --jobs {jobs}{flags}` beside `git log --first-parent \
         -p -- '{}'`. Cores: {cores}. Runs: {}. Times are medians, in seconds.\n\n{}",
        args.only,
        args.rules,
        args.pathspecs()?.join("' '"),
        args.runs,
        report::tables(&results)
    ))
}

fn run_once(subject: &Subject, args: &Args, jobs: usize) -> Result<Run> {
    let mut git = Usage::default();
    for path in &subject.paths {
        let mut log = Command::new("git");
        log.arg("-C").arg(path).args(["log", "--first-parent", "-p", "--"]).args(args.pathspecs()?);
        git = git.followed_by(measure(log.stdout(Stdio::null()))?.0);
    }
    let scratch = tempfile::tempdir()?;
    let (cold, summary) = build(subject, args, jobs, scratch.path())?;
    let (warm, _) = build(subject, args, jobs, scratch.path())?;
    drop(scratch);
    let one_thread = match args.scaling {
        true => Some(build(subject, args, 1, tempfile::tempdir()?.path())?.0),
        false => None,
    };
    Ok(Run { git, cold, stages: stages(&summary)?, warm, one_thread })
}

fn build(subject: &Subject, args: &Args, jobs: usize, scratch: &Path) -> Result<(Usage, String)> {
    let mut build = Command::new(std::env::current_exe()?);
    build.args(["build-dataset", "--quiet", "--timings", "--jobs", &jobs.to_string()]);
    build.args([
        "--only",
        &args.only,
        "--rules",
        &args.rules,
        "--languages",
        &args.languages.join(","),
    ]);
    build.arg("--out").arg(scratch.join("out")).arg("--cache-dir").arg(scratch.join("cache"));
    measure(build.args(&args.flags).args(&subject.sources).stdout(Stdio::piped()))
}

/// Reads the table that `--timings` adds to the summary.
fn stages(summary: &str) -> Result<Vec<(String, f64)>> {
    let rows = summary.lines().skip_while(|line| !line.starts_with("Stage ")).skip(1);
    let stages = rows.map_while(|row| {
        let (name, seconds) = row.rsplit_once(' ')?;
        Some((name.trim().to_owned(), seconds.parse().ok()?))
    });
    let stages: Vec<_> = stages.collect();
    ensure!(!stages.is_empty(), "the build printed no timings:\n{summary}");
    Ok(stages)
}
