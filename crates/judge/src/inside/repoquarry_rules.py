"""The rules by which an answer earns its pass."""

from __future__ import annotations

import ast
import builtins
import copy
import warnings
from collections.abc import Iterator
from typing import Any

PURE_BUILTINS = """
    abs all any ascii bin bool bytearray bytes callable chr complex dict divmod enumerate filter
    float format frozenset hex int isinstance issubclass iter len list map max memoryview min next
    object oct ord pow range repr reversed round set slice sorted str sum tuple type zip Ellipsis
    NotImplemented
""".split()  # noqa: SIM905
VALUE_MODULES = """
    array collections datetime decimal fractions ipaddress pathlib types uuid zoneinfo
""".split()  # noqa: SIM905
# These lead from a value to its class, or to a frame and its variables.
HIDDEN_ATTRIBUTES = ("_", "ag_", "cr_", "f_", "gi_", "tb_", "mro")


def parse_arguments(text: str, is_in_call: bool) -> ast.Call | None:
    """Read a target or an answer as the arguments of a call. An operand must be a single one."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            node = ast.parse(f"_({text}" if is_in_call else f"_(_ == {text}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.args):
        return None
    if not is_in_call:
        test = node.args[0]
        if len(node.args) > 1 or not isinstance(test, ast.Compare) or len(test.ops) > 1:
            return None
        node.args = test.comparators
    return node


def last_name(node: ast.AST) -> str:
    return getattr(node, "attr", None) or getattr(node, "id", "")


def inner_nodes(call: ast.Call) -> Iterator[ast.AST]:
    return (node for node in ast.walk(call) if node is not call and node is not call.func)


def bound_names(call: ast.Call) -> set[str]:
    stored = {
        it.id for it in ast.walk(call) if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)
    }
    return stored | {it.arg for it in ast.walk(call) if isinstance(it, ast.arg)}


def dotted_names(call: ast.Call) -> set[tuple[str, ...]]:
    """List each name that it does not bind itself, with all the attributes that follow."""
    continued = {id(it.value) for it in ast.walk(call) if isinstance(it, ast.Attribute)}
    names, bound = set(), bound_names(call)
    for node in (it for it in inner_nodes(call) if id(it) not in continued):
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes.insert(0, node.attr)
            node = node.value
        if isinstance(node, ast.Name) and node.id not in bound:
            names.add((node.id, *attributes))
    return names


def is_fair(answer: ast.Call, target: ast.Call, others: list[ast.expr]) -> bool:
    """Apply the rules that need no run."""
    own, theirs = list(inner_nodes(answer)), list(inner_nodes(target))
    attributes = {it.attr for it in own if isinstance(it, ast.Attribute)}
    attributes -= {it.attr for it in theirs if isinstance(it, ast.Attribute)}
    operands = {ast.dump(it) for it in others if not is_literal(it)} - set(map(ast.dump, theirs))
    wildcards = [sum(last_name(it) == "ANY" for it in nodes) for nodes in (own, theirs)]
    shared = {it.id for other in others for it in ast.walk(other) if isinstance(it, ast.Name)}
    return not (
        any(it.startswith(HIDDEN_ATTRIBUTES) for it in attributes)
        or any(takes_other_items(name, own, theirs) for name in shared)
        or any(isinstance(it, ast.NamedExpr) or ast.dump(it) in operands for it in own)
        or bound_names(answer) & {name[0] for name in dotted_names(target)}
        or wildcards[0] > wildcards[1]
        or last_name(answer.args[0]) == "ANY" != last_name(target.args[0])
    )


def takes_other_items(name: str, own: list[ast.AST], theirs: list[ast.AST]) -> bool:
    """Where the target takes only some items of a variable, the rest may hold the checked value."""

    def uses(nodes: list[ast.AST]) -> set[str]:
        items = dict(filter(None, map(item_taken_by, nodes)))
        named = (it for it in nodes if isinstance(it, ast.Name) and it.id == name)
        return {items.get(id(it), "whole") for it in named}

    allowed = uses(theirs)
    return bool(allowed) and "whole" not in allowed and not uses(own) <= allowed


def item_taken_by(node: ast.AST) -> tuple[int, str] | None:
    """For `a[key]`, `a.get(key)` or `a.pop(key)`, give the id of the node `a`, and the key."""
    if isinstance(node, ast.Subscript):
        # Python 3.8 wraps a plain key.
        key = node.slice.value if type(node.slice).__name__ == "Index" else node.slice  # type: ignore[attr-defined]
        return id(node.value), ast.dump(key)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        takes_item = node.func.attr in ("get", "pop") and len(node.args) == 1
        return (id(node.func.value), ast.dump(node.args[0])) if takes_item else None
    return None


def is_literal(node: ast.expr) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return False
    return True


def with_tolerance_of(target: ast.Call, answer: ast.Call, is_approx: bool) -> ast.Call:
    """Give each `approx` of an answer the target's tolerance, since a wide one accepts anything."""

    def calls(call: ast.Call) -> list[ast.Call]:
        found = [it for it in ast.walk(call) if isinstance(it, ast.Call)]
        return [it for it in found if last_name(it.func) == "approx" or is_approx and it is call]

    answer = copy.deepcopy(answer)
    for model in calls(target)[:1]:
        for call in calls(answer):
            call.args[1:], call.keywords = model.args[1:], model.keywords
    return answer


def type_of(value: object) -> type:
    """Stand in for `type`, with which an answer could make a class that equals everything."""
    if isinstance(value, type):
        raise TypeError
    return type(value)


class Answer:
    """One prediction for a row."""

    def __init__(
        self, text: str, is_in_call: bool, target: ast.Call, others: list[ast.expr], is_approx: bool
    ) -> None:
        self.target, self.has_failed, self.is_target = target, True, False
        # Each of these must hold.
        self.variants: list[ast.Call] = []
        self.literal: list[Any] = []
        call = parse_arguments(text, is_in_call)
        try:
            self.is_target = bool(call) and ast.dump(call or target) == ast.dump(target)
            if call and (self.is_target or is_fair(call, target, others)):
                strict = with_tolerance_of(target, call, is_approx)
                self.variants = [call] if ast.dump(strict) == ast.dump(call) else [call, strict]
                if len(call.args) == 1 and not call.keywords and is_literal(call.args[0]):
                    self.literal = [ast.literal_eval(call.args[0])]
                self.has_failed = False
        except (RecursionError, MemoryError):
            pass

    def may_use_its_names(self, scope: dict[str, Any]) -> bool:
        """Tell from the test's variables, without running any code, whether its names are allowed."""
        return all(self.value_of(name, scope) for name in dotted_names(self.variants[0]))

    def value_of(self, name: tuple[str, ...], scope: dict[str, Any]) -> list[Any]:
        """Give, in a list, what the start of a dotted name stands for, if that name is allowed."""
        known = {**vars(builtins), **scope}
        value = known.get(name[0])
        if name[0] not in known:
            return []
        if any(name[: len(used)] == used for used in dotted_names(self.target)):
            return [value]
        if name[0] not in scope:
            is_exception = isinstance(value, type) and issubclass(value, BaseException)
            is_pure = is_exception or name[0] in PURE_BUILTINS
            return [type_of if value is type else value] if is_pure else []
        found = value
        for attribute in name[1:]:
            if type(found) is type(ast) and found.__name__.partition(".")[0] in VALUE_MODULES:
                found = vars(found).get(attribute)
        module = found.__module__.partition(".")[0] if issubclass(type(found), type) else ""
        is_namespace = module == "types" and found.__name__ != "SimpleNamespace"  # type: ignore[union-attr]
        return [value] if module in VALUE_MODULES and not is_namespace else []

    def evaluate(
        self, call: ast.Call, scope: dict[str, Any]
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """Give the values of a variant's arguments. It sees no names but those that are allowed."""
        names = {name[0]: self.value_of(name, scope)[0] for name in dotted_names(call)}
        names.update(__builtins__={}, __gather__=lambda *values, **keywords: (values, keywords))
        gathering = ast.Call(ast.Name("__gather__", ast.Load()), call.args, call.keywords)
        code = compile(ast.fix_missing_locations(ast.Expression(gathering)), "<answer>", "eval")
        return eval(code, names)  # type: ignore[no-any-return]


def is_narrower(answer: Any, target: Any) -> bool:
    classes = answer if isinstance(answer, tuple) else (answer,)
    return all(isinstance(it, type) and issubclass(it, target) for it in classes)
