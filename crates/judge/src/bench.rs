//! Decides which runs one commit needs.

use std::collections::BTreeMap;
use std::path::Path;

use repoquarry_environments::{Environment, Plan, Result};
use repoquarry_progress::Watcher;
use repoquarry_sandbox::Sandbox;
use serde::{Deserialize, Serialize};

use crate::{NotRun, Site, Verdict};

/// One commit, with all that running its tests takes.
pub struct Bench<'a> {
    /// What its environment was made from.
    pub plan: &'a Plan,
    /// Its environment, and the folder of that.
    pub environment: (&'a Environment, &'a Path),
    /// Writes the commit's files into a new folder.
    pub check_out: &'a dyn Fn(&Path) -> Result<()>,
    /// Where each run gets a folder of its own.
    pub scratch: &'a Path,
    /// What the tests run in.
    pub sandbox: &'a Sandbox,
    /// What can cancel them.
    pub watcher: &'a dyn Watcher,
}

/// What is known of one commit's assertions.
pub type Findings = BTreeMap<Site, Finding>;

/// What is known of one assertion.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// Why it is not judged.
    pub not_run: Option<NotRun>,
    /// The module or the fixture that its test lacks.
    pub missing: Option<String>,
    /// The last line of the error that kept its test from being imported.
    pub error: Option<String>,
    /// Whether each answer that was tried passes.
    pub passes: BTreeMap<String, bool>,
}

impl Finding {
    /// A finding that an assertion is not judged.
    pub fn not_run(reason: NotRun) -> Self {
        Self { not_run: Some(reason), ..Self::default() }
    }

    /// The verdict on some answers, if each has been tried.
    pub fn verdict(&self, answers: &[String]) -> Option<Verdict> {
        let tried =
            || answers.iter().map(|it| self.passes.get(it).copied()).collect::<Option<_>>().map(Ok);
        self.not_run.map(Err).or_else(tried)
    }
}

impl Bench<'_> {
    /// Raise this when the same assertion and answer are to get another verdict.
    pub const VERSION: u32 = 3;

    /// Runs what `findings` cannot answer yet: nothing, one run for new answers, or two for new sites.
    pub fn settle(
        &self,
        asked: &BTreeMap<Site, Vec<String>>,
        findings: &mut Findings,
    ) -> Result<()> {
        let new = Vec::from_iter(asked.keys().filter(|it| !findings.contains_key(it)));
        findings.extend(new.iter().map(|&it| it.clone()).zip(self.run_targets(&new, 1)?));

        let untried = asked.iter().filter_map(|(site, answers)| {
            let finding = findings.get(site).filter(|it| it.not_run.is_none())?;
            let answers =
                Vec::from_iter(answers.iter().filter(|it| !finding.passes.contains_key(*it)));
            (!answers.is_empty() || new.binary_search(&site).is_ok()).then_some((site, answers))
        });
        let (untried, mut suspects) = (Vec::from_iter(untried), Vec::new());
        let has_answers = untried.iter().any(|it| !it.1.is_empty());
        for (row, found) in untried.iter().zip(self.run(&untried, 2)?) {
            let finding = findings.entry(row.0.clone()).or_default();
            match found.not_run {
                None => finding.passes.extend(found.passes),
                Some(_) if has_answers => suspects.push(row),
                Some(_) => *finding = Finding::not_run(NotRun::Flaky),
            }
        }

        // A fork shares pipes and sockets with its test, so an answer may be what broke the target.
        let clean = self.run_targets(&Vec::from_iter(suspects.iter().map(|it| it.0)), 2)?;
        for ((site, answers), found) in suspects.into_iter().zip(clean) {
            let finding = findings.entry((*site).clone()).or_default();
            finding.not_run = found.not_run.and(Some(NotRun::Flaky));
            for &answer in answers.iter().filter(|_| found.not_run.is_none()) {
                let alone = self.run(&[(site, vec![answer])], 2)?;
                finding.passes.insert(answer.clone(), alone[0].passes.get(answer) == Some(&true));
            }
        }
        Ok(())
    }

    fn run_targets(&self, sites: &[&Site], hash_seed: u8) -> Result<Vec<Finding>> {
        self.run(&Vec::from_iter(sites.iter().map(|&it| (it, Vec::new()))), hash_seed)
    }
}
