//! The quick parser agrees with tree-sitter, and lexing by paragraph with lexing the whole file.

use fastrand::Rng;

use crate::lexer::{LineKind, logical_lines};
use crate::paragraphs::Paragraphs;
use crate::reference::parsers_agree;
use crate::syntax::as_module;

/// `$` stands for an expression.
#[rustfmt::skip]
const STATEMENTS: [&str; 24] = [
    "$", "$ = $", "a, (b, c.d) = $, $", "a = b[$] = $", "a += $", "assert $", "assert $, $",
    "return $", "return $, $", "raise $", "if $:", "if $: assert $", "for a in $:",
    "for a, b in $, $:", "async for $ in $:", "with $:", "with $ as a, $ as b.c:", "@$",
    "def f(a, b=$, *c, **d):", "async def f(a: b.c, d: e = $) -> None:", "self.assertEqual($, $)",
    "assert_allclose($, desired=$)", "with pytest.raises($, match=$) as e:", "print($)",
];
#[rustfmt::skip]
const EXPRESSIONS: [&str; 52] = [
    "$.a", "$()", "f($)", "f($, k=$,)", "f(*$, **$)", "$[$]", "a[$:$]", "a[::$, $]", "a[$,]", "($)",
    "($,)", "($, # note\n $)", "[$, $]", "{$: $, **$}", "{$, $}", "[$ for a in $ if $]",
    "{$: $ for a, b in $}", "{$ for $ in $}", "f($ for a in $ for b in $)", "($ for a in $)",
    "$ if $ else $", "lambda: $", "lambda a, b=$: $", "not $", "-$", "~$", "await $", "$ or $",
    "$ and $", "$ == $", "$ < $ <= $", "$ in $", "$ not in $", "$ is $", "$ is not $", "$ | $",
    "$ & $", "$ ^ $", "$ << $", "$ + $", "$ - \\\n $", "$ * $", "$ // $", "$ % $", "$ @ $", "$ ** $",
    "f\"a{$}\\n{$}\"", "'a' f'{$}'", "pytest.approx($)", "m.assert_called_with($)",
    "self.assertTrue($)", "self.assertIn($ for a in $)",
];
#[rustfmt::skip]
const ATOMS: [&str; 28] = [
    "a", "a", "b", "self", "type", "match", "_", "1", "0x1F", "1.", ".5e-3", "007", "True", "None",
    "False", "...", "()", "[]", "{}", "''", "'é\\''", "\"a\" 'b'", "r'\\\\'", "b'\\x00\\u'",
    "\"\"\"a\n\"b\"\"\"", "u'#'", "f'a'", "print(a)",
];
#[rustfmt::skip]
const DAMAGE: [&str; 30] = [
    "", " ", ",", ":", "=", "(", ")", "[", "]", "{", "}", ".", "*", "**", "'", "\\", "\n", "#", ";",
    " not ", " in ", " if ", " for ", " as ", "print ", "exec ", "await ", "type ", "1", "!",
];

fn fill(template: &str, depth: usize, random: &mut Rng) -> String {
    let mut parts = template.split('$');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        match random.usize(..=depth) {
            0 => text += random.choice(ATOMS).unwrap(),
            _ => text += &fill(random.choice(EXPRESSIONS).unwrap(), depth - 1, random),
        }
        text += part;
    }
    text
}

fn damage(text: &mut String, random: &mut Rng) {
    let start = text.floor_char_boundary(random.usize(..=text.len()));
    let end = text.floor_char_boundary(start + random.usize(..3));
    text.replace_range(start..end, random.choice(DAMAGE).unwrap());
}

/// The module of each logical line of the text that the scanner would parse.
fn modules(text: &str) -> impl Iterator<Item = String> {
    let lines = logical_lines(text).into_iter().filter(|line| line.fault.is_none());
    lines.filter_map(|line| Some(as_module(line.text(text), line.kind).ok()?.0))
}

#[test]
fn the_quick_parser_gives_the_shapes_of_tree_sitter() {
    let (mut random, mut parsed) = (Rng::with_seed(1), 0);
    for round in 0..20_000 {
        let mut text = fill(random.choice(STATEMENTS).unwrap(), round % 3, &mut random);
        (0..round % 4 / 2 + round % 8 / 7).for_each(|_| damage(&mut text, &mut random));
        for module in modules(&text) {
            let agree = parsers_agree(&module);
            assert_ne!(agree, Some(false), "{module:?}");
            parsed += usize::from(agree.is_some());
        }
    }
    assert!(parsed > 8000, "{parsed}");
}

#[test]
fn deep_and_long_lines_are_left_to_tree_sitter() {
    let openings = ["-", "not ", "(", "[", "f(", "a[", "a ** ", "a = ", "lambda: ", "a if b else "];
    for line in openings.map(|it| it.repeat(20_000)).into_iter().chain(["a + ".repeat(70_000)]) {
        let (module, _) = as_module(&(line + "a"), LineKind::Other).unwrap();
        assert_eq!(parsers_agree(&module), None);
    }
}

#[test]
fn paragraphs_give_the_lines_of_the_whole_file() {
    let parts = [
        "\n\ndef f():\n",
        "\n\n    @a\n",
        "  x = 1\n",
        "  s = \"\"\"",
        "\"\"\"\n",
        "  f(",
        ")\n",
        "# note\n",
        "\\\n",
        "  y = 'é",
        "\n",
        "\n\n\n  async def g(): 0",
    ];
    let (mut random, paragraphs) = (Rng::with_seed(1), Paragraphs::default());
    for _ in 0..20_000 {
        let text = String::from_iter((0..random.usize(..12)).flat_map(|_| random.choice(parts)));
        assert_eq!(paragraphs.split(&text).lines, logical_lines(&text), "{text:?}");
    }
}
