//! Exports a dataset and prints what became of each suite.
//!
//! `cargo run --release --example export -- DATASET OUT TOKENIZER '{"prompt_tokens": 1024}'`

use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;

use repoquarry_export::{Settings, export};

fn run(arguments: &[String]) -> Result<(), Box<dyn std::error::Error>> {
    let [dataset, out, tokenizer, settings] = arguments else {
        return Err("usage: export DATASET OUT TOKENIZER SETTINGS_AS_JSON".into());
    };
    let settings: Settings = serde_json::from_str(settings)?;
    let [dataset, out, tokenizer] = [dataset, out, tokenizer].map(Path::new);
    for suite in export(dataset, out, tokenizer, &settings, &|_| ControlFlow::Continue(()))?.suites
    {
        println!("{}: {} rows, left out {:?}", suite.name, suite.rows, suite.left_out);
    }
    Ok(())
}

fn main() -> ExitCode {
    match run(&Vec::from_iter(std::env::args().skip(1))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
