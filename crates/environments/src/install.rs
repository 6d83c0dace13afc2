//! Installs a plan's packages with uv, in the sandbox.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use repoquarry_disk::At;
use repoquarry_progress::Watcher;
use repoquarry_sandbox::{Ending, Finished, Job, Sandbox};

use crate::declarations::{Purpose, is_like, is_named_for, is_tool, name_of};
use crate::{Environment, Error, Plan, Result, Uv};

/// The user's variables that a package index needs, by how their names start.
#[rustfmt::skip]
const INDEX_VARIABLES: [&str; 13] = [
    "UV_INDEX", "UV_DEFAULT_INDEX", "UV_EXTRA_INDEX_URL", "UV_INSECURE_HOST", "UV_NATIVE_TLS",
    "UV_SYSTEM_CERTS", "UV_HTTP_", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR",
];
/// Tools that read the version from git take these where there is no history.
#[rustfmt::skip]
const VERSION_VARIABLES: [&str; 5] = [
    "SETUPTOOLS_SCM_PRETEND_VERSION", "PBR_VERSION", "PDM_BUILD_SCM_VERSION", "POETRY_DYNAMIC_VERSIONING_BYPASS",
    "UV_DYNAMIC_VERSIONING_BYPASS",
];
/// These take many minutes to compile, so a version without a wheel is passed over.
const WHEELS_ONLY: &str = "--only-binary=numpy,scipy,pandas,matplotlib,scikit-learn,scikit-image,h5py,grpcio,lxml,\
                           grpcio-tools,pillow,cryptography,pyarrow,llvmlite,numba,statsmodels,astropy,opencv-python,pyzmq,pydantic-core";
/// A `setup.py` may import these, in whichever of its lists a project declares them.
const BUILD_TOOLS: [&str; 6] = ["cffi", "cython", "numpy", "pybind11", "setuptools-scm", "torch"];
/// An older one cannot load the judge.
const PYTEST: &str = "pytest>=4";
const BUILDING_SECONDS: u64 = 300;
const COMPILING_SECONDS: u64 = 45;
const VERSION: &str = "999.0.0";

impl Uv {
    /// Makes an environment in `folder`, which holds only a checkout of the project, as `project`.
    /// `downloads` is uv's cache, and must not be shared with another project.
    pub fn install(
        &self,
        plan: &Plan,
        folder: &Path,
        downloads: &Path,
        sandbox: &Sandbox,
        watcher: &dyn Watcher,
    ) -> Result<Environment> {
        fs::create_dir_all(downloads).at(downloads)?;
        let installer =
            Installer { plan, job: self.job(plan, folder, downloads), sandbox, watcher };
        installer.require(&[
            "venv",
            "--no-project",
            "--python",
            &plan.python.program.to_string_lossy(),
            "venv",
        ])?;
        installer.install()
    }

    fn job(&self, plan: &Plan, folder: &Path, downloads: &Path) -> Job {
        let mut job = Job::new(&self.program, folder);
        (job.has_network, job.time) = (true, Duration::from_secs(900));
        job.reads = [plan.python.folders(), vec![self.program.clone()]].concat();
        job.writes.push(downloads.to_owned());
        if let Some(index) =
            env::var_os("PIP_INDEX_URL").filter(|_| env::var_os("UV_INDEX_URL").is_none())
        {
            job.private_variables.insert("UV_DEFAULT_INDEX".into(), index);
        }
        for (name, value) in env::vars_os() {
            let upper = name.to_string_lossy().to_uppercase();
            if INDEX_VARIABLES.iter().any(|it| upper.starts_with(it)) {
                job.reads.extend(
                    Some(value.clone().into())
                        .filter(|_| upper.starts_with("SSL_") && Path::new(&value).is_absolute()),
                );
                job.private_variables.insert(name, value);
            }
        }
        job.set("UV_CACHE_DIR", downloads);
        job.set("VIRTUAL_ENV", folder.join("venv"));
        job.set("UV_EXCLUDE_NEWER", format!("{}T23:59:59Z", plan.day));
        job.set("UV_LINK_MODE", "copy");
        job.set("UV_NO_CONFIG", "1");
        job.set("UV_PYTHON_DOWNLOADS", "never");
        job
    }
}

struct Installer<'a> {
    plan: &'a Plan,
    job: Job,
    sandbox: &'a Sandbox,
    watcher: &'a dyn Watcher,
}

/// What `project.py` prints.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Project {
    name: String,
    /// Each requirement, with its extra or `""`.
    requirements: Vec<(String, String)>,
    roots: Vec<String>,
    packages: Vec<String>,
    /// The modules that it imports and does not have.
    imported: Vec<String>,
}

impl Installer<'_> {
    fn install(&self) -> Result<Environment> {
        let Plan { declarations, settings, missing, .. } = self.plan;
        let mut left_out = Vec::new();
        let imported = self.ask("files")?.imported;
        let is_imported = |name: &&String| imported.iter().any(|module| is_named_for(module, name));
        let mentioned = declarations.mentioned.iter().filter(is_imported);
        if declarations.is_package && !self.builds_project(&[])? {
            // A `setup.py` may import the project, and so what that needs.
            let tools = ["setuptools".to_owned(), "wheel".to_owned()];
            let declared =
                declarations.for_tests.iter().chain(&declarations.others).chain(mentioned.clone());
            let for_building = declared.filter(|it| BUILD_TOOLS.contains(&&*name_of(it)));
            self.install_most(
                declarations.for_running.iter().chain(for_building).chain(&tools).collect(),
            )?;
            if !self.builds_project(&["--no-build-isolation"])? {
                left_out.push("the project itself".to_owned());
            }
        }
        let project = self.ask("describe")?;
        // Of two requirements that conflict, the earlier is kept.
        let pytest = PYTEST.to_owned();
        let mut wanted = Vec::from_iter([&pytest].into_iter().chain(&settings.packages));
        let mut others = Vec::from_iter(&declarations.others);
        for (extra, requirement) in &project.requirements {
            match Purpose::of(extra) {
                _ if extra.is_empty() || settings.extras.contains(extra) => {
                    wanted.push(requirement)
                }
                _ if is_tool(requirement) => others.push(requirement),
                Purpose::Tests => wanted.push(requirement),
                _ if declarations.extras.contains(extra) => wanted.push(requirement),
                _ => others.push(requirement),
            }
        }
        match project.requirements.iter().any(|it| it.0.is_empty()) {
            true => others.extend(&declarations.for_running),
            false => wanted.extend(&declarations.for_running),
        }
        wanted.extend(&declarations.for_tests);
        others.extend(mentioned);
        wanted.extend(providers(missing, &others, self.plan.takes_everything()));
        let names = [&project.name].into_iter().chain(&declarations.name).map(|it| name_of(it));
        let names = BTreeSet::from_iter(names.chain(declarations.subproject_names.clone()));
        wanted.retain(|it| **it == pytest || !names.contains(&name_of(it)));
        // Old projects take `pkg_resources` for granted.
        let mut own = vec!["setuptools".to_owned()];
        let has_settings = [&declarations.variables, &settings.variables]
            .iter()
            .any(|it| it.contains_key("DJANGO_SETTINGS_MODULE"));
        own.extend(has_settings.then(|| "pytest-django".to_owned()));
        wanted.extend(&own);
        left_out.extend(self.install_most(wanted)?);

        let Project { roots, packages, .. } = self.ask("detach")?;
        if !packages.iter().any(|it| it.starts_with("pytest==")) {
            return Err(Error::Unsatisfiable("pytest cannot be installed".to_owned()));
        }
        // Tests cannot write here, so what is not compiled now is compiled in each of their runs.
        let mut compiling = self.python().args([
            "-m",
            "compileall",
            "-qq",
            "-x",
            "/(tests?|testing|examples?|torch|tensorflow.*)/",
            "venv/lib",
        ]);
        compiling.time = Duration::from_secs(COMPILING_SECONDS);
        self.sandbox.run(&compiling, self.watcher)?;
        let tried = BTreeSet::from_iter(packages.iter().chain(&left_out).map(|it| name_of(it)));
        let is_needed =
            |it: &String| !is_tool(it) || imported.iter().any(|module| is_like(module, it));
        let has_more = others.iter().any(|it| !tried.contains(&name_of(it)) && is_needed(it));
        Ok(Environment { packages, left_out, roots, has_more })
    }

    /// Installs as many as can be, and returns the rest. Each of those is also tried without its version.
    fn install_most(&self, mut wanted: Vec<&String>) -> Result<Vec<String>> {
        let mut seen = BTreeSet::new();
        wanted.retain(|it| seen.insert(*it));
        let (mut kept, mut left_out, mut groups) =
            (Vec::<String>::new(), Vec::new(), vec![(wanted, false)]);
        while let Some((mut group, has_failed)) = groups.pop() {
            // What is installed already is named again, so that it keeps its constraints.
            let mut failure_of = |more: Vec<String>| -> Result<Option<String>> {
                let command = ["pip", "install", "--quiet", WHEELS_ONLY, "--"];
                let finished =
                    self.run(self.job.clone().args(command).args(kept.iter().chain(&more)))?;
                kept.extend(more.into_iter().filter(|_| finished.succeeded()));
                Ok((!finished.succeeded()).then_some(finished.output))
            };
            let whole = || group.iter().map(|it| (*it).clone()).collect();
            let failure = if has_failed { Some(String::new()) } else { failure_of(whole())? };
            let Some(failure) = failure else { continue };
            if let [one] = group[..] {
                let instead = match name_of(one) {
                    // Its makers publish the same as wheels, which need no PostgreSQL to build.
                    name if name == "psycopg2" => Some("psycopg2-binary".to_owned()),
                    // The index may have someone else's package under the name of one that is given by its URL.
                    name => (name != *one && !one.contains('@')).then_some(name),
                };
                instead.map(|it| failure_of(vec![it])).transpose()?;
                left_out.push(one.clone());
            } else if let Some((at, is_alone)) = culprit(&group, &failure) {
                groups.extend([(vec![group.remove(at)], is_alone), (group, false)]);
            } else if !group.is_empty() {
                groups.extend([(group.split_off(group.len() / 2), false), (group, false)]);
            }
        }
        Ok(left_out)
    }

    fn builds_project(&self, flags: &[&str]) -> Result<bool> {
        let mut job = self
            .job
            .clone()
            .args(["pip", "install", "--quiet", "--no-deps"])
            .args(flags)
            .args(["./project"]);
        VERSION_VARIABLES.into_iter().for_each(|name| job.set(name, VERSION));
        job.time = Duration::from_secs(BUILDING_SECONDS);
        // Its tests may well run without it.
        match self.run(job) {
            Err(Error::Unsatisfiable(_)) => Ok(false),
            finished => Ok(finished?.succeeded()),
        }
    }

    fn require(&self, arguments: &[&str]) -> Result<()> {
        let finished = self.run(self.job.clone().args(arguments))?;
        finished.succeeded().then_some(()).ok_or_else(|| Error::Unsatisfiable(last_line(&finished)))
    }

    /// The files are other people's, so only a program in the sandbox reads or moves them.
    fn ask(&self, command: &str) -> Result<Project> {
        let finished = self.run(self.python().args(["-c", include_str!("project.py"), command]))?;
        serde_json::from_str(&last_line(&finished))
            .map_err(|_| Error::Unsatisfiable(last_line(&finished)))
    }

    fn python(&self) -> Job {
        let mut job = self.job.clone();
        job.command = vec![job.folder.join("venv/bin/python").into(), "-I".into()];
        job
    }

    fn run(&self, job: Job) -> Result<Finished> {
        let finished = self.sandbox.run(&job, self.watcher)?;
        let has = |text: &str| finished.output.contains(text);
        // Another day, these would go better. A package that is named by a URL may be gone for good.
        let is_index = has("/simple/") || has("/packages/");
        match finished.ending {
            Ending::OverLimit(limit) => {
                Err(Error::Unsatisfiable(format!("installing took too much {limit}")))
            }
            Ending::Failed if has("No space left") || has("quota exceeded") => {
                Err(std::io::Error::from(std::io::ErrorKind::StorageFull)).at(&job.folder)?
            }
            Ending::Failed
                if is_index
                    && (has("error sending request") || has("HTTP status server error")) =>
            {
                Err(Error::NoIndex(last_line(&finished)))
            }
            _ => Ok(finished),
        }
    }
}

/// The declared requirements that are named like the missing modules or, if one has none, all but tools.
fn providers<'a>(
    missing: &BTreeSet<String>,
    declared: &[&'a String],
    takes_all: bool,
) -> Vec<&'a String> {
    let are_all_found = missing.iter().all(|module| declared.iter().any(|it| is_like(module, it)));
    let is_wanted = |it: &&String| {
        missing.iter().any(|module| is_like(module, it))
            || (takes_all || !are_all_found) && !is_tool(it)
    };
    declared.iter().copied().filter(is_wanted).collect()
}

/// The last of some requirements that uv's message blames, and whether that is sure to fail alone too.
/// Trying halves would find it as well, but would compile the others again and again.
fn culprit(group: &[&String], message: &str) -> Option<(usize, bool)> {
    let unbuilt = message.split_once("build `").map(|it| name_of(it.1));
    if let Some(at) = group.iter().rposition(|it| Some(name_of(it)) == unbuilt) {
        return Some((at, group[at].contains("==")));
    }
    let starts = if unbuilt.is_some() { "because `" } else { "you require " };
    let words = Vec::from_iter(message.split_whitespace()).join(" ");
    let named = BTreeSet::from_iter(words.split(starts).skip(1).map(name_of));
    Some((group.iter().rposition(|it| named.contains(&name_of(it)))?, false))
}

fn last_line(finished: &Finished) -> String {
    finished.output.trim().lines().last().unwrap_or("it printed nothing").trim().to_owned()
}
