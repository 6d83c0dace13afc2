//! Writes the *patches* of one file, each of which is its part of one commit's diff.

use gix::objs::Kind;
use repoquarry_screen::has_sign_of_credential;

use super::compare::Comparer;
use super::{Planned, contents, header, hunks, is_binary};
use crate::error::Result;
use crate::objects::Reader;
use crate::packs::Content;
use crate::rules::Rules;
use crate::tree::path_text;

pub(super) struct Patch {
    pub text: Vec<u8>,
    pub has_credentials: bool,
}

/// `changes` are of one path, from new to old. So most versions serve two of them.
pub(super) fn patches(
    reader: &Reader,
    changes: &[(usize, &Planned)],
    rules: &Rules,
) -> Result<Vec<(usize, Patch)>> {
    let (mut versions, mut latest) = (Vec::new(), None);
    let mut sides = Vec::with_capacity(2 * changes.len());
    for blob in changes.iter().flat_map(|it| contents(&it.1.file.change).into_iter().rev()) {
        let id = blob.map(|it| it.id);
        if latest.replace(id) != Some(id) {
            versions.push(id.map_or(Ok(Content::default()), |id| reader.read(id, Kind::Blob))?);
        }
        sides.push(versions.len() - 1);
    }
    let language =
        changes.first().and_then(|it| rules.language_of(&path_text(&it.1.file.change.path)));
    let parts = versions
        .iter()
        .map(|it| language.map_or(it[..].into(), |language| language.production_part(it)));
    let parts = Vec::from_iter(parts);

    let (mut comparer, mut text) = (Comparer::new(), Vec::with_capacity(8 << 10));
    let patch =
        |(&(index, Planned { file, .. }), &[new, old]): (&(usize, &Planned), &[usize; 2])| {
            let is_renamed_or_new =
                file.renamed.is_some() || file.change.old.is_none() || file.change.new.is_none();
            let is_same = parts[old] == parts[new];
            let changes_only_tests =
                is_same && versions[old] != versions[new] && !is_renamed_or_new;
            let mut has_credentials = false;
            text.clear();
            if !changes_only_tests {
                header::summary(&mut text, file);
                let is_text = !is_binary(&parts[old]) && !is_binary(&parts[new]);
                has_credentials = if is_text && !is_same {
                    header::file_names(&mut text, file);
                    let (lines, found) = comparer.compare([&parts[old], &parts[new]]);
                    hunks::write(&mut text, lines, &found, rules.conceals_credentials)
                } else {
                    (!is_text).then(|| header::binary_notice(&mut text, file));
                    has_sign_of_credential(&text)
                };
            }
            // A huge patch is not held twice.
            let text = if text.len() > 1 << 20 { std::mem::take(&mut text) } else { text.clone() };
            (index, Patch { text, has_credentials })
        };
    Ok(changes.iter().zip(sides.as_chunks().0).map(patch).collect())
}
