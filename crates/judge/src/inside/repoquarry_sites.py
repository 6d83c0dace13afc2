"""Finds each row's assertion in its file, and puts calls of the hooks around its parts."""

from __future__ import annotations

import ast
import copy
import re
import tokenize
import warnings
from pathlib import Path
from types import CodeType
from typing import Any

from repoquarry_rules import Answer, last_name, parse_arguments

# Python does not mangle a name of this form inside a class.
HOOKS = "__repoquarry__"
EQUALITY = re.compile(
    r"assert(?!.*(not|less|greater|raises)).*(equal|close).*|assert(is|anycall|(called|awaited)(once)?with)"
)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Row:
    """One row, with what its test has shown so far."""

    def __init__(self, number: int, site: dict[str, Any], answers: list[str]) -> None:
        self.number, self.file, self.texts = number, site["test_file"], answers
        self.position, self.is_exception = tuple(site["position"]), site["is_exception"]
        self.is_in_call = site["is_in_call"]
        self.target = parse_arguments(site["target"], self.is_in_call)
        self.problem = "not_found"
        # The outermost function around it, and the outermost function or class.
        self.function = self.owner = ""
        self.test_files: list[str] = []
        self.entered = self.held = 0
        self.is_watched = self.is_approx = False
        self.answers: list[Answer] = []
        # Which part of its check holds the target, and the check with an answer in that place.
        self.part = 0
        self.template: CodeType | None = None

    def failed(self) -> list[int]:
        return [number for number, answer in enumerate(self.answers) if answer.has_failed]


class Check:
    """A comparison or a call that asserts. Two rows share one where `pytest.approx` stands in it."""

    def __init__(self, node: ast.Compare | ast.Call, is_block: bool) -> None:
        self.node, self.is_block = node, is_block
        self.rows: list[Row] = []
        self.name = last_name(node.func) if isinstance(node, ast.Call) else ""


def parts_of(node: ast.Compare | ast.Call) -> list[ast.expr]:
    """List what is compared, or what is called and with what, in the order of evaluation."""
    if isinstance(node, ast.Compare):
        return [node.left, *node.comparators]
    return [node.func, *node.args, *(keyword.value for keyword in node.keywords)]


def instrument(path: Path, rows: list[Row], checks: list[Check]) -> None:
    """Rewrite a file, without moving any of its lines. A row that cannot be run keeps a problem."""
    try:
        with tokenize.open(path) as file:
            source, encoding = file.read(), file.encoding
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source)
    except (OSError, SyntaxError, ValueError, RecursionError):
        return
    first = len(checks)
    found: dict[int, Check] = {}
    for row in rows:
        for chain in chains_at(tree, row.position):
            check = bind(row, chain)
            if check:
                check = found.setdefault(id(check.node), check)
                check.rows.append(row)
                break
    checks += found.values()
    edits = [edit for at in range(first, len(checks)) for edit in edits_of(at, checks[at])]
    lines = [line.encode() for line in source.split("\n")]
    for line, column, _, _, text in sorted(edits, reverse=True):
        lines[line - 1] = lines[line - 1][:column] + text.encode() + lines[line - 1][column:]
    path.write_text(b"\n".join(lines).decode(), encoding=encoding)


def chains_at(tree: ast.AST, position: tuple[int, ...]) -> list[list[Any]]:
    """List each assert or call that starts here, after all the nodes around it."""
    found, left = [], [[tree]]
    while left:
        chain: list[Any] = left.pop()
        node = chain[-1]
        if isinstance(node, (ast.Assert, ast.Call)) and (node.lineno, node.col_offset) == position:
            found.append(chain)
        for child in ast.iter_child_nodes(node):
            if getattr(child, "lineno", 0) <= position[0] <= getattr(child, "end_lineno", 1 << 30):
                left.append([*chain, child])
    return found


def bind(row: Row, chain: list[Any]) -> Check | None:
    """Find the row's target and its check, and prepare its answers."""
    node = chain[-1]
    holder = node.test if isinstance(node, ast.Assert) else node
    if not row.target or isinstance(node, ast.Call) != row.is_in_call:
        return None
    if not isinstance(holder, (ast.Compare, ast.Call)):
        row.problem = "not_an_equality"
        return None
    wanted, parts = ast.dump(row.target.args[0]), parts_of(holder)
    places = [at for at, part in enumerate(parts) if at > 0 and ast.dump(part) == wanted]
    if not places:
        return None
    place = places[0 if row.is_exception else -1]
    row.is_approx = is_approx = isinstance(node, ast.Call) and last_name(node.func) == "approx"
    outer = enclosing_check(chain) if is_approx else holder
    if not outer or not (row.is_exception or is_equality(outer)):
        row.problem = "not_an_equality"
        return None

    check = Check(outer, isinstance(chain[-2], ast.withitem))
    row.part = next(at for at, it in enumerate(parts_of(outer)) if parts[place] in ast.walk(it))
    if row.is_exception and not check.is_block and callable_in(check, row) is None:
        return None
    try:
        row.template = compile(template_of(row, check, holder, place), "<check>", "eval")
    except (SyntaxError, ValueError):
        return None
    others = [] if row.is_exception else parts_of(outer)[isinstance(outer, ast.Call) :]
    others = [it for it in others if parts[place] not in ast.walk(it)]
    row.answers = [
        Answer(text, row.is_in_call, row.target, others, is_approx) for text in row.texts
    ]
    named = [it for it in chain if isinstance(it, (*FUNCTIONS, ast.ClassDef))]
    row.function = next((it.name for it in named if isinstance(it, FUNCTIONS)), "")
    row.owner, row.problem = named[0].name if named else "", ""
    return check


def enclosing_check(chain: list[Any]) -> ast.Compare | ast.Call | None:
    for parent, node in zip(chain[-3::-1], chain[-2::-1]):
        if isinstance(node, ast.Compare):
            return node if isinstance(parent, ast.Assert) and len(node.ops) == 1 else None
        if isinstance(node, ast.Call) and last_name(node.func).startswith("assert"):
            return node
    return None


def is_equality(node: ast.Compare | ast.Call) -> bool:
    if isinstance(node, ast.Compare):
        return isinstance(node.ops[-1], (ast.Eq, ast.Is))
    return bool(EQUALITY.fullmatch(last_name(node.func).lower().replace("_", "")))


def callable_in(check: Check, row: Row) -> int | None:
    """Find the argument that is to raise, in a call such as `assertRaises(E, f, x)`."""
    at = 2 if re.search("regex|message", check.name, re.IGNORECASE) else 1
    arguments = getattr(check.node, "args", ())
    return at if len(arguments) > at and not isinstance(arguments[at], ast.Starred) else None


def template_of(row: Row, check: Check, holder: ast.AST, place: int) -> ast.Expression:
    """Write the check with an answer's values for the target, and with what was evaluated before."""

    def expression(text: str) -> Any:
        return ast.parse(text, mode="eval").body

    copies: dict[int, Any] = {}
    outer = copy.deepcopy(check.node, copies)
    inner, target = copies[id(holder)], row.target
    assert target
    if isinstance(inner, ast.Call) and place <= len(inner.args):
        inner.args[place - 1 : place - 1 + len(target.args)] = expression("f(*__answer__[0])").args
        replaced = {keyword.arg for keyword in target.keywords}
        inner.keywords = [it for it in inner.keywords if it.arg not in replaced]
        inner.keywords += expression("f(**__answer__[1])").keywords
    else:
        replace_part(inner, place, expression("__answer__[0][0]"))
    if row.is_exception and not check.is_block:
        # Without what it calls, such a call gives a context manager.
        inner.args = inner.args[: 1 + (callable_in(check, row) or 0) - len(target.args)]
        inner.keywords = inner.keywords[-1:]
    for at in range(0 if row.is_exception else row.part):
        replace_part(outer, at, expression(f"__evaluated__[{at}]"))
    return ast.fix_missing_locations(ast.Expression(outer))


def replace_part(node: Any, at: int, new: ast.expr) -> None:
    if at == 0:
        setattr(node, "left" if isinstance(node, ast.Compare) else "func", new)
    elif isinstance(node, ast.Compare):
        node.comparators[at - 1] = new
    elif at > len(node.args):
        node.keywords[at - 1 - len(node.args)].value = new
    elif isinstance(node.args[at - 1], ast.Starred):
        node.args[at - 1].value = new
    else:
        node.args[at - 1] = new


def edits_of(number: int, check: Check) -> list[tuple[int, int, int, int, str]]:
    """List the texts to insert, each with its place and with what orders those of one place."""
    row = check.rows[0]
    wraps: list[tuple[ast.expr, str]] = []
    if row.is_exception and check.is_block:
        wraps.append((check.node, f"{HOOKS}.block({number}, ("))
    else:
        wraps.append((check.node, f"{HOOKS}.held({number}, {HOOKS}.enter({number}) or ("))
    parts = [it.value if isinstance(it, ast.Starred) else it for it in parts_of(check.node)]
    if not row.is_exception:
        for at, part in enumerate(parts[: max(row.part for row in check.rows) + 1]):
            wraps.append((part, f"{HOOKS}.keep({number}, {HOOKS}.reach({number}, {at}) or ("))
    elif not check.is_block:
        wraps.append((parts[1 + (callable_in(check, row) or 0)], f"{HOOKS}.spy({number}, ("))
    edits = []
    for depth, (node, opening) in enumerate(wraps):
        edits.append((node.lineno, node.col_offset, 1, depth, opening))
        edits.append((node.end_lineno or 0, node.end_col_offset or 0, 0, 0, "))"))
    return edits
