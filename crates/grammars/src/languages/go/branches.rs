//! An `if` whose block fails the test.

use repoquarry_language::Part;

use crate::engine::{Chain, Class, Site, Token, Tokens};

/// Where the text ends before the block, as a stored prefix does, the block is taken to fail.
pub(super) fn site<'t>(tokens: &'t [Token<'t>]) -> Option<Site<'t>> {
    (tokens.text(0) == "if").then_some(())?;
    // The brace of a literal has more of the header after its end.
    let is_block = |&at: &usize| tokens[at].text == "{" && tokens.get(tokens.after(at)).is_none_or(|it| it.starts_line || matches!(it.text, "else" | "}") || it.text == ";" && tokens.text(tokens.after(at) + 1) == "if");
    let block = tokens.top().take(200).find(is_block);
    block.is_none_or(|at| fails(tokens.inside(at))).then_some(())?;
    let whole = &tokens[..block.or((tokens.len() < 2000).then_some(tokens.len()))?];
    let (before, condition) = match whole.find_top(&[";"]) {
        Some(at) => (&whole[1..at], &whole[at + 1..]),
        None => (&whole[..0], &whole[1..]),
    };
    condition.find_top(&["&&", "||"]).is_none().then_some(())?;

    let mut chain = Chain::default();
    let mut operands = |tokens: &'t [Token<'t>], start: usize, path: &str| {
        let is_it = start < tokens.len() && chain.read(tokens, start) && chain.path == path && start + chain.tokens.len() == tokens.len() - tokens[start + chain.tokens.len()..].find_top(&["!="]).map_or(0, |_| 2);
        let arguments = chain.links.last().filter(|_| is_it)?.call?.arguments();
        Some([*arguments.first()?, *arguments.get(1)?])
    };
    let new = |kind: &str, actual, expected| Site::new(kind.to_owned(), whole, "equal", actual, vec![expected]);
    let site = if let Some([first, second]) = operands(before, 2, "cmp.Diff()").or_else(|| operands(condition, 0, "cmp.Diff()")).or_else(|| operands(condition, 2, "cmp.Diff()")) {
        // Its documentation puts the wanted value first, and many do not.
        let is_swapped = second.is_named(&["want", "expect"]) || first.is_named(&["got", "actual"]);
        if is_swapped { new("cmp.Diff", first, second) } else { new("cmp.Diff", second, first) }
    } else if let Some([actual, expected]) = operands(condition, 1, "reflect.DeepEqual()").filter(|_| condition.text(0) == "!") {
        new("reflect.DeepEqual", actual, expected)
    } else {
        let Some(at) = condition.find_top(&["!="]) else {
            // It gives no row, but a port to testify only says it again.
            let claimed = condition.get(1..).filter(|it| condition.text(0) == "!" && !it.is_empty() && block.is_some())?;
            return Some(Site { target: &[], ..Site::new("if".to_owned(), whole, "true", claimed, Vec::new()) });
        };
        let mut site = new("if", &condition[..at], &condition[at + 1..]);
        site.part = if site.target.as_ptr() == condition.as_ptr() { Part::Test } else { Part::Operand };
        // `if got := f(); got != 3` claims that of `f()`.
        if at == 1 && site.part == Part::Operand && before.text(0) == condition.text(0) && before.text(1) == ":=" {
            site.actual = &before[2..];
        }
        site
    };
    let is_diff = site.target.text(0) == "\"\"" && matches!(condition.text(0), "d" | "diff");
    let is_nil = site.target.len() == 1 && (site.target.text(0) == "nil" || is_diff);
    (!site.actual.is_empty() && !site.expected[0].is_empty()).then_some(Site { target: if is_nil { &[] } else { site.target }, ..site })
}

fn fails(block: &[Token<'_>]) -> bool {
    let mut chain = Chain::default();
    let mut statements = block.top().filter(|&at| block.is(at, Class::Word) && (at == 0 || block[at].starts_line || block[at - 1].text == ";"));
    statements.any(|at| chain.read(block, at) && pattern!(r"^(t|tt|tb|t\d|st|b|f|s|suite|test|assert|require|\w*T|.*\.[tT](\(\))?)\.((Error|Fatal)f?|Fail|FailNow)\(\)$").is_match(&chain.path))
}
