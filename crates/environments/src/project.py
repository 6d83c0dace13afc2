"""Describes the project that was just installed, or takes its code out of the environment again.

It runs in the sandbox, on Python 3.8 or later, in the folder that holds `venv` and `project`.
"""

from __future__ import annotations

import json
import re
import shutil
import sys
from collections import Counter
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path

PROJECT = Path("project").resolve()
EXTRA = re.compile(r"""(?:\s+and\s+)?\bextra\s*==\s*["']([^"']+)["'](?:\s+and\s+)?""")
IMPORT = re.compile(rb"^[ \t]*(?:from|import)[ \t]+(\w+)", re.MULTILINE)


def imported_from_outside() -> list[str]:
    """List the modules that the project imports, and that neither it nor Python has."""
    sources = [path for path in PROJECT.rglob("*.py") if path.is_file()]
    names = {name.decode() for path in sources for name in IMPORT.findall(path.read_bytes())}
    own = {path.parent.name if path.stem == "__init__" else path.stem for path in sources}
    others = names - own - set(sys.builtin_module_names)
    return sorted(name for name in others if not PathFinder.find_spec(name))


def installed_project() -> metadata.Distribution | None:
    for distribution in metadata.distributions():
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        if "dir_info" in origin and origin["url"].rstrip("/").endswith("/project"):
            return distribution
    return None


def describe(project: metadata.Distribution) -> dict[str, object]:
    """List its requirements by extra. An extra may name others, as `name[other]`."""
    name, found = project.metadata["Name"], []
    for requirement in project.requires or ():
        extra = EXTRA.search(requirement)
        found.append((extra[1] if extra else "", EXTRA.sub("", requirement).rstrip("; ")))
    itself = re.compile(re.sub(r"[-_.]", "[-_.]", name) + r"\s*\[(.*?)\]", re.IGNORECASE)
    for extra_name, requirement in found:
        named = itself.match(requirement)
        others = named[1].replace(" ", "").split(",") if named else []
        more = [(extra_name, it) for other, it in found if other in others]
        found += [it for it in more if it not in found]
    return {"name": name, "requirements": found}


def detach(project: metadata.Distribution | None) -> dict[str, object]:
    """Remove its code, keep what building it generated, and say where its modules stand."""
    files = [file for file in (project.files or () if project else ()) if is_code(file)]
    sources = [path.relative_to(PROJECT) for path in PROJECT.rglob("*.py")]
    tails: dict[tuple[str, ...], list[Path]] = {}
    for source in sorted(sources, key=lambda it: (len(it.parts), it)):
        for start in range(len(source.parts) if source.parts[0] != "build" else 0):
            tails.setdefault(source.parts[start:], []).append(Path(*source.parts[:start]))
    votes = Counter(tails[file.parts][0] for file in files if file.parts in tails)
    roots = [root for root, _ in votes.most_common()]
    for name in () if roots else ("src", "lib"):
        if (PROJECT / name).is_dir() and not (PROJECT / name / "__init__.py").exists():
            roots.append(Path(name))

    # A package may be installed under another name than its folder's.
    for package in {file.parts[0] for file in files if len(file.parts) > 1} if not votes else ():
        inner = (it.parts[1:] for it in files if it.parts[0] == package and it.parts[1:] in tails)
        for folder, _ in Counter(tails[it][0] for it in inner).most_common(1):
            Path("generated").mkdir(exist_ok=True)
            Path("generated", package).symlink_to(folder)
            roots = []

    tracked = set(Path("tracked").read_text(encoding="utf-8").split("\0"))
    for file in files:
        installed = Path(str(file.locate()))
        in_tree = [root / file for root in roots]
        if in_tree and installed.exists() and not any(str(it) in tracked for it in in_tree):
            kept = Path("generated", in_tree[0])
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(str(installed), kept)
        elif installed.exists():
            installed.unlink()
    for folder in {Path(str(file.locate())).parent for file in files}:
        shutil.rmtree(folder / "__pycache__", ignore_errors=True)
    shutil.rmtree(PROJECT, ignore_errors=True)

    own = project.metadata["Name"] if project else None
    others = [it for it in metadata.distributions() if it.metadata["Name"] != own]
    packages = sorted(f"{it.metadata['Name'].lower()}=={it.version}" for it in others)
    return {"roots": list(map(str, dict.fromkeys([*roots, Path()]))), "packages": packages}


def is_code(file: metadata.PackagePath) -> bool:
    is_metadata = file.parts[0] == ".." or file.parts[0].endswith(".dist-info")
    return not is_metadata and file.suffix not in (".pyc", ".pth")


if __name__ == "__main__":
    distribution = installed_project()
    if sys.argv[1] == "files":
        names = [str(path.relative_to(PROJECT)) for path in PROJECT.rglob("*")]
        Path("tracked").write_text("\0".join(names), encoding="utf-8", errors="replace")
        print(json.dumps({"imported": imported_from_outside()}))
    elif sys.argv[1] == "describe":
        print(json.dumps(describe(distribution) if distribution else {}))
    else:
        print(json.dumps(detach(distribution)))
