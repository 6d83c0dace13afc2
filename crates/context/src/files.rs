//! Paths within a project.

pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, "/", name].concat() }
}

/// The folders that hold `path`, from the innermost to the top.
pub(crate) fn folders_above(path: &str) -> impl Iterator<Item = &str> + Clone {
    path.rmatch_indices('/').map(|(at, _)| &path[..at]).chain([""])
}
