//! Projects written as one string: `== path` starts a file, and `¦` marks the start of a target.

use std::collections::BTreeMap;

use repoquarry_context::{Context, Resolver, TestFile};

pub(crate) struct Project {
    pub files: BTreeMap<String, String>,
    pub test_path: String,
    pub prefix_lens: Vec<usize>,
}

impl Project {
    pub(crate) fn parse(text: &str) -> Self {
        let (mut files, mut test_path, mut prefix_lens) = (BTreeMap::new(), String::new(), vec![]);
        for file in format!("\n{text}").split("\n== ").skip(1) {
            let (path, marked) = file.split_once('\n').unwrap_or((file, ""));
            let mut content = String::new();
            for (index, part) in marked.split('¦').enumerate() {
                if index > 0 {
                    path.clone_into(&mut test_path);
                    prefix_lens.push(content.len());
                }
                content += part;
            }
            files.insert(path.to_owned(), content);
        }
        Self { files, test_path, prefix_lens }
    }

    pub(crate) fn test_file(&self) -> TestFile<'_> {
        let text = &self.files[&self.test_path];
        TestFile { path: &self.test_path, text, prefix_lens: self.prefix_lens.clone() }
    }

    pub(crate) fn contexts(&self) -> Vec<Context> {
        let Ok(mut found) =
            Resolver::default().resolve(&mut self.files.clone(), [self.test_file()]);
        found.files.remove(0)
    }
}

/// Checks the context of each row, written as `path:name` with spaces between. A definition from
/// the same file as the one before it has only its name.
#[track_caller]
pub(crate) fn check(project: &str, expected: &[&str]) {
    let found: Vec<_> = Project::parse(project).contexts().iter().map(describe).collect();
    assert_eq!(found, expected);
}

pub(crate) fn describe(context: &Context) -> String {
    let files = context.chunk_by(|a, b| a.path == b.path).map(|same_file| {
        let names: Vec<_> = same_file.iter().map(|definition| &*definition.name).collect();
        format!("{}:{}", same_file[0].path, names.join(" "))
    });
    files.collect::<Vec<_>>().join(" ")
}
