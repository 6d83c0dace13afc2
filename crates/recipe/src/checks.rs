//! Rejects the settings that have the right type but make no sense.

use repoquarry_extract::Rules;
use repoquarry_screen::license;
use repoquarry_slurm::SlurmOptions;

use crate::config::WindowSettings;
use crate::error::{Error, Result};
use crate::loaded::LoadedRecipe;
use crate::options::Options;
use crate::text::quote;

pub(crate) const MAX_JOBS: usize = 1024;

pub(crate) fn check_options(options: &Options) -> Result<()> {
    let cause = if options.update && options.locked {
        "--update changes the lock file, which --locked forbids; drop one of them".to_owned()
    } else if options.update && options.offline {
        "--update needs the network, which --offline forbids; drop one of them".to_owned()
    } else if let Some(cause) = problem_with_jobs(options.jobs) {
        format!("--jobs: {cause}")
    } else if let Some(key) = key_set_to_zero(&options.slurm) {
        format!("the Slurm setting `{key}` is 0; give 1 or more, or leave it out")
    } else {
        return Ok(());
    };
    Err(Error::Options(cause))
}

impl LoadedRecipe {
    /// Checks every setting, also those that a flag will replace.
    pub(crate) fn check(&self) -> Result<()> {
        if let Some(cause) = problem_with_jobs(self.keys.jobs) {
            return Err(self.error(&["jobs"], cause));
        }
        if self.keys.only.as_ref().is_some_and(|only| only.is_empty()) {
            return Err(self.error(&["only"], "is empty; name qna, docstrings or snapshots"));
        }
        self.keys.docstrings.validate().map_err(|cause| self.error(&["docstrings"], cause))?;
        self.check_counts()?;
        self.check_windows()?;
        self.check_paths()?;
        self.check_licenses()
    }

    /// Zero would give an empty dataset to someone who meant "no limit".
    fn check_counts(&self) -> Result<()> {
        let (cap, snapshot, limits) = (self.keys.cap, self.keys.snapshot_cap, self.keys.limits);
        let zeros = [
            ("cap", "per_file", cap.per_file == 0),
            ("cap", "per_commit", cap.per_commit == 0),
            ("snapshot_cap", "per_function", snapshot.per_function == 0),
            ("snapshot_cap", "per_file", snapshot.per_file == 0),
            ("snapshot_cap", "per_repository", snapshot.per_repository == 0),
            ("snapshot_cap", "max_target_chars", snapshot.max_target_chars == 0),
            ("snapshot_cap", "prefix_lines", snapshot.prefix_lines == 0),
            ("limits", "file_bytes", limits.file_bytes == 0),
            ("limits", "diff_bytes", limits.diff_bytes == 0),
            ("limits", "prefix_bytes", limits.prefix_bytes == 0),
            ("embedding", "max_file_bytes", self.keys.embedding.settings().max_file_bytes == 0),
        ];
        let zero = zeros.into_iter().find_map(|(table, key, zero)| zero.then_some([table, key]));
        match zero.or_else(|| Some(["slurm", key_set_to_zero(&self.keys.slurm)?])) {
            Some(keys) => Err(self.error(&keys, "0 would allow nothing; give 1 or more")),
            None => Ok(()),
        }
    }

    fn check_windows(&self) -> Result<()> {
        let embedding = self.keys.embedding.settings();
        for (key, WindowSettings { tokens, overlap, min_tokens }) in
            [("diff_windows", embedding.diff_windows), ("file_windows", embedding.file_windows)]
        {
            if overlap >= tokens || min_tokens > tokens {
                let cause = format!(
                    "tokens = {tokens} does not fit overlap = {overlap} and min_tokens = \
                     {min_tokens}; make it more than the first and at least the second"
                );
                return Err(self.error(&["embedding", key], cause));
            }
        }
        Ok(())
    }

    fn check_paths(&self) -> Result<()> {
        Rules::new(&self.extract_settings()).map_err(|cause| self.error(&["test_paths"], cause))?;
        if self.extract_settings().test_paths.is_some_and(|globs| globs.is_empty()) {
            return Err(self.error(&["test_paths"], "is empty; leave it out for the usual paths"));
        }
        for (index, name) in self.keys.vendored.iter().flatten().enumerate() {
            if name.trim_matches('/').is_empty() || name.trim_end_matches('/').contains(['/', '*'])
            {
                let cause = format!("{} is not one folder's name, like `third_party`", quote(name));
                return Err(self.error(&["vendored", &index.to_string()], cause));
            }
        }
        Ok(())
    }

    fn check_licenses(&self) -> Result<()> {
        let Some(ids) = &self.keys.allow_licenses else { return Ok(()) };
        if ids.is_empty() {
            return Err(self.error(&["allow_licenses"], "is empty; leave it out to allow all"));
        }
        for (index, id) in ids.iter().enumerate() {
            if !license::is_known_id(id) && !id.trim().eq_ignore_ascii_case("unknown") {
                let cause = format!(
                    "{} is not a licence; give SPDX ids like MIT, Apache-2.0 and BSD-3-Clause, or \
                     `unknown`",
                    quote(id)
                );
                return Err(self.error(&["allow_licenses", &index.to_string()], cause));
            }
        }
        Ok(())
    }
}

fn problem_with_jobs(jobs: Option<usize>) -> Option<String> {
    let jobs = jobs.filter(|jobs| !(1..=MAX_JOBS).contains(jobs))?;
    Some(format!("{jobs} is not from 1 to {MAX_JOBS}; leave it out for one thread a core"))
}

fn key_set_to_zero(slurm: &SlurmOptions) -> Option<&'static str> {
    [("cpus", slurm.cpus), ("throttle", slurm.throttle), ("max_array_size", slurm.max_array_size)]
        .into_iter()
        .find_map(|(key, count)| (count == Some(0)).then_some(key))
}
