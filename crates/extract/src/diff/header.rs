//! Writes the header of one file's patch, which is the lines above its first hunk, as git does.

use gix::hash::oid;

use crate::renames::FileChange;
use crate::tree::Blob;

/// Git prints longer ids as a repository grows, which would change old rows. This is its minimum.
const ID_DIGITS: usize = 7;

/// The lines from `diff --git` to `index`.
pub(super) fn summary(patch: &mut Vec<u8>, file: &FileChange) {
    let (old, new, path) = (file.change.old, file.change.new, &file.change.path);
    let mode = |blob: Blob| if blob.is_executable { "100755" } else { "100644" };
    let mut add = |parts: &[&str]| add(patch, parts);
    add(&["diff --git ", &quote("a/", file.old_path()), " ", &quote("b/", path), "\n"]);
    let mut common_mode = ["", ""];
    match (old.map(mode), new.map(mode)) {
        (Some(old), Some(new)) if old == new => common_mode = [" ", old],
        (Some(old), Some(new)) => add(&["old mode ", old, "\nnew mode ", new, "\n"]),
        (Some(old), None) => add(&["deleted file mode ", old, "\n"]),
        (None, new) => add(&["new file mode ", new.unwrap_or_default(), "\n"]),
    }
    if let Some((old_path, similarity)) = &file.renamed {
        add(&["similarity index ", &similarity.to_string(), "%\n"]);
        add(&["rename from ", &quote("", old_path), "\nrename to ", &quote("", path), "\n"]);
    }
    if old.map(|blob| blob.id) != new.map(|blob| blob.id) {
        let digits =
            |id: &oid| id.hex_to_buf(&mut gix::hash::Kind::hex_buf())[..ID_DIGITS].to_owned();
        let [old, new] =
            [old, new].map(|blob| blob.map_or_else(|| "0".repeat(ID_DIGITS), |it| digits(&it.id)));
        add(&["index ", &old, "..", &new, common_mode[0], common_mode[1], "\n"]);
    }
}

/// The `---` and `+++` lines.
pub(super) fn file_names(patch: &mut Vec<u8>, file: &FileChange) {
    // A tab marks the end of a name that holds spaces.
    let [old, new] = labels(file).map(|it| if it.contains(' ') { it + "\t" } else { it });
    add(patch, &["--- ", &old, "\n+++ ", &new, "\n"]);
}

pub(super) fn binary_notice(patch: &mut Vec<u8>, file: &FileChange) {
    let [old, new] = labels(file);
    add(patch, &["Binary files ", &old, " and ", &new, " differ\n"]);
}

fn add(patch: &mut Vec<u8>, parts: &[&str]) {
    parts.iter().for_each(|part| patch.extend_from_slice(part.as_bytes()));
}

/// The old and the new name of the file, with `/dev/null` for a side that does not exist.
fn labels(file: &FileChange) -> [String; 2] {
    [(file.change.old, "a/", file.old_path()), (file.change.new, "b/", &file.change.path)].map(
        |(blob, side, path)| blob.map_or_else(|| "/dev/null".to_owned(), |_| quote(side, path)),
    )
}

/// A path as git prints it by default: quoted like a C string, unless it is plain ASCII.
fn quote(side: &str, path: &[u8]) -> String {
    let mut text = String::with_capacity(side.len() + path.len()) + side;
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
