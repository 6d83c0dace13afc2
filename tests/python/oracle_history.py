"""Generates a seeded git history in which tests are added, edited, moved and reverted."""

import copy
import random
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from binary import git

# `$` stands for a number. `~` is a place where the formatting style may break the line.
STATEMENTS = [
    "assert add(~1, 2) == $",
    "assert 0 < size <= $, 'too large'",
    "assert name not in [~'a', ~'b$']",
    "assert (~label(~'é') == 'é $'~), 'why'",
    "assert ready and not done(~$)",
    "assert parse(text) == {~'key': [$, ~2]}",
    "assert text == '''one # $\ntwo'''",
    "word = 'é'; assert len(word) == $",
    "assert ratio == pytest.approx(~$.5, ~rel=0.1)",
    "with pytest.raises(~Error$, ~match='bad'): run()",
    "pytest.raises(~Error$, run, ~1)",
    "with pytest.warns(~Warning$): run()",
    "self.assertEqual(~total(), ~$, 'why')",
    "self.assertTrue(~check($), ~'why')",
    "self.assertIsNone(~find($))",
    "self.assertIn(~'a', ~letters($))",
    "self.assertRaises(~Error$, run)",
    "with self.assertRaisesRegex(~Error, ~'code $'): run()",
    "with self.assertWarns(~Warning$): run()",
    "self.assertEquals(~old(), ~$)",
    "self.assertValid(~form($), strict=True)",
    "np.testing.assert_allclose(~found, ~[$, 1], 1e-5)",
    "assert_array_almost_equal(~found, ~wanted($), 3)",
    "mock.assert_called_with(~1, ~$, retry=True)",
    "assert_valid(~frame($))",
    "for item in items: assert item != $",
    # None of these is an assertion.
    "mock.assert_called()",
    "mock.assert_called_with(~retry=$)",
    "assert_(size > $)",
    "other.assertEqual(~size, $)",
    "note = 'assert size == $'  # assert done",
    "size = measure(~$)",
]
# The last three are test paths under only one rule set, or vendored under one or both.
TEST_PATHS = [
    "tests/test_{}.py",
    "tests/unit/größe {}.py",
    "src/HTTPTest{}.py",
    "src/latest_{}.py",
    "build/test_{}.py",
    "venv/test_{}.py",
]
PRODUCTION_PATHS = ["src/module_{}.py", "docs/page {}.md", "NOTES_{}.rst", "data_{}.txt"]


@dataclass
class Function:
    name: str
    class_name: str | None
    # Each statement is a template with its number.
    body: list[tuple[str, int]]


@dataclass
class SuiteFile:
    functions: list[Function] = field(default_factory=list)
    header: str = "import pytest\n"
    line_break: str = ""
    quote: str = "'"
    indent: str = "    "
    newline: str = "\n"

    def render(self) -> bytes:
        lines, current_class = [self.header], None
        for function in self.functions:
            if function.class_name not in (None, current_class):
                lines.append(f"class {function.class_name}:")
            current_class = function.class_name
            margin = self.indent if current_class else ""
            lines.append(f"{margin}def {function.name}(self):")
            for template, number in function.body:
                statement = template.replace("$", str(number)).replace("~", self.line_break)
                lines.append(margin + self.indent + statement.replace("'", self.quote))
            lines.append("")
        return "\n".join(lines).replace("\n", self.newline).encode()


@dataclass
class Tree:
    tests: dict[str, SuiteFile] = field(default_factory=dict)
    production: dict[str, list[str]] = field(default_factory=dict)


class History:
    """Makes random changes to a work tree, and commits them."""

    def __init__(self, repository: Path, seed: int) -> None:
        self.repository = repository
        self.random = random.Random(seed)
        self.tree = Tree()
        self.earlier_trees: list[Tree] = []
        self.written: set[str] = set()
        self.last_number = 0
        self.changes_made: Counter[str] = Counter()

    def generate(self, commits: int) -> None:
        self.repository.mkdir(parents=True)
        git(self.repository, "init", "--quiet", "--initial-branch=main")
        for template in TEST_PATHS:
            self.add_file(template)
        for template in PRODUCTION_PATHS:
            lines = [self.production_line() for _ in range(40)]
            self.tree.production[template.format(self.unique_number())] = lines
        self.commit()
        for _ in range(commits):
            if self.random.random() < 0.1:
                self.merge_branch()
            else:
                self.commit_random_changes()

    def commit_random_changes(self) -> None:
        changes = [self.add_function, self.add_statement, self.change_number] * 2 + [
            self.repeat_statement,
            self.remove_statement,
            self.rename_function,
            self.move_function,
            self.rename_file,
            self.reformat_file,
            self.edit_header,
            self.revert,
            self.edit_production,
            self.edit_production,
            self.rename_production,
        ]
        for change in self.random.choices(changes, k=self.random.randint(1, 3)):
            self.changes_made[change.__name__] += 1
            change()
        self.commit()

    def merge_branch(self) -> None:
        """Merges a branch of two commits, which the first-parent chain sees as one change."""
        self.changes_made["merge_branch"] += 1
        git(self.repository, "checkout", "--quiet", "-B", "side")
        self.commit_random_changes()
        self.commit_random_changes()
        git(self.repository, "checkout", "--quiet", "main")
        git(self.repository, "merge", "--quiet", "--no-ff", "--message=Merge", "side")

    def commit(self) -> None:
        files = {path: file.render() for path, file in self.tree.tests.items()}
        files |= {path: "".join(lines).encode() for path, lines in self.tree.production.items()}
        for path in self.written - files.keys():
            (self.repository / path).unlink()
        for path, content in files.items():
            (self.repository / path).parent.mkdir(parents=True, exist_ok=True)
            (self.repository / path).write_bytes(content)
        self.written = set(files)
        self.earlier_trees.append(copy.deepcopy(self.tree))
        # The dates jump back and forth, so that only the graph gives the right order.
        date = f"2021-03-{self.random.randint(10, 28)}T12:00:00+05:30"
        git(self.repository, "add", "--all")
        git(self.repository, "commit", "--quiet", "--allow-empty", f"--date={date}", "-mChange")

    def unique_number(self) -> int:
        self.last_number += 1
        return self.last_number

    def new_statement(self) -> tuple[str, int]:
        return self.random.choice(STATEMENTS), self.random.randrange(100)

    def new_function(self) -> Function:
        body = [self.new_statement() for _ in range(self.random.randint(1, 5))]
        class_name = self.random.choice([None, "TestA", "TestB"])
        return Function(f"test_{self.unique_number()}", class_name, body)

    def production_line(self) -> str:
        # Every line is different, so that there is only one shortest diff.
        return f"{self.random.choice(['', '    '])}value_{self.unique_number()} = 'é'\n"

    def any_file(self) -> SuiteFile:
        return self.random.choice(list(self.tree.tests.values()))

    def any_function(self) -> Function:
        return self.random.choice(self.any_file().functions)

    def add_file(self, template: str) -> None:
        file = SuiteFile([self.new_function() for _ in range(3)])
        self.tree.tests[template.format(self.unique_number())] = file

    def add_function(self) -> None:
        functions = self.any_file().functions
        functions.insert(self.random.randint(0, len(functions)), self.new_function())

    def add_statement(self) -> None:
        body = self.any_function().body
        body.insert(self.random.randint(0, len(body)), self.new_statement())

    def repeat_statement(self) -> None:
        body = self.any_function().body
        body.append(self.random.choice(body))

    def remove_statement(self) -> None:
        body = self.any_function().body
        if len(body) > 1:
            body.pop(self.random.randrange(len(body)))

    def change_number(self) -> None:
        body = self.any_function().body
        index = self.random.randrange(len(body))
        body[index] = (body[index][0], self.random.randrange(100))

    def rename_function(self) -> None:
        self.any_function().name = f"test_{self.unique_number()}"

    def move_function(self) -> None:
        functions = self.any_file().functions
        if len(functions) > 1:
            moved = functions.pop(self.random.randrange(len(functions)))
            self.any_file().functions.append(moved)

    def rename_file(self) -> None:
        old = self.random.choice(list(self.tree.tests))
        new = self.random.choice(TEST_PATHS).format(self.unique_number())
        self.tree.tests[new] = self.tree.tests.pop(old)

    def reformat_file(self) -> None:
        file = self.any_file()
        file.line_break = self.random.choice(["", "\n            ", "  # note\n"])
        file.quote = self.random.choice("'\"")
        file.indent = self.random.choice(["    ", "  ", "\t"])
        file.newline = self.random.choice(["\n", "\r\n"])

    def edit_header(self) -> None:
        line = self.random.choice(["import module_{}\n", "assert VERSION > {}\n", "# Note {}\n"])
        self.any_file().header += line.format(self.unique_number())

    def revert(self) -> None:
        self.tree = copy.deepcopy(self.random.choice(self.earlier_trees[-3:]))

    def edit_production(self) -> None:
        lines = self.random.choice(list(self.tree.production.values()))
        start = self.random.randrange(len(lines))
        added = [self.production_line() for _ in range(self.random.randint(1, 3))]
        lines[start : start + self.random.randint(0, 3)] = added

    def rename_production(self) -> None:
        old = self.random.choice(list(self.tree.production))
        new = self.random.choice(PRODUCTION_PATHS).format(self.unique_number())
        self.tree.production[new] = self.tree.production.pop(old)
