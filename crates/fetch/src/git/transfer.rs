//! Runs one libgit2 fetch, and turns its failures into errors that say what to do.

use std::cell::Cell;
use std::process::Command;
use std::sync::Once;

use auth_git2::GitAuthenticator;
use git2::{
    AutotagOption, ErrorClass, ErrorCode, FetchOptions, ProxyOptions, RemoteCallbacks, Repository,
};
use repoquarry_disk::At;
use repoquarry_progress::Watcher;

use super::{Remote, helper};
use crate::error::{Error, Result, says_disk_full};
use crate::retry::is_transient_status;

const CONNECT_TIMEOUT_MS: i32 = 20_000;
/// How long to wait for data. A server sends keep-alive messages while it packs a large repository,
/// so a long silence means that the connection is lost.
const SILENCE_TIMEOUT_MS: i32 = 120_000;

/// The task whose progress is the number of objects received.
pub(super) const OBJECTS: &str = "objects";

/// Fetches the references that `refspecs` match. The URL is not saved in the repository's
/// configuration, because it may hold a token.
pub(super) fn transfer(
    repository: &Repository,
    remote: &Remote,
    refspecs: &[String],
    watcher: &dyn Watcher,
) -> Result<()> {
    set_timeouts();
    // Refuse a shallow clone: libgit2 would copy its commits but not the list of where its history
    // is cut off, so the mirror would look damaged.
    if remote.is_local() && Repository::open(remote.private_url()).is_ok_and(|it| it.is_shallow()) {
        let remedy = "give its path instead of a file:// URL, or run `git fetch --unshallow` in it";
        return Err(Error::failed(remote, "it is a shallow clone", remedy));
    }
    let is_cancelled = Cell::new(false);
    let attempt = || {
        let config = repository.config()?;
        let authenticator = GitAuthenticator::new().try_cred_helper(false);
        let authenticator = authenticator.try_password_prompt(0).prompt_ssh_key_password(false);
        let mut credentials = authenticator.credentials(&config);
        let mut callbacks = RemoteCallbacks::new();
        let mut may_ask_helper = true;
        callbacks.credentials(move |url, user, kinds| {
            if kinds.is_user_pass_plaintext()
                && url.starts_with("http")
                && std::mem::take(&mut may_ask_helper)
                && let Some((user, password)) = helper::stored_password(repository.path(), url)
            {
                return git2::Cred::userpass_plaintext(&user, &password);
            }
            credentials(url, user, kinds).map_err(|_| {
                git2::Error::new(ErrorCode::Auth, ErrorClass::Callback, "no credentials are left")
            })
        });
        callbacks.transfer_progress(|done| {
            watcher.report(OBJECTS, done.received_objects() as u64, done.total_objects() as u64);
            is_cancelled.set(watcher.is_cancelled());
            !is_cancelled.get()
        });
        let mut proxy = ProxyOptions::new();
        proxy.auto();
        let mut options = FetchOptions::new();
        options.remote_callbacks(callbacks).proxy_options(proxy);
        options.download_tags(AutotagOption::None).update_fetchhead(false);
        let mut source = repository.remote_anonymous(&remote.private_url())?;
        source.fetch(refspecs, Some(&mut options), Some("fetch"))
    };
    match attempt() {
        Err(_) if is_cancelled.get() => Err(Error::Cancelled),
        Err(error) if error.class() != ErrorClass::Net && says_disk_full(error.message()) => {
            Ok(Err(error).at(repository.path())?)
        }
        Err(error) if remote.is_local() && error.message().contains("parse signature") => {
            let remedy = "give its path instead of a file:// URL, or install git";
            let is_fetched = fetch_with_git(repository, remote, refspecs);
            is_fetched.then_some(()).ok_or_else(|| Error::failed(remote, error.message(), remedy))
        }
        result => result.map_err(|error| explain_failure(remote, &error)),
    }
}

/// From a folder libgit2 packs the commits itself, and refuses one whose author is malformed.
fn fetch_with_git(repository: &Repository, remote: &Remote, refspecs: &[String]) -> bool {
    let mut git = Command::new("git");
    git.arg("--git-dir").arg(repository.path()).args(["-c", "fetch.fsckObjects=false"]);
    git.args(["fetch", "--no-tags", "--no-auto-gc", "--", &remote.private_url()]).args(refspecs);
    git.output().is_ok_and(|it| it.status.success())
}

#[allow(unsafe_code)]
fn set_timeouts() {
    static ONCE: Once = Once::new();
    // SAFETY: these write two globals that libgit2 reads only as it connects, and every
    // connection made here first waits for this `Once`. Neither call can fail.
    ONCE.call_once(|| unsafe {
        let _ = git2::opts::set_server_connect_timeout_in_milliseconds(CONNECT_TIMEOUT_MS);
        let _ = git2::opts::set_server_timeout_in_milliseconds(SILENCE_TIMEOUT_MS);
    });
}

/// Works out the cause of a failed fetch, and whether a retry may help. libgit2 has error codes for
/// few causes, so the text of its message is matched too.
fn explain_failure(remote: &Remote, error: &git2::Error) -> Error {
    let message = error.message();
    let says = |words: &str| message.contains(words);
    // On Windows the words before this differ.
    let status: Option<u16> =
        message.rsplit_once("status code: ").and_then(|(_, code)| code.trim().parse().ok());
    let cause = remote.redact(message.trim());

    if says("object format") {
        let remedy =
            "only SHA-1 repositories can be fetched, so clone it with git and give its path";
        return Error::failed(remote, "it uses SHA-256 object ids", remedy);
    }
    if says("invalid URL") {
        // The message repeats the proxy's address, which may hold a password.
        let remedy = "check https_proxy and git's http.proxy";
        return Error::failed(remote, "the proxy's address is not a URL", remedy);
    }
    if remote.is_local() && says("unsupported URL protocol") {
        return Error::failed(remote, "there is no such folder", "check the path");
    }
    if says("refstorage") {
        let remedy = "give its path instead of a file:// URL";
        return Error::failed(remote, "it keeps its references in a reftable", remedy);
    }
    if error.code() == ErrorCode::Auth || matches!(status, Some(401 | 403 | 404)) {
        return Error::failed(
            remote,
            "it does not exist, or access to it was refused",
            "check the address, and for a private repository set up a git credential helper or \
             an SSH agent",
        );
    }
    if error.code() == ErrorCode::Certificate {
        let remedy = match error.class() {
            ErrorClass::Ssh => "connect once with ssh, to put the host's key in ~/.ssh/known_hosts",
            _ => "if your network has its own certificate authority, name it in SSL_CERT_FILE",
        };
        return Error::failed(remote, cause, remedy);
    }
    let transient = match (status, error.class()) {
        _ if remote.is_local() => false,
        (Some(status), _) => is_transient_status(status),
        _ if matches!(error.code(), ErrorCode::Timeout | ErrorCode::Eof) => true,
        (_, ErrorClass::Net) => !says("remote error") && !says("redirect"),
        (_, ErrorClass::Ssl | ErrorClass::Indexer) => true,
        (_, ErrorClass::Http) => says("EOF") || says("parser"),
        (_, ErrorClass::Os | ErrorClass::Ssh) => {
            ["connect", "socket", "send request", "receive response"].into_iter().any(says)
        }
        _ => false,
    };
    if transient {
        Error::unreachable(remote, cause)
    } else {
        Error::failed(remote, cause, "check that `git clone` works with this address")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_messages_of_windows_are_understood() {
        let remote = Remote::parse("https://localhost/o/n").unwrap();
        let explain = |class, message| {
            explain_failure(&remote, &git2::Error::new(ErrorCode::GenericError, class, message))
        };
        let absent = explain(ErrorClass::Http, "request failed with status code: 404");
        assert!(absent.to_string().contains("does not exist"), "{absent}");
        for (class, message) in [
            (ErrorClass::Http, "request failed with status code: 503"),
            (ErrorClass::Os, "failed to send request: The operation timed out"),
        ] {
            assert!(matches!(explain(class, message), Error::Unreachable { .. }), "{message}");
        }
        assert!(says_disk_full("There is not enough space on the disk."));
    }
}
