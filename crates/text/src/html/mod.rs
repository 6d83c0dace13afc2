//! The frame that the dataset's report and the page of scores share: one file with fixed markup,
//! style and script around figures as JSON. It needs no network, and its policy lets nothing else run.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::terminal::escape_line;

/// A whole page. `script` finds `data` under that name, and can use the shared widgets.
pub fn page(title: &str, body: &str, script: &str, data: &impl Serialize) -> String {
    let data = serde_json::to_string(data).expect("every map of a page has strings for keys");
    // With no `<`, nothing in the data can close its element or open a comment.
    let data = data.replace('<', "\\u003c");
    let title = escape_line(title).replace('&', "&amp;").replace('<', "&lt;");
    let widgets =
        concat!(include_str!("widgets.js"), include_str!("plots.js"), include_str!("lists.js"));
    // A checkout may have CRLF line ends. A browser removes each CR before it checks the digests
    // of the security policy, so they must be removed here too.
    let [style, body, script] = [include_str!("style.css"), body, &[widgets, script].concat()]
        .map(|it| it.replace('\r', ""));
    let [style_digest, script_digest] =
        [&style, &script].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-{style_digest}'; script-src 'sha256-{script_digest}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
{body}<script id="data" type="application/json">{data}</script>
<script>{script}</script>
</body>
</html>
"#
    )
}
