//! Embeds a JSON list of texts from standard input, and prints the vectors as JSON.
//!
//! ```text
//! echo '["some text"]' | embed_texts MODEL_FOLDER diffs|files [TOKENS OVERLAP MIN_TOKENS]
//! ```

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use repoquarry_embed::{Model, Windows, pool_repository};
use serde_json::json;

const USAGE: &str =
    "usage: embed_texts MODEL_FOLDER diffs|files [TOKENS OVERLAP MIN_TOKENS] < JSON";

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, kind, sizes @ ..] = arguments.as_slice() else { return Err(USAGE.into()) };
    let windows = match (kind.as_str(), sizes) {
        ("diffs", []) => Windows::DIFF,
        ("files", []) => Windows::FILE,
        ("diffs" | "files", [tokens, overlap, min_tokens]) => {
            Windows::new(tokens.parse()?, overlap.parse()?, min_tokens.parse()?)?
        }
        _ => return Err(USAGE.into()),
    };
    let model = Model::load(Path::new(folder))?;
    let texts: Vec<String> = serde_json::from_reader(io::stdin().lock())?;
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();

    let started = Instant::now();
    let mut output = if kind == "diffs" {
        json!({ "diffs": model.embed_diffs(&texts, windows)? })
    } else {
        let files = model.embed_files(&texts, windows)?;
        let repository = pool_repository(model.width(), files.iter().flatten().map(Vec::as_slice));
        json!({ "files": files, "repository": repository })
    };
    output["seconds"] = started.elapsed().as_secs_f64().into();
    Ok(writeln!(io::stdout(), "{output}")?)
}
