//! The table of the calls that are assertions. The scanner and the searches in prefixes share it.

use repoquarry_language::{Part, Role};

/// The `self.assertX` methods that the `paper` rules count with one argument.
const PAPER_UNARY: [&str; 5] = ["True", "False", "IsNone", "IsNotNone", "Raises"];
/// The `self.assertX` methods that the `paper` rules count with two or more arguments.
#[rustfmt::skip]
const PAPER_BINARY: [&str; 26] = [
    "Equal", "NotEqual", "Is", "IsNot", "In", "NotIn", "IsInstance", "NotIsInstance", "RaisesRegex",
    "AlmostEqual", "NotAlmostEqual", "DictEqual", "ListEqual", "TupleEqual", "SetEqual",
    "SequenceEqual", "Regex", "NotRegex", "CountEqual", "Warns", "Logs", "MultiLineEqual",
    "Greater", "GreaterEqual", "Less", "LessEqual",
];
/// The keywords that stand for a comparison's second argument.
pub(crate) const EXPECTED_KEYWORDS: [&str; 3] = ["desired", "second", "expected"];

/// Which arguments are the target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    First,
    FirstTwo,
    /// The first argument, with the keywords when it is the only positional one.
    FirstWithKeywords,
    /// The second argument, or the only one.
    Second,
    LastPositional,
}

/// What decides the target's role.
#[derive(Clone, Copy)]
pub(crate) enum RoleRule {
    Always(Role),
    /// The arguments before it do. This is the role of a target that has none before it.
    IfAlone(Role),
}

/// A kind of call that is an assertion.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    /// `self` or `pytest`. A function or method named `assert_x` has none.
    owner: Option<&'a str>,
    name: &'a str,
    pub target: Target,
    pub role: RoleRule,
}

impl<'a> Call<'a> {
    /// The kind of a call of `owner.name`, if that is an assertion.
    pub(crate) fn of(owner: &'a str, name: &'a str) -> Option<Self> {
        use Role::{Condition, Container, Exception, Expected};
        use RoleRule::{Always, IfAlone};
        use Target::{First, FirstTwo, FirstWithKeywords, LastPositional, Second};

        let rest = name.strip_prefix("assert").unwrap_or_default();
        let starts = |starts: &[&str]| starts.iter().any(|start| rest.starts_with(start));
        let is_helper = rest.len() > 1 && rest.starts_with('_');
        let (target, role) = match (owner, name) {
            ("pytest", "raises" | "warns") => (FirstWithKeywords, Always(Exception)),
            ("pytest", "approx") => (FirstWithKeywords, Always(Expected)),
            _ if rest.is_empty() => return None,
            // The methods of mocks take the arguments that a call is expected to have had.
            _ if starts(&["_called", "_awaited", "_any_", "_has_"]) => {
                (LastPositional, Always(Expected))
            }
            _ if starts(&["_raises", "_warns"]) => (LastPositional, IfAlone(Exception)),
            _ if is_helper && compares_two(&rest[1..]) => (Second, IfAlone(Condition)),
            _ if is_helper => (LastPositional, IfAlone(Condition)),
            _ if owner != "self" || !rest.starts_with(|c: char| c.is_ascii_uppercase()) => {
                return None;
            }
            _ if starts(&["RaisesRegex", "WarnsRegex"]) => (FirstTwo, Always(Exception)),
            _ if starts(&["Raises", "Warns"]) => (First, Always(Exception)),
            _ if PAPER_UNARY.contains(&rest) => (First, Always(Condition)),
            (_, "assertIn" | "assertNotIn") => (Second, Always(Container)),
            _ => (Second, IfAlone(Condition)),
        };
        Some(Self { owner: (!is_helper).then_some(owner), name, target, role })
    }

    /// Its name in the column `assertion_type`.
    pub(crate) fn kind(self) -> String {
        self.owner.map_or_else(|| "assert_*".to_owned(), |owner| [owner, ".", self.name].concat())
    }

    /// Whether the `paper` rules count it when it has this many positional arguments.
    pub(crate) fn is_paper_form(self, positional: usize) -> bool {
        match self.name.strip_prefix("assert").filter(|_| self.owner.is_some()) {
            Some(method) => {
                PAPER_UNARY.contains(&method) || positional > 1 && PAPER_BINARY.contains(&method)
            }
            None => self.name != "warns",
        }
    }
}

impl Target {
    /// The first and the last argument of the target. `by_keyword` is the value of one of
    /// [`EXPECTED_KEYWORDS`], and `last` is the last argument of any kind.
    pub(crate) fn select<T: Copy>(
        self,
        positional: &[T],
        by_keyword: Option<T>,
        last: T,
    ) -> Option<[T; 2]> {
        let (first, second) = (*positional.first()?, positional.get(1).copied());
        Some(match self {
            Self::FirstTwo => [first, second.unwrap_or(first)],
            Self::FirstWithKeywords if second.is_none() => [first, last],
            Self::First | Self::FirstWithKeywords => [first; 2],
            Self::Second => [second.or(by_keyword).unwrap_or(first); 2],
            Self::LastPositional => [*positional.last()?; 2],
        })
    }

    /// The part that a prediction fills. `is_first` says that no argument stands before it.
    pub(crate) fn part(self, is_first: bool) -> Part {
        match self {
            Self::FirstTwo => Part::Two,
            Self::FirstWithKeywords => Part::Keywords,
            Self::LastPositional => Part::Last,
            // A further positional argument would become the target.
            Self::Second if is_first => Part::Last,
            Self::First | Self::Second => Part::Argument,
        }
    }
}

/// Whether `assert_` with this ending is one of NumPy's or nose's comparisons. Their expected value
/// is the second argument, and a tolerance or a message may follow it.
fn compares_two(ending: &str) -> bool {
    let Some(manner) = ending.strip_suffix("equal").or(ending.strip_suffix("equals")) else {
        return ending == "allclose";
    };
    matches!(manner.strip_prefix("array_").unwrap_or(manner), "" | "almost_" | "approx_" | "not_")
}
