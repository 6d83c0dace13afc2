//! Java, with JUnit, TestNG, AssertJ, Truth and Hamcrest.

use repoquarry_language::Conventions;

use crate::context::Project;
use crate::engine::{Class, Lexis};
use crate::profile::Operands::{Arguments, Fluent};
use crate::profile::{Form, Import, Profile, Shape};

const TEST_NG: u8 = 0;
const JUNIT_5: u8 = 1;
const COMPARISONS: &str = r"(\w+\.)*(?<kind>assert(Not)?(Array|Iterable)?(Equals|Same)|assertLinesMatch|assertInstanceOf)\(\)";
const CONDITIONS: &str = r"(\w+\.)*(?<kind>assert(True|False|Null|NotNull))\(\)";

#[rustfmt::skip]
pub(super) const PROFILE: Profile = Profile {
    conventions: Conventions { name: "Java", extensions: &["java"], function_keyword: "void ", stops: &[");\n", "\n    }\n", "@Test"], ..Conventions::LIKE_C },
    grammars: &[|| tree_sitter_java::LANGUAGE.into()],
    lexis: Lexis { own_token, nests_comments: false, ends_at_lines: false, has_one_string: false },
    test_paths: r"(^|/)(tests?|javatests|src/(it|\w+Test|test\w+))/|(Test|Tests|TestCase|IT)\.java$",
    foreign_paths: r"(^|/)(third_party|generated(-\w+)*)/|^(target|build|vendor)/",
    test_attributes: None,
    headers: &[
        (Shape::Class, r"^(\w+ |- |@ )*(class|interface|enum|record) (?<name>\w+)( < .*? >)?( extends (?<base>\w+))?.* \{$"),
        (Shape::Function, r"^member ((public|protected|private|static|final|abstract|synchronized|default|native|@ \w+) )*(< [^(]*? > )?((?<result>\w+) (< [^(=]* > )?|[^(=]* )?(?<name>\w+) \("),
        (Shape::Constant, r"^member ((public|protected|private|static|final|volatile|transient) )*(?<result>\w+) ([^(=]* )?(?<name>\w+) [=;]"),
    ],
    titles: None,
    marks: [&["org.testng.Assert.", "org.testng.Assert;", "org.testng.*"], &["org.junit.jupiter.api.Assertions", "org.junit.jupiter.api.*"]],
    forms: &[
        Form::new(COMPARISONS, Arguments("ab*")).if_marked(TEST_NG),
        Form::new(COMPARISONS, Arguments("ba*")).if_marked(JUNIT_5),
        Form::new(COMPARISONS, Arguments("ba mba* ban bam _ba*")),
        Form::new(CONDITIONS, Arguments("c*")).if_marked(TEST_NG),
        Form::new(CONDITIONS, Arguments("c*")).if_marked(JUNIT_5),
        Form::new(CONDITIONS, Arguments("c mc cm _c")),
        Form::new(r"(\w+\.)*(?<kind>assertThrows(Exactly)?|expectThrows)\(\).*", Arguments("mba ba*")),
        Form::new(r"(\w+\.)*(?<kind>assertThat)\(\)", Arguments("ah _ah")),
        Form::new(r"(\w+\.)*(?<kind>assertThat|assertThatThrownBy)\(\)\..*", Fluent("assertThat assertThatThrownBy")),
        Form::new(r"(\w+\.)*(?<kind>assertWithMessage|assertAbout|assert_)\(\)\.that\(\)\..*", Fluent("that")),
        Form::new(r"(?<kind>expect)\.(withMessage\(\)\.)?that\(\)\..*", Fluent("that")),
    ],
    other_form: None,
    has_packages: true,
    imports,
    locate,
};

/// A text block.
fn own_token(text: &str, _: bool) -> Option<(usize, Class)> {
    let rest = text.strip_prefix(r#"""""#)?;
    let (end, _) = rest.match_indices(r#"""""#).find(|(at, _)| (at - rest[..*at].trim_end_matches('\\').len()).is_multiple_of(2))?;
    Some((end + 6, Class::Text))
}

fn imports(text: &str, _: usize) -> Vec<Import> {
    let Some([path]) = pattern!(r"^(package|import( static)?) (?<path>.*) ;$").groups(text, ["path"]) else { return Vec::new() };
    let parts = Vec::from_iter(path.split(" . "));
    let (package, members) = parts.split_at(parts.iter().position(|it| it.starts_with(char::is_uppercase) || *it == "*").unwrap_or(parts.len()));
    let name = members.last().copied().unwrap_or("*");
    vec![Import::new(name, &package.join("/"), members.strip_suffix(&["*"]).unwrap_or(members))]
}

/// A class has its own file, under the test's root or under that of the code beside it.
fn locate(project: &mut Project<'_>, from: &str, package: &str, name: &str) -> Vec<String> {
    let Some([module]) = pattern!(r"^(?<module>(.*?/)??)(src|tests?|java|javatests)/").groups(from, ["module"]) else { return Vec::new() };
    let roots = ["src/main/java", "src/test/java", "src/java", "src/test", "src", "test", "tests", "java", "javatests"];
    let paths = roots.iter().filter(|_| name.starts_with(char::is_uppercase)).map(|root| format!("{module}{root}/{package}/{name}.java"));
    paths.filter(|it| project.has(it)).collect()
}
