//! Rust, whose tests stand among its code.

use repoquarry_language::Conventions;

use crate::context::{Project, folder_of, resolved};
use crate::engine::{Class, Lexis, quoted};
use crate::profile::Operands::Arguments;
use crate::profile::{Form, Import, Profile, Shape};

#[rustfmt::skip]
pub(super) const PROFILE: Profile = Profile {
    conventions: Conventions { name: "Rust", extensions: &["rs"], project_files: &["Cargo.toml"], function_keyword: "fn ", stops: &[");\n", "\n    }\n", "#[test]"], ..Conventions::LIKE_C },
    grammars: &[|| tree_sitter_rust::LANGUAGE.into()],
    lexis: Lexis { own_token, nests_comments: true, ends_at_lines: false, has_one_string: false },
    test_paths: r"(^|/)tests?/|(^|[/_])tests?\.rs$",
    foreign_paths: r"(^|/)(vendor|third_party)/|^target/",
    test_attributes: Some(r"^((\w+ :: )*(test|rstest|test_case|quickcheck|proptest|\w+_test)( \(.*)?|cfg \( (test|all \( ([^()]*(\([^()]*\))?[^()]*, )?test [,)].*) ?\)?)$"),
    headers: &[
        (Shape::Module, r"^(pub (\( [^)]* \) )?)?mod (?<name>\w+) \{$"),
        (Shape::Methods, r"^(unsafe )?impl .*? for (& )?(\w+ :: )*(?<name>\w+).* \{$"),
        (Shape::Methods, r"^(unsafe )?impl (< .*? > )?(\w+ :: )*(?<name>\w+).* \{$"),
        (Shape::Function, r#"^(pub (\( [^)]* \) )?)?(const |async |unsafe |extern |"[^"]*" )*fn (?<name>\w+)(.*\) -> (& |mut |'\w+ |\w+ :: |(Option|\w*Result|Box|Arc) < )*(?<result>\w+))?"#),
        (Shape::Type, r"^(pub (\( [^)]* \) )?)?(unsafe )?(struct|enum|union|trait|type) (?<name>\w+)"),
        (Shape::Constant, r"^(pub (\( [^)]* \) )?)?(const|static) (mut )?(?<name>\w+)( : (& )?(?<result>\w+))?"),
        (Shape::Function, r"^macro_rules ! (?<name>\w+)"),
    ],
    titles: None,
    marks: [&[], &[]],
    forms: &[
        Form::new(r"(\w+\.)*(?<kind>assert_(eq|ne|matches)!)\(\)", Arguments("ab*")),
        Form::new(r"(\w+\.)*(?<kind>assert!)\(\)", Arguments("c*")),
    ],
    other_form: None,
    has_packages: false,
    imports,
    locate,
};

/// Strings span lines, may be raw, and may have a letter in front. A quote may start a lifetime.
fn own_token(text: &str, _: bool) -> Option<(usize, Class)> {
    let rest = text.strip_prefix(['b', 'c']).unwrap_or(text);
    let length = match rest.as_bytes().first()? {
        b'"' => quoted(rest, true)?,
        b'r' => {
            let hashes = &rest[1..rest.len() - rest[1..].trim_start_matches('#').len()];
            let inside = rest[1 + hashes.len()..].strip_prefix('"')?;
            inside.find(&format!("\"{hashes}"))? + 3 + 2 * hashes.len()
        }
        b'\'' if rest[1..].starts_with('\\') || rest.chars().nth(2) == Some('\'') => quoted(rest, false)?,
        b'\'' if rest.len() == text.len() => {
            return Some((text.len() - text[1..].trim_start_matches(|it: char| it.is_alphanumeric() || it == '_').len(), Class::Word));
        }
        _ => return None,
    };
    Some((text.len() - rest.len() + length, Class::Text))
}

fn imports(text: &str, modules: usize) -> Vec<Import> {
    let form = pattern!(r"^(# \[ .*? \] )*(pub (\( [^)]* \) )?)?(use (:: )?(?<tree>.*) ;|mod (?<file>\w+) ;|mod (?<inline>\w+) \{)$");
    let Some([tree, file, inline]) = form.groups(text, ["tree", "file", "inline"]) else { return Vec::new() };
    if tree.is_empty() {
        // A module within a file shares that file's names.
        return vec![if file.is_empty() { Import::new(inline, "", &[]) } else { Import::new(file, &format!("./{file}"), &[]) }];
    }
    let (mut found, mut path, mut starts, mut alias) = (Vec::new(), Vec::new(), Vec::new(), None);
    let mut words = tree.split(' ').chain([","]);
    while let Some(word) = words.next() {
        match word {
            "::" => {}
            "{" => starts.push(path.len()),
            "as" => alias = words.next(),
            "," | "}" => {
                if path.len() > starts.last().copied().unwrap_or(0) {
                    found.push(import_of(&path, alias.take(), modules));
                }
                starts.truncate(starts.len().saturating_sub(usize::from(word == "}")));
                path.truncate(starts.last().copied().unwrap_or(0));
            }
            _ => path.push(word),
        }
    }
    found
}

fn import_of(path: &[&str], alias: Option<&str>, modules: usize) -> Import {
    let path = Vec::from_iter(path.iter().copied().filter(|it| *it != "self"));
    let ups = path.iter().take_while(|it| **it == "super").count();
    let (module, members) = match &path[ups..] {
        ["crate", members @ ..] => ("crate".to_owned(), members),
        members => ("../".repeat(ups.saturating_sub(modules)), members),
    };
    Import::new(alias.or(path.last().copied()).unwrap_or("_"), &module, members.strip_suffix(&["*"]).unwrap_or(members))
}

fn locate(project: &mut Project<'_>, from: &str, module: &str, _: &str) -> Vec<String> {
    let Some((root, manifest)) = project.nearest(from, "Cargo.toml") else { return Vec::new() };
    let name = pattern!(r#"(?m)^name\s*=\s*"(?<name>[^"]*)"#).groups(&manifest, ["name"]).map(|[it]| it.replace('-', "_"));
    let is_top = ["/mod.rs", "/lib.rs", "/main.rs"].iter().any(|it| from.ends_with(it)) || folder_of(from) == resolved(root, "tests");
    let own = if is_top { folder_of(from) } else { from.trim_end_matches(".rs") };
    let place = match module {
        "." => return Vec::new(),
        "super" => resolved(own, ".."),
        "crate" if !from.starts_with(&resolved(root, "src")) => return Vec::new(),
        _ if module == "crate" || Some(module) == name.as_deref() => resolved(root, "src"),
        _ if module.starts_with('.') => resolved(own, module),
        _ => return Vec::new(),
    };
    Vec::from_iter([".rs", "/mod.rs", "/lib.rs", "/main.rs"].map(|it| format!("{place}{it}")).into_iter().find(|it| project.has(it)))
}
