#![doc = include_str!("../README.md")]

mod bench;
mod question;
mod run;

pub use bench::{Bench, Finding, Findings};
pub use question::{Judge, Judgement, NotRun, Question, Site, UsedEnvironment, Verdict};
