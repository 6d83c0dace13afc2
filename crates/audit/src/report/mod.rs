//! `report.html`: fixed markup, style and script around the dataset's figures as JSON.

mod page;

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use repoquarry_dataset::{Manifest, Table};
use sha2::{Digest, Sha256};

use crate::Result;
use crate::file::TableFile;
use crate::summary::Summary;

const SAMPLES_PER_GROUP: usize = 30;

/// The report of a dataset, as one HTML page that needs no network. The same tables and manifest
/// give the same bytes.
///
/// `locate` gives the file of each table that was built: `|table| table.find(dir)` for a finished
/// dataset.
pub fn report(locate: &dyn Fn(Table) -> Option<PathBuf>, manifest: &Manifest) -> Result<String> {
    let files = TableFile::located(locate);
    let caps = manifest.settings.cap.unwrap_or_default();
    let summary = Summary::read(&files, caps, SAMPLES_PER_GROUP, manifest.settings.seed)?;
    // With no `<`, nothing in the data can close its element or open a comment.
    let data = page::data(&summary, manifest).replace('<', "\\u003c");
    // A checkout may have CRLF line ends. A browser removes each CR before it checks the digests
    // of the security policy, so they must be removed here too.
    let [style, body, script] = [
        include_str!("style.css"),
        include_str!("body.html"),
        concat!(include_str!("widgets.js"), include_str!("sections.js")),
    ]
    .map(|text| text.replace('\r', ""));
    let [style_digest, script_digest] =
        [&style, &script].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    Ok(format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-{style_digest}'; script-src 'sha256-{script_digest}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Dataset report</title>
<style>{style}</style>
</head>
<body>
{body}<script id="data" type="application/json">{data}</script>
<script>{script}</script>
</body>
</html>
"#
    ))
}
