use std::fs;
use std::path::Path;
use std::sync::Mutex;

use repoquarry_disk::files_in;

use super::assert_fails;
use super::origin::{Origin, fetch, git, git_bytes};
use super::server::{Answer, Request, Server};

/// The credentials `me:secret`, encoded for HTTP basic authentication.
const BASIC: &str = "Basic bWU6c2VjcmV0";

/// Serves a repository over git's smart HTTP protocol.
fn upload_pack(repository: &Path, request: &Request) -> Answer {
    let (kind, body) = if request.method == "GET" {
        let refs = git_bytes(
            repository,
            &["upload-pack", "--stateless-rpc", "--advertise-refs", "."],
            b"",
        );
        ("advertisement", [b"001e# service=git-upload-pack\n0000", &refs[..]].concat())
    } else {
        ("result", git_bytes(repository, &["upload-pack", "--stateless-rpc", "."], &request.body))
    };
    Answer::new(200, body).with("Content-Type", format!("application/x-git-upload-pack-{kind}"))
}

fn serve(origin: &Origin) -> Server {
    let path = origin.path.clone();
    Server::start(move |request| upload_pack(&path, request))
}

fn serve_privately(origin: &Origin) -> Server {
    let path = origin.path.clone();
    Server::start(move |request| match request.headers.get("authorization") {
        Some(given) if given == BASIC => upload_pack(&path, request),
        _ => Answer::new(401, "").with("WWW-Authenticate", "Basic realm=\"git\""),
    })
}

#[test]
fn a_cancelled_fetch_is_not_retried_and_does_not_spoil_the_next() {
    let origin = Origin::new();
    let (commit, server) = (origin.commit("1"), serve(&origin));
    let mirror = origin.mirror_of(&format!("{}/o/n.git", server.url));
    let stop = std::sync::atomic::AtomicBool::new(true);
    let watcher = repoquarry_progress::Callback::new(&|_| ()).until(&stop);
    let cancelled = mirror.fetch_watched(None, &watcher);
    assert!(matches!(cancelled, Err(crate::Error::Cancelled)), "{cancelled:?}");
    assert_eq!(fetch(&mirror, None).unwrap(), Some(commit));
}

#[test]
fn clones_only_what_is_asked_for_and_updates() {
    let origin = Origin::new();
    let server = serve(&origin);
    let mirror = origin.mirror_of(&format!("{}/o/n.git", server.url));
    assert_eq!(fetch(&mirror, None).unwrap(), None);

    let first = origin.commit("1");
    origin.git("checkout -b pages");
    let (inner, side) = (origin.commit("2"), origin.commit("3"));
    origin.git("checkout trunk");
    let progress = Mutex::new((0, 0));
    let fetched = mirror.fetch(None, &|done, total| *progress.lock().unwrap() = (done, total));
    assert_eq!(fetched.unwrap(), Some(first));
    assert_eq!(*progress.lock().unwrap(), (3, 3));
    assert!(!mirror.has_commit(&side));

    let second = origin.commit("4");
    assert_eq!(fetch(&mirror, None).unwrap(), Some(second));
    assert_eq!(fetch(&mirror, Some(&inner[..7])).unwrap(), Some(inner));
    git(mirror.path(), "fsck --full");
}

#[test]
fn a_commit_on_no_branch_comes_from_a_server_that_allows_it() {
    let origin = Origin::new();
    origin.commit("1");
    let lost = origin.commit("2");
    origin.git("reset --hard HEAD~");
    let server = serve(&origin);
    let mirror = origin.mirror_of(&format!("{}/o/n", server.url));
    assert_fails(fetch(&mirror, Some(&lost)), "has no branch, tag or commit");
    origin.git("config uploadpack.allowAnySHA1InWant true");
    assert_eq!(fetch(&mirror, Some(&lost)).unwrap(), Some(lost));
}

#[test]
fn a_token_in_the_url_is_used_but_never_stored_or_shown() {
    let origin = Origin::new();
    let commit = origin.commit("1");
    let server = serve_privately(&origin);
    let with = |user: &str| origin.mirror_of(&format!("{}/o/n", server.url.replace("//", user)));

    let refused = fetch(&with("//me:old-secret@"), None).unwrap_err();
    assert!(refused.to_string().contains("access to it was refused"), "{refused}");
    let mirror = with("//me:secret@");
    assert!(!format!("{refused} {refused:?} {mirror:?}").contains("secret"));

    git(mirror.path(), "config core.logAllRefUpdates always");
    assert_eq!(fetch(&mirror, None).unwrap(), Some(commit));
    for file in files_in(&origin.clones()).unwrap() {
        assert!(!String::from_utf8_lossy(&fs::read(&file).unwrap()).contains("secret"), "{file:?}");
    }
}

#[test]
fn the_credential_helper_is_asked() {
    let origin = Origin::new();
    let commit = origin.commit("1");
    let server = serve_privately(&origin);
    let mirror = origin.mirror_of(&format!("{}/o/n", server.url));
    assert_fails(fetch(&mirror, None), "credential helper");
    assert_eq!(server.requests().len(), 1);

    let helper = "!f() { echo username=me; echo password=secret; }; f";
    git_bytes(mirror.path(), &["config", "credential.helper", helper], b"");
    assert_eq!(fetch(&mirror, None).unwrap(), Some(commit));
}

#[test]
fn the_configured_proxy_is_asked_for_a_tunnel() {
    let origin = Origin::new();
    let (proxy, direct) =
        (Server::start(|_| Answer::new(403, "")), Server::start(|_| Answer::new(404, "")));
    let mirror = origin.mirror_of(&format!("{}/o/n", direct.url));
    assert_fails(fetch(&mirror, None), "does not exist");
    assert_eq!(direct.requests().len(), 1, "a 404 is not tried again");

    git(mirror.path(), &format!("config http.proxy {}", proxy.url));
    let mirror = origin.mirror_of(&format!("{}/o/n", direct.url.replace("http", "https")));
    assert_fails(fetch(&mirror, None), "proxy returned unexpected status: 403");
    let request = proxy.requests().remove(0);
    assert_eq!((&*request.method, &*request.target), ("CONNECT", &direct.url["http://".len()..]));
}

#[test]
fn a_busy_server_and_a_broken_pack_are_tried_again() {
    let origin = Origin::new();
    let commit = origin.commit("1");
    let (path, mut count) = (origin.path.clone(), 0);
    let server = Server::start(move |request| {
        count += 1;
        let mut answer =
            if count == 1 { Answer::new(503, "") } else { upload_pack(&path, request) };
        if count == 3 {
            answer.body.truncate(answer.body.len() - 100);
        }
        answer
    });
    let mirror = origin.mirror_of(&format!("{}/o/n", server.url));
    assert_eq!(fetch(&mirror, None).unwrap(), Some(commit));
    assert_eq!(server.requests().len(), 5);
}

#[test]
fn retries_end() {
    let server = Server::start(|_| Answer::new(502, ""));
    let origin = Origin::new();
    assert_fails(fetch(&origin.mirror_of(&format!("{}/o/n", server.url)), None), "cannot reach");
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_sha256_remote_is_named_as_such() {
    let origin = Origin::with_ids("sha256");
    origin.commit("1");
    let server = serve(&origin);
    assert_fails(fetch(&origin.mirror_of(&format!("{}/o/n", server.url)), None), "SHA-256");
}
