use std::fs;

use repoquarry_disk::{files_in, replace};

use super::assert_fails;
use super::fake_hub::{COMMIT, FakeHub, blob_id};
use super::server::Answer;
use crate::{Download, Hub};

const OFFLINE: &[(&str, &str)] = &[("HF_HUB_OFFLINE", "1")];
const TOKENIZER: &[(&str, &str)] = &[("tokenizer.json", "{}")];
const TABLES: &[(&str, &str)] =
    &[("z.jsonl", "z"), ("README.md", "about"), ("data/a #1.jsonl", "a")];

fn contents(download: &Download) -> Vec<String> {
    download.files.iter().map(|file| fs::read_to_string(file).unwrap()).collect()
}

fn is_jsonl(name: &str) -> bool {
    name.ends_with(".jsonl")
}

#[test]
fn a_tokenizer_is_cached_in_pythons_layout_and_then_needs_no_network() {
    let fake = FakeHub::new(&[("vocab.json", "vocab"), ("merges.txt", "merges")]);
    let download = fake.client(&[]).tokenizer("o/n", None).unwrap();
    assert_eq!(contents(&download), ["merges", "vocab"]);
    assert_eq!(download.folder, fake.cached(&format!("models--o--n/snapshots/{COMMIT}")));
    let read = |path: &str| fs::read_to_string(fake.cached("models--o--n").join(path)).unwrap();
    assert_eq!(read("refs/main"), COMMIT);
    assert_eq!(read(&format!("blobs/{}", blob_id("vocab"))), "vocab");
    assert_eq!(read(&format!(".no_exist/{COMMIT}/tokenizer.json")), "");

    fake.server.requests();
    assert_eq!(fake.client(&[]).tokenizer("o/n", Some(COMMIT)).unwrap(), download);
    assert_eq!(fake.client(OFFLINE).tokenizer("o/n", None).unwrap(), download);
    assert_fails(fake.client(OFFLINE).tokenizer("o/other", None), "downloads are off");
    assert!(fake.server.requests().is_empty());
}

#[test]
fn a_branch_is_followed_and_an_unchanged_file_is_not_downloaded_again() {
    let fake = FakeHub::new(TOKENIZER);
    fake.client(&[]).tokenizer("old/name", None).unwrap();
    fake.server.requests();
    fake.state().commit = "2222222222222222222222222222222222222222";
    let download = fake.client(&[]).tokenizer("old/name", None).unwrap();
    assert_eq!(
        (&download.revision[..], contents(&download)),
        (fake.state().commit, vec!["{}".into()])
    );
    assert!(fake.server.requests().iter().all(|request| request.method == "HEAD"));
}

#[test]
fn the_cache_answers_when_the_hub_does_not() {
    let fake = FakeHub::new(TOKENIZER);
    let download = fake.client(&[]).tokenizer("o/n", None).unwrap();
    fake.state().fault = Box::new(|_| Answer::new(0, ""));
    assert_eq!(fake.client(&[]).tokenizer("o/n", None).unwrap(), download);
    fake.server.requests();
    assert_fails(fake.client(&[]).tokenizer("o/other", None), "cannot reach o/other on http://127");
    assert_eq!(fake.server.requests().len(), 1);
}

#[test]
fn a_sharded_model_comes_whole_and_the_token_stays_with_the_hub() {
    let index =
        r#"{"weight_map": {"x": "1.safetensors", "y": "2.safetensors", "z": "1.safetensors"}}"#;
    let fake = FakeHub::new(&[
        ("config.json", "config"),
        ("tokenizer.json", "{}"),
        ("model.safetensors.index.json", index),
        ("1.safetensors", "one"),
        ("2.safetensors", "two"),
        ("pytorch_model.bin", "unused"),
    ]);
    fs::write(fake.home.path().join("token"), "hf_secret\n").unwrap();
    let hub = fake.client(&[]);
    assert_eq!(contents(&hub.model("o/n", None).unwrap()), ["one", "two", "config", index, "{}"]);
    assert!(
        fake.server.requests().iter().all(|it| it.headers["authorization"] == "Bearer hf_secret")
    );
    let elsewhere = fake.storage.requests();
    assert_eq!(elsewhere.len(), 2);
    assert!(elsewhere.iter().all(|request| !request.headers.contains_key("authorization")));
    assert!(!format!("{hub:?}").contains("secret"));

    fake.client(&[("HF_TOKEN", "hf_other")]).model("o/n", None).unwrap();
    assert_eq!(fake.server.requests()[0].headers["authorization"], "Bearer hf_other");
}

#[test]
fn a_dataset_is_listed_page_by_page() {
    let fake = FakeHub::new(TABLES);
    let revision = Some("refs/convert/parquet");
    let download = fake.client(&[]).dataset("o/n", revision, &is_jsonl).unwrap();
    assert_eq!(contents(&download), ["a", "z"]);
    assert_eq!(
        download.files[0],
        fake.cached(&format!("datasets--o--n/snapshots/{COMMIT}/data/a #1.jsonl"))
    );

    fake.server.requests();
    assert_eq!(fake.client(&[]).dataset("o/n", Some(COMMIT), &is_jsonl).unwrap(), download);
    assert_eq!(fake.client(OFFLINE).dataset("o/n", revision, &is_jsonl).unwrap(), download);
    assert!(fake.server.requests().is_empty());
    assert_fails(fake.client(&[]).dataset("o/n", None, &|_| false), "README.md");

    fs::remove_file(download.files[1].canonicalize().unwrap()).unwrap();
    assert_fails(fake.client(OFFLINE).dataset("o/n", revision, &is_jsonl), "is not complete");
    assert_eq!(
        contents(&fake.client(&[]).dataset("o/n", Some(COMMIT), &is_jsonl).unwrap()),
        ["a", "z"]
    );
}

#[test]
fn a_dataset_that_python_cached_is_found_and_completed() {
    let fake = FakeHub::new(TABLES);
    replace(&fake.cached("datasets--o--n/refs/main"), COMMIT.as_bytes(), false).unwrap();
    replace(&fake.cached(&format!("datasets--o--n/snapshots/{COMMIT}/z.jsonl")), b"z", false)
        .unwrap();
    assert_eq!(contents(&fake.client(OFFLINE).dataset("o/n", None, &is_jsonl).unwrap()), ["z"]);
    assert_eq!(
        contents(&fake.client(&[]).dataset("o/n", Some(COMMIT), &is_jsonl).unwrap()),
        ["a", "z"]
    );
}

#[test]
fn a_busy_hub_and_a_short_download_are_tried_again() {
    let (fake, mut count) = (FakeHub::new(TOKENIZER), 0);
    fake.state().fault = Box::new(move |mut answer| {
        count += 1;
        if count == 3 {
            answer.body.pop();
        }
        if count == 1 { Answer::new(429, "") } else { answer }
    });
    assert_eq!(contents(&fake.client(&[]).tokenizer("o/n", None).unwrap()), ["{}"]);
    assert_eq!(fake.server.requests().len(), 4);
}

#[test]
fn a_stale_token_blocks_neither_public_nor_cached_files() {
    let (fake, stale) = (FakeHub::new(TOKENIZER), [("HF_TOKEN", "hf_stale")]);
    let mut is_first = true;
    fake.state().fault =
        Box::new(move |it| if std::mem::take(&mut is_first) { Answer::new(401, "") } else { it });
    let download = fake.client(&stale).tokenizer("o/n", None).unwrap();
    assert!(fake.server.requests()[1..].iter().all(|it| !it.headers.contains_key("authorization")));

    fake.state().fault = Box::new(|_| Answer::new(401, ""));
    assert_eq!(fake.client(&stale).tokenizer("o/n", None).unwrap(), download);
}

#[test]
fn a_rate_limit_is_waited_for() {
    for (name, value) in [("Retry-After", "3"), ("RateLimit", "\"api\";r=0;t=3")] {
        let (fake, mut first) = (FakeHub::new(TOKENIZER), None);
        // This is longer than all the usual pauses together.
        fake.state().fault = Box::new(move |answer| {
            let is_over =
                first.get_or_insert_with(std::time::Instant::now).elapsed().as_secs() >= 3;
            if is_over { answer } else { Answer::new(429, "").with(name, value) }
        });
        assert_eq!(contents(&fake.client(&[]).tokenizer("o/n", None).unwrap()), ["{}"]);
    }
}

#[test]
fn a_socks_proxy_does_not_hide_the_http_proxy() {
    let (fake, proxy) =
        (FakeHub::new(TOKENIZER), super::server::Server::start(|_| Answer::new(403, "")));
    let proxies = [("all_proxy", "socks5://127.0.0.1:9"), ("https_proxy", &*proxy.url)];
    assert!(fake.client(&proxies).tokenizer("o/n", None).is_err());
    assert!(!proxy.requests().is_empty() && fake.server.requests().is_empty());

    let with_exception = [proxies[0], proxies[1], ("NO_PROXY", "other, 127.0.0.1")];
    assert!(fake.client(&with_exception).tokenizer("o/n", None).is_ok());
}

#[test]
fn a_file_with_the_wrong_digest_is_never_cached() {
    let fake = FakeHub::new(TOKENIZER);
    fake.state().fault = Box::new(|mut answer| {
        answer.body.reverse();
        answer
    });
    assert_fails(fake.client(&[]).tokenizer("o/n", None), "tokenizer.json arrived with digest");
    assert_eq!(files_in(&fake.cached("models--o--n")).unwrap().len(), 0);
}

#[test]
fn names_from_the_server_stay_inside_the_cache() {
    let fake = FakeHub::new(&[("../../up.jsonl", "x")]);
    assert_fails(fake.client(&[]).dataset("o/n", None, &is_jsonl), "outside the cache");
    for (commit, etag, words) in
        [("../up", "abc", "names no commit"), (COMMIT, "../up", "no usable ETag")]
    {
        fake.state().fault = Box::new(move |_| {
            Answer::new(200, "x").with("X-Repo-Commit", commit).with("ETag", etag)
        });
        assert_fails(fake.client(&[]).tokenizer("o/n", None), words);
    }
}

#[test]
fn refusals_name_their_cause() {
    let fake = FakeHub::new(&[("vocab.json", "vocab")]);
    let hub = fake.client(&[]);
    assert_fails(hub.tokenizer("o/n", None), "nor vocab.json with merges.txt");
    assert_fails(hub.model("o/n", None), "no config.json");
    assert_fails(hub.tokenizer("o/private", None), "HF_TOKEN");
    assert_fails(hub.tokenizer("o/n", Some("v9")), "no branch, tag or commit \"v9\"");
    assert_fails(hub.tokenizer("o/n", Some("../x")), "no branch, tag or commit");
    assert_fails(fake.client(&[("HF_ENDPOINT", "mirror")]).tokenizer("o/n", None), "HF_ENDPOINT");
    fake.state().fault = Box::new(|_| Answer::new(403, "").with("X-Error-Code", "GatedRepo"));
    assert_fails(hub.tokenizer("o/n", None), "accept its terms");
}

#[test]
fn the_cache_folder_follows_the_variables() {
    let fake = FakeHub::new(TOKENIZER);
    let home = ("HOME", fake.home.path().to_str().unwrap());
    for (variable, folder) in [
        (("HF_HUB_CACHE", "~/mine"), "mine/models--o--n"),
        (("HF_HOME", ""), ".cache/huggingface/hub/models--o--n"),
    ] {
        let download = fake.client(&[home, variable]).tokenizer("o/n", None).unwrap();
        assert!(download.folder.starts_with(fake.home.path().join(folder)), "{download:?}");
    }
}

#[test]
fn hub_names_differ_from_paths() {
    for name in ["gpt2", "Salesforce/codet5p-220m", "Qwen/Qwen3-Embedding-0.6B"] {
        assert!(Hub::is_name(name), "{name}");
    }
    for path in ["", "./a", "../a", "/a", "a/", "a/b/c", "~/a", "a--b/c", "a b", r"C:\a"] {
        assert!(!Hub::is_name(path), "{path}");
    }
}

#[test]
#[ignore = "downloads from huggingface.co"]
fn downloads_from_the_real_hub() {
    let hub = Hub::from_env(false);
    let tokenizer = hub.tokenizer("FacebookAI/roberta-base", None).unwrap();
    let json: serde_json::Value = serde_json::from_str(&contents(&tokenizer)[0]).unwrap();
    assert_eq!(json["model"]["vocab"].as_object().unwrap().len(), 50_265);
    let model = hub.model("sentence-transformers/all-MiniLM-L6-v2", None).unwrap();
    assert!(fs::metadata(model.folder.join("model.safetensors")).unwrap().len() > 90_000_000);
}
