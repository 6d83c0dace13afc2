mod fake_hub;
mod hub;
mod mirror;
mod mirror_http;
mod origin;
mod remote;
mod server;

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(outcome: crate::Result<T>, words: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
