//! Asks git's credential helpers for a password, in a way that cannot hang an unattended build.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// A helper that takes longer is waiting for a person.
const PATIENCE: Duration = Duration::from_secs(15);

/// The user name and password that a helper has stored for `url`. Without git there is no helper.
pub(super) fn stored_password(repository: &Path, url: &str) -> Option<(String, String)> {
    let mut git = Command::new("git");
    git.arg("--git-dir").arg(repository);
    git.args(["-c", "credential.interactive=false", "credential", "fill"]);
    git.envs([("GIT_TERMINAL_PROMPT", "0"), ("GCM_INTERACTIVE", "never"), ("GIT_ASKPASS", "")]);
    ask(git, url, PATIENCE)
}

fn ask(mut git: Command, url: &str, patience: Duration) -> Option<(String, String)> {
    // In a group of its own, a helper that reads the terminal anyway is stopped.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut git, 0);
    let mut git =
        git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let (mut input, mut output) = (git.stdin.take()?, git.stdout.take()?);
    let (sender, answer) = mpsc::channel();
    let question = format!("url={url}\n\n");
    thread::spawn(move || {
        let (asked, mut text) = (input.write_all(question.as_bytes()), String::new());
        drop(input);
        sender.send(asked.and_then(|()| output.read_to_string(&mut text)).map(|_| text))
    });
    let answer = answer.recv_timeout(patience);
    _ = (git.kill(), git.wait());
    let answer = answer.ok()?.ok()?;
    let value = |key| answer.lines().find_map(|line| line.strip_prefix(key)).map(str::to_owned);
    value("username=").zip(value("password="))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_helper_answers_or_is_given_up_on() {
        let answer = |script: &str, patience| {
            let mut git = Command::new("git");
            git.args(["-c", "credential.helper=", "-c", &format!("credential.helper=!{script} #")]);
            git.args(["credential", "fill"]);
            ask(git, "https://localhost/o/n", patience)
        };
        let helper = "echo username=me; echo password=word";
        assert_eq!(answer(helper, PATIENCE), Some(("me".into(), "word".into())));
        assert_eq!(answer(&format!("sleep 5; {helper}"), Duration::from_millis(100)), None);
    }
}
