//! Reads one logical line as statements: the chains that each uses, and its effect on names.

use repoquarry_python::Token::{self, Keyword, Punctuation};
use repoquarry_python::tokens;

use super::chain::{Chain, annotation_chains, chains, leading_chain};
use super::import::{Import, parse_from_import, parse_import};
use super::{Decorator, Name, bracketed, outside_brackets, split, split_once, strings};

/// Only this many tokens of a line are read, so a huge generated table costs little.
pub(super) const MAX_TOKENS: usize = 4_000;

/// A simple statement, or the header of a block.
#[derive(Debug)]
pub(crate) struct Statement {
    /// The chains that it evaluates, in source order.
    pub chains: Vec<Chain>,
    pub effect: Effect,
}

impl Statement {
    pub(crate) fn starts_definition(&self) -> bool {
        matches!(self.effect, Effect::Function(_) | Effect::Class { .. })
    }
}

#[derive(Debug)]
pub(crate) enum Effect {
    None,
    Import(Vec<Import>),
    /// An assignment, or the targets of `for` or `except … as`.
    Assign(Box<Assignment>),
    /// The names after `as` in a `with`, each with the chain of its context manager.
    With(Vec<(Target, Option<Chain>)>),
    /// A `return` or a `yield`.
    Return(Chain),
    Decorator(Box<Decorator>),
    Function(Box<Signature>),
    Class {
        name: Name,
        bases: Vec<Chain>,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Assignment {
    /// The targets that get the whole value.
    pub targets: Vec<Target>,
    /// The targets that get a part of the value, as in `a, b = pair`.
    pub unpacked: Vec<Target>,
    pub annotation: Vec<Chain>,
    pub value: Option<Chain>,
    /// The modules that an assignment to `pytest_plugins` names.
    pub plugins: Vec<Name>,
    /// The marks in an assignment to `pytestmark`.
    pub marks: Vec<Decorator>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Name(Name),
    /// An attribute of `self` or `cls`.
    OwnAttribute(Name),
}

#[derive(Debug)]
pub(crate) struct Signature {
    pub name: Name,
    /// Each parameter with the chains of its annotation.
    pub parameters: Vec<(Name, Vec<Chain>)>,
    /// The parameters that a caller need not give, which are never fixtures.
    pub optional: Vec<Name>,
    /// The chains of the return annotation.
    pub returns: Vec<Chain>,
}

/// The statements of a logical line, which may be cut short.
pub(crate) fn parse_line(line: &str) -> Vec<Statement> {
    let tokens: Vec<_> = tokens(line).take(MAX_TOKENS).collect();
    let tokens = tokens.strip_prefix(&[Keyword("async")]).unwrap_or(&tokens);
    let mut statements = Vec::with_capacity(1);
    let mut simple = tokens;
    if let [Keyword(keyword), rest @ ..] = tokens
        && let (header, body) = split_once(rest, Punctuation(":"))
        && let Some(statement) = parse_header(keyword, header)
    {
        statements.push(statement);
        simple = body;
    }
    statements.extend(split(simple, ";").map(parse_simple));
    statements
}

/// Reads the tokens between `keyword` and the colon, if that keyword starts a block.
fn parse_header(keyword: &str, tokens: &[Token<'_>]) -> Option<Statement> {
    let (evaluated, effect) = match (keyword, tokens) {
        ("def", [Token::Name(name), rest @ ..]) => return Some(parse_function(name, rest)),
        ("class", [Token::Name(name), rest @ ..]) => {
            let arguments = round_brackets(rest).0;
            let is_positional =
                |argument: &&[Token<'_>]| argument.get(1) != Some(&Punctuation("="));
            let bases = split(arguments, ",").filter(is_positional).filter_map(leading_chain);
            (arguments, Effect::Class { name: (*name).into(), bases: bases.collect() })
        }
        ("for", _) => {
            let (loop_targets, iterable) = split_once(tokens, Keyword("in"));
            let assignment = Assignment { unpacked: targets(loop_targets), ..Default::default() };
            let mut chains = chains(iterable);
            chains.iter_mut().take(1).for_each(|it| it.special_method = Some("__iter__"));
            return Some(Statement { chains, effect: Effect::Assign(assignment.into()) });
        }
        ("except", _) => {
            let (class, name) = split_once(tokens, Keyword("as"));
            let (targets, annotation) = (targets(name), chains(class));
            (class, Effect::Assign(Assignment { targets, annotation, ..Default::default() }.into()))
        }
        ("with", _) => return Some(parse_with(tokens)),
        ("if" | "elif" | "else" | "while" | "try" | "finally", _) => (tokens, Effect::None),
        _ => return None,
    };
    Some(Statement { chains: chains(evaluated), effect })
}

/// The tokens inside and after the round brackets that follow the name of a function or class.
fn round_brackets<'a, 'b>(mut tokens: &'a [Token<'b>]) -> (&'a [Token<'b>], &'a [Token<'b>]) {
    if tokens.first() == Some(&Punctuation("[")) {
        // Skip the type parameters.
        tokens = bracketed(tokens).unwrap_or_default().1;
    }
    bracketed(tokens).unwrap_or_default()
}

fn parse_function(name: &str, tokens: &[Token<'_>]) -> Statement {
    let (parameter_list, returns) = round_brackets(tokens);
    let (mut parameters, mut defaults, mut optional) = (Vec::new(), Vec::new(), Vec::new());
    for parameter in split(parameter_list, ",") {
        let (declaration, default) = split_once(parameter, Punctuation("="));
        defaults.extend(chains(default));
        match declaration {
            [Token::Name(name), annotation @ ..] => {
                parameters.push(((*name).into(), annotation_chains(annotation)));
                optional.extend((!default.is_empty()).then(|| (*name).into()));
            }
            [Punctuation("*" | "**"), Token::Name(name), ..] => {
                parameters.push(((*name).into(), Vec::new()));
                optional.push((*name).into());
            }
            _ => {}
        }
    }
    let signature =
        Signature { name: name.into(), parameters, optional, returns: annotation_chains(returns) };
    Statement { chains: defaults, effect: Effect::Function(signature.into()) }
}

fn parse_with(tokens: &[Token<'_>]) -> Statement {
    let items = match bracketed(tokens) {
        Some((inside, [])) => inside,
        _ => tokens,
    };
    let (mut evaluated, mut bound) = (Vec::new(), Vec::new());
    for item in split(items, ",") {
        let (manager, names) = split_once(item, Keyword("as"));
        evaluated.extend(chains(manager));
        let names = targets(names);
        let manager = leading_chain(manager).filter(|_| names.len() == 1);
        bound.extend(names.into_iter().map(|target| (target, manager.clone())));
    }
    Statement { chains: evaluated, effect: Effect::With(bound) }
}

fn parse_simple(tokens: &[Token<'_>]) -> Statement {
    let imports = |imports| Statement { chains: Vec::new(), effect: Effect::Import(imports) };
    let effect = match tokens {
        [Token::Name("lazy"), Keyword("import" | "from"), ..] => return parse_simple(&tokens[1..]),
        [Keyword("import"), rest @ ..] => return imports(parse_import(rest)),
        [Keyword("from"), rest @ ..] => return imports(parse_from_import(rest)),
        [Keyword("return" | "yield"), value @ ..] => leading_chain(value).map(Effect::Return),
        [Punctuation("@"), rest @ ..] => {
            Decorator::parse(rest).map(|it| Effect::Decorator(it.into()))
        }
        [Keyword(_), ..] => None,
        _ => match parse_assignment(tokens) {
            Some(statement) => return statement,
            None => None,
        },
    };
    Statement { chains: chains(tokens), effect: effect.unwrap_or(Effect::None) }
}

fn parse_assignment(tokens: &[Token<'_>]) -> Option<Statement> {
    let before_lambda = outside_brackets(tokens).take_while(|&at| tokens[at] != Keyword("lambda"));
    let (left, value) = match before_lambda.filter(|&at| tokens[at] == Punctuation("=")).last() {
        Some(at) => (&tokens[..at], &tokens[at + 1..]),
        // An annotation without a value still tells the type of a name.
        None if tokens.get(1) == Some(&Punctuation(":")) => (tokens, &[][..]),
        None => return None,
    };
    let (left, annotation) = split_once(left, Punctuation(":"));
    let mut assignment = Assignment {
        annotation: annotation_chains(annotation),
        value: leading_chain(value),
        ..Assignment::default()
    };
    let mut evaluated = chains(value);
    for target_list in split(left, "=") {
        match single_target(target_list) {
            Some(target) => assignment.targets.push(target),
            None => match targets(target_list) {
                // A target such as `cache[key]` or `config.debug` uses its names.
                unpacked if unpacked.is_empty() => evaluated.extend(chains(target_list)),
                unpacked => assignment.unpacked.extend(unpacked),
            },
        }
    }
    if left == [Token::Name("pytest_plugins")] {
        assignment.plugins = strings(value);
    } else if left == [Token::Name("pytestmark")] {
        let marks = split(bracketed(value).map_or(value, |(list, _)| list), ",");
        assignment.marks = marks.filter_map(Decorator::parse).collect();
    }
    Some(Statement { chains: evaluated, effect: Effect::Assign(assignment.into()) })
}

fn single_target(tokens: &[Token<'_>]) -> Option<Target> {
    match tokens {
        [Token::Name(name)] | [Punctuation("*"), Token::Name(name)] => {
            Some(Target::Name((*name).into()))
        }
        [Token::Name("self" | "cls"), Punctuation("."), Token::Name(name)] => {
            Some(Target::OwnAttribute((*name).into()))
        }
        _ => None,
    }
}

/// The targets in a list such as `a, (b, self.c)`.
fn targets(tokens: &[Token<'_>]) -> Vec<Target> {
    let is_bracket = |token: &Token<'_>| matches!(token, Punctuation("(" | ")" | "[" | "]"));
    let target = |item: &[Token<'_>]| {
        let start = item.iter().position(|token| !is_bracket(token))?;
        let end = item.iter().rposition(|token| !is_bracket(token))?;
        single_target(&item[start..=end])
    };
    let is_subscript =
        |pair: &[Token<'_>]| matches!(pair, [Token::Name(_), Punctuation("[" | "(")]);
    if tokens.windows(2).any(is_subscript) {
        return Vec::new();
    }
    tokens.split(|&token| token == Punctuation(",")).filter_map(target).collect()
}
