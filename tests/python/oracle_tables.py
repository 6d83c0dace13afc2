"""Works out the `qna` and `commits` tables of one repository from git's output."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path

from binary import git
from oracle_assertions import Assertion, assertions

EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
TEST_WORDS = {"test", "tests", "testing", "unittest", "unittests", "testsuite", "conftest"}
VENDORED = {
    "strict": {".venv", "venv", ".tox", "node_modules", "site-packages"},
    "paper": {".git", "__pycache__", ".venv", "venv", "env", "node_modules"}
    | {"dist", "build", ".tox", ".mypy_cache"},
}

Row = dict[str, object]

cached_assertions = functools.cache(assertions)


def is_test_path(path: str, rules: str) -> bool:
    if rules == "paper":
        return "test" in path.lower()
    words = re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", path)
    return any(word.lower() in TEST_WORDS for word in words)


def in_repo_splits(count: int) -> list[str]:
    if count < 3:
        return ["train"] * count
    val = max(1, count // 10)
    train = min(8 * count // 10, count - val - 1)
    return ["train"] * train + ["val"] * val + ["test"] * (count - train - val)


def paper_key(assertion: Assertion) -> tuple[str, ...]:
    return assertion.kind, " ".join(assertion.prefix.split()), " ".join(assertion.target.split())


def old_targets(before: list[Assertion], after: list[Assertion]) -> dict[Assertion, str]:
    """For each assertion that replaces one with another target, that old target."""
    old_identities = {assertion.identity for assertion in before}
    new_identities = {assertion.identity for assertion in after}
    vanished = [old for old in before if old.identity not in new_identities]
    targets = {}
    for new in after:
        matches = [old for old in vanished if old.without_target == new.without_target]
        if matches and new.identity not in old_identities:
            vanished.remove(matches[0])
            targets[new] = matches[0].target
    return targets


class Oracle:
    def __init__(self, repository: Path, rules: str) -> None:
        self.repository = repository
        self.rules = rules

    def git(self, *args: str) -> str:
        return git(self.repository, "--literal-pathspecs", *args).decode()

    def changed_paths(self, old: str, new: str) -> list[str]:
        """The paths that differ between two commits and are not vendored."""
        paths = self.git("diff", "--name-only", "--no-renames", "-z", old, new).split("\0")[:-1]
        return [path for path in paths if VENDORED[self.rules].isdisjoint(path.split("/"))]

    def assertions_at(self, commit: str, path: str) -> list[Assertion]:
        found = cached_assertions(git(self.repository, "show", f"{commit}:{path}"))
        return [assertion for assertion in found if assertion.in_paper or self.rules == "strict"]

    def changed_tests(
        self, parent: str, commit: str
    ) -> Iterator[tuple[str, list[Assertion], list[Assertion]]]:
        """Each added, edited or renamed test file, with its assertions before and after."""
        paths = [
            path
            for path in self.changed_paths(parent, commit)
            if path.endswith(".py") and is_test_path(path, self.rules)
        ]
        if not paths:
            return
        listing = self.git("diff", "--name-status", "-M", "-z", parent, commit, "--", *paths)
        fields = iter(listing.split("\0")[:-1])
        for status in fields:
            old_path = next(fields)
            path = next(fields) if status.startswith("R") else old_path
            if status != "D":
                before = [] if status == "A" else self.assertions_at(parent, old_path)
                yield path, before, self.assertions_at(commit, path)

    def production_diff(self, old: str, new: str) -> str:
        paths = [
            path
            for path in self.changed_paths(old, new)
            if path.endswith((".py", ".md", ".rst")) and not is_test_path(path, self.rules)
        ]
        return self.git("diff", "-M", "--abbrev=7", old, new, "--", *paths) if paths else ""

    def kept_commits(self) -> Iterator[tuple[str, list[Row]]]:
        """Each commit that has new assertions, with those."""
        chain = self.git("rev-list", "--first-parent", "--reverse", "HEAD").split()
        seen_identities: set[object] = set()
        seen_bodies: set[str] = set()
        for parent, commit in zip([EMPTY_TREE, *chain], chain, strict=False):
            files = sorted(self.changed_tests(parent, commit), key=lambda file: file[0])
            rows: list[Row] = []
            for path, before, after in files:
                if self.rules == "paper":
                    known = set(map(paper_key, before))
                    new = [found for found in after if paper_key(found) not in known]
                else:
                    new = [
                        found
                        for found in after
                        if found.identity not in seen_identities
                        and found.function_body not in seen_bodies
                    ]
                replaced = old_targets(before, after)
                rows += [assertion_row(path, found, replaced.get(found)) for found in new]
            for _, _, after in files:
                seen_identities.update(found.identity for found in after)
                seen_bodies.update(found.function_body for found in after if found.function_body)
            if rows:
                yield commit, rows

    def tables(self, repo_id: str) -> tuple[list[Row], list[Row]]:
        """The rows of `qna` and of `commits`, for a build of this repository alone."""
        kept = list(self.kept_commits())
        splits = in_repo_splits(len(kept))
        qna: list[Row] = []
        commits: list[Row] = []
        for index, (commit, rows) in enumerate(kept):
            shared: Row = {
                "repo_id": repo_id,
                "cross_repo_split": "train",
                "commit_index": index,
                "commit_sha": commit,
                "in_repo_split": splits[index],
            }
            qna += [shared | row for row in rows]
            modified = sum(row["old_target"] is not None for row in rows)
            previous = kept[index - 1][0] if index else EMPTY_TREE
            commits.append(
                shared
                | {
                    "commit_timestamp": self.git("log", "-1", "--format=%aI", commit)
                    .strip()
                    .replace("Z", "+00:00"),
                    "production_code_diff": self.production_diff(previous, commit),
                    "n_new_assertions": len(rows),
                    "n_added_assertions": len(rows) - modified,
                    "n_modified_assertions": modified,
                }
            )
        return qna, commits


def assertion_row(path: str, assertion: Assertion, old_target: str | None) -> Row:
    return {
        "test_file": path,
        "lineno": assertion.line,
        "col_offset": assertion.column,
        "assertion_type": assertion.kind,
        "test_function": assertion.function,
        "prefix": assertion.prefix,
        "target": assertion.target,
        "assertion_event_type": "added" if old_target is None else "modified",
        "old_target": old_target,
    }
