"""Lays a checkout out so that its tests find their modules and their settings."""

from __future__ import annotations

import inspect
import re
import shutil
import sys
from importlib import metadata
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any


class ProjectSearch:
    """Finds a module that nothing else has, in any folder of the project that is no package."""

    def __init__(self, tree: Path) -> None:
        homes = {
            path.parent.parent if path.stem == "__init__" else path.parent
            for path in tree.rglob("*.py")
        }
        plain = [it for it in homes if not (it / "__init__.py").exists()]
        self.folders = sorted(plain, key=lambda it: (len(it.parts), it))

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        # An installed package hides a folder of the same name that has no `__init__.py`.
        package = name.split(".")[:-1]
        homes = [it for it in self.folders if not path or it.match("/".join(package))]
        lent = ModuleSpec(name, LentMock()) if name == "mock" else None
        return PathFinder.find_spec(name, list(map(str, homes))) or lent


class LentMock(Loader):
    """Stands in for the package `mock`, which is a copy of a module that Python has."""

    def exec_module(self, module: object) -> None:
        from unittest import mock

        vars(mock)["mock"] = sys.modules["mock"] = sys.modules["mock.mock"] = mock


class Awaiting:
    """A plugin that runs the tests that are coroutines."""

    def pytest_pyfunc_call(self, pyfuncitem: Any) -> bool | None:
        if not inspect.iscoroutinefunction(pyfuncitem.obj):
            return None
        import asyncio

        names = pyfuncitem._fixtureinfo.argnames
        asyncio.run(pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in names}))
        return True


def add_collection(tree: Path) -> None:
    """Give a collection of Ansible the place from which it imports itself."""
    galaxy = tree / "galaxy.yml"
    text = galaxy.read_text(errors="replace") if galaxy.is_file() else ""
    names = dict(re.findall(r"^(namespace|name):\W*(\w+)", text, re.MULTILINE))
    if "name" in names and "namespace" in names:
        home = tree.parent.with_name("collections")
        link = home / "ansible_collections" / names["namespace"] / names["name"]
        link.parent.mkdir(parents=True)
        link.symlink_to(tree)
        sys.path.append(str(home))


def add_generated(folder: Path) -> None:
    for path in folder.rglob("*"):
        place = path.relative_to(folder)
        if (path.is_file() or path.is_symlink()) and not place.exists():
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, place, follow_symlinks=False)


def settle_configuration() -> list[str]:
    """Keep pytest from two things that end it at its start. Return the arguments for that."""
    settings = [Path(it) for it in ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini")]
    texts = [it.read_text(errors="replace") for it in settings if it.is_file()]
    if not any(re.search(r"^\[(tool[.:])?pytest", it, re.MULTILINE) for it in texts):
        # With this, it does not parse files that are meant for other programs.
        settings[0].write_text("[pytest]\n")
    # A plugin that its own tests load by hand must not be loaded as an installed one too.
    conftests = "".join(it.read_text(errors="replace") for it in Path().glob("**/conftest.py"))
    points = (point for it in metadata.distributions() for point in it.entry_points)
    plugins = (it for it in points if it.group == "pytest11" and it.value != it.name)
    by_hand = r"from {0} import \*|pytest_plugins\s*=[^=]*['\"]{0}['\"]"
    twice = [it for it in plugins if re.search(by_hand.format(re.escape(it.value)), conftests)]
    return [f"-pno:{it.name}" for it in twice]
