//! Tokenizers and imports by their names on a hub.

use std::env;
use std::path::PathBuf;

use crate::imports::json_line;
use crate::support::{Hub, Sandbox, WORD_TOKENIZER, files_with, secret};

#[test]
fn a_tokenizer_and_an_import_by_name_stay_pinned_until_update() {
    let (hub, token) = (Hub::new(&[]), secret(20));
    let publish = |name| {
        hub.commit(&[("tokenizer.json", WORD_TOKENIZER), ("data/a.jsonl", &json_line(name))])
    };
    let first = format!("first {}", publish("first"));
    let mut sandbox = Sandbox::new();
    sandbox.use_hub(&hub);
    sandbox.set("HF_TOKEN", &token);
    sandbox.recipe("[[import]]\nsource = 'A'\npath = 'o/n'");
    let build = |flags: &str| {
        let dataset = sandbox.build(&format!("--tokenizer o/n {flags}"));
        let lock = sandbox.lock();
        assert_eq!(lock["tokenizer"]["commit"], dataset.manifest["tokenizer"]["revision"]);
        assert_eq!(lock["tokenizer"]["commit"], lock["imports"]["A"][0]["commit"]);
        let name = dataset.select("docstrings", "function_name").concat();
        format!("{name} {}", lock["tokenizer"]["commit"].as_str().unwrap())
    };

    assert_eq!(sandbox.would_run("--tokenizer o/n")[..2], ["fetch tokenizer", "fetch A"]);
    sandbox.try_build("--tokenizer o/n --offline").exits(1).says("--tokenizer none");
    assert!(hub.server.requests().is_empty());
    assert_eq!(build(""), first);
    assert_eq!(hub.server.requests()[0].headers["authorization"], format!("Bearer {token}"));

    let second = format!("second {}", publish("second"));
    for flags in ["", "--offline --cache-dir other", "--locked"] {
        assert_eq!(build(flags), first);
    }
    assert!(hub.server.requests().is_empty());
    assert_eq!(build("--update"), second);
    assert_eq!(files_with(&sandbox.root, &token), [] as [PathBuf; 0]);
}

#[test]
fn a_name_that_the_hub_lacks_fails_alone_and_no_other_takes_its_place() {
    let hub = Hub::new(&[("tokenizer.json", WORD_TOKENIZER)]);
    let mut sandbox = Sandbox::with(&[("a", 3)]);
    sandbox.use_hub(&hub);
    let dataset = sandbox.dataset("dataset", sandbox.run("build-dataset a").exits(1));
    assert_eq!(dataset.failures(), ["tokenizer"]);
    let requests = hub.server.requests();
    assert!(!requests.is_empty());
    assert!(requests.iter().all(|request| request.target.contains("Salesforce/codet5p-220m")));

    let run = sandbox.try_build("a --tokenizer o/n --import A=o/absent").exits(1);
    let dataset = sandbox.dataset("dataset", run);
    assert_eq!((dataset.failures(), dataset.rows("docstrings").len()), (vec!["A"], 3));
}

#[test]
#[ignore = "needs the model hub"]
fn hub_tokenizer_is_pinned_and_then_works_offline() {
    let mut sandbox = Sandbox::with(&[("a", 3)]);
    sandbox.set("HF_HUB_OFFLINE", "0");
    let reaches_it = ["HF_ENDPOINT", "SSL_CERT_FILE", "SSL_CERT_DIR", "HTTPS_PROXY", "https_proxy"];
    for (name, value) in reaches_it.into_iter().filter_map(|it| Some((it, env::var_os(it)?))) {
        sandbox.set(name, value);
    }
    sandbox.recipe("repos = 'a'");
    let online = sandbox.build("--tokenizer FacebookAI/roberta-base");
    assert_eq!(online.rows("docstrings").len(), 3);
    let locked = &sandbox.lock()["tokenizer"];
    assert_eq!(locked["name"], "FacebookAI/roberta-base");
    assert_eq!(locked["commit"].as_str().unwrap().len(), 40);
    let offline = sandbox.build_afresh("--tokenizer FacebookAI/roberta-base --offline --locked");
    assert_eq!(offline.tables, online.tables);
}
