//! Scores files of predictions, as `repoquarry score` does.
//!
//! usage: score DIR FILE... [--partial] [--json] [--rows FILE] [--seed N]

use std::error::Error;
use std::ops::ControlFlow;
use std::process::ExitCode;

use repoquarry_audit::terminal::escape_message;
use repoquarry_evaluate::{Options, Run, evaluate};

fn main() -> ExitCode {
    match score() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", escape_message(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}

fn score() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let folder = arguments.next().ok_or("give a dataset or an export, then the runs")?;
    let (mut runs, mut options, mut as_json) = (Vec::new(), Options::default(), false);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--partial" => options.partial = true,
            "--json" => as_json = true,
            "--rows" => {
                options.rows_file = Some(arguments.next().ok_or("--rows needs a file")?.into())
            }
            "--seed" => options.seed = arguments.next().ok_or("--seed needs a number")?.parse()?,
            _ => runs.push(Run::from_argument(argument)),
        }
    }
    let evaluation = evaluate(folder, &runs, &options, |_| ControlFlow::Continue(()))?;
    match as_json {
        true => println!("{}", serde_json::to_string_pretty(&evaluation)?),
        false => print!("{evaluation}"),
    }
    Ok(())
}
