//! Which arguments of each kind of assertion call are its target.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    First,
    FirstTwo,
    /// The first argument, with the keywords when it is the only positional one.
    FirstWithKeywords,
    /// The second argument, or the only one.
    Second,
    LastPositional,
}

impl Form {
    /// The form of a call of `owner.name`, if that is an assertion.
    pub(crate) fn of(owner: &str, name: &str) -> Option<Self> {
        if owner == "pytest" && matches!(name, "raises" | "warns" | "approx") {
            return Some(Self::FirstWithKeywords);
        }
        let rest = name.strip_prefix("assert")?;
        if let Some(helper) = rest.strip_prefix('_').filter(|helper| !helper.is_empty()) {
            return Some(if compares_two(helper) { Self::Second } else { Self::LastPositional });
        }
        if owner != "self" || !rest.starts_with(|letter: char| letter.is_ascii_uppercase()) {
            return None;
        }
        Some(match rest.strip_prefix("Raises").or(rest.strip_prefix("Warns")) {
            Some(variant) if variant.starts_with("Regex") => Self::FirstTwo,
            Some(_) => Self::First,
            None if matches!(rest, "True" | "False" | "IsNone" | "IsNotNone") => Self::First,
            None => Self::Second,
        })
    }
}

/// Whether `assert_` with this ending is one of NumPy's or nose's comparisons.
fn compares_two(ending: &str) -> bool {
    let Some(manner) = ending.strip_suffix("equal").or(ending.strip_suffix("equals")) else {
        return ending == "allclose";
    };
    matches!(manner.strip_prefix("array_").unwrap_or(manner), "" | "almost_" | "approx_" | "not_")
}
