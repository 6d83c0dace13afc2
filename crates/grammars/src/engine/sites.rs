//! Finds the assertions among some tokens, by the table of forms.

use repoquarry_language::{Part, Role};

use super::chains::Link;
use super::checks::Check;
use super::{Chain, Class, Engine, Token, Tokens};
use crate::profile::Operands;

type Run<'t> = &'t [Token<'t>];

/// Calls in a fluent chain that check nothing, or whose argument is no expected value.
const ASIDES: &str = "^(as|describedAs|with(Message|FailMessage|Context|Representation)|overridingErrorMessage|using.*|\
                      isWithin|inOrder|then|catch|notify|(toMatch|toThrowErrorMatching)(File)?Snapshot)$";
/// Calls whose argument only says what is checked, or how long to wait for it.
const NO_VALUES: &str = "^(extracting|flatExtracting|(flatM|m)ap|filteredOn|element|asInstanceOf|\
toBe(Visible|Hidden|Checked|Disabled|Enabled|Editable|Focused|Attached|InViewport))$";
/// Matchers that take a key and then its value.
const KEYED: &str = "(?i)(property(WithValue)?|entry|attr(ibute)?|css|header)$";
/// Matchers that take any number of values. The last is asked for, so that the others can be shown.
const VARIADIC: &str = "(?i)^(.*(called|returned)(once|exactlyonce)?with(exactly)?|keys|hasItems|is(Not)?In|is(Any|None)Of|\
contains(Exactly|Only|Any|AtLeast|NoneOf|All|Sequence|Subsequence|InAnyOrder).*)$";
const HAMCREST: &str = "^(is|isA|not|equalTo.*|.*Than(OrEqualTo)?|contains.*|(starts|ends)With|has[A-Z].*|instanceOf|sameInstance|\
                        (notN|n)ullValue|empty.*|closeTo|matches.*|allOf|anyOf|both|either)$";
const EXPECTATIONS: [&str; 2] = ["expect", "want"];

/// One assertion.
pub(crate) struct Site<'t> {
    pub kind: String,
    pub whole: Run<'t>,
    pub check: Check,
    /// What is checked.
    pub actual: Run<'t>,
    /// The calls between that and the matcher, such as `hasMessageThat()`.
    pub steps: Vec<Link<'t>>,
    /// The matcher's arguments, starting with the expected value. A check of one operand has none.
    pub expected: Vec<Run<'t>>,
    /// It is empty where the assertion gives no row. It may still be what a later one only rewrites.
    pub target: Run<'t>,
    pub role: Role,
    pub part: Part,
}

impl<'t> Site<'t> {
    /// An assertion whose check is spelt `check`. `expected` is empty for a condition.
    pub(crate) fn new(
        kind: String,
        whole: Run<'t>,
        check: &str,
        actual: Run<'t>,
        expected: Vec<Run<'t>>,
    ) -> Self {
        let check = Check::of(check);
        let (target, role) = match expected.first() {
            None => (actual, Role::Condition),
            Some(&first) if check.name == "throw" => (first, Role::Exception),
            Some(&first) if !check.compares() || first.is_literal() => (first, Role::Expected),
            Some(_) if actual.is_literal() => (actual, Role::Expected),
            Some(&first)
                if is_written_out(actual)
                    && !is_written_out(first)
                    && first.find_top(&["("]).is_some() =>
            {
                (actual, Role::Expected)
            }
            Some(&first) if is_expectation(actual) && !is_expectation(first) => {
                (first, Role::Actual)
            }
            Some(&first) => (first, Role::Expected),
        };
        Self {
            kind,
            whole,
            check,
            actual,
            steps: Vec::new(),
            expected,
            target,
            role,
            part: Part::Value,
        }
    }

    /// Where the checked code ends, if it follows the target. What comes after it may be a message.
    pub(crate) fn suffix_end(&self, text: &str) -> Option<usize> {
        let operands = [self.actual, self.expected.first().copied()?].map(|it| it.bytes());
        let end = operands
            .into_iter()
            .find(|it| it.start > self.target.bytes().start && !self.target.is_empty())?
            .end;
        let rest = &self.whole[self.whole.partition_point(|it| it.start < end)..];
        let is_plain = rest
            .iter()
            .all(|it| matches!(it.class, Class::Close | Class::Number) || it.text == ",");
        let whole = self.whole.bytes().end;
        let closers = rest.iter().take_while(|it| it.class == Class::Close);
        Some(if is_plain {
            whole + usize::from(text[whole..].starts_with(';'))
        } else {
            closers.last().map_or(end, Token::end)
        })
    }
}

fn is_expectation(operand: Run<'_>) -> bool {
    let is_wrapped = matches!(operand.text(0), "Some" | "Ok" | "Err")
        && operand.text(1) == "("
        && operand.after(1) == operand.len();
    operand.is_named(&EXPECTATIONS) || is_wrapped && operand.inside(1).is_literal()
}

/// Whether it is a value that only wraps literals and constants, such as `"a".to_string()` or `Color::Red`.
fn is_written_out(operand: Run<'_>) -> bool {
    let is_wrapper = pattern!(
        "^(Some|Ok|Err|asList|of|singleton(List)?|byte|string|vec|from|into|to_(string|owned|vec)|as_(bytes|ref|slice))$"
    );
    let is_plain = |at: usize| {
        let (word, before) = (operand[at].text, operand.text(at.wrapping_sub(1)));
        let is_type = word.starts_with(char::is_uppercase)
            && (before != "." || !word.contains(char::is_lowercase));
        match operand.text(at + 1) {
            _ if operand.is(at, Class::Text) => operand[at..=at].is_literal(),
            _ if !operand.is(at, Class::Word)
                || operand[at..=at].is_literal()
                || is_wrapper.is_match(word) && matches!(operand.text(at + 1), "(" | "!" | "{") =>
            {
                true
            }
            "(" => is_type && matches!(before, "new" | "::"),
            next => is_type || next == ":" || word == "new",
        }
    };
    (0..operand.len()).all(is_plain)
}

impl Engine {
    /// The assertions in order. `visit` is shown every chain, with its place.
    pub(super) fn sites<'t>(
        &self,
        tokens: Run<'t>,
        marks: u8,
        mut visit: impl FnMut(usize, &Chain<'t>),
    ) -> Vec<Site<'t>> {
        let (mut chain, mut found) = (Chain::default(), Vec::new());
        for at in 0..tokens.len() {
            found.extend(self.profile.other_form.and_then(|find| find(&tokens[at..])));
            if !chain.read(tokens, at) || chain.tokens.len() < 3 {
                continue;
            }
            visit(at, &chain);
            if self.any_form.is_match(&chain.path) && !is_header(tokens, at, &chain) {
                found.extend(self.site(
                    &chain,
                    marks,
                    at == 0
                        || tokens[at].starts_line
                        || matches!(tokens.text(at - 1), "{" | ";" | "if"),
                ));
            }
        }
        found
    }

    fn site<'t>(&self, chain: &Chain<'t>, marks: u8, is_statement: bool) -> Option<Site<'t>> {
        let forms = self.profile.forms.iter().zip(&self.forms);
        let mut forms =
            forms.filter(|(form, _)| form.mark.is_none_or(|mark| marks >> mark & 1 == 1));
        let (form, [kind]) = forms
            .find_map(|(form, pattern)| Some((form, pattern.groups(&chain.path, ["kind"])?)))?;
        // A form that is known by a method's name alone could be any object's.
        if kind.starts_with('.') && !is_statement {
            return None;
        }
        let kind = kind.trim_start_matches('.');
        let site = match form.operands {
            Operands::Arguments(lists) => of_arguments(kind, chain, lists),
            Operands::Fluent(subject) => of_matcher(kind, chain, subject),
        };
        site.filter(|it| !it.actual.is_empty() && !it.expected.iter().any(|it| it.is_empty()))
    }
}

/// Whether the chain is the header of a function that is named like an assertion.
fn is_header(tokens: Run<'_>, at: usize, chain: &Chain<'_>) -> bool {
    let before =
        at.checked_sub(1).filter(|&it| tokens.is(it, Class::Word) && !tokens[at].starts_line);
    let is_after_type = before
        .is_some_and(|it| !matches!(tokens[it].text, "return" | "await" | "else" | "yield" | "do"));
    chain.links.len() == 1
        && (is_after_type || matches!(tokens.text(at + chain.tokens.len()), "{" | "throws"))
}

fn of_arguments<'t>(kind: &str, chain: &Chain<'t>, lists: &str) -> Option<Site<'t>> {
    let name = kind.trim_end_matches('!').rsplit('.').next()?;
    let arguments = chain.links.iter().rfind(|it| it.name == name)?.call?.arguments();
    let fits = |(letter, argument): (u8, &Run<'_>)| match letter {
        b'm' => {
            argument.top().any(|at| argument.is(at, Class::Text))
                || argument.is_named(&["message", "msg", "reason"])
        }
        b'n' => {
            argument.is(argument.len().wrapping_sub(1), Class::Number)
                || argument.is_named(&["delta", "eps", "tol", "precision"])
        }
        b't' => pattern!(r"^(t|tt|tb|t\d|\w*T|.* \. [tT]( \( \))?)$")
            .is_match(&super::joined(*argument)),
        _ => true,
    };
    let list = lists.split(' ').find(|list| {
        let letters = list.trim_end_matches('*');
        (letters.len() == arguments.len() || letters.len() < arguments.len() && letters != *list)
            && letters.bytes().zip(&arguments).all(fits)
    })?;
    let operand = |letter| list.find(letter).map(|at| arguments[at]);
    let site = |check, expected| {
        Some(Site::new(
            kind.to_owned(),
            chain.tokens,
            check,
            operand('a').or(operand('c'))?,
            expected,
        ))
    };
    let Some(mut matcher) = operand('h') else {
        let site = site(name, Vec::from_iter(operand('b')))?;
        let is_silent = operand('b').or(operand('c')).is_none();
        return Some(Site { target: if is_silent { &[] } else { site.target }, ..site });
    };

    let (mut inner, mut check, mut is_negated) = (Chain::default(), "", false);
    let mut expected = Vec::new();
    while matches!(check, "" | "is" | "not")
        && inner.read(matcher, 0)
        && inner.tokens.len() == matcher.len()
        && let Some(&Link { name, call: Some(call), .. }) = inner.links.last()
        && (check.is_empty() || pattern!(HAMCREST).is_match(name))
    {
        is_negated ^= check == "not";
        (check, expected) = (name, call.arguments());
        matcher = expected.first().copied().unwrap_or_default();
    }
    if expected.len() > 1 && (pattern!(VARIADIC).is_match(check) || check == "contains") {
        expected.rotate_right(1);
    }
    let is_silent = expected.is_empty() || matches!(check, "allOf" | "anyOf" | "and" | "or");
    let mut site = site(check, expected)?;
    site.check.is_negated ^= is_negated;
    Some(Site { target: if is_silent { &[] } else { site.target }, ..site })
}

fn of_matcher<'t>(kind: &str, chain: &Chain<'t>, subject: &str) -> Option<Site<'t>> {
    let start = chain.links.iter().position(|it| subject.split(' ').any(|name| name == it.name))?;
    let holder = chain.links[start];
    let actual = match holder.call {
        Some(call) => &call[..call.expression_end()],
        None => &chain.tokens[..holder.at.checked_sub(1)?],
    };
    let links = Vec::from_iter(
        chain.links[start + 1..].iter().copied().filter(|it| !pattern!(ASIDES).is_match(it.name)),
    );
    let has_argument = |it: &Link<'_>| {
        it.call.is_some_and(|call| !call.is_empty()) && !pattern!(NO_VALUES).is_match(it.name)
    };
    let last = links.iter().rposition(has_argument).or(links.len().checked_sub(1))?;
    let (matcher, before) = (links[last], &links[..last]);
    let mut expected =
        matcher.call.filter(|_| has_argument(&matcher)).unwrap_or_default().arguments();
    // In Chai, the second argument of `contains` is a message.
    let is_java_list =
        kind.starts_with("assert") && matches!(matcher.name, "contains" | "doesNotContain");
    match expected.len() {
        2.. if pattern!(KEYED).is_match(matcher.name) => expected.swap(0, 1),
        2.. if is_java_list || pattern!(VARIADIC).is_match(matcher.name) => {
            expected.rotate_right(1)
        }
        // This only says which call is meant.
        1 if pattern!("[nN]th[A-Z]").is_match(matcher.name) => expected.clear(),
        _ => {}
    }
    let first = expected.first().copied().unwrap_or_default();
    // Truth writes `isWithin(tolerance).of(value)`.
    let mut site =
        Site::new(format!("{kind}.{}", matcher.name), chain.tokens, matcher.name, actual, expected);
    if site.expected.is_empty() || first.find_top(&["->", "=>", "function"]).is_some() {
        site.target = &[];
    } else if holder.call.is_none() || before.iter().any(|it| it.call.is_some()) {
        // The matcher is about something else than the checked value itself.
        (site.target, site.role) =
            (first, if site.role == Role::Exception { site.role } else { Role::Expected });
    }
    site.check.is_negated ^=
        before.iter().rev().take_while(|it| it.name != "and").any(|it| it.name == "not");
    site.role = if kind.contains("Thrown") { Role::Exception } else { site.role };
    site.steps =
        before.iter().copied().filter(|it| it.call.is_some() || it.name == "length").collect();
    Some(site)
}
