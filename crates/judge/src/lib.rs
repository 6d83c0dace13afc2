#![doc = include_str!("../README.md")]

mod bench;
mod question;
mod run;
mod way;

pub use bench::{Bench, Finding, Findings};
pub use question::{Judge, Judgement, NotRun, Question, Site, UsedEnvironment, Verdict};
