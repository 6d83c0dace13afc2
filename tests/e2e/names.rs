//! Users' text stays text, and credentials stay out.

use std::fs;
use std::path::PathBuf;

use crate::support::{Run, Sandbox, files_with, secret};

#[test]
fn ids_like_paths_or_equal_but_for_case_write_nowhere_else_and_do_not_clash() {
    let sandbox = Sandbox::with(&[("a", 1), ("b", 2), ("c", 3), ("d", 4)]);
    let sources = "../x=a Name=b name=c ../../../../y=d --out deep/out --cache-dir deep/cache";
    let dataset = sandbox.build(sources);
    let kept = |id| dataset.repository(id)["kept_commits"].clone();
    assert_eq!(["../x", "Name", "name", "../../../../y"].map(kept), [1, 2, 3, 4]);
    let count = |folder| fs::read_dir(sandbox.path(folder)).unwrap().count();
    assert_eq!([count(""), count("deep"), count("deep/cache")], [5, 2, 1]);
    assert_eq!(sandbox.build(&format!("{sources} --locked")).run.tasks_run(), 0);
}

#[test]
fn markup_in_names_and_targets_stays_text() {
    let sandbox = Sandbox::new();
    let markup = "</script><b>[a](b)|*c*\u{1b}[2J";
    let test = format!("def test_a():\n    assert page == '{markup}'\n");
    sandbox.repo("a").commit(&[(&format!("tests/{markup}.py"), test)]);
    let mut command = sandbox.build_command("");
    command.args([format!("{markup}=a"), format!("lost{markup}=./absent")]);

    let dataset = sandbox.dataset("dataset", Run::of(&mut command).exits(1));
    assert_eq!(
        dataset.select("qna", "repo_id test_file target"),
        [format!("{markup}|tests/{markup}.py|'{markup}'")]
    );
    let (card, report) = (dataset.text("README.md"), dataset.text("report.html"));
    assert!(card.contains(r"| &lt;/script&gt;&lt;b&gt;\[a\](b)\|\*c\*"), "{card}");
    assert!(!card.contains("<b>") && !card.contains("[a](b)"));
    assert!(report.contains("[a](b)") && !report.contains("</script><b>"));
    assert_eq!(report.matches("<script").count(), report.matches("</script").count());
    dataset.run.says("lost</script>").never_says("\u{1b}");
    sandbox.run("show dataset").exits(0).says("</script>").never_says("\u{1b}");
}

#[test]
fn a_token_in_a_url_is_used_and_appears_nowhere() {
    let sandbox = Sandbox::with(&[("origin", 3)]);
    let (server, token) = (sandbox.repo("origin").serve(true), secret(24));
    let url = |user: &str, path: &str| server.url.replace("//", &format!("//{user}@")) + path;
    let elsewhere = Sandbox::with(&[("clone", 2)]);
    let clone = elsewhere.repo("clone");
    clone.git(&format!("remote add origin {}", url(&token, "/o/local.git")));
    let sources = [
        url(&format!("me:{token}"), "/o/fetched.git"),
        url(&format!("me:{token}"), "/o/missing"),
        url(&format!("{token}:x"), "/o/n#no-such-branch"),
        clone.path.display().to_string(),
    ];
    let sources = sources.join(" ");

    for command in ["graph --dot", "build-dataset --dry-run"] {
        sandbox.run(&format!("{command} {sources}")).says("fetch o/fetched").never_says(&token);
    }
    let dataset = sandbox.dataset("dataset", sandbox.try_build(&sources).exits(1));
    dataset.run.never_says(&token);
    assert_eq!(dataset.failures(), ["o/missing", "o/n"]);
    for id in ["o/fetched", "o/local"] {
        assert_eq!(dataset.repository(id)["url"], format!("{}/{id}", server.url));
    }
    for mistake in [format!("{sources} --jobs"), url(&format!("me:{token}/x"), "/o/n")] {
        sandbox.try_build(&mistake).exits(2).never_says(&token);
    }
    assert_eq!(files_with(&sandbox.root, &token), [] as [PathBuf; 0]);
}
