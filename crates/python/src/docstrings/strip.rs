//! Removes the comments, the docstrings and the shared indentation of one function.

use std::borrow::Cow;
use std::ops::Range;

use super::docstring::Docstring;
use super::margins::{Margins, margins};
use super::validate::validate;
use crate::Fault;
use crate::blocks::check_nesting;
use crate::lexer::{Line, LineKind, logical_lines};
use crate::pieces::{Piece, pieces};

/// A function that stands alone as valid Python 3.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stripped {
    /// The dedented function without comments or docstrings. A body that would be empty is `pass`.
    pub code: String,
    /// Whether it has a statement besides its docstring.
    pub has_body: bool,
    /// Whether it has nothing but `pass`, `...` and `raise NotImplementedError`.
    pub is_stub: bool,
}

/// Why code cannot be stripped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StripError {
    /// It is not valid Python.
    #[error("syntax error")]
    Syntax,
    /// It has syntax that only Python 2 accepts.
    #[error("Python 2 syntax")]
    Python2,
    /// It does not start with a `def` or its decorators, or goes on after that function.
    #[error("not exactly one function")]
    NotOneFunction,
    /// It is past a limit on nesting or on the parser's work.
    #[error("nested too deeply, or too large to parse")]
    TooComplex,
}

impl From<Fault> for StripError {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Syntax => Self::Syntax,
            Fault::TooDeep | Fault::TooMuchWork => Self::TooComplex,
        }
    }
}

/// Removes the comments and docstrings of one function, nested ones too, and dedents it. Strings
/// and the rest of the syntax tree stay as they are.
///
/// The function may be indented, or cut out at its first token so that only its later lines are.
pub fn strip(code: &str) -> Result<Stripped, StripError> {
    let source = &*with_line_feeds(code);
    let (lines, header) = function_lines(source).ok_or(StripError::NotOneFunction)?;
    let nestings = check_nesting(&lines).map_err(|problem| problem.fault)?;
    if nestings[header + 1..].iter().any(|nesting| nesting.depth == 0) {
        return Err(StripError::NotOneFunction);
    }
    let own_docstring = Docstring::of(source, &lines, header);
    let function = validate(source, &lines, &nestings, own_docstring.is_some())?;
    let margins = margins(source, &lines, &nestings, header)?;
    let owners =
        (0..lines.len()).filter(|&at| matches!(nestings[at].kind, LineKind::Def | LineKind::Class));
    let docstrings = owners.filter_map(|owner| Docstring::of(source, &lines, owner));
    Ok(Stripped {
        code: write(source, &lines, &margins, docstrings),
        has_body: own_docstring.is_none_or(|docstring| !docstring.is_alone),
        is_stub: function.is_stub,
    })
}

/// Whether a function has a statement besides its docstring. Code that is not a function counts as
/// having one. Unlike [`strip`], this does not parse.
pub fn has_body(code: &str) -> bool {
    let source = &*with_line_feeds(code);
    let docstring =
        function_lines(source).and_then(|(lines, header)| Docstring::of(source, &lines, header));
    docstring.is_none_or(|docstring| !docstring.is_alone)
}

fn with_line_feeds(code: &str) -> Cow<'_, str> {
    let code = code.strip_prefix('\u{feff}').unwrap_or(code);
    if code.contains('\r') {
        Cow::Owned(code.replace("\r\n", "\n").replace('\r', "\n"))
    } else {
        Cow::Borrowed(code)
    }
}

/// The logical lines of `source` and the index of its `def`, if it starts with a function.
fn function_lines(source: &str) -> Option<(Vec<Line>, usize)> {
    let mut lines = logical_lines(source);
    let header = lines.iter().position(|line| line.kind != LineKind::Decorator)?;
    // A first decorator loses its indentation when the function is cut out at its first token.
    if lines[0].indent == 0 {
        lines[0].indent = lines[header].indent;
    }
    (lines[header].kind == LineKind::Def).then_some((lines, header))
}

/// Writes the lines with their new indentation, without `docstrings` and comments. Blank lines
/// stay.
fn write<'a>(
    source: &str,
    lines: &[Line],
    margins: &Margins,
    docstrings: impl Iterator<Item = Docstring<'a>>,
) -> String {
    let mut docstrings = docstrings.peekable();
    let mut code = String::with_capacity(source.len());
    for (index, line) in lines.iter().enumerate() {
        if index > 0 {
            let between = source[lines[index - 1].end..line.physical_start(source)].lines().skip(1);
            code.extend(between.filter(|line| line.trim_ascii().is_empty()).map(|_| '\n'));
        }
        let docstring = docstrings.next_if(|docstring| docstring.line == index);
        let filler = if docstring.as_ref().is_some_and(|it| it.is_alone) { "pass" } else { "" };
        let cut = docstring.map_or(line.end..line.end, |docstring| docstring.statement);
        if cut == (line.start..line.end) && filler.is_empty() {
            continue;
        }
        code.push_str(&margins.indents[index]);
        write_uncommented(source, line.start..cut.start, margins.removed, &mut code);
        code.push_str(filler);
        write_uncommented(source, cut.end..line.end, margins.removed, &mut code);
        code.push('\n');
    }
    code.truncate(code.trim_ascii_end().len());
    code
}

/// Writes part of a logical line without its comments, and removes `margin` from its continuation
/// lines.
fn write_uncommented(source: &str, range: Range<usize>, margin: &str, code: &mut String) {
    for (piece, range) in pieces(source, range) {
        match piece {
            Piece::String => code.push_str(&source[range]),
            Piece::Comment => {
                code.truncate(code.trim_end_matches([' ', '\t', '\x0C']).len());
                // Drop a line that held only a comment, unless a backslash continues into it.
                if code.ends_with('\n') && !code.ends_with("\\\n") {
                    code.pop();
                }
            }
            Piece::Code => {
                let mut physical = source[range].split('\n');
                code.extend(physical.next());
                for line in physical {
                    code.extend(["\n", line.strip_prefix(margin).unwrap_or(line)]);
                }
            }
        }
    }
}
