//! The report's findings, as paragraphs for a terminal.

use repoquarry_audit::Finding;
use repoquarry_text::wrap;

const WIDTH: usize = 96;

/// A warning starts with `!`. Only warnings come with their remedy, to keep the summary short.
pub(super) fn listed(findings: &[Finding]) -> String {
    let paragraph = |Finding { topic, is_warning, text, remedy, .. }: &Finding| {
        let (mark, remedy) = if *is_warning { ('!', remedy.as_str()) } else { ('-', "") };
        format!("  {mark} {}\n", wrap(&format!("{topic}: {text} {remedy}"), WIDTH).join("\n    "))
    };
    match findings {
        [] => String::new(),
        _ => format!("Findings\n{}", String::from_iter(findings.iter().map(paragraph))),
    }
}
