//! The lines of a patch above its hunks.

use crate::renames::Pair;
use crate::tree::Blob;

/// Git lengthens ids as a repository grows, which would change old rows; this is its least.
const ID_DIGITS: usize = 7;

/// From `diff --git` to `index`.
pub(super) fn summary(pair: &Pair) -> String {
    let (old, new, path) = (pair.change.old, pair.change.new, &pair.change.path);
    let mode = |blob: Blob| if blob.is_executable { "100755" } else { "100644" };
    let mut text = format!("diff --git {} {}\n", quote("a/", pair.old_path()), quote("b/", path));
    let mut common_mode = String::new();
    match (old.map(mode), new.map(mode)) {
        (Some(old), Some(new)) if old == new => common_mode = format!(" {old}"),
        (Some(old), Some(new)) => text += &format!("old mode {old}\nnew mode {new}\n"),
        (Some(old), None) => text += &format!("deleted file mode {old}\n"),
        (None, new) => text += &format!("new file mode {}\n", new.unwrap_or_default()),
    }
    if let Some((old_path, similarity)) = &pair.renamed {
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
pub(super) fn file_names(pair: &Pair) -> String {
    // A tab marks the end of a name that holds spaces.
    let [old, new] = labels(pair).map(|it| if it.contains(' ') { it + "\t" } else { it });
    format!("--- {old}\n+++ {new}\n")
}

pub(super) fn binary_notice(pair: &Pair) -> String {
    let [old, new] = labels(pair);
    format!("Binary files {old} and {new} differ\n")
}

fn labels(pair: &Pair) -> [String; 2] {
    [(pair.change.old, "a/", pair.old_path()), (pair.change.new, "b/", &pair.change.path)]
        .map(|(blob, side, path)| blob.map_or("/dev/null".to_owned(), |_| quote(side, path)))
}

/// A path as git prints it by default: in C's quotes unless it is plain ASCII.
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
