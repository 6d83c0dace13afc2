//! Judges a dataset: what dominates it, what leaked, and what could stop its publication.

use repoquarry_dataset::{Manifest, Suite};
use repoquarry_text::{counted, escape_line, number};
use serde::{Deserialize, Serialize};

use crate::summary::Summary;
use crate::{Leakage, SuiteStats};

/// With fewer repositories than this, an interval over them is too wide to say much.
const ENOUGH_REPOSITORIES: usize = 5;
/// A repository with more of a suite's rows than this dominates it.
const DOMINANT_PERCENT: u64 = 34;
const TOLERABLE_LEAKAGE_PERCENT: u64 = 5;
const LEAST_HARD_PERCENT: u64 = 50;
const NAMED: usize = 3;

/// One thing to know before training or evaluating on a dataset. It is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// What it is about, in a word or two.
    pub topic: String,
    /// Whether it calls for a decision. Otherwise it says that something is in order.
    pub is_warning: bool,
    /// What was found, with its figure.
    pub text: String,
    /// What to do about it. Commands and settings stand between backticks.
    pub remedy: String,
}

fn finding(topic: &str, is_warning: bool, text: String, remedy: &str) -> Option<Finding> {
    Some(Finding {
        topic: topic.into(),
        is_warning,
        text: escape_line(&text),
        remedy: remedy.into(),
    })
}

pub(super) fn findings(summary: &Summary, manifest: &Manifest) -> Vec<Finding> {
    let all = [
        emptiness(summary, manifest),
        failures(manifest),
        dominance(summary),
        breadth(summary),
        leakage(summary, manifest),
        hardness(summary),
        sources_without_url(manifest),
        contamination(manifest),
        licenses(manifest),
        credentials(manifest),
    ];
    let mut findings = Vec::from_iter(all.into_iter().flatten());
    findings.sort_by_key(|finding| !finding.is_warning);
    findings
}

/// Lists the first few names, and counts the rest.
pub(super) fn names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names = Vec::from_iter(names);
    match names.split_last() {
        None => "no source".to_owned(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, others)) if others.len() <= NAMED => {
            format!("{} and {last}", others.join(", "))
        }
        _ => format!(
            "{} and {} more",
            names[..NAMED].join(", "),
            number((names.len() - NAMED) as u64)
        ),
    }
}

fn percent(part: u64, whole: u64) -> String {
    let percent = 100.0 * part as f64 / whole.max(1) as f64;
    format!(
        "{percent:.*}%",
        usize::from(part > 0 && !(10.0..99.5).contains(&percent) && part < whole)
    )
}

fn evaluation_suites(summary: &Summary) -> impl Iterator<Item = &SuiteStats> + Clone {
    summary.stats.suites.iter().filter(|suite| suite.suite != Suite::Train)
}

fn emptiness(summary: &Summary, manifest: &Manifest) -> Option<Finding> {
    let stats = &summary.stats;
    if stats.suites.iter().any(|it| it.rows > 0) || stats.docstrings.values().any(|&rows| rows > 0)
    {
        return None;
    }
    let reasons = manifest.repositories.iter().flat_map(|it| {
        it.excluded.iter().chain(&it.why_empty).map(|why| format!(" {}: {why}.", it.id))
    });
    let mut text = String::from_iter(reasons.take(NAMED));
    if text.is_empty() && manifest.failures.is_empty() {
        text += " Every row that was found has been dropped.";
    }
    let remedy =
        "The report's table of repositories, and its list of what was left out, have the rest.";
    finding("Empty", true, format!("The dataset has no rows.{text}"), remedy)
}

fn failures(manifest: &Manifest) -> Option<Finding> {
    manifest.failures.first()?;
    let count = counted(manifest.failures.len() as u64, "source");
    let names = names(manifest.failures.iter().map(|failure| failure.subject.as_str()));
    let remedy = "Mend the cause and build again. What worked is cached.";
    finding("Incomplete", true, format!("The dataset lacks {count} that failed: {names}."), remedy)
}

fn dominance(summary: &Summary) -> Option<Finding> {
    let dominated = summary.stats.suites.iter().filter_map(|suite| {
        let (id, rows) = summary.histories.rows_in(suite.suite).max_by_key(|it| it.1)?;
        let share = format!("{} of {}", percent(rows, suite.rows), suite.suite.name());
        (100 * rows > DOMINANT_PERCENT * suite.rows).then_some((id, share))
    });
    let dominated = Some(Vec::from_iter(dominated)).filter(|all| !all.is_empty())?;
    let dominated = Vec::from_iter(dominated.chunk_by(|a, b| a.0 == b.0).map(|same| {
        format!("{} is {}", same[0].0, names(same.iter().map(|(_, share)| share.as_str())))
    }));
    let remedy = "A mean over rows mostly measures that repository. Report the mean over repositories \
                  that `score` gives, or even the suites out with `export --per-repo N`.";
    finding("Dominated suites", true, dominated.join("; ") + ".", remedy)
}

fn breadth(summary: &Summary) -> Option<Finding> {
    summary.stats.suites.iter().find(|suite| suite.rows > 0)?;
    let narrow = evaluation_suites(summary).filter_map(|suite| {
        let count = summary.histories.rows_in(suite.suite).count();
        let has =
            if count == 0 { "no rows".to_owned() } else { counted(count as u64, "repository") };
        (count < ENOUGH_REPOSITORIES).then(|| format!("{} has {has}", suite.suite.name()))
    });
    let narrow = Some(Vec::from_iter(narrow)).filter(|all| !all.is_empty())?;
    let remedy = "A score on fewer than five says little about other repositories. Add sources: about 50 \
                  give each cross-repo suite five.";
    finding("Too few repositories", true, narrow.join("; ") + ".", remedy)
}

fn leakage(summary: &Summary, manifest: &Manifest) -> Option<Finding> {
    let suites = &summary.stats.leakage;
    let repeats = |it: &Leakage| it.within_repository.max(it.across_repositories);
    let worst = suites.iter().max_by_key(|it| 10_000 * repeats(it) / it.rows)?;
    let is_warning = 100 * repeats(worst) > TOLERABLE_LEAKAGE_PERCENT * worst.rows;
    let text = match repeats(worst) {
        0 => "No evaluation row repeats a training row.".to_owned(),
        rows => format!(
            "{} of {} ({} of {} rows) repeats a training row of {} repository, the most of any suite.",
            percent(rows, worst.rows),
            worst.suite.name(),
            number(rows),
            number(worst.rows),
            if rows == worst.within_repository { "the same" } else { "another" },
        ),
    };
    let remedy = match (is_warning, &*manifest.settings.rules) {
        (true, "paper") => {
            "Build with `--rules strict`, or leave those rows out with `export --hard`."
        }
        (true, _) => "Leave those rows out with `export --hard`.",
        _ => "`verify` also measures tests that nearly equal a training test.",
    };
    finding("Leakage", is_warning, text, remedy)
}

fn hardness(summary: &Summary) -> Option<Finding> {
    let rows = Some(evaluation_suites(summary).map(|it| it.rows).sum()).filter(|&rows| rows > 0)?;
    let hard = evaluation_suites(summary).map(|it| it.hard_rows).sum();
    let text = format!(
        "{} of the evaluation rows ({} of {}) are hard. The rest can be guessed, copied or recalled, ask \
         for no expected value, or do not show the code that they check.",
        percent(hard, rows),
        number(hard),
        number(rows)
    );
    let remedy = "`score` reports hard rows apart, and `export --hard` keeps only them.";
    finding("Hard rows", 100 * hard < LEAST_HARD_PERCENT * rows, text, remedy)
}

fn sources_without_url(manifest: &Manifest) -> Option<Finding> {
    let used = manifest.repositories.iter().filter(|it| it.assertions + it.docstrings > 0);
    // The sample is made by the program itself.
    let local = used.filter(|it| it.url.is_none() && !it.id.starts_with("sample/"));
    let local = Some(Vec::from_iter(local.map(|it| &*it.id))).filter(|all| !all.is_empty())?;
    let text =
        format!("No URL is known for {}, so no one else can rebuild the dataset.", names(local));
    finding(
        "No URL",
        true,
        text,
        "Name each source by its URL, or give its clone a remote `origin`.",
    )
}

fn contamination(manifest: &Manifest) -> Option<Finding> {
    manifest.benchmarks.first()?;
    let rows = manifest.benchmarks.iter().flat_map(|it| it.matches.values()).sum();
    let names = names(manifest.benchmarks.iter().map(|it| it.name.as_str()));
    let text = format!("Screening against {names} dropped {} from training.", counted(rows, "row"));
    finding("Benchmarks", false, text, "`manifest.json` names the items that matched.")
}

fn licenses(manifest: &Manifest) -> Option<Finding> {
    let used = manifest.repositories.iter().filter(|it| it.assertions + it.docstrings > 0);
    let unknown = Vec::from_iter(used.clone().filter(|it| it.license.is_none()).map(|it| &*it.id));
    unknown.first()?;
    let text = format!(
        "The licence is unknown or in doubt for {} of {}: {}.",
        number(unknown.len() as u64),
        counted(used.count() as u64, "repository"),
        names(unknown)
    );
    finding(
        "Licences",
        true,
        text,
        "Read them before you publish, or set `allow_licenses` in the recipe.",
    )
}

fn credentials(manifest: &Manifest) -> Option<Finding> {
    let rows = Some(manifest.credentials.values().sum()).filter(|&rows| rows > 0)?;
    let are_removed = manifest.drops_credentials();
    let (fate, remedy) = match are_removed {
        true => ("It was masked, or the row was dropped.", "Only common formats are found."),
        false => (
            "It is in the tables.",
            "Build without `--keep-credentials` or `drop_credentials = false` before you publish.",
        ),
    };
    let text = format!(
        "What looks like a live token or private key is in {}. {fate}",
        counted(rows, "row")
    );
    finding("Credentials", !are_removed, text, remedy)
}
