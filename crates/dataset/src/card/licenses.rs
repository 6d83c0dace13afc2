//! The card's `license`, which lists the licences of its sources by the hub's names for them.

use std::collections::BTreeSet;

use crate::Manifest;

/// The hub refuses a card with any other name than its own, or `other` or `unknown`.
#[rustfmt::skip]
const ON_THE_HUB: [&str; 30] = [
    "afl-3.0", "agpl-3.0", "apache-2.0", "artistic-2.0", "bsd-2-clause", "bsd-3-clause",
    "bsd-3-clause-clear", "bsl-1.0", "cc-by-4.0", "cc-by-sa-4.0", "cc0-1.0", "ecl-2.0", "epl-1.0",
    "epl-2.0", "eupl-1.1", "eupl-1.2", "gpl-2.0", "gpl-3.0", "isc", "lgpl-2.1", "lgpl-3.0", "mit",
    "mpl-2.0", "ms-pl", "ncsa", "osl-3.0", "postgresql", "unlicense", "wtfpl", "zlib",
];

pub(super) fn licenses(manifest: &Manifest) -> BTreeSet<&'static str> {
    let used = manifest.repositories.iter().filter(|it| it.assertions + it.docstrings > 0);
    let of_folders = used.clone().flat_map(|it| it.folder_licenses.values().map(String::as_str));
    let licenses = used.map(|it| it.license.as_deref().unwrap_or("unknown")).chain(of_folders);
    let ids = licenses.flat_map(|it| it.split([' ', '(', ')']));
    // Nothing says under which licence an imported row stands.
    let ids = ids.chain(manifest.imports.first().map(|_| "unknown"));
    let name = |id: &str| {
        let id = id.trim_end_matches("-only").trim_end_matches("-or-later");
        let known = ON_THE_HUB.into_iter().chain(["unknown"]);
        known.into_iter().find(|name| name.eq_ignore_ascii_case(id)).unwrap_or("other")
    };
    ids.filter(|id| !matches!(*id, "" | "AND" | "OR" | "WITH")).map(name).collect()
}
