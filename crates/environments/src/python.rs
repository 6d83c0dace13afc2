//! Finds uv, and the Python that is nearest to a date.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use repoquarry_sandbox::find_program;
use serde::{Deserialize, Serialize};

use crate::{Declarations, Error, Result, Settings};

/// The code that runs inside the tests needs 3.8. It came out in October 2019, and one more has every year.
const OLDEST_MINOR: u32 = 8;

/// An installed CPython.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Python {
    /// Its version, such as `3.9.18`.
    pub version: String,
    pub(crate) program: PathBuf,
    prefix: PathBuf,
}

impl Python {
    /// What it reads. The whole prefix may be a home folder.
    pub(crate) fn folders(&self) -> Vec<PathBuf> {
        let folders =
            ["bin", "include", "lib", "lib64", "share/zoneinfo"].map(|it| self.prefix.join(it));
        folders.into_iter().chain([self.program.clone()]).collect()
    }
}

/// uv, with the Pythons that it can use.
#[derive(Debug)]
pub struct Uv {
    pub(crate) program: PathBuf,
    downloads: PathBuf,
    /// By minor version. `None` stands for one that could not be downloaded.
    pythons: Mutex<BTreeMap<u32, Option<Python>>>,
}

impl Uv {
    /// Finds uv on `PATH`, and the installed Pythons. Those that it has to download go to `downloads`.
    pub fn find(downloads: &Path) -> Result<Self> {
        let mut program = find_program("uv").ok_or(Error::NoUv)?;
        // pyenv's stand-in needs the user's home folder, which the sandbox lacks.
        if program.parent().is_some_and(|it| it.ends_with("shims")) {
            program = printed(Command::new("pyenv").args(["which", "uv"]))
                .ok_or(Error::NoUv)?
                .trim()
                .into();
        }
        let list = [
            "python",
            "list",
            "--only-installed",
            "--offline",
            "--no-config",
            "--output-format",
            "json",
        ];
        let listed: Vec<serde_json::Value> = printed(Command::new(&program).args(list))
            .and_then(|it| serde_json::from_str(&it).ok())
            .unwrap_or_default();
        let listed =
            listed.iter().filter_map(|it| it["path"].as_str()).filter(|it| !it.contains("/shims/"));
        // uv sees only the version that pyenv has selected.
        let pyenv = env::var_os("PYENV_ROOT")
            .map(PathBuf::from)
            .or_else(|| Some(env::home_dir()?.join(".pyenv")));
        let paths = listed
            .map(PathBuf::from)
            .chain(pythons_in(&pyenv.unwrap_or_default().join("versions")));
        let found = paths.chain(pythons_in(downloads)).filter_map(|path| inspect(&path));
        let pythons = Mutex::new(found.map(|(minor, python)| (minor, Some(python))).collect());
        Ok(Self { program, downloads: downloads.to_owned(), pythons })
    }

    /// The Python for a commit of this day, such as `2021-06-01`. That is the newest that had been out
    /// for half a year and that the project allows, or the nearest to it. One is downloaded only if
    /// none of the neighbouring versions is installed.
    pub fn python(
        &self,
        day: &str,
        declarations: &Declarations,
        settings: &Settings,
    ) -> Result<Python> {
        let year = day.get(..4).and_then(|it| it.parse::<u32>().ok()).unwrap_or(0);
        let of_the_day =
            OLDEST_MINOR + year.saturating_sub(if day.get(5..) < Some("04") { 2021 } else { 2020 });
        let mut allowed = declarations.minors();
        if let Some(wanted) = &settings.python {
            let minor = wanted.strip_prefix("3.").and_then(|it| it.split('.').next()?.parse().ok());
            let minor = minor.filter(|it| *it >= OLDEST_MINOR);
            let minor = minor.ok_or_else(|| {
                Error::Unsatisfiable(format!("python = {wanted:?} is not 3.8 or later"))
            })?;
            allowed = minor..=minor;
        }
        let (least, most) = (OLDEST_MINOR.max(*allowed.start()), OLDEST_MINOR.max(*allowed.end()));
        let best = of_the_day.min(most).max(least);
        let mut pythons = self.pythons.lock().unwrap_or_else(PoisonError::into_inner);
        let nearest = |pythons: &BTreeMap<u32, Option<Python>>| {
            let usable =
                pythons.iter().filter(|(minor, _)| (least..=most.max(least)).contains(minor));
            usable
                .filter_map(|(minor, it)| Some((minor.abs_diff(best), it.clone()?)))
                .min_by_key(|it| it.0)
        };
        if nearest(&pythons).is_none_or(|it| it.0 > 1) {
            pythons.entry(best).or_insert_with(|| self.download(best));
        }
        nearest(&pythons).map(|it| it.1).ok_or(Error::NoPython { wanted: format!("3.{best}") })
    }

    /// The Python that is two years older than this one, or as near to that as the project allows.
    pub(crate) fn older(&self, than: &Python, declarations: &Declarations) -> Option<Python> {
        let minor: u32 = than.version.split('.').nth(1)?.parse().ok()?;
        let wanted = (minor - 2).max(OLDEST_MINOR).max(*declarations.minors().start());
        let mut pythons = self.pythons.lock().unwrap_or_else(PoisonError::into_inner);
        (wanted..minor)
            .find_map(|it| pythons.entry(it).or_insert_with(|| self.download(it)).clone())
    }

    fn download(&self, minor: u32) -> Option<Python> {
        let mut install = Command::new(&self.program);
        install.args([
            "python",
            "install",
            "--no-bin",
            "--no-cache",
            "--no-config",
            "--install-dir",
        ]);
        printed(install.arg(&self.downloads).arg(format!("3.{minor}")))?;
        pythons_in(&self.downloads)
            .iter()
            .filter_map(|it| inspect(it))
            .find(|it| it.0 == minor)
            .map(|it| it.1)
    }
}

fn pythons_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(entries.map(|it| it.path().join("bin/python3")));
    paths.sort();
    paths
}

/// The minor version of a Python that can be used, and the installation behind it.
fn inspect(path: &Path) -> Option<(u32, Python)> {
    const QUESTION: &str = "import sys; assert sys.implementation.name == 'cpython'; \
                            print(*sys.version_info[1:3], sys.base_prefix)";
    let answer = printed(Command::new(path).args(["-I", "-S", "-c", QUESTION]))?;
    let [minor, patch, prefix] =
        Vec::from_iter(answer.trim_end().splitn(3, ' ')).try_into().ok()?;
    let prefix = Path::new(prefix).canonicalize().ok()?;
    let program = prefix.join(format!("bin/python3.{minor}")).canonicalize().ok()?;
    let python = Python { version: format!("3.{minor}.{patch}"), program, prefix };
    minor.parse().ok().filter(|it| *it >= OLDEST_MINOR).map(|minor| (minor, python))
}

fn printed(command: &mut Command) -> Option<String> {
    let output = command.current_dir("/").stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
