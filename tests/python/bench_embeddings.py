"""Compares the embed crate's speed with transformers', on the same model, texts and threads.

Both sides are timed as they tokenise, cut and embed, but not as they load the model. transformers
gets its windows sorted by length, and its best batch size. The two sides take turns, and the
fastest run of each is reported.
"""

import argparse
import inspect
import os
import resource
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from embedding_reference import DIFF, FILE, MINILM, Reference, download, run_example, tiny_qwen3

QWEN3_SHAPED = "qwen3-shaped"


class Seconds(NamedTuple):
    wall: float
    cpu: float


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_crate(folder: Path, kind: str, texts: Sequence[str], threads: int) -> Seconds:
    start = children_cpu()
    run_example(folder, kind, [], threads=threads)
    loaded = children_cpu()
    wall = run_example(folder, kind, texts, threads=threads)["seconds"]
    return Seconds(wall, (children_cpu() - loaded) - (loaded - start))


def time_transformers(reference: Reference, kind: str, texts: Sequence[str]) -> Seconds:
    windows = DIFF if kind == "diffs" else FILE
    wall, cpu = time.perf_counter(), time.process_time()
    cut = [window for text in texts for window in reference.cut(text, windows)]
    reference.embed(sorted(cut, key=len), windows)
    return Seconds(time.perf_counter() - wall, time.process_time() - cpu)


def model_folder(name: str, scratch: Path) -> Path:
    if name == QWEN3_SHAPED:
        # Two of the 28 layers of Qwen3-Embedding-0.6B.
        return tiny_qwen3(
            scratch,
            prefixed=False,
            hidden_size=1024,
            intermediate_size=3072,
            num_attention_heads=16,
            num_key_value_heads=8,
            head_dim=128,
        )
    return Path(name) if Path(name).is_dir() else download(name)


def sample_texts() -> list[str]:
    """Samples of source code, from a few lines to a few windows long."""
    source = inspect.getsource(argparse)
    lengths = [200, 400, 800, 1600, 3200, 6400, 12_800, 25_600]
    return [source[length : 2 * length] for length in lengths]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=MINILM, help=f"a hub name, a folder or {QWEN3_SHAPED}")
    parser.add_argument("--kind", choices=["diffs", "files"], default="diffs")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)

    texts = sample_texts()
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = model_folder(options.model, Path(scratch))
        reference = Reference(folder)
        time_transformers(reference, options.kind, texts[:4])  # Warms it up.
        for _ in range(options.rounds):
            for batch_size in (1, 8):
                reference.batch_size = batch_size
                ours.append(time_crate(folder, options.kind, texts, options.threads))
                theirs.append(time_transformers(reference, options.kind, texts))

    windows = DIFF if options.kind == "diffs" else FILE
    count = sum(len(reference.cut(text, windows)) for text in texts)
    print(f"{options.model}: {count} windows of {options.kind}, {options.threads} threads")
    print(f"{'windows a second':<16} {'repoquarry':>12} {'transformers':>12} {'ratio':>6}")
    for clock in Seconds._fields:
        rate, baseline = (
            count / min(getattr(run, clock) for run in runs) for runs in (ours, theirs)
        )
        print(f"{clock + ' time':<16} {rate:12.2f} {baseline:12.2f} {rate / baseline:6.2f}")


if __name__ == "__main__":
    main()
