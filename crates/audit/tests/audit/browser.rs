//! The report's bytes, and what headless Chromium makes of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use repoquarry_audit::review;
use repoquarry_dataset::{Failure, Manifest};
use serde_json::{Value, json};

use crate::fixture::{Dataset, suite_of};

const HOSTILE: &str = "</script><!--<script><img src=x onerror=alert(1)> **[a](b)**";

fn page_of(dir: impl AsRef<Path>) -> String {
    let manifest = Manifest::read(&dir).unwrap().unwrap();
    review(&|table| table.find(&dir), &manifest, None).unwrap().report
}

fn data_of(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

/// With markup in a repository's name, every path and target, and a failure.
fn hostile(repositories: usize) -> Dataset {
    let ids = (1..repositories).map(|n| format!("owner/repo{n:03}"));
    let mut dataset = Dataset::of([HOSTILE.to_owned()].into_iter().chain(ids), 5);
    for row in dataset.qna.values_mut().flatten() {
        (row.test_file, row.target) = (HOSTILE.into(), HOSTILE.to_owned());
    }
    let mut failure = Failure::default();
    (failure.subject, failure.cause) = (HOSTILE.to_owned(), HOSTILE.to_owned());
    dataset.manifest.failures.push(failure);
    dataset
}

#[test]
fn the_page_depends_only_on_the_dataset_and_keeps_markup_as_data() {
    let dataset = hostile(5);
    let page = page_of(dataset.write());
    assert!(page == page_of(dataset.write()));
    assert_eq!(page.matches("<script").count(), 2);
    assert!(!page.contains("<img") && !page.contains("<!--"));
    let data = data_of(&page);
    assert_eq!([&data["repositories"][0]["id"], &data["samples"][0]["target"]], [HOSTILE; 2]);
}

#[test]
fn the_plots_hold_every_commit_and_row() {
    let dataset = Dataset::new(5, 1);
    let data = data_of(&page_of(dataset.write()));
    let list = |value: &Value| value.as_array().unwrap().clone();
    let sum = |value: &Value| list(value).iter().map(|n| n.as_u64().unwrap()).sum::<u64>();
    assert_eq!(sum(&data["prefix_bins"]), dataset.assertions().count() as u64);
    // The fifth bin ends at the cap of 8 rows, and the sixth at 16.
    for (plot, bins) in [("rows_before_cap", 6), ("rows_after_cap", 5)] {
        assert_eq!(sum(&data[plot]), data["stats"]["suites"][0]["commits"]);
        assert_eq!(list(&data[plot]).len(), bins);
    }
    for repository in list(&data["repositories"]) {
        let rows = dataset.assertions().filter(|row| repository["id"] == *row.repo_id);
        let mut wanted = Vec::from_iter(rows.map(|row| (suite_of(row).name(), row.commit_index)));
        wanted.dedup();
        let spans = list(&repository["timeline"]);
        let found = spans.iter().flat_map(|span| {
            vec![span["suite"].as_str().unwrap(); span["commits"].as_u64().unwrap() as usize]
        });
        assert_eq!(Vec::from_iter(found.zip(0..)), wanted);
        assert_eq!(repository["first_date"], "1990-03-04");
    }
}

#[test]
fn every_repository_has_a_sample_and_its_true_rows_in_each_suite() {
    let dataset = Dataset::of((0..200).map(|n| format!("owner/repo{n}")), 2);
    let data = data_of(&page_of(dataset.write()));
    let origins =
        data["samples"].as_array().unwrap().iter().map(|it| it["origin"].as_str().unwrap());
    let sampled = BTreeSet::from_iter(origins.flat_map(|origin| origin.split(" · ")));
    for repository in data["repositories"].as_array().unwrap() {
        let mut wanted = BTreeMap::<_, u64>::new();
        for row in dataset.assertions().filter(|row| repository["id"] == *row.repo_id) {
            *wanted.entry(suite_of(row).name()).or_default() += 1;
        }
        assert_eq!(repository["suite_rows"], json!(wanted));
        assert!(sampled.contains(repository["id"].as_str().unwrap()));
        assert_eq!(repository["license"], "unknown");
    }
}

#[test]
#[ignore = "needs chromium on PATH"]
fn a_browser_shows_a_suites_own_rows_and_share_in_sorted_order() {
    let dataset = Dataset::new(10, 3);
    let mut rows = BTreeMap::<_, usize>::new();
    for row in dataset.assertions().filter(|row| suite_of(row).name() == "train") {
        *rows.entry(&*row.repo_id).or_default() += 1;
    }
    let total = rows.values().sum::<usize>() as f64;
    let mut rows = Vec::from_iter(rows.into_values());
    rows.sort_unstable();
    let wanted = rows.iter().map(|&it| format!("{it} {:.1}%", 100.0 * it as f64 / total));

    let dom = render(&page_of(dataset.write()), "repositories.view=train&repositories.sort=Rows");
    let shown = between(section(&dom, "repositories"), "<tbody>", "</tbody>")
        .split("<tr>")
        .skip(1)
        .map(|row| {
            let numbers = row.split(r#"<td class="number">"#).skip(1).take(2);
            Vec::from_iter(numbers.map(|cell| cell.split('<').next().unwrap())).join(" ")
        });
    assert_eq!(Vec::from_iter(shown), Vec::from_iter(wanted));
}

/// The markup of `<main>` once the script has run. The browser must have logged no error.
fn render(page: &str, fragment: &str) -> String {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("report.html");
    fs::write(&path, page).unwrap();
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let output = Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update"])
        .args(["--enable-logging=stderr", "--dump-dom"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", dir.path().join("profile").display()))
        .arg(format!("file://{}#{fragment}", path.display()))
        .output()
        .expect("chromium should be on PATH");
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !log.contains(":CONSOLE"), "{log}");
    between(&String::from_utf8(output.stdout).unwrap(), "<main>", "</main>").to_owned()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

fn section<'a>(dom: &'a str, id: &str) -> &'a str {
    between(dom, &format!(r#"<section id="{id}""#), "</section>")
}

#[test]
#[ignore = "needs chromium on PATH"]
fn a_browser_draws_500_repositories_and_runs_none_of_their_markup() {
    let page = page_of(hostile(500).write());
    let as_text = HOSTILE.replace('<', "&lt;").replace('>', "&gt;");
    let dom = render(&page, "repositories.sort=Repository");
    assert!(!dom.contains("<img") && !dom.contains("<script") && !dom.contains("NaN"));
    for plot in
        ["dominance", "leakage", "cap", "types", "prefixes", "targets", "repositories", "funnel"]
    {
        let plot = section(&dom, plot);
        let own_tag = plot.split('>').next().unwrap();
        assert!(plot.contains("<rect") && !own_tag.contains(" hidden="), "{plot}");
    }
    let repositories = section(&dom, "repositories");
    assert!(repositories.contains("1–12 of 500") && repositories.contains(&as_text));
    assert_eq!(repositories.matches(r#"class="timeline""#).count(), 12);
    assert_eq!(section(&dom, "samples").matches(&format!("<mark>{as_text}</mark>")).count(), 3);
    assert!(section(&dom, "failures").contains(&as_text));

    let dom =
        render(&page, "repositories.search=REPO4&repositories.page=9&samples.view=docstrings");
    assert!(section(&dom, "repositories").contains("97–100 of 100"));
    assert!(section(&dom, "samples").contains("<mark>Scales."));

    // The page's policy would stop this script, which stands in for a user.
    let user = r##"<script>
        const search = document.querySelector("#repositories input");
        search.value = "repo1";
        search.dispatchEvent(new Event("input"));
        document.querySelector("#repositories .controls button:last-child").click();
        document.querySelector("#contents a:last-child").click();
        document.querySelector("#totals").append(location.hash);
    </script>"##;
    let dom = render(&(page.replacen("Content-Security-Policy", "Unused", 1) + user), "");
    assert!(section(&dom, "repositories").contains("13–24 of 100"));
    assert!(dom.contains("repositories.page=2&amp;section="));
}

#[test]
#[ignore = "needs chromium on PATH"]
fn a_browser_hides_what_a_dataset_lacks() {
    for (dataset, has_docstrings) in
        [(Dataset::new(5, 1).only(&["doc"]), true), (Dataset::new(0, 1), false)]
    {
        let dom = render(&page_of(dataset.write()), "");
        assert!(section(&dom, "cap").contains(" hidden=") && !dom.contains("NaN"));
        assert_eq!(section(&dom, "funnel").contains("<rect"), has_docstrings);
        assert!(section(&dom, "files").contains(".parquet"));
    }
}
