//! A build beside the time that git takes to print the same history.

mod measure;
mod report;
mod subject;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use self::measure::{Usage, measure};
use self::subject::Subject;

const YARDSTICK: [&str; 7] = ["log", "--first-parent", "-p", "--", "*.py", "*.md", "*.rst"];

/// Time cold builds beside `git log --first-parent -p -- '*.py' '*.md' '*.rst'`
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Each build has a fresh cache and output under TMPDIR. The result is Markdown.

Examples:
  cargo xtask bench pallets/click=../click ../keras --scaling
  cargo xtask bench --repos-from corpus/repos.txt --together --runs 1
  cargo xtask bench ../keras --only docstrings -- --tokenizer none")]
pub(crate) struct Args {
    /// A local repository, with ID= in front or not
    #[arg(value_name = "REPO", required_unless_present = "repos_from")]
    repos: Vec<String>,
    /// A file with one REPO a line
    #[arg(long, value_name = "FILE")]
    repos_from: Option<PathBuf>,
    /// Build all the repositories as one corpus
    #[arg(long)]
    together: bool,
    /// How many times to run each; the figures are medians
    #[arg(long, value_name = "N", default_value = "3")]
    runs: NonZeroUsize,
    /// The rule set
    #[arg(long, default_value = "strict")]
    rules: String,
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

/// One turn of everything that is compared, close together in time.
struct Run {
    git: Usage,
    cold: Usage,
    /// Wall seconds in the cold build.
    stages: Vec<(String, f64)>,
    warm: Usage,
    one_thread: Option<Usage>,
}

/// Gives the report.
pub(crate) fn run(args: &Args) -> Result<String> {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let jobs = args.jobs.map_or(cores, NonZeroUsize::get);
    let mut results = Vec::new();
    for subject in Subject::all(args)? {
        let runs = (1..=args.runs.get()).map(|turn| {
            crate::tell(format_args!("{}: run {turn} of {}", subject.name, args.runs));
            run_once(&subject, args, jobs).with_context(|| subject.name.clone())
        });
        let runs = runs.collect::<Result<Vec<_>>>()?;
        results.push((subject.name, runs));
    }
    let flags: String = args.flags.iter().map(|flag| format!(" {flag}")).collect();
    Ok(format!(
        "`build-dataset --only {} --rules {} --jobs {jobs}{flags}` beside `git log --first-parent \
         -p -- '*.py' '*.md' '*.rst'`. Cores: {cores}. Runs: {}. Times are medians, in seconds.\n\n{}",
        args.only,
        args.rules,
        args.runs,
        report::tables(&results)
    ))
}

fn run_once(subject: &Subject, args: &Args, jobs: usize) -> Result<Run> {
    let mut git = Usage::default();
    for path in &subject.paths {
        let mut log = Command::new("git");
        git = git.then(measure(log.arg("-C").arg(path).args(YARDSTICK).stdout(Stdio::null()))?.0);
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
    build.args(["--only", &args.only, "--rules", &args.rules]);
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
