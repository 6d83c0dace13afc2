mod lists;
mod mistakes;
mod settings;
mod sources;
mod template;

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::{Config, Location, Place};
use crate::error::Result;
use crate::options::Options;

/// A working directory. In what its methods return, `$` stands for its path.
struct Folder {
    root: PathBuf,
    _guard: TempDir,
}

impl Folder {
    fn new() -> Self {
        let guard = TempDir::new().unwrap();
        Self { root: guard.path().canonicalize().unwrap(), _guard: guard }
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn repository(&self, path: &str, origin: Option<&str>) -> &Self {
        let mut options = git2::RepositoryInitOptions::new();
        options.bare(path.ends_with(".git"));
        if let Some(url) = origin {
            options.origin_url(url);
        }
        git2::Repository::init_opts(self.root.join(path), &options).unwrap();
        self
    }

    fn config(&self, options: Options) -> Result<Config> {
        Config::in_folder(None, options, &self.root)
    }

    fn recipe(&self, text: &str) -> Result<Config> {
        self.write("dataset.toml", text).config(Options::default())
    }

    fn short(&self, text: impl ToString) -> String {
        text.to_string().replace(self.root.to_str().unwrap(), "$")
    }

    fn refusal(&self, result: Result<Config>) -> String {
        self.short(result.unwrap_err())
    }

    /// Each as `ID PLACE` or `ID PLACE REVISION`.
    fn repositories(&self, config: &Config) -> Vec<String> {
        let shown = config.repositories.iter().map(|source| {
            let place = match &source.place {
                Place::Local(path) => self.short(path.display()),
                Place::Remote(remote) => remote.to_string(),
                Place::Sample => "sample".to_owned(),
            };
            let revision = source.revision.as_deref().unwrap_or_default();
            format!("{} {place} {revision}", source.id).trim_end().to_owned()
        });
        shown.collect()
    }

    fn location(&self, location: Option<&Location>) -> String {
        match location {
            Some(Location::Local(path)) => self.short(path.display()),
            Some(Location::Hub { name, revision: None }) => format!("hub {name}"),
            Some(Location::Hub { name, revision: Some(at) }) => format!("hub {name} at {at}"),
            Some(Location::Sample) => "sample".to_owned(),
            None => "none".to_owned(),
        }
    }
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

fn repos(texts: &[&str]) -> Options {
    Options { repos: strings(texts), ..Options::default() }
}

fn sample() -> Options {
    Options { sample: true, ..Options::default() }
}

fn with_recipe(options: Options) -> Options {
    Options { recipe: Some("dataset.toml".into()), ..options }
}
