//! `cargo xtask corpus` generates synthetic repositories, to measure builds at a scale that would
//! take days to clone. As in real corpora, most are small and one, the giant, is far larger.

mod history;
mod python;

use std::fs;
use std::io::{BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

/// The giant is this many times the mean size of the others. It is a multiple of the mean, not a
/// share of the total, so that it does not grow with the number of repositories.
const GIANT_FACTOR: u64 = 25;

/// Generate bare repositories with synthetic histories, and repos.txt that lists them
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Sizes are skewed, and the last repository is a giant. The same flags give the same commits.

Examples:
  cargo xtask corpus corpus --repos 500 --rows 2300000
  cargo xtask bench --repos-from corpus/repos.txt --together")]
pub(crate) struct Args {
    /// A new or empty folder
    dir: PathBuf,
    /// How many repositories
    #[arg(long, value_name = "N", default_value = "20")]
    repos: NonZeroUsize,
    /// The total number of rows, under the strict rules and before the cap
    #[arg(long, value_name = "N", default_value_t = 50_000)]
    rows: u32,
    /// The random seed; another seed gives other histories
    #[arg(long, value_name = "N", default_value_t = 3407)]
    seed: u64,
}

/// Generates the corpus, and returns a line that describes it.
pub(crate) fn run(args: &Args) -> Result<String> {
    let dir = &args.dir;
    fs::create_dir_all(dir).with_context(|| format!("cannot make {}", dir.display()))?;
    ensure!(dir.read_dir()?.next().is_none(), "{} is not empty; name a new folder", dir.display());

    let mut random = Rng::with_seed(args.seed);
    let sizes = sizes(args.repos.get(), args.rows.into(), &mut random);
    let names: Vec<_> = (0..sizes.len()).map(|index| format!("repo{index:05}")).collect();
    let work: Vec<_> = names.iter().zip(&sizes).map(|job| (job, random.fork())).collect();
    let done = AtomicUsize::new(0);
    // Start with the giant, so that the other cores do not sit idle while it finishes.
    work.into_iter().rev().par_bridge().try_for_each(|((name, &rows), random)| {
        import(&dir.join(format!("{name}.git")), name, rows, random).context(name.clone())?;
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        if done.is_multiple_of((sizes.len() / 10).max(50)) {
            crate::print_to_stderr(format_args!("{done} of {} repositories", sizes.len()));
        }
        anyhow::Ok(())
    })?;

    let list = dir.join("repos.txt");
    let lines = names.iter().map(|name| format!("synthetic/{name}=./{name}.git\n"));
    fs::write(&list, lines.collect::<String>())?;
    let largest = sizes.iter().max().unwrap_or(&0);
    let (repos, rows, list) = (args.repos, args.rows, list.display());
    Ok(format!("{list} lists {repos} repositories with {rows} rows, {largest} in the largest\n"))
}

/// Divides `rows` among the repositories. The last is the giant.
fn sizes(repos: usize, rows: u64, random: &mut Rng) -> Vec<u64> {
    let mut weights: Vec<u64> = (1..repos).map(|_| random.u64(8..16) << random.u32(..9)).collect();
    let others = weights.len().max(1) as u64;
    weights.push(1.max(weights.iter().sum::<u64>() * GIANT_FACTOR.min(others) / others));
    let (mut rows_left, mut weight_left) = (rows, weights.iter().sum::<u64>());
    let share = |weight: u64| {
        let share = rows_left * weight / weight_left;
        rows_left -= share;
        weight_left -= weight;
        share
    };
    weights.into_iter().map(share).collect()
}

fn import(path: &Path, name: &str, rows: u64, random: Rng) -> Result<()> {
    let init = ["init", "--quiet", "--bare", "--template=", "--initial-branch=main"];
    ensure!(git(path).args(init).status().context("cannot run git")?.success(), "git init failed");

    let mut import = git(path);
    import.args(["-c", "core.compression=1", "-c", "fastimport.unpackLimit=0"]);
    // Without this padding, glibc returns zlib's buffers to the system after every object, which is
    // slow.
    import.env("MALLOC_TOP_PAD_", "16777216");
    let mut child =
        import.args(["fast-import", "--quiet", "--done"]).stdin(Stdio::piped()).spawn()?;
    let mut stream = BufWriter::with_capacity(1 << 16, child.stdin.take().expect("it is piped"));
    let written = history::write(&mut stream, name, rows, random).and_then(|()| stream.flush());
    drop(stream);
    ensure!(child.wait()?.success(), "git fast-import failed");
    Ok(written?)
}

/// A git command that ignores the user's settings, which could change the commit ids.
fn git(repository: &Path) -> Command {
    let mut git = Command::new("git");
    git.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "PATH"));
    git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_DIR", repository);
    git
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_add_up_and_end_with_the_giant() {
        let mut random = Rng::with_seed(1);
        for _ in 0..200 {
            let (repos, rows) = (random.usize(1..600), random.u64(100_000..30_000_000));
            let sizes = sizes(repos, rows, &mut random);
            assert_eq!((sizes.len(), sizes.iter().sum::<u64>()), (repos, rows));
            assert_eq!(sizes.last(), sizes.iter().max());
        }
    }
}
