//! The program, run as a user runs it. README.md beside this folder says how.
#![cfg(unix)]

mod assertions;
mod benchmarks;
mod cache;
mod commands;
mod context;
mod damage;
mod docstrings;
mod evaluation;
mod failures;
mod findings;
mod holdouts;
mod hub;
mod imports;
mod incremental;
mod interruptions;
mod limits;
mod lock;
mod names;
mod publishing;
mod releases;
mod remotes;
mod repositories;
mod screening;
mod slurm;
mod strategies;
mod support;

#[path = "../../crates/fetch/src/tests/server.rs"]
mod server;
