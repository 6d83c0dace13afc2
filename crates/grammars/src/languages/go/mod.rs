//! Go, with testify, gotest.tools, and the plain `if`.

mod branches;

use repoquarry_language::Conventions;

use crate::context::{Project, folder_of, resolved};
use crate::engine::{Class, Lexis};
use crate::profile::Operands::Arguments;
use crate::profile::{Form, Import, Profile, Shape};

const GOTEST_TOOLS: u8 = 0;
const SUITE: u8 = 1;

/// The forms of testify's functions, and of the same as methods of a suite.
macro_rules! testify {
    ($($names:literal => $with_handle:literal, $without:literal;)*) => {
        &[
            Form::new(r"(?<kind>assert\.(Equal|DeepEqual|Error|ErrorContains|ErrorIs|ErrorType))\(\)", Arguments("_ab*")).if_marked(GOTEST_TOOLS),
            Form::new(r"(?<kind>assert\.(Assert|Check|NilError))\(\)", Arguments("_c*")).if_marked(GOTEST_TOOLS),
            // These are named like a suite's method, and check nothing.
            Form::new(r"(?<kind>(http|\w*[lL]og(ger|rus)?|fmt|errors|status|c|ctx)\.Errorf?)\(\)", Arguments("")),
            $(Form::new(concat!(r"(?<kind>(assert|require)\.(", $names, r")f?)\(\)"), Arguments($with_handle)),)*
            $(Form::new(concat!(r"([^t.]|\w\w+)(\.(Require|Assert)\(\))?(?<kind>\.(", $names, r")f?)\(\)"), Arguments($without)).if_marked(SUITE),)*
        ]
    };
}

#[rustfmt::skip]
pub(super) const PROFILE: Profile = Profile {
    conventions: Conventions { name: "Go", extensions: &["go"], project_files: &["go.mod"], function_keyword: "func ", stops: &["\n\n", "\n}\n", "\nfunc "], ..Conventions::LIKE_C },
    grammars: &[|| tree_sitter_go::LANGUAGE.into()],
    lexis: Lexis { own_token, nests_comments: false, ends_at_lines: true, has_one_string: false },
    test_paths: r"_test\.go$",
    foreign_paths: r"(^|/)(vendor|third_party|testdata|Godeps)/|\.pb\.go$",
    test_attributes: None,
    headers: &[
        (Shape::Function, r"^func (\( (\w+ )?(\* )?(?<owner>\w+)[^)]* \) )?(?<name>\w+) (\[ [^\]]* \] )?\(([^()]*\) (\( (\w+ )??)?(\* )?(?<result>\w+) [,){])?"),
        (Shape::Type, r"^type (?<name>\w+)"),
        (Shape::Constant, r"^(var|const) (?<name>\w+)"),
    ],
    titles: Some(r"\w+\.Run\(\)"),
    marks: [&["\"gotest.tools", "/gotestyourself/assert"], &["testify/suite", "assert.New(", "require.New("]],
    forms: testify! {
        "(Not)?(Equal|EqualValues|Same|Regexp)|EqualExportedValues|Exactly|JSONEq|YAMLEq|InDelta|InEpsilon|IsType|Implements|WithinDuration|PanicsWith(Value|Error)"
            => "tba* ba bam* _ba*", "ba*";
        "Len|(Not)?(Contains|Subset|ErrorIs)|ElementsMatch|(Greater|Less)(OrEqual)?|EqualError|ErrorContains|ErrorAs"
            => "tab* ab abm* _ab*", "ab*";
        "True|False|(Not)?(Nil|Empty|Zero)|(No)?Error|Positive|Negative|(No)?(File|Dir)Exists"
            => "tc* c cm* _c*", "c*";
    },
    other_form: Some(branches::site),
    has_packages: true,
    imports,
    locate,
};

/// A raw string.
fn own_token(text: &str, _: bool) -> Option<(usize, Class)> {
    Some((text.strip_prefix('`')?.find('`')? + 2, Class::Text))
}

fn imports(text: &str, _: usize) -> Vec<Import> {
    if let Some(package) = text.strip_prefix("package ") {
        // A package `a_test` sees only what it imports.
        return Vec::from_iter((!package.ends_with("_test")).then(|| Import::new("*", ".", &[])));
    }
    let all = pattern!(r#"((?<name>\w+|\.) )?"(?<path>[^"]*)""#).all_groups(text.strip_prefix("import ").unwrap_or_default(), ["name", "path"]);
    let import = |[name, path]: [&str; 2]| {
        let last = path.rsplit('/').find(|it| !pattern!(r"^v\d+$").is_match(it)).unwrap_or(path);
        let usual = last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last);
        Import::new(match name { "" => usual, "." => "*", name => name }, path, &[])
    };
    all.map(import).collect()
}

fn locate(project: &mut Project<'_>, from: &str, package: &str, _: &str) -> Vec<String> {
    let within = |(folder, text): (&str, std::sync::Arc<str>)| {
        let [module] = pattern!(r#"(?m)^module\s+"?(?<path>[^\s"]+)"#).groups(&text, ["path"])?;
        package.strip_prefix(module).filter(|it| it.is_empty() || it.starts_with('/')).map(|it| resolved(folder, it))
    };
    let folder = if package == "." { Some(folder_of(from).to_owned()) } else { project.nearest(from, "go.mod").and_then(within) };
    let sees_tests = package == "." && from.ends_with("_test.go");
    let files = folder.map(|it| project.files_in(&it)).unwrap_or_default();
    files.into_iter().filter(|it| it.ends_with(".go") && (sees_tests || !it.ends_with("_test.go"))).collect()
}
