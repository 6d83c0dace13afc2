//! The result as tables for a terminal of 100 columns.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Formatter};

use repoquarry_score::{Estimate, Group, HardRows, Metrics, Miss, Resampled, SuiteReport};
use repoquarry_text::{counted, escape_line, number, table, wrap};

use crate::Evaluation;

const WIDTH: usize = 100;
/// Longer names lose their middle.
const MAX_NAME: usize = 22;
const MAX_LABEL: usize = 34;
/// The repositories that are shown, largest first.
const MAX_REPOSITORIES: usize = 15;
const SUITE_ORDER: [&str; 6] = ["cr_test", "ood_test", "ir_test", "cr_val", "ir_val", "train"];

type Groups = fn(&SuiteReport) -> &BTreeMap<String, Group>;

/// Docstrings are compared by BLEU, since next to none match exactly.
fn is_of_docstrings(metrics: &Metrics) -> bool {
    metrics.rouge_l.is_some()
}

/// A run or baseline on one suite.
struct Entrant<'a> {
    name: String,
    scores: &'a SuiteReport,
}

impl fmt::Display for Evaluation {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let report = &self.report;
        let suites: BTreeSet<_> = report.runs.iter().flat_map(|run| run.suites.keys()).collect();
        let mut suites = Vec::from_iter(suites);
        suites.sort_by_key(|suite| SUITE_ORDER.iter().position(|known| known == suite));
        for suite in suites {
            let entrants = report.runs.iter().chain(&report.baselines).filter_map(|run| {
                Some(Entrant {
                    name: shortened(&run.name, MAX_NAME),
                    scores: run.suites.get(suite)?,
                })
            });
            write_suite(out, suite, &Vec::from_iter(entrants), report.partial)?;
        }
        let baselines = report.baselines.iter().map(|baseline| baseline.name.as_str());
        let baselines = Vec::from_iter(baselines).join(" and ");
        let mut all = report.runs.iter().flat_map(|run| run.suites.values());
        let columns = match all.any(|it| is_of_docstrings(&it.metrics)) {
            true => format!(
                "BLEU. `style` is the share with Google's sections, and `args` the share that names \
                 exactly the function's arguments. {baselines} is a baseline that needs no model."
            ),
            false => format!(
                "exact matches. `paper`, `edit` and `BLEU` are the paper's exact match, edit \
                 similarity and BLEU. {baselines} are baselines that need no model."
            ),
        };
        paragraph(
            out,
            &format!("Scores are in percent. `by repo` is the mean of the repositories' {columns}"),
        )?;
        self.notes.iter().try_for_each(|note| paragraph(out, note))
    }
}

fn write_suite(
    out: &mut Formatter<'_>,
    suite: &str,
    entrants: &[Entrant<'_>],
    partial: bool,
) -> fmt::Result {
    let Some(widest) =
        entrants.iter().map(|entrant| entrant.scores).max_by_key(|scores| scores.rows)
    else {
        return Ok(());
    };
    let repositories = counted(widest.by_repo.len() as u64, "repository");
    writeln!(
        out,
        "== {}: {} of {repositories} ==",
        escape_line(suite),
        counted(widest.rows, "row")
    )?;
    paragraph(
        out,
        match widest.metrics.resampled {
            Resampled::Repositories(_) => {
                "Intervals are for the population that these repositories stand for."
            }
            Resampled::Commits(1) => "There are no intervals, because all rows are of one commit.",
            Resampled::Commits(_) => {
                "Intervals are over commits, and hold for this repository alone."
            }
        },
    )?;
    for Entrant { name, scores } in entrants.iter().filter(|entrant| entrant.scores.missing > 0) {
        let missing = counted(scores.missing, "row");
        let fate = match partial {
            true => "Missing rows are left out.",
            false => "Missing rows count as wrong; --partial leaves them out.",
        };
        paragraph(out, &format!("{name} is missing {missing}. {fate}"))?;
    }
    writeln!(out)?;

    let own = entrants
        .iter()
        .map(|Entrant { name, scores }| (name.as_str(), scores.rows, &scores.metrics, scores.hard));
    write_scores(out, ["All rows", "Hard rows"], own.collect(), false)?;
    for earlier in entrants {
        let differences = entrants.iter().filter_map(|Entrant { name, scores }| {
            let mut all = scores.difference.iter().chain(&scores.other_differences);
            let difference = all.find(|it| shortened(&it.from, MAX_NAME) == earlier.name)?;
            Some((name.as_str(), difference.rows, &difference.metrics, difference.hard))
        });
        let title = format!("Minus {}", shortened(&earlier.name, MAX_NAME - 6));
        write_scores(out, [&title, "The same, on hard rows"], differences.collect(), true)?;
    }

    write_passes(out, entrants)?;
    write_not_run(out, entrants)?;
    write_samples(out, entrants)?;
    write_wrong(out, entrants)?;
    let breakdowns: [(&str, Groups); 6] = [
        ("language", |scores| &scores.by_language),
        ("role", |scores| &scores.by_role),
        ("target", |scores| &scores.by_trivial),
        ("commits since the cut", |scores| &scores.by_commits_since_cut),
        ("year", |scores| &scores.by_year),
        ("repository", |scores| &scores.by_repo),
    ];
    breakdowns
        .into_iter()
        .try_for_each(|(label, groups)| write_breakdown(out, label, entrants, groups))
}

fn write_passes(out: &mut Formatter<'_>, entrants: &[Entrant<'_>]) -> fmt::Result {
    let headings = [
        "Runnable rows",
        "rows",
        "passes",
        "95% interval",
        "by repo",
        "exact",
        "passes, not exact",
    ];
    let (mut lines, mut differences) = (vec![headings.map(String::from).to_vec()], Vec::new());
    for Entrant { name, scores } in entrants {
        let Some((passes, runnable)) = scores.metrics.passes.zip(scores.runnable.as_ref()) else {
            continue;
        };
        let mut line =
            vec![name.clone(), number(runnable.rows), percent(passes.mean), interval(&passes)];
        line.extend(
            [passes.repo_mean, runnable.exact_match.mean, runnable.only_passes].map(percent),
        );
        lines.push(line);
        differences.extend(scores.difference.iter().chain(&scores.other_differences).filter_map(
            |it| {
                let (label, passes) =
                    (format!("{name} minus {}", shortened(&it.from, 8)), it.metrics.passes?);
                Some(
                    [
                        label,
                        String::new(),
                        format!("{:+.1}", 100.0 * passes.mean),
                        interval(&passes),
                        String::new(),
                        String::new(),
                        String::new(),
                    ]
                    .to_vec(),
                )
            },
        ));
    }
    write_table(out, &[lines, differences].concat())
}

fn write_not_run(out: &mut Formatter<'_>, entrants: &[Entrant<'_>]) -> fmt::Result {
    let mut lines =
        vec![["Not run", "rows", "repositories", "most of them in"].map(String::from).to_vec()];
    for (reason, by_repo) in entrants.iter().take(1).flat_map(|it| &it.scores.not_run) {
        let most = by_repo.iter().max_by_key(|it| it.1).map_or("", |it| it.0);
        lines.push(vec![
            reason.clone(),
            number(by_repo.values().sum()),
            number(by_repo.len() as u64),
            shortened(most, MAX_LABEL),
        ]);
    }
    write_table(out, &lines)
}

fn write_samples(out: &mut Formatter<'_>, entrants: &[Entrant<'_>]) -> fmt::Result {
    let mut lines = vec![
        ["Several samples", "metric", "k", "pass@k", "95% interval"].map(String::from).to_vec(),
    ];
    for Entrant { name, scores } in entrants {
        let tested = scores.runnable.iter().map(|it| ("passes", &it.pass_at));
        for (metric, by_k) in [("exact", &scores.pass_at)].into_iter().chain(tested) {
            let mut all = Vec::from_iter(by_k);
            all.sort_by_key(|(k, _)| k.len());
            lines.extend(all.into_iter().map(|(k, it)| {
                vec![name.clone(), metric.to_owned(), k.clone(), percent(it.mean), interval(it)]
            }));
        }
    }
    write_table(out, &lines)
}

fn interval(estimate: &Estimate) -> String {
    format!("{} to {}", percent(estimate.low), percent(estimate.high))
}

fn write_wrong(out: &mut Formatter<'_>, entrants: &[Entrant<'_>]) -> fmt::Result {
    let headings = ["Wrong answers"].iter().chain(&Miss::NAMES).map(|it| it.replace('_', " "));
    let mut lines = vec![Vec::from_iter(headings)];
    for Entrant { name, scores } in entrants.iter().filter(|it| !it.scores.wrong.is_empty()) {
        let counts = Miss::NAMES.map(|kind| number(scores.wrong.get(kind).copied().unwrap_or(0)));
        lines.push([name.clone()].into_iter().chain(counts).collect());
    }
    write_table(out, &lines)
}

/// Writes nothing for a table that has only its headings.
fn write_table(out: &mut Formatter<'_>, lines: &[Vec<String>]) -> fmt::Result {
    if lines.len() > 1 { writeln!(out, "{}", table(lines)) } else { Ok(()) }
}

fn percent(share: f64) -> String {
    format!("{:.1}", 100.0 * share)
}

/// A table for all rows and one for hard rows, each unless it would be empty.
fn write_scores(
    out: &mut Formatter<'_>,
    titles: [&str; 2],
    lines: Vec<(&str, u64, &Metrics, Option<HardRows>)>,
    signed: bool,
) -> fmt::Result {
    let of_docstrings = lines.iter().any(|line| is_of_docstrings(line.2));
    let [main, others @ ..] = match of_docstrings {
        true => ["BLEU", "ROUGE-L", "style", "args"],
        false => ["exact", "paper", "edit", "BLEU"],
    };
    let headings = |title: &str, others: &[&str]| {
        let first = [title, "rows", main, "95% interval", "by repo", "95% interval"];
        Vec::from_iter(first.iter().chain(others).map(|text| (*text).to_owned()))
    };
    let percent =
        |share: f64| if signed { format!("{:+.1}", 100.0 * share) } else { percent(share) };
    let cells = |name: &str, rows, resampled, exact: Estimate| {
        let interval =
            |ends: Option<(f64, f64)>| match ends.filter(|_| resampled != Resampled::Commits(1)) {
                Some((low, high)) => format!("{} to {}", percent(low), percent(high)),
                None => "-".to_owned(),
            };
        let [by_row, by_repo] =
            [Some((exact.low, exact.high)), exact.repo_low.zip(exact.repo_high)].map(interval);
        vec![
            name.to_owned(),
            number(rows),
            percent(exact.mean),
            by_row,
            percent(exact.repo_mean),
            by_repo,
        ]
    };
    let (mut all, mut hard) = (vec![headings(titles[0], &others)], vec![headings(titles[1], &[])]);
    for (name, rows, metrics, hard_rows) in lines {
        let (main, others) = match of_docstrings {
            true => {
                (metrics.bleu, [metrics.rouge_l, metrics.google_style, metrics.arguments_match])
            }
            false => (
                metrics.exact_match,
                [metrics.paper_exact_match, metrics.edit_similarity, Some(metrics.bleu)],
            ),
        };
        let mut line = cells(name, rows, metrics.resampled, main);
        line.extend(others.into_iter().flatten().map(|estimate| percent(estimate.mean)));
        all.push(line);
        hard.extend(hard_rows.map(|hard| cells(name, hard.rows, hard.resampled, hard.exact_match)));
    }
    [all, hard].iter().try_for_each(|lines| write_table(out, lines))
}

/// The main metric with a line for each group and a column for each entrant, in as many tables as the
/// width takes.
fn write_breakdown(
    out: &mut Formatter<'_>,
    label: &str,
    entrants: &[Entrant<'_>],
    groups: Groups,
) -> fmt::Result {
    let mut sizes: BTreeMap<&str, u64> = BTreeMap::new();
    for (name, group) in entrants.iter().flat_map(|entrant| groups(entrant.scores)) {
        let size = sizes.entry(name).or_default();
        *size = group.rows.max(*size);
    }
    let mut sizes = Vec::from_iter(sizes);
    if sizes.len() < 2 {
        return Ok(());
    }
    match label {
        "year" => {}
        "commits since the cut" => {
            sizes.sort_by_key(|(range, _)| range.split('-').next().map(str::len))
        }
        _ => sizes.sort_by_key(|(_, rows)| std::cmp::Reverse(*rows)),
    }
    let most = if label == "repository" { MAX_REPOSITORIES } else { usize::MAX };
    let hidden = sizes.len().saturating_sub(most);
    sizes.truncate(most);
    let of_docstrings = entrants.iter().any(|it| is_of_docstrings(&it.scores.metrics));
    let main = |group: &Group| percent(group.bleu.unwrap_or(group.exact_match));
    let title = format!("{} by {label}", if of_docstrings { "BLEU" } else { "Exact" });
    let mut margin = vec![vec![title, "rows".to_owned()]];
    margin.extend(sizes.iter().map(|(name, rows)| vec![shortened(name, MAX_LABEL), number(*rows)]));
    let mut lines = margin.clone();
    for Entrant { name, scores } in entrants {
        let width = table(&lines).lines().next().map_or(0, |line| line.chars().count());
        if width + 2 + name.chars().count().max("100.0".len()) > WIDTH {
            writeln!(out, "{}", table(&std::mem::replace(&mut lines, margin.clone())))?;
        }
        lines[0].push(name.clone());
        for (line, (group, _)) in lines[1..].iter_mut().zip(&sizes) {
            line.push(groups(scores).get(*group).map_or("-".to_owned(), main));
        }
    }
    write!(out, "{}", table(&lines))?;
    if hidden > 0 {
        writeln!(out, "and {} more, which --json lists", number(hidden as u64))?;
    }
    writeln!(out)
}

/// The text, escaped, with `…` for as much of its middle as makes it longer than `most`.
fn shortened(text: &str, most: usize) -> String {
    let characters: Vec<char> = escape_line(text).chars().collect();
    if characters.len() <= most {
        return String::from_iter(characters);
    }
    let (start, end) = (&characters[..(most - 1) / 2], &characters[characters.len() - most / 2..]);
    start.iter().chain(&['…']).chain(end).collect()
}

/// Writes the text in lines that fit the terminal.
fn paragraph(out: &mut Formatter<'_>, text: &str) -> fmt::Result {
    wrap(&escape_line(text), WIDTH).iter().try_for_each(|line| writeln!(out, "{line}"))
}
