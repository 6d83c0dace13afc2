//! Decides which runs one commit needs.

use std::collections::BTreeMap;
use std::path::Path;

use repoquarry_environments::{Environment, Plan, Result};
use repoquarry_progress::Watcher;
use repoquarry_sandbox::Sandbox;
use serde::{Deserialize, Serialize};

use crate::run::Trial;
use crate::way::Way;
use crate::{NotRun, Site, Verdict};

/// One commit, with all that running its tests takes.
pub struct Bench<'a> {
    /// Its repository's id. Tests may rely on the name of the folder that a clone gets.
    pub repo_id: &'a str,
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
    /// The last line of the error that kept its test from reaching it.
    pub error: Option<String>,
    /// Whether each answer that was tried passes.
    pub passes: BTreeMap<String, bool>,
    pub(crate) way: Way,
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
    pub const VERSION: u32 = 6;

    /// Runs what `findings` cannot answer yet: nothing, one run for new answers, or two for new sites.
    /// A test that does not reach its assertion is also started in a few other ways.
    pub fn settle(
        &self,
        asked: &BTreeMap<Site, Vec<String>>,
        findings: &mut Findings,
    ) -> Result<()> {
        let new = Vec::from_iter(asked.keys().filter(|it| !findings.contains_key(it)));
        let first = self.find_ways(&new)?;
        findings.extend(new.iter().map(|&it| it.clone()).zip(first));

        let untried = asked.iter().filter_map(|(site, answers)| {
            let finding = findings.get(site).filter(|it| it.not_run.is_none())?;
            let answers =
                Vec::from_iter(answers.iter().filter(|it| !finding.passes.contains_key(*it)));
            let is_asked = !answers.is_empty() || new.binary_search(&site).is_ok();
            is_asked.then(|| Trial { site, answers, way: finding.way.clone() })
        });
        let (untried, mut suspects) = (Vec::from_iter(untried), Vec::new());
        let has_answers = untried.iter().any(|it| !it.answers.is_empty());
        for (row, found) in untried.iter().zip(self.run(&untried, 2)?) {
            let finding = findings.entry(row.site.clone()).or_default();
            match found.not_run {
                None => finding.passes.extend(found.passes),
                Some(_) if has_answers => suspects.push(row),
                Some(_) => *finding = Finding::not_run(NotRun::Flaky),
            }
        }

        // A fork shares pipes and sockets with its test, so an answer may be what broke the target.
        let targets = suspects.iter().map(|it| Trial::of_target(it.site, it.way.clone()));
        let clean = self.run(&Vec::from_iter(targets), 2)?;
        for (Trial { site, answers, way }, found) in suspects.into_iter().zip(clean) {
            let finding = findings.entry((*site).clone()).or_default();
            finding.not_run = found.not_run.and(Some(NotRun::Flaky));
            for &answer in answers.iter().filter(|_| found.not_run.is_none()) {
                let alone =
                    self.run(&[Trial { site, answers: vec![answer], way: way.clone() }], 2)?;
                finding.passes.insert(answer.clone(), alone[0].passes.get(answer) == Some(&true));
            }
        }
        Ok(())
    }

    /// Runs the sites' own targets, each in the first way in which it holds.
    fn find_ways(&self, sites: &[&Site]) -> Result<Vec<Finding>> {
        let usual = sites.iter().map(|site| Trial::of_target(site, Way::default()));
        let mut findings = self.run(&Vec::from_iter(usual), 1)?;
        for number in 0..Way::OTHERS {
            let again = sites.iter().zip(&mut findings).filter_map(|(site, found)| {
                Some((Trial::of_target(site, Way::instead(number, &site.test_file, found)?), found))
            });
            let (trials, earlier): (Vec<_>, Vec<_>) = again.unzip();
            for (earlier, found) in earlier.into_iter().zip(self.run(&trials, 1)?) {
                let is_further = earlier.missing.is_some() && found.error.is_some();
                if found.not_run.is_none() || is_further {
                    *earlier = found;
                }
            }
        }
        Ok(findings)
    }
}
