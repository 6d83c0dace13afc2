#![doc = include_str!("../README.md")]

mod callback;
mod event;
mod watcher;

pub use callback::{Callback, Observer, Reply};
pub use event::Event;
pub use watcher::{Activity, Cancelled, Watcher};
