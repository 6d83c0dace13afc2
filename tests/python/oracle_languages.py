"""Finds the targets in a file with its language's own parser, through the programs in `tests/oracles`."""

import os
import subprocess
from pathlib import Path

ORACLES = Path(__file__).parent.parent / "oracles"
RUST_VARIABLE = "REPOQUARRY_RUST_ORACLE"


def targets(folder: Path, paths: list[str]) -> set[tuple[str, int, str]]:
    """Each target of some files of one language, with its file and the characters before it."""
    command, encoding = {
        ".java": (["java", str(ORACLES / "Oracle.java")], "utf-16-le"),
        ".go": (["go", "run", str(ORACLES / "oracle.go"), "--"], "utf-8"),
        ".rs": ([os.environ.get(RUST_VARIABLE, "")], "utf-8"),
    }.get(Path(paths[0]).suffix, (["node", str(ORACLES / "typescript.js")], "utf-16-le"))
    # Go must not take the folder's own module for the oracle's.
    variables = {"NODE_PATH": "/usr/share/nodejs", "GO111MODULE": "off", **os.environ}
    printed = subprocess.check_output([*command, *paths], cwd=folder, env=variables, text=True)
    found, unit = set(), len("a".encode(encoding))
    for line in printed.splitlines():
        path, start, end = line.rsplit(":", 2)
        text = (folder / path).read_bytes().decode().encode(encoding)
        prefix, target = text[: int(start) * unit], text[int(start) * unit : int(end) * unit]
        found.add((path, len(prefix.decode(encoding)), target.decode(encoding)))
    return found
