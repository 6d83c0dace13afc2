"""A reference implementation of the embeddings with transformers, and small models for tests."""

import argparse
import inspect
import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
from tokenizers.trainers import BpeTrainer

Vector = NDArray[np.float32]

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
EXAMPLE_VARIABLE = "REPOQUARRY_EMBED_EXAMPLE"
QWEN_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


class Windows(NamedTuple):
    tokens: int
    overlap: int
    min_tokens: int


DIFF = Windows(512, 64, 16)
FILE = Windows(2048, 256, 8)


class Reference:
    """Embeds with transformers, in padded batches with an attention mask."""

    def __init__(self, folder: Path, batch_size: int = 4) -> None:
        self.batch_size = batch_size
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
        self.model: Any = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32)
        config = self.model.config
        self.width: int = config.hidden_size
        reserved = config.pad_token_id + 1 if "roberta" in config.model_type else 0
        self.context: int = config.max_position_embeddings - reserved

    def diff(self, text: str, windows: Windows = DIFF) -> Vector:
        """The maximum over the text's windows followed by their mean, or zeros if it has none."""
        vectors = self.embed(self.cut(text, windows), windows)
        if len(vectors) == 0:
            return np.zeros(2 * self.width, np.float32)
        return np.concatenate([vectors.max(axis=0), vectors.mean(axis=0)])

    def file(self, text: str, windows: Windows = FILE) -> Vector | None:
        """The mean over the text's windows, or None if it has none."""
        vectors = self.embed(self.cut(text, windows), windows)
        return np.asarray(vectors.mean(axis=0)) if len(vectors) else None

    def repository(self, texts: Sequence[str], windows: Windows = FILE) -> Vector:
        """The mean over the files followed by their maximum, normalised; zeros for no files."""
        files = [vector for text in texts if (vector := self.file(text, windows)) is not None]
        if not files:
            return np.zeros(2 * self.width, np.float32)
        state = np.concatenate([np.mean(files, axis=0), np.max(files, axis=0)])
        return np.asarray(state / np.linalg.norm(state), np.float32)

    def cut(self, text: str, windows: Windows) -> list[str]:
        """Cuts a text into windows of tokens, and returns each decoded to text again."""
        size = min(windows.tokens, self.context)
        overlap = windows.overlap * size // windows.tokens
        ids = self.tokenizer.encode(text, add_special_tokens=False, verbose=False)
        texts = []
        for start in range(0, len(ids), size - overlap):
            window = ids[start : start + size]
            if len(window) >= min(windows.min_tokens, size):
                texts.append(self.tokenizer.decode(window, skip_special_tokens=True))
            if start + size >= len(ids):
                break
        return texts

    @torch.inference_mode()
    def embed(self, texts: Sequence[str], windows: Windows) -> Vector:
        """A row for each window's text: the mean of its last hidden states."""
        rows = [torch.empty(0, self.width)]
        for start in range(0, len(texts), self.batch_size):
            batch = self.tokenizer(
                list(texts[start : start + self.batch_size]),
                padding=True,
                padding_side="right",
                truncation=True,
                max_length=min(windows.tokens, self.context),
                return_tensors="pt",
            )
            mask = batch["attention_mask"].unsqueeze(-1)
            states = self.model(**batch, use_cache=False).last_hidden_state
            rows.append((states * mask).sum(dim=1) / mask.sum(dim=1))
        return np.asarray(torch.cat(rows).numpy(), np.float32)


def run_example(
    folder: Path, kind: str, texts: Sequence[str], windows: Sequence[int] = (), threads: int = 2
) -> dict[str, Any]:
    """What the crate's `embed_texts` example prints for `kind`, "diffs" or "files"."""
    output = subprocess.run(
        [os.environ[EXAMPLE_VARIABLE], str(folder), kind, *map(str, windows)],
        input=json.dumps(list(texts)),
        env={**os.environ, "RAYON_NUM_THREADS": str(threads)},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return dict(json.loads(output.stdout))


def cosine(left: Any, right: Any) -> float:
    left, right = np.asarray(left, np.float64), np.asarray(right, np.float64)
    return float(left @ right / (np.linalg.norm(left) * np.linalg.norm(right)))


def download(name: str = MINILM) -> Path:
    """Downloads a model from the hub, and returns its folder."""
    files = ["config.json", "tokenizer*.json", "special_tokens_map.json", "model.safetensors"]
    return Path(snapshot_download(name, allow_patterns=files))


def tiny_qwen3(folder: Path, prefixed: bool, **settings: Any) -> Path:
    """Saves a Qwen3 with random bfloat16 weights, whose names start with `model.` if `prefixed`.

    Like Qwen3-Embedding, it shares keys between heads, has heads wider than its width over their
    number, and ends each input with `<|endoftext|>`. `settings` override its configuration.
    """
    end = "<|endoftext|>"
    tokenizer = _train_tokenizer([end])
    tokenizer.post_processor = processors.TemplateProcessing(
        single=f"$A {end}", special_tokens=[(end, 0)]
    )
    _save_tokenizer(folder, tokenizer, pad_token=end, eos_token=end)
    defaults: dict[str, Any] = {
        "vocab_size": tokenizer.get_vocab_size(),
        "hidden_size": 64,
        "intermediate_size": 160,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "head_dim": 32,
        "rope_parameters": {"rope_type": "default", "rope_theta": 1e6},
    }
    config = transformers.Qwen3Config(**(defaults | settings))
    model: Any = _randomise(transformers.Qwen3ForCausalLM(config)).to(torch.bfloat16)
    (model if prefixed else model.model).save_pretrained(folder)
    return folder


def tiny_roberta(folder: Path, model_type: str) -> Path:
    """Saves a "roberta" or "xlm-roberta" with random weights, in shards, with 128 positions."""
    tokenizer = _train_tokenizer(["<s>", "<pad>", "</s>"])
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    _save_tokenizer(folder, tokenizer, bos_token="<s>", pad_token="<pad>", eos_token="</s>")
    config = transformers.AutoConfig.for_model(
        model_type,
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=48,
        intermediate_size=100,
        num_hidden_layers=2,
        num_attention_heads=4,
        max_position_embeddings=130,
        type_vocab_size=1,
        layer_norm_eps=1e-5,
    )
    factory: Any = transformers.AutoModelForMaskedLM
    _randomise(factory.from_config(config)).save_pretrained(folder, max_shard_size="100KB")
    return folder


def _train_tokenizer(special_tokens: list[str]) -> Tokenizer:
    """A byte-level BPE that normalises and splits words as Qwen's does."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(QWEN_WORDS), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    tokenizer.decoder = decoders.ByteLevel()
    trainer = BpeTrainer(
        vocab_size=1000,
        special_tokens=special_tokens,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([inspect.getsource(argparse)], trainer)
    return tokenizer


def _save_tokenizer(folder: Path, tokenizer: Tokenizer, **special_tokens: str) -> None:
    wrapper: Any = transformers.PreTrainedTokenizerFast
    wrapper(tokenizer_object=tokenizer, **special_tokens).save_pretrained(folder)


@torch.no_grad()
def _randomise(model: Any) -> Any:
    """Randomises every weight, because transformers' initial ones and zeros would hide bugs."""
    generator = torch.Generator().manual_seed(0)
    for name, weight in model.named_parameters():
        if weight.dim() == 2:
            weight.normal_(0, weight.shape[1] ** -0.5, generator=generator)
        else:
            weight.normal_(1 if name.endswith("weight") else 0, 0.3, generator=generator)
    return model
