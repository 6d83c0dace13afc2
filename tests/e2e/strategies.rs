//! One case through every way of running it, with the same bytes in every Parquet file.

use std::process::Child;

use crate::imports::json_line;
use crate::support::{Run, Sandbox, Tables, contents};

pub(crate) const SOURCES: &str = "a b c d --import A=a.jsonl --import B=b.jsonl --keep-rejected";

/// The sources of the case.
pub(crate) fn case() -> Sandbox {
    let sandbox = Sandbox::with(&[("a", 40), ("b", 25), ("c", 12), ("d", 3)]);
    let lines = |from| String::from_iter((from..from + 30).map(|n| json_line(&format!("f{n}"))));
    sandbox.write("a.jsonl", lines(0));
    sandbox.write("b.jsonl", lines(20));
    sandbox
}

#[test]
fn jobs_order_place_and_cache_state_change_nothing() {
    let sandbox = case();
    for rules in ["--rules strict", "--rules paper"] {
        let expected = contents(&sandbox.build_afresh(&format!("{SOURCES} {rules} --jobs 1")).path);
        let reversed = "--import B=b.jsonl --import A=a.jsonl d c b a --keep-rejected";
        for (strategy, dataset) in [
            ("2 jobs", sandbox.build_afresh(&format!("{SOURCES} {rules} --jobs 2"))),
            ("reversed", sandbox.build_afresh(&format!("{reversed} {rules} --jobs 7"))),
            (
                "elsewhere",
                case().build(&format!("{SOURCES} {rules} --out {}/far", sandbox.root.display())),
            ),
            ("cold", sandbox.build(&format!("{SOURCES} {rules} --out cold"))),
            ("warm", sandbox.build(&format!("{SOURCES} {rules} --out warm"))),
        ] {
            assert!(contents(&dataset.path) == expected, "{strategy} {rules}");
        }
        ["far", "cold", "warm"].iter().for_each(|folder| sandbox.remove(folder));
    }
}

#[test]
fn an_update_gives_the_bytes_of_a_cold_build() {
    for rules in ["strict", "paper"] {
        let sandbox = Sandbox::with(&[("a", 6), ("b", 4), ("c", 5)]);
        sandbox.recipe(&format!("repos = ['a', 'b', 'c']\nrules = '{rules}'"));
        let (repo, mut before) = (sandbox.repo("a"), sandbox.build("").tables);
        let changes: [&dyn Fn(); 5] = [
            &|| repo.grow(5),
            &|| repo.commit(&[("docs.md", "No row yet.\n"), ("tests/test_0.py", "")]),
            &|| repo.grow(2),
            &|| repo.rewrite(4),
            &|| _ = repo.git("update-ref refs/heads/main main~7"),
        ];
        for (step, change) in changes.into_iter().enumerate() {
            change();
            let (updated, cold) = (sandbox.build(""), sandbox.build_afresh("--locked"));
            assert_eq!(updated.manifest, cold.manifest, "{rules}, step {step}");
            assert!(updated.tables == cold.tables && updated.tables != before);
            before = updated.tables;
        }
    }
}

#[test]
fn an_update_does_not_read_the_history_again() {
    let sandbox = Sandbox::with(&[("a", 8), ("whole/a", 9)]);
    sandbox.build("a");
    sandbox.repo("a").grow(1);
    sandbox.repo("a").lose("main~8:tests/test_0.py");
    assert_eq!(sandbox.build("a").tables, sandbox.build_afresh("whole/a").tables);
    sandbox.try_build("a --cache-dir cold --out other").exits(1).says("is missing");
}

fn start(sandbox: &Sandbox, arguments: &str) -> Child {
    sandbox.build_command(arguments).spawn().unwrap()
}

#[test]
fn builds_at_once_share_a_cache() {
    let sandbox = case();
    let server = sandbox.repo("c").serve(false);
    let sources = format!("{SOURCES} --sample {}/o/n", server.url);
    let expected = sandbox.build_afresh(&sources).tables;
    let outs = ["one", "two", "three"];
    let builds = outs.map(|out| start(&sandbox, &format!("{sources} --out {out}")));
    for (out, build) in outs.into_iter().zip(builds) {
        assert_eq!(sandbox.dataset(out, Run::after(build).exits(0)).tables, expected);
    }
}

#[test]
fn builds_at_once_on_one_folder_leave_one_whole_dataset() {
    let sandbox = case();
    let requests = ["--rules strict", "--rules paper --only qna", "--no-cap --cache-dir own"];
    let requests = requests.map(|flags| format!("{SOURCES} {flags}"));
    let builds = requests.each_ref().map(|request| start(&sandbox, request));
    let [_, _, last] = builds.map(|build| Run::after(build).exits(0));
    let found = Tables::of(&sandbox.dataset("dataset", last).path);
    let alone =
        |request: &String| sandbox.build_afresh(request.trim_end_matches("--cache-dir own"));
    assert!(requests.iter().any(|request| alone(request).tables == found));
}
