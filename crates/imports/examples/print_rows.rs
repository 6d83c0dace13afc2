//! Prints the rows of a table, or of a folder of tables, one a line.

use std::error::Error;
use std::io::{BufWriter, Write, stdout};
use std::path::Path;
use std::process::ExitCode;

use repoquarry_imports::{Columns, read, table_files};

fn print_rows() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: print_rows PATH")?;
    let mut output = BufWriter::new(stdout().lock());
    for file in table_files(Path::new(&path))? {
        for row in read(&file, &Columns::default())? {
            writeln!(output, "{:?}", row?)?;
        }
    }
    Ok(output.flush()?)
}

fn main() -> ExitCode {
    print_rows()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
