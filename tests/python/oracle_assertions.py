"""Finds the assertions of a file with CPython's own parser, sharing no code with the product."""

import ast
import io
import re
import tokenize
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

PAPER_UNARY = {"True", "False", "IsNone", "IsNotNone", "Raises"}
PAPER_BINARY = re.compile(
    "(Not)?(Equal|In|IsInstance|AlmostEqual|Regex)|Is|IsNot|RaisesRegex|Warns|Logs"
    "|(Dict|List|Tuple|Set|Sequence|Count|MultiLine)Equal|(Greater|Less)(Equal)?"
)
COMPARES_TWO = re.compile("assert_((array_)?(almost_|approx_|not_)?equals?|allclose)")

Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Form:
    kind: str
    # The nodes from the start of the target to its end.
    target: list[ast.expr | ast.keyword]
    # The node whose syntax identifies the assertion.
    subject: ast.expr
    in_paper: bool = True


@dataclass(frozen=True)
class Assertion:
    line: int
    column: int
    kind: str
    function: str
    prefix: str
    target: str
    in_paper: bool
    identity: tuple[object, ...]
    # This is equal for assertions of one function that differ only in their targets.
    without_target: tuple[object, ...]
    function_body: str | None


def form_of(node: ast.AST) -> Form | None:
    if isinstance(node, ast.Assert):
        test = node.test
        return Form(
            "assert", [test.comparators[-1] if isinstance(test, ast.Compare) else test], test
        )
    if not isinstance(node, ast.Call) or not node.args:
        return None
    owner, _, name = ast.unparse(node.func).rpartition(".")
    args = node.args
    if owner == "self" and re.match("assert[A-Z]", name):
        method = name.removeprefix("assert")
        in_paper = method in PAPER_UNARY or len(args) > 1 and bool(PAPER_BINARY.fullmatch(method))
        if re.match("(Raises|Warns)Regex", method):
            return Form(f"self.{name}", [*args[:2]], node, in_paper)
        takes_first = method in PAPER_UNARY or re.match("Raises|Warns", method) or len(args) == 1
        return Form(f"self.{name}", [args[0 if takes_first else 1]], node, in_paper)
    if owner == "pytest" and name in ("raises", "warns", "approx"):
        keywords = node.keywords if len(args) == 1 else []
        return Form(f"pytest.{name}", [args[0], *keywords], node, name != "warns")
    if COMPARES_TWO.fullmatch(name) and len(args) > 1:
        return Form("assert_*", [args[1]], node)
    if re.match("assert_.", name):
        return Form("assert_*", [args[-1]], node)
    return None


def scoped_nodes(
    node: ast.AST, scope: tuple[str, ...] = (), function: Function | None = None
) -> Iterator[tuple[ast.AST, tuple[str, ...], Function | None]]:
    """Every node, with its outermost function and the names of that function and its classes."""
    if function is None and isinstance(node, Function | ast.ClassDef):
        scope += (node.name,)
        function = node if isinstance(node, Function) else None
    yield node, scope, function
    for child in ast.iter_child_nodes(node):
        yield from scoped_nodes(child, scope, function)


def dump(node: object, hidden: list[ast.expr | ast.keyword]) -> object:
    """The syntax of a node without positions, and without the nodes in `hidden`."""
    if isinstance(node, list):
        return tuple(dump(item, hidden) for item in node if item not in hidden)
    if not isinstance(node, ast.AST):
        return repr(node)
    if node in hidden:
        return None
    return type(node).__name__, *(dump(value, hidden) for _, value in ast.iter_fields(node))


def join_lines(code: str) -> str:
    """Drops comments, and makes each line break between two tokens one space."""
    text = f"({code})"
    lines = text.split("\n")
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    joined, (row, column) = "", (1, 0)
    for token in tokens:
        if token.type != tokenize.COMMENT and token.string.strip():
            joined += lines[row - 1][column : token.start[1]] if token.start[0] == row else " "
            joined += token.string
            row, column = token.end
    return joined[1:-1]


def assertions(content: bytes) -> list[Assertion]:
    """The assertions of a file, in the order of their starts."""
    source = content.decode().replace("\r\n", "\n").encode()
    lines = source.splitlines(keepends=True)

    def offset(line: int | None, column: int | None) -> int:
        assert line is not None and column is not None
        return sum(map(len, lines[: line - 1])) + column

    candidates = [
        (node, scope, function)
        for node, scope, function in scoped_nodes(ast.parse(source))
        if isinstance(node, ast.Assert | ast.Call)
    ]
    candidates.sort(key=lambda candidate: (candidate[0].lineno, candidate[0].col_offset))
    found = []
    repeats: Counter[object] = Counter()
    for node, scope, function in candidates:
        if (form := form_of(node)) is None:
            continue
        start = offset(form.target[0].lineno, form.target[0].col_offset)
        end = offset(form.target[-1].end_lineno, form.target[-1].end_col_offset)
        closing_bracket = ")" if isinstance(node, ast.Call) else ""
        syntax = (scope, form.kind, ast.dump(form.subject))
        repeats[syntax] += 1
        found.append(
            Assertion(
                line=node.lineno,
                column=node.col_offset,
                kind=form.kind,
                function=function.name if function else "",
                prefix=source[:start].decode(),
                target=join_lines(source[start:end].decode()) + closing_bracket,
                in_paper=form.in_paper,
                identity=(*syntax, repeats[syntax]),
                without_target=(scope, form.kind, dump(form.subject, form.target)),
                function_body="".join(map(ast.dump, function.body)) if function else None,
            )
        )
    return found
