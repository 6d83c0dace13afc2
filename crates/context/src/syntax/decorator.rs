//! Reads what a decorator or a mark says about fixtures and about the parameters of its function.

use repoquarry_python::Token::{self, Keyword, Punctuation};

use super::chain::{Chain, Step, leading_chain};
use super::{Name, bracketed, split, strings};

#[derive(Debug)]
pub(crate) struct Decorator {
    pub chain: Chain,
    /// Whether it has the argument `autouse=True`.
    pub is_autouse: bool,
    /// The fixtures that it names: in `name="x"`, or as the arguments of `usefixtures`.
    pub fixture_names: Vec<Name>,
    /// The parameters that it fills with values, so that they are no fixtures.
    pub given_parameters: Vec<Name>,
    /// How many it fills without naming them, from the first on and from the last on.
    pub given_at_ends: [usize; 2],
}

impl Decorator {
    /// Reads the tokens after `@`.
    pub(super) fn parse(tokens: &[Token<'_>]) -> Option<Self> {
        let chain = leading_chain(tokens)?;
        let open = tokens.iter().position(|it| *it == Punctuation("(")).unwrap_or(tokens.len());
        let (keywords, positional): (Vec<_>, Vec<_>) =
            split(bracketed(&tokens[open..]).unwrap_or_default().0, ",")
                .partition(|it| matches!(it, [Token::Name(_), Punctuation("="), ..]));
        let keyword = |name| {
            keywords.iter().find(|it| it[0] == Token::Name(name)).map_or(&[][..], |it| &it[2..])
        };
        let has =
            |name: &str| chain.root == name || chain.steps.contains(&Step::Attribute(name.into()));
        let (mut given_parameters, mut given_at_ends) = (Vec::new(), [0; 2]);
        match chain.last_name() {
            "parametrize" if keyword("indirect") != [Keyword("True")] => {
                let lists = strings(positional.first().copied().unwrap_or(keyword("argnames")));
                given_parameters
                    .extend(lists.iter().flat_map(|it| it.split(',')).map(|it| it.trim().into()));
                // The values of these go to the fixtures of the same names.
                given_parameters.retain(|name| !strings(keyword("indirect")).contains(name));
            }
            // Where it is given a replacement, `patch` passes no mock.
            name @ ("patch" | "object") if has("patch") && keyword("new").is_empty() => {
                given_at_ends[0] =
                    usize::from(positional.len() <= 1 + usize::from(name == "object"));
            }
            "given" => {
                let names = keywords.iter().filter_map(|it| {
                    if let Token::Name(name) = it[0] { Some(name.into()) } else { None }
                });
                (given_parameters, given_at_ends[1]) = (names.collect(), positional.len());
            }
            name if has("parameterized") || has("ddt") || name == "unpack" => {
                given_at_ends[0] = usize::from(u16::MAX)
            }
            _ => {}
        }
        let fixture_names =
            strings(if chain.last_name() == "usefixtures" { tokens } else { keyword("name") });
        let is_autouse = keyword("autouse") == [Keyword("True")];
        Some(Self { chain, is_autouse, fixture_names, given_parameters, given_at_ends })
    }
}
