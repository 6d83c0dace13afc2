//! Reads the arguments that a function has, and those that a docstring in Google's style names.

use repoquarry_language::{Sections, Signature};

use crate::lexemes::{Class, Lexeme, Lexer};

const ARGUMENTS: [&str; 3] = ["Args:", "Arguments:", "Parameters:"];
const RESULTS: [&str; 3] = ["Returns:", "Return:", "Yields:"];

/// The header of the first function in `code`.
pub fn signature(code: &str) -> Option<Signature<'_>> {
    let mut tokens = Lexer::new(code).filter(Lexeme::is_code).skip_while(|it| it.text != "def");
    let (name, mut parameters) = (tokens.nth(1)?.text, Vec::new());
    let (mut depth, mut is_in_list, mut has_list, mut expects_name, mut lambdas) =
        (0, false, false, false, 0);
    for token in tokens {
        match (token.class, token.text, depth) {
            (_, ":", 0) => {
                let receivers =
                    parameters.iter().take(1).filter(|it| matches!(**it, "self" | "cls"));
                parameters.drain(..receivers.count());
                return Some(Signature { name, parameters, end: token.end() });
            }
            (_, "(", 0) if !has_list => {
                (depth, is_in_list, has_list, expects_name) = (1, true, true, true)
            }
            (Class::Open, ..) => depth += 1,
            (Class::Close, ..) => (depth, is_in_list) = (depth - 1, is_in_list && depth > 1),
            (_, "lambda", 1) => lambdas += 1,
            (_, ":", 1) if lambdas > 0 => lambdas -= 1,
            (Class::Comma, _, 1) => expects_name = lambdas == 0,
            (Class::Word, name, 1) if is_in_list && std::mem::take(&mut expects_name) => {
                parameters.push(name)
            }
            _ => {}
        }
    }
    None
}

/// A heading for arguments is a line that is `Args:`, `Arguments:` or `Parameters:`. One for the
/// result starts with `Returns:`, `Return:` or `Yields:`.
pub fn sections(docstring: &str) -> Sections<'_> {
    let lines = || {
        docstring
            .lines()
            .map(|line| (line.len() - line.trim_start().len(), line.trim_matches([' ', '\t'])))
    };
    let is_result = |line: &str| RESULTS.iter().any(|heading| line.starts_with(heading));
    let mut below = lines().skip_while(|(_, line)| !ARGUMENTS.contains(line));
    let arguments = below.next().map(|(heading, _)| {
        let mut below = below.filter(|(_, line)| !line.is_empty()).peekable();
        let margin = below.peek().map_or(0, |it| it.0);
        // Where the entries are not indented, only its capital tells a heading from an entry.
        let is_heading = |line: &str| {
            is_result(line) || line.starts_with(char::is_uppercase) && line.ends_with(':')
        };
        let entries = below.take_while(|&(indent, line)| {
            indent >= margin && !(indent <= heading && is_heading(line))
        });
        entries.filter(|it| it.0 == margin).flat_map(|(_, line)| names_of(line)).collect()
    });
    Sections { arguments, has_result: lines().any(|(_, line)| is_result(line)) }
}

/// The names of an entry such as `*items (int): The items.` or `x, y: The place.`
fn names_of(entry: &str) -> Vec<&str> {
    let head =
        entry.split_once(':').and_then(|(head, _)| head.split('(').next()).unwrap_or_default();
    let names =
        Vec::from_iter(head.split(',').map(|it| it.trim_matches([' ', '*', '\\', '`', '-'])));
    let is_name =
        |name: &&str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    if names.iter().all(is_name) { names } else { Vec::new() }
}
