//! Recognises a Google-style docstring by its section headers.

use crate::Settings;

/// Whether `docstring` has a line that is `Args:`, `Arguments:` or `Parameters:`, and a line that
/// starts with `Returns:`, `Return:` or `Yields:`. The settings `either_section` and `numpy_style`
/// make it accept more.
pub fn has_sections(docstring: &str, settings: &Settings) -> bool {
    // Every heading ends in one of these, and most docstrings have none.
    if !settings.numpy_style && !docstring.contains("s:") && !docstring.contains("Return:") {
        return false;
    }
    let sections = repoquarry_python::sections(docstring);
    let (mut arguments, mut returns) = (sections.arguments.is_some(), sections.has_result);
    let mut previous = "";
    let lines = settings.numpy_style.then(|| docstring.lines()).into_iter().flatten();
    for line in lines.map(|line| line.trim_matches([' ', '\t'])) {
        if is_underline(line) {
            arguments |= previous == "Parameters";
            returns |= matches!(previous, "Returns" | "Yields");
        }
        previous = line;
    }
    if settings.either_section { arguments || returns } else { arguments && returns }
}

/// Whether the line is the row of dashes under a NumPy section header.
pub(crate) fn is_underline(line: &str) -> bool {
    line.len() >= 3 && line.bytes().all(|byte| byte == b'-')
}
