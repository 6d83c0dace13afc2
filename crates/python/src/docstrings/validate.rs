//! Checks that a function is valid Python 3, with Ruff's parser.

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{Expr, PythonVersion, Stmt};
use ruff_python_parser::{Mode, ParseOptions, UnsupportedSyntaxErrorKind, lexer, parse};

use super::{StripError, python2};
use crate::blocks::Nesting;
use crate::lexer::Line;

/// CPython refuses deeper blocks too.
const MAX_BLOCK_DEPTH: usize = 99;
/// A syntax tree takes many times the memory of its text.
const MAX_FUNCTION_BYTES: usize = 16 << 20;
/// Each operator can make the tree of its statement one level deeper.
const MAX_OPERATORS: usize = 10_000;
/// This is enough stack for one level of the parser, even in a debug build.
const STACK_BYTES_PER_LEVEL: usize = 16 << 10;

/// What the syntax tree of a valid function says about it.
pub(super) struct ValidFunction {
    /// Whether it has nothing but a docstring, `pass`, `...` and `raise NotImplementedError`.
    pub is_stub: bool,
}

/// Parses the function that consists of `lines`.
pub(super) fn validate(
    source: &str,
    lines: &[Line],
    nestings: &[Nesting],
    has_docstring: bool,
) -> Result<ValidFunction, StripError> {
    // Ruff accepts a null byte in a string or comment, and CPython does not.
    if source.contains('\0') {
        return Err(StripError::Syntax);
    }
    let block_depth = nestings.iter().map(|nesting| nesting.depth).max().unwrap_or(0);
    if block_depth > MAX_BLOCK_DEPTH || source.len() > MAX_FUNCTION_BYTES {
        return Err(StripError::TooComplex);
    }
    let module = as_module(source, lines, nestings);
    let operators = most_operators_in_a_statement(&module);
    if operators > MAX_OPERATORS {
        return Err(StripError::TooComplex);
    }
    // Building a tree and dropping it are both recursive, so make room for the deepest possible.
    let stack_bytes = (block_depth + operators + 16) * STACK_BYTES_PER_LEVEL;
    let parsed =
        stacker::maybe_grow(stack_bytes, stack_bytes, || parse_function(&module, has_docstring));
    match parsed {
        Err(StripError::Syntax) if python2::is_python2(source, lines, nestings) => {
            Err(StripError::Python2)
        }
        Ok(_) if python2::prints_to_file(source, lines) => Err(StripError::Python2),
        parsed => parsed,
    }
}

/// The function with its `def` at the margin and one space for each level of indentation.
fn as_module(source: &str, lines: &[Line], nestings: &[Nesting]) -> String {
    let mut module = String::with_capacity(source.len());
    for (line, nesting) in lines.iter().zip(nestings) {
        module.extend(std::iter::repeat_n(' ', nesting.depth));
        module.extend([line.text(source), "\n"]);
    }
    module
}

/// Keywords and opening brackets count as operators, because they nest expressions too.
fn most_operators_in_a_statement(module: &str) -> usize {
    use TokenKind::{Colon, Comma, EndOfFile, Newline, Rbrace, Rpar, Rsqb};
    let mut tokens = lexer::lex(module, Mode::Module);
    let (mut most, mut count) = (0, 0);
    loop {
        match tokens.next_token() {
            EndOfFile => return most,
            Newline => count = 0,
            Colon | Comma | Rbrace | Rpar | Rsqb => {}
            kind if kind.is_singleton() => {}
            kind => count += usize::from(kind.is_operator() || kind.is_keyword()),
        }
        most = most.max(count);
    }
}

fn parse_function(module: &str, has_docstring: bool) -> Result<ValidFunction, StripError> {
    // Ruff parses newer syntax than the target version too, and lists each use of it.
    let options = ParseOptions::from(Mode::Module).with_target_version(PythonVersion::PY313);
    let parsed = parse(module, options).map_err(|_| StripError::Syntax)?;
    for unsupported in parsed.unsupported_syntax_errors() {
        match unsupported.kind {
            // Python 3.14 accepts `except A, b:` again, but with another meaning than Python 2's.
            UnsupportedSyntaxErrorKind::UnparenthesizedExceptionTypes
                if python2::binds_exception(&module[unsupported.range]) =>
            {
                return Err(StripError::Python2);
            }
            // Python 3.8 removed `f((a)=1)`.
            UnsupportedSyntaxErrorKind::ParenthesizedKeywordArgumentName => {
                return Err(StripError::Syntax);
            }
            _ => {}
        }
    }
    let statement = parsed.syntax().as_module().and_then(|module| module.body.first());
    let Some(Stmt::FunctionDef(function)) = statement else { return Err(StripError::Syntax) };
    let mut body = function.body.iter().skip(usize::from(has_docstring));
    Ok(ValidFunction { is_stub: body.all(is_placeholder) })
}

/// Whether the statement is `pass`, `...` or `raise NotImplementedError`.
fn is_placeholder(statement: &Stmt) -> bool {
    match statement {
        Stmt::Pass(_) => true,
        Stmt::Expr(expression) => expression.value.is_ellipsis_literal_expr(),
        Stmt::Raise(raise) => raise.exc.as_deref().is_some_and(|raised| {
            let class = raised.as_call_expr().map_or(raised, |call| &call.func);
            matches!(class, Expr::Name(name) if name.id.as_str() == "NotImplementedError")
        }),
        _ => false,
    }
}
