//! Writes the header of one file's patch, which is the lines above its first hunk, as git does.

use crate::renames::FileChange;
use crate::tree::Blob;

/// Git prints longer ids as a repository grows, which would change old rows. This is its minimum.
const ID_DIGITS: usize = 7;

/// The lines from `diff --git` to `index`.
pub(super) fn summary(file: &FileChange) -> String {
    let (old, new, path) = (file.change.old, file.change.new, &file.change.path);
    let mode = |blob: Blob| if blob.is_executable { "100755" } else { "100644" };
    let mut text = format!("diff --git {} {}\n", quote("a/", file.old_path()), quote("b/", path));
    let mut common_mode = String::new();
    match (old.map(mode), new.map(mode)) {
        (Some(old), Some(new)) if old == new => common_mode = format!(" {old}"),
        (Some(old), Some(new)) => text += &format!("old mode {old}\nnew mode {new}\n"),
        (Some(old), None) => text += &format!("deleted file mode {old}\n"),
        (None, new) => text += &format!("new file mode {}\n", new.unwrap_or_default()),
    }
    if let Some((old_path, similarity)) = &file.renamed {
        let (from, to) = (quote("", old_path), quote("", path));
        text += &format!("similarity index {similarity}%\nrename from {from}\nrename to {to}\n");
    }
    if old.map(|blob| blob.id) != new.map(|blob| blob.id) {
        let digits = |blob: Blob| blob.id.to_hex_with_len(ID_DIGITS).to_string();
        let [old, new] = [old, new].map(|blob| blob.map_or("0".repeat(ID_DIGITS), digits));
        text += &format!("index {old}..{new}{common_mode}\n");
    }
    text
}

/// The `---` and `+++` lines.
pub(super) fn file_names(file: &FileChange) -> String {
    // A tab marks the end of a name that holds spaces.
    let [old, new] = labels(file).map(|it| if it.contains(' ') { it + "\t" } else { it });
    format!("--- {old}\n+++ {new}\n")
}

pub(super) fn binary_notice(file: &FileChange) -> String {
    let [old, new] = labels(file);
    format!("Binary files {old} and {new} differ\n")
}

/// The old and the new name of the file, with `/dev/null` for a side that does not exist.
fn labels(file: &FileChange) -> [String; 2] {
    [(file.change.old, "a/", file.old_path()), (file.change.new, "b/", &file.change.path)]
        .map(|(blob, side, path)| blob.map_or("/dev/null".to_owned(), |_| quote(side, path)))
}

/// A path as git prints it by default: quoted like a C string, unless it is plain ASCII.
fn quote(side: &str, path: &[u8]) -> String {
    let mut text = side.to_owned();
    for &byte in path {
        match byte {
            b'"' | b'\\' => text.extend(['\\', char::from(byte)]),
            7..=13 => text.extend(['\\', char::from(b"abtnvfr"[usize::from(byte - 7)])]),
            b' '..=b'~' => text.push(char::from(byte)),
            _ => text += &format!("\\{byte:03o}"),
        }
    }
    if text.len() == side.len() + path.len() { text } else { format!("\"{text}\"") }
}
