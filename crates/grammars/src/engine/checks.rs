//! One name for each kind of check, whatever a framework calls it.

/// The words of a matcher's name that do not change what it claims.
#[rustfmt::skip]
const FILLERS: [&str; 22] = [
    "array", "as", "assert", "be", "been", "deep", "deeply", "does", "exactly", "has", "have", "is", "iterable",
    "loose", "of", "or", "strict", "strictly", "than", "that", "to", "with",
];

#[rustfmt::skip]
const SYNONYMS: [(&str, &[&str]); 17] = [
    ("equal", &["", "equals", "eq", "eql", "eqls", "same", "sameinstance", "equalvalues", "identical", "close", "indelta", "inepsilon", "approximately", "==", "==="]),
    ("true", &["ok", "truthy", "check"]),
    ("false", &["falsy"]),
    ("null", &["nil", "nullvalue", "nilerror"]),
    ("defined", &["exist", "exists"]),
    ("length", &["len", "size"]),
    ("contain", &["contains", "include", "includes", "containsstring", "item", "containequal", "containskey", "key"]),
    ("match", &["matches", "regexp", "regex", "containsmatch"]),
    ("throw", &["throws", "throwerror", "throwsasync", "rejects", "rejected", "expectthrows", "panics", "panicsvalue", "panicserror", "erroris", "erroras", "equalerror", "errorcontains"]),
    ("instance", &["instanceof", "type"]),
    ("greater", &["above", "gt", ">"]),
    ("less", &["below", "lt", "<"]),
    ("greaterequal", &["least", "atleast", "gte", ">="]),
    ("lessequal", &["most", "atmost", "lte", "<="]),
    ("starts", &["prefix", "start"]),
    ("ends", &["suffix", "end"]),
    ("calls", &["calledtimes", "callcount"]),
];

/// A kind of check, such as `equal`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Check {
    pub name: String,
    pub is_negated: bool,
}

impl Check {
    /// The check of a function, a matcher or an operator.
    pub(crate) fn of(spelling: &str) -> Self {
        // testify has a twin of each function that takes a format.
        let is_twin = spelling.starts_with(char::is_uppercase) && !spelling.ends_with("Of");
        let mut rest = spelling.strip_suffix('f').filter(|_| is_twin).unwrap_or(spelling);
        let mut check = Self::default();
        while let Some(first) = rest.chars().next() {
            let next = rest[first.len_utf8()..].find(|it: char| it.is_uppercase() || it == '_');
            let word;
            (word, rest) = rest.split_at(next.map_or(rest.len(), |at| at + first.len_utf8()));
            match &*word.trim_start_matches('_').to_lowercase() {
                "not" | "no" | "ne" | "!=" | "!==" => check.is_negated ^= true,
                word if FILLERS.contains(&word) => {}
                word => check.name += word,
            }
        }
        if let Some((name, _)) = SYNONYMS.iter().find(|it| it.1.contains(&&*check.name)) {
            check.name = (*name).to_owned();
        }
        check
    }

    /// Whether its two operands are of one kind, so that either may be the expected one.
    pub(crate) fn compares(&self) -> bool {
        matches!(&*self.name, "equal" | "greater" | "less" | "greaterequal" | "lessequal")
    }
}
