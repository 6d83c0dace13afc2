"""Checks the embed crate against transformers, by running its `embed_texts` example."""

import argparse
import difflib
import inspect
import os
import textwrap
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from embedding_reference import (
    EXAMPLE_VARIABLE,
    Reference,
    Vector,
    Windows,
    cosine,
    download,
    run_example,
    tiny_qwen3,
    tiny_roberta,
)
from safetensors.torch import load_file

pytestmark = pytest.mark.skipif(
    EXAMPLE_VARIABLE not in os.environ,
    reason=f"set {EXAMPLE_VARIABLE} to the built embed_texts example of repoquarry-embed",
)

SOURCE = inspect.getsource(textwrap)
EDITED = SOURCE.replace("width", "columns")
TEXTS = [
    # Long enough to be tokenised in more than one piece.
    inspect.getsource(argparse)[:36_000],
    "\n".join(difflib.unified_diff(SOURCE.splitlines(), EDITED.splitlines(), n=0, lineterm="")),
    SOURCE[:700],
    "def add(a, b):\r\n\treturn a + b\r\n",
    "naïve = '日本語 🦀 e\u0301'  # don't keep [SEP] <pad> <|endoftext|> </s> .\n" * 30,
    "x",
    "",
]


@pytest.fixture(
    scope="module", params=["minilm", "qwen3", "qwen3-prefixed", "roberta", "xlm-roberta"]
)
def folder(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    name: str = request.param
    if name == "minilm":
        return download()
    if "roberta" in name:
        return tiny_roberta(tmp_path_factory.mktemp(name), name)
    return tiny_qwen3(tmp_path_factory.mktemp(name), prefixed=name.endswith("prefixed"))


@pytest.fixture(scope="module")
def reference(folder: Path) -> Reference:
    return Reference(folder)


def assert_agree(found: Any, expected: Vector | None) -> None:
    if expected is None:
        assert found is None
    elif not expected.any():
        assert found == expected.tolist()
    else:
        assert cosine(found, expected) >= 0.999
        # A cosine alone would miss a wrong scale, or a window that starts one token late.
        assert np.abs(found - expected).max() <= 1e-4 * np.abs(expected).max()


def test_diffs_agree(folder: Path, reference: Reference) -> None:
    for text, found in zip(TEXTS, run_example(folder, "diffs", TEXTS)["diffs"], strict=True):
        assert_agree(found, reference.diff(text))


def test_files_and_the_repository_agree(folder: Path, reference: Reference) -> None:
    output = run_example(folder, "files", TEXTS)
    for text, found in zip(TEXTS, output["files"], strict=True):
        assert_agree(found, reference.file(text))
    assert_agree(output["repository"], reference.repository(TEXTS))


def test_short_windows_agree(folder: Path, reference: Reference) -> None:
    windows, texts = Windows(24, 5, 9), TEXTS[2:]
    output = run_example(folder, "diffs", texts, windows)
    for text, found in zip(texts, output["diffs"], strict=True):
        assert_agree(found, reference.diff(text, windows))


def test_neither_other_texts_nor_threads_change_a_vector(folder: Path) -> None:
    texts = TEXTS[1:]
    alone = [run_example(folder, "diffs", [text], threads=1)["diffs"][0] for text in texts]
    assert run_example(folder, "diffs", texts, threads=5)["diffs"] == alone


@pytest.mark.parametrize("prefixed", [False, True])
def test_the_two_qwen3_layouts_differ_as_claimed(tmp_path: Path, prefixed: bool) -> None:
    weights = load_file(tiny_qwen3(tmp_path, prefixed) / "model.safetensors")
    assert ("model.norm.weight" if prefixed else "norm.weight") in weights
