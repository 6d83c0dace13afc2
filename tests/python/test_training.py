"""The guide's path with the real tools: export, TRL, lm-evaluation-harness and score."""

import json
import subprocess
import sys
from pathlib import Path

import binary
import pytest
from datasets import load_dataset
from transformers import AutoTokenizer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

pytestmark = binary.needs_binary


def run_tool(folder, name, arguments):
    """Runs a command that is installed beside this Python, as the guide does."""
    command = [Path(sys.executable).with_name(name), *arguments.split()]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr[-4000:]


def card_command(export, start):
    """The arguments of the first command on an export's card that starts so."""
    card = (export / "README.md").read_text().replace("\\\n", "")
    [line, *_] = [line for line in card.splitlines() if line.startswith(start)]
    return line.split(maxsplit=1)[1].replace("path/to/this/folder", export.name)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    dataset = binary.build(folder, "--sample", "--only", "qna")
    flags = ["--tokenizer", MODEL, "--prompt-tokens", "96", "--completion-tokens", "16"]
    binary.run("export", dataset, folder / "bench", *flags, "--per-repo", "4")
    binary.run("export", dataset, folder / "chat", *flags, "--per-repo", "2", "--style", "chat")
    return folder


def tune(folder, export):
    run_tool(
        folder,
        "trl",
        card_command(folder / export, "trl sft").replace("MODEL", MODEL)
        + " --max_steps 3 --per_device_train_batch_size 2 --logging_steps 1 --use_cpu"
        # Many processors have no bfloat16, and emulating it is several times slower.
        " --report_to none --dtype float32 --bf16 false",
    )
    state = json.loads((folder / "tuned/checkpoint-3/trainer_state.json").read_text())
    losses = [entry["loss"] for entry in state["log_history"] if "loss" in entry]
    # The loss is zero if no token of a completion reached the trainer.
    assert len(losses) == 3 and all(0 < loss < 20 for loss in losses)


def test_a_chat_model_goes_through_the_commands_on_the_card(folder):
    tune(folder, "chat")
    command = card_command(folder / "chat", "lm_eval").replace("MODEL", "tuned")
    run_tool(folder, "lm_eval", command.replace("results", "replies") + " --device cpu")
    scores = json.loads(binary.run("score", folder / "chat", folder / "replies", "--json").stdout)
    suite = scores["runs"][0]["suites"]["cr_test"]
    assert suite["rows"] >= 2 and suite["missing"] == 0
    [note] = scores["notes"]
    assert "were read as replies" in note
    [samples] = (folder / "replies").rglob("samples_*.jsonl")
    assert "<|im_start|>user" in samples.read_text()


def test_the_splits_load_and_their_tokens_line_up(folder):
    splits = load_dataset(str(folder / "bench"), cache_dir=str(folder / "datasets"))
    assert list(splits) == ["train", "ir_val", "ir_test", "cr_val", "cr_test"]
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    aligned = []
    for row in splits["train"]:
        prompt = tokenizer.encode(row["prompt"])
        assert len(prompt) <= 96
        whole = tokenizer.encode(row["prompt"] + row["completion"])
        aligned.append(whole[: len(prompt)] == prompt)
    assert sum(aligned) >= 0.95 * len(aligned) > 0


def test_a_tuned_model_goes_through_the_harness_to_a_score(folder):
    tune(folder, "bench")
    run_tool(
        folder,
        "lm_eval",
        "--model hf --model_args pretrained=tuned --device cpu --include_path bench/lm_eval"
        " --tasks repoquarry_cr_val,repoquarry_cr_test --log_samples --output_path results",
    )
    rows_file = folder / "rows.jsonl"
    run = binary.run("score", folder / "bench", folder / "results", "--json", "--rows", rows_file)
    suites = json.loads(run.stdout)["runs"][0]["suites"]
    assert set(suites) == {"cr_val", "cr_test"}
    assert all(suite["rows"] >= 4 and suite["missing"] == 0 for suite in suites.values())
    assert max(suite["edit_similarity"]["mean"] for suite in suites.values()) > 0

    # Whatever the harness's rough figure accepts, ours accepts too.
    ours = {row["id"]: row["exact_match"] for row in map(json.loads, rows_file.open())}
    files = (folder / "results").rglob("samples_*.jsonl")
    samples = [json.loads(line) for file in files for line in file.open()]
    assert len(samples) == len(ours)
    assert all(sample["plain_text_match"] <= ours[sample["doc"]["id"]] for sample in samples)
