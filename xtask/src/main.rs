//! `cargo xtask` runs any `repoquarry` command from a checkout. It adds two commands for
//! developers: `bench` and `corpus`.

mod bench;
mod corpus;
mod embed;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// The allocator of the `repoquarry` binary, so that both run equally fast.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs repoquarry from a checkout, and adds commands for developers
#[derive(Debug, Parser)]
#[command(
    name = "cargo xtask",
    bin_name = "cargo xtask",
    after_help = "\
Every command of repoquarry works too: build-dataset, graph, init, clean, smartcap, verify, stats,
show, export, score and completions.

Examples:
  cargo xtask build-dataset
  cargo xtask build-dataset --help"
)]
enum DevCommand {
    Bench(bench::Args),
    Corpus(corpus::Args),
}

fn main() -> ExitCode {
    let args: Vec<OsString> = std::env::args_os().skip(1).collect();
    let words: Vec<_> = args.iter().map(|arg| arg.to_string_lossy()).collect();
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    match words[..] {
        [] | ["help"] | ["-h" | "--help" | "bench" | "corpus", ..] => {}
        ["help", "bench" | "corpus", ..] => {}
        _ => {
            let forwarded = ["repoquarry".into()].into_iter().chain(args.iter().cloned());
            return repoquarry::main_or_else(forwarded, || finish(embed::run_with_feature(&args)));
        }
    }
    let result = match DevCommand::parse() {
        DevCommand::Bench(args) => bench::run(&args),
        DevCommand::Corpus(args) => corpus::run(&args),
    };
    finish(result.and_then(|report| match io::stdout().write_all(report.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }))
}

fn finish(result: anyhow::Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        print_to_stderr(format_args!("error: {error:#}"));
        ExitCode::FAILURE
    })
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if stderr is closed.
fn print_to_stderr(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
