//! Turns a job into a command line of bubblewrap.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use repoquarry_progress::Watcher;

use crate::supervise::supervise;
use crate::{Error, Finished, Job};

/// The system's programs and libraries. Most of `/etc` is left out, since root can read secrets there.
#[rustfmt::skip]
const SYSTEM: [&str; 28] = [
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/sys/devices/system/cpu",
    "/etc/alternatives", "/etc/fonts", "/etc/group", "/etc/hosts", "/etc/ld.so.cache", "/etc/localtime",
    "/etc/mime.types", "/etc/nsswitch.conf", "/etc/os-release", "/etc/passwd", "/etc/protocols",
    "/etc/resolv.conf", "/etc/services", "/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/ssl/openssl.cnf",
    "/etc/pki/ca-trust", "/etc/pki/tls/certs", "/etc/ca-certificates", "/etc/crypto-policies",
];
const MAX_FILE_BYTES: u64 = 4 << 30;
/// This only slows a flood of processes down until it is stopped. It counts threads too.
const MAX_THREADS: u64 = 4096;

/// A way to run jobs.
#[derive(Clone, Debug)]
pub struct Sandbox {
    /// `prlimit` and `bwrap`.
    programs: Option<[PathBuf; 2]>,
}

impl Sandbox {
    /// Finds bubblewrap on `PATH`, and makes sure that it works here.
    pub fn find() -> Result<Self, Error> {
        let refuse = |cause: String| Error::NoSandbox { cause };
        let find =
            |name| find_program(name).ok_or_else(|| refuse(format!("`{name}` is not on PATH")));
        let bwrap = find("bwrap")?;
        let sandbox = Self { programs: Some([find("prlimit")?, bwrap]) };
        let folder = tempfile::tempdir().map_err(|cause| refuse(cause.to_string()))?;
        match sandbox.run(&Job::new("true", folder.path()), &())? {
            trial if trial.succeeded() => Ok(sandbox),
            trial => Err(refuse(trial.output.trim().to_owned())),
        }
    }

    /// For a program that is inside a sandbox already. Jobs keep their variables and their limits, and
    /// can reach all that the program can.
    pub fn none() -> Self {
        Self { programs: None }
    }

    /// Runs a job to its end, or until `watcher` cancels it.
    pub fn run(&self, job: &Job, watcher: &dyn Watcher) -> Result<Finished, Error> {
        let failed = |cause| Error::Start { program: job.command[0].display().to_string(), cause };
        // These are mount points inside, so a job cannot leave a link in their place for the next one.
        let [home, temporary] = ["home", "tmp"].map(|name| job.folder.join(name));
        [&home, &temporary].into_iter().try_for_each(fs::create_dir_all).map_err(failed)?;
        let mut command = match &self.programs {
            Some([prlimit, bwrap]) => wrapped(job, prlimit, bwrap, [&home, &temporary]),
            None => {
                let mut command = Command::new(&job.command[0]);
                command.args(&job.command[1..]).current_dir(&job.start_in).env_clear();
                command.env("TMPDIR", &temporary).envs(&job.variables);
                command
            }
        };
        command.envs(&job.private_variables).env("HOME", &home).env("LANG", "C.UTF-8");
        Ok(supervise(command, job, watcher)
            .map_err(failed)?
            .ok_or(repoquarry_progress::Cancelled)?)
    }
}

fn wrapped(job: &Job, prlimit: &Path, bwrap: &Path, [home, temporary]: [&Path; 2]) -> Command {
    let mut command = Command::new(bwrap);
    command.args(["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]);
    command.args(job.has_network.then_some("--share-net"));
    command.args(["--proc", "/proc", "--dev", "/dev", "--bind"]).arg(temporary).arg("/tmp");
    for path in
        SYSTEM.iter().map(Path::new).chain([prlimit]).chain(job.reads.iter().map(PathBuf::as_path))
    {
        command.arg("--ro-bind-try").args([path, path]);
    }
    for path in
        [&*job.folder, home, temporary].into_iter().chain(job.writes.iter().map(PathBuf::as_path))
    {
        command.arg("--bind").args([path, path]);
    }
    for (name, value) in job.variables.iter().filter(|it| !job.private_variables.contains_key(it.0))
    {
        command.arg("--setenv").args([name, value]);
    }
    command.args(["--remount-ro", "/", "--chdir"]).arg(&job.start_in).arg("--").arg(prlimit);
    command.args([
        "--core=0".to_owned(),
        format!("--fsize={MAX_FILE_BYTES}"),
        format!("--nproc={MAX_THREADS}"),
    ]);
    command.arg("--").args(&job.command).env_clear();
    command
}

/// The real path of a program on `PATH`.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    let paths = env::split_paths(&folders).filter(|it| it.is_absolute()).map(|it| it.join(name));
    paths.filter(|path| path.is_file()).find_map(|path| path.canonicalize().ok())
}
