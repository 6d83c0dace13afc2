//! Reads `import` and `from … import` statements.

use repoquarry_python::Token::{self, Keyword, Punctuation};

use super::{Name, bracketed, split, split_once};

/// A module as an import names it, such as `..pkg.sub`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ModulePath {
    /// The number of leading dots, which is 0 for an absolute import.
    pub dots: usize,
    pub parts: Vec<Name>,
}

/// One name that an import statement binds, or one `*`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Import {
    /// `import a.b` binds `a`, and `import a.b as c` binds `c`.
    Module { path: ModulePath, alias: Option<Name> },
    /// `from a import name as alias`. Without `as`, the alias equals the name.
    Member { path: ModulePath, name: Name, alias: Name },
    /// `from a import *`.
    Star(ModulePath),
}

impl Import {
    pub(crate) fn bound_name(&self) -> Option<&Name> {
        match self {
            Self::Module { path, alias } => alias.as_ref().or(path.parts.first()),
            Self::Member { alias, .. } => Some(alias),
            Self::Star(_) => None,
        }
    }

    pub(crate) fn path(&self) -> &ModulePath {
        let (Self::Module { path, .. } | Self::Member { path, .. } | Self::Star(path)) = self;
        path
    }
}

impl ModulePath {
    /// The path that a string such as `"tests.plugins"` names.
    pub(crate) fn absolute(dotted: &str) -> Self {
        Self { dots: 0, parts: dotted.split('.').map(Name::from).collect() }
    }

    fn parse(tokens: &[Token<'_>]) -> Self {
        let dots = tokens.iter().map_while(|token| match token {
            Punctuation(dots @ ("." | "...")) => Some(dots.len()),
            _ => None,
        });
        let dots = dots.sum();
        Self { dots, parts: names(tokens).collect() }
    }
}

fn names(tokens: &[Token<'_>]) -> impl Iterator<Item = Name> {
    tokens.iter().filter_map(|token| match token {
        Token::Name(name) => Some(Name::from(*name)),
        _ => None,
    })
}

/// Reads the tokens after `import`.
pub(super) fn parse_import(tokens: &[Token<'_>]) -> Vec<Import> {
    let import = |item| {
        let (path, alias) = split_once(item, Keyword("as"));
        Import::Module { path: ModulePath::parse(path), alias: names(alias).next() }
    };
    split(tokens, ",").map(import).collect()
}

/// Reads the tokens after `from`.
pub(super) fn parse_from_import(tokens: &[Token<'_>]) -> Vec<Import> {
    let (path, items) = split_once(tokens, Keyword("import"));
    let path = ModulePath::parse(path);
    let items = bracketed(items).map_or(items, |(inside, _)| inside);
    let import = |item: &[Token<'_>]| {
        if item == [Punctuation("*")] {
            return Some(Import::Star(path.clone()));
        }
        let (name, alias) = (names(item).next()?, names(item).last()?);
        Some(Import::Member { path: path.clone(), name, alias })
    };
    split(items, ",").filter_map(import).collect()
}
