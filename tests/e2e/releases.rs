//! What each release wrote, which every later version must still read and build.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::support::{Hub, Sandbox, Tables, contents, read_rows, select};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures");

fn releases() -> Vec<PathBuf> {
    let all = fs::read_dir(FIXTURES).unwrap().map(|entry| entry.unwrap().path());
    let releases = Vec::from_iter(all.filter(|path| path.is_dir()));
    assert!(!releases.is_empty());
    releases
}

/// A copy of a release's folder, with its bundles cloned and its `hub.jsonl` on a hub.
fn unpack(release: &Path) -> (Sandbox, Hub) {
    let mut sandbox = Sandbox::new();
    for (path, bytes) in contents(release) {
        sandbox.write(&path, bytes);
        if let Some(name) = path.to_str().unwrap().strip_suffix(".bundle") {
            sandbox.git(&format!("clone --bare --branch main {name}.bundle {name}"));
        }
    }
    let on_hub = fs::read_to_string(release.join("hub.jsonl")).unwrap_or_default();
    let hub = Hub::new(&[("hub.jsonl", &on_hub)]);
    sandbox.use_hub(&hub);
    (sandbox, hub)
}

#[test]
fn each_dataset_verifies_and_reads_whole() {
    for release in releases() {
        let (sandbox, _hub) = unpack(&release);
        let dataset = sandbox.dataset("dataset", sandbox.run("stats dataset").exits(0));
        for file in dataset.manifest["files"].as_array().unwrap() {
            let rows = read_rows(&dataset.path.join(file["path"].as_str().unwrap())).len();
            assert_eq!(file["rows"], rows, "{file}");
        }
        for flags in ["", "--snapshots", "--docstrings"] {
            assert_ne!(sandbox.run(&format!("show dataset {flags}")).exits(0).stdout, "");
        }
        sandbox.run("smartcap dataset/qna/cr_train.parquet capped.parquet").exits(0);
        assert_eq!(read_rows(&sandbox.path("capped.parquet")), dataset.rows("qna/cr_train"));
    }
}

#[test]
fn each_recipe_and_lock_give_the_same_rows_in_place_of_the_old_dataset() {
    for release in releases() {
        let (sandbox, _hub) = unpack(&release);
        let run = sandbox.run("build-dataset --locked").exits(0);
        run.says("Wrote ").never_says("kept as");
        let tables = sandbox.dataset("dataset", run).tables.0;
        for path in Tables::of(&release.join("dataset")).0.into_keys() {
            assert!(tables.contains_key(&path), "{}", path.display());
            let [old, new] = [&release, &sandbox.root].map(|it| it.join("dataset").join(&path));
            let (mut old, mut new) = (read_rows(&old), read_rows(&new));
            // Up to 0.1.1, `docstrings/train` held the pairs of every split.
            if path.starts_with("docstrings") {
                let all = tables.keys().filter(|it| it.starts_with("docstrings"));
                new = all.flat_map(|it| read_rows(&sandbox.path("dataset").join(it))).collect();
                [&mut old, &mut new]
                    .into_iter()
                    .for_each(|rows| rows.sort_by_key(|row| row["code"].clone()));
            }
            // Later versions may add columns, and compress in another way.
            let columns = old.iter().take(1).flat_map(|row| row.keys().cloned());
            let columns = Vec::from_iter(columns).join(" ");
            assert_eq!(select(&new, &columns), select(&old, &columns), "{}", path.display());
        }
    }
}

#[test]
fn a_stored_export_gives_its_scores_and_can_be_replaced() {
    let (sandbox, _hub) = unpack(&Path::new(FIXTURES).join("0.1.1"));
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let stored = json(&sandbox.read("scores.json"));
    for folder in ["bench", "bench-jsonl"] {
        let run = sandbox.run(&format!("score {folder} predictions.jsonl --json --rows now.jsonl"));
        let now = json(&run.exits(0).stdout);
        assert_eq!(sandbox.read("now.jsonl"), sandbox.read("scored.jsonl"));
        for suite in ["ir_test", "cr_test", "ood_test"] {
            for key in ["rows", "by_role", "by_repo", "by_year", "hard/rows", "bleu/mean"] {
                for run in ["runs/0", "baselines/0", "baselines/1"] {
                    let path = format!("/{run}/suites/{suite}/{key}");
                    assert_eq!(now.pointer(&path), stored.pointer(&path), "{path}");
                }
            }
            assert!(now["runs"][0]["suites"][suite]["rows"].as_u64() > Some(0));
        }
        sandbox.run(&format!("export dataset {folder} --tokenizer tokenizer.json")).exits(0);
    }
    assert!(!sandbox.path("bench-jsonl/train.jsonl").exists());
}

#[test]
fn a_later_format_is_refused_with_the_remedy_and_left_as_it_is() {
    for (file, key, commands) in [
        ("dataset.toml", "version = ", &["build-dataset"][..]),
        ("dataset.lock", "version = ", &["build-dataset", "graph"]),
        ("dataset/manifest.json", "\"format_version\": ", &["build-dataset", "verify dataset"]),
    ] {
        let (sandbox, _hub) = unpack(&Path::new(FIXTURES).join("0.1"));
        let later = sandbox.read(file).replacen(&format!("{key}1"), &format!("{key}999"), 1);
        sandbox.write(file, &later);
        for command in commands {
            let run = sandbox.run(command);
            run.says(file).says("999").says("upgrade");
            assert!(matches!(run.status, Some(1 | 2)), "{run:?}");
            assert_eq!(sandbox.read(file), later);
        }
    }
}

/// With `WRITE_FIXTURE=NAME`, also gives that folder the dataset and lock that were built.
#[test]
fn each_recipe_builds_without_its_lock() {
    for release in releases() {
        let (sandbox, _hub) = unpack(&release);
        _ = fs::remove_dir_all(sandbox.path("dataset"));
        _ = fs::remove_file(sandbox.path("dataset.lock"));
        let dataset = sandbox.dataset("dataset", sandbox.run("build-dataset").exits(0));
        if env::var_os("WRITE_FIXTURE").as_deref() == release.file_name() {
            sandbox.remove("dataset/report.html");
            _ = fs::remove_dir_all(release.join("dataset"));
            for (path, bytes) in contents(&dataset.path) {
                let path = release.join("dataset").join(path);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, bytes).unwrap();
            }
            fs::copy(sandbox.path("dataset.lock"), release.join("dataset.lock")).unwrap();
        }
    }
}
