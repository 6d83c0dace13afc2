//! JavaScript, with Jest, Vitest, Jasmine, Chai, Node's `assert`, AVA, tap and tape.

mod modules;

use repoquarry_language::Conventions;

use crate::engine::{Class, Lexis, quoted};
use crate::profile::Operands::{Arguments, Fluent};
use crate::profile::{Form, Profile, Shape};

pub(super) const CONVENTIONS: Conventions = Conventions {
    name: "JavaScript",
    extensions: &["js", "jsx", "mjs", "cjs"],
    project_files: &["package.json"],
    stops: &[");\n", "\n});", "\n  it(", "\ntest("],
    has_tags: true,
    ..Conventions::LIKE_C
};

#[rustfmt::skip]
pub(super) const PROFILE: Profile = Profile {
    conventions: CONVENTIONS,
    grammars: &[|| tree_sitter_javascript::LANGUAGE.into()],
    lexis: Lexis { own_token, nests_comments: false, ends_at_lines: true, has_one_string: true },
    test_paths: r"(^|/)(__tests__|__mocks__|tests?|specs?)/|(^|[/._-])(test|spec)s?\.[cm]?[jt]sx?$|(^|/)test-[^/]*\.[cm]?[jt]s$",
    foreign_paths: r"(^|/)(bower_components|vendor|third_party|dist|coverage|\.yarn|\.next)/|^build/|[.-](min|bundle)\.[cm]?js$",
    test_attributes: None,
    headers: &[
        (Shape::Titled, r#"^(await )?[xf]?(describe|context|suite)( \. \w+)* \( (?<name>['"`].*?['"`]) , (async )?(function (\w+ )?\( \w* ?\)|\( \w* ?\) =>) \{$"#),
        (Shape::Class, r"^(export |default |abstract |declare )*class (?<name>\w+)( < .*? >)?( extends (?<base>\w+))?[^(]* \{$"),
        (Shape::Function, r"^member (\w+ |\* |# )*?(?<name>\w+)( < .* >)? \((.*\) : (Promise < )?(?<result>\w+)( <.*| >)? [{;]$)?"),
        (Shape::Constant, r"^member (\w+ )*?(?<name>\w+) [?!]? ?[:=;]"),
        (Shape::Function, r"^(export |default |async )*function (\* )?(?<name>\w+)(.*\) : (Promise < )?(?<result>\w+)( <.*| >)? \{$)?"),
        (Shape::Function, r"^export (?<name>default) (async )?(function|\(|\w+ =>)"),
        (Shape::Function, r"^(export )?(const|let|var) (?<name>\w+)( : [^=]*)? = (async )?(function|\( .*\)( : .*)? =>|\w+ =>|<)"),
        (Shape::Function, r"^(module \. )?exports \. (?<name>\w+) = (async )?(function|\()"),
        (Shape::Function, r"^module \. (?<name>exports) = (async )?(function|\()"),
        (Shape::Function, r"^(?<owner>\w+) (\. prototype )?\. (?<name>\w+) = (async )?(function|\(|\w+ =>)"),
        (Shape::Constant, r"^(export )?(const|let|var) (?<name>\w+) [:=]"),
        (Shape::Constant, r"^export (?<name>default) "),
        (Shape::Type, r"^(export |declare |const )*(interface|enum) (?<name>\w+)"),
    ],
    titles: Some(r"([xf]?(describe|context|suite|it|test|specify)|(t|tap|Deno)\.test)(\.\w+|\(\))*\(\).*"),
    marks: [&[], &[]],
    forms: &[
        Form::new(r"(\w+\.)?(?<kind>expect)\(\)\..*", Fluent("expect")),
        Form::new(r"(?<kind>expect)\.(soft|poll)\(\)\..*", Fluent("soft poll")),
        Form::new(r"(t\.|chai\.)?(?<kind>assert|(assert|t|test)(\.strict)?\.(ok|notOk|true|false|truthy|falsy|assert|(not)?[eE]xists|is(Not)?(Ok|True|False|Null|NaN|Defined|Undefined|Function|Object|Array|String|Number|Boolean|Empty|Frozen|Sealed|Extensible|Finite|Iterable|Callable)))\(\)", Arguments("c*")),
        Form::new(r"(chai\.)?(?<kind>assert\.\w*[pP]ropertyVal)\(\)", Arguments("a_b*")),
        Form::new(r"(?<kind>assert\.(fail|ifError|doesNot(Throw|Reject)|plan|step|expect|async))\(\)", Arguments("a*")),
        Form::new(r"(t\.|chai\.)?(?<kind>assert(\.strict)?\.\w+|should(\.not)?\.(equal|throw))\(\)", Arguments("ab* a")),
        Form::new(r"(?<kind>(t|test)\.(is|not|like|has|type|throws|throwsAsync|rejects|(not|doesNot)?([mM]atch|[rR]egex)|(not|strict|Strict|deep|Deep|loose|Loose|Not)*([eE]quals?|[sS]ame)))\(\)", Arguments("ab* a")),
        Form::new(r"(?<kind>(not)?([dD]eep)?[sS]trictEqual|deepEqual)\(\)", Arguments("ab*")),
        Form::new(r".*\.(?<kind>should)\..*", Fluent("should")),
    ],
    other_form: None,
    has_packages: false,
    imports: modules::imports,
    locate: modules::locate,
};

fn own_token(text: &str, is_after_value: bool) -> Option<(usize, Class)> {
    let length = match text.as_bytes()[0] {
        b'`' => template_len(text, 0)?,
        b'/' if !is_after_value => pattern_len(text.as_bytes())?,
        _ => return None,
    };
    Some((length, Class::Text))
}

fn template_len(text: &str, nesting: usize) -> Option<usize> {
    let (bytes, mut at, mut braces) = (text.as_bytes(), 1, 0);
    loop {
        at += match (*bytes.get(at)?, braces) {
            (b'\\', _) => 2,
            (b'`', 0) => return Some(at + 1),
            (b'`', _) if nesting < 16 => template_len(&text[at..], nesting + 1)?,
            (b'"' | b'\'', 1..) => quoted(&text[at..], false).unwrap_or(1),
            (b'{', _) if braces > 0 || bytes[at - 1] == b'$' && bytes[at.saturating_sub(2)] != b'\\' => {
                braces += 1;
                1
            }
            (b'}', 1..) => {
                braces -= 1;
                1
            }
            _ => 1,
        };
    }
}

/// The length of a regular expression, with its flags.
fn pattern_len(bytes: &[u8]) -> Option<usize> {
    let (mut at, mut is_in_class) = (1, false);
    loop {
        match *bytes.get(at).filter(|_| at < 4000)? {
            b'\\' => at += 1,
            b'\n' => return None,
            b'/' if !is_in_class => return Some(at + 1 + bytes[at + 1..].iter().take_while(|it| it.is_ascii_lowercase()).count()),
            byte @ (b'[' | b']') => is_in_class = byte == b'[',
            _ => {}
        }
        at += 1;
    }
}
