//! Clones or updates a mirror, and prints its commit and folder.

use std::error::Error;
use std::path::Path;

use repoquarry_fetch::{Mirror, Remote};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, url, rev @ ..] = &arguments[..] else {
        return Err("usage: mirror FOLDER URL [REV]".into());
    };
    let mirror = Mirror::new(Path::new(folder), &Remote::parse(url).ok_or("not a git URL")?);
    let commit = mirror.fetch(rev.first().map(String::as_str), &|_, _| {})?;
    println!("{} {}", commit.as_deref().unwrap_or("empty"), mirror.path().display());
    Ok(())
}
