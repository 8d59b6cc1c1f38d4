"""Runs a transformer that reads two texts together: a cross-encoder, an extractive reader or an entailment model."""

import json
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from brain_components.cancelling import check_cancelled
from brain_components.errors import ModelUnavailableError
from brain_components.inference.engines import check_runtime
from brain_components.inference.model_files import cached_folder, model_folder
from brain_components.inference.onnx_files import build_if_missing, damaged_folder, onnx_path, weight_files

#: Where sentence-transformers' cross-encoders keep their quantized export. It runs on any processor.
PUBLISHED_FILE = "onnx/model_quint8_avx2.onnx"

_FILES = ("config.json", "tokenizer.json")
_MOST_TOKENS = 512
# Far more than fit in `_MOST_TOKENS`. The tokenizer would read all of a text before it cuts it.
_MOST_CHARACTERS = 6000
_MAX_THREADS = 4
# One for all models, since the allocator keeps the freed memory of each thread apart.
_pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS), "pair-model")
_loading = threading.Lock()
_loaded: dict[tuple[Path, str | None], "PairModel"] = {}


@dataclass(frozen=True)
class Prediction:
    #: Each of the model's outputs by name, without the batch dimension.
    outputs: dict[str, NDArray[np.float32]]
    #: For each token of the second text, by its position: where it starts and ends in that text.
    offsets: dict[int, tuple[int, int]]


def fetch_pair_model(model: str, model_file: str | None, purpose: str) -> Path:
    """The folder of its files, which are downloaded if need be."""
    return model_folder(model, _FILES, weight_files(model_file), purpose, "ask again")


def is_downloaded(model: str, model_file: str | None) -> bool:
    return any(cached_folder(model, [*_FILES, file]) for file in weight_files(model_file))


def load_pair_model(model: str, model_file: str | None, purpose: str, outputs: Sequence[str]) -> "PairModel":
    """`model_file` is used if the model has it. Otherwise one is built from the checkpoint, once.

    A process loads each model once. Raises `ModelUnavailableError`, also if the model lacks one of `outputs`.
    """
    with _loading:
        folder = fetch_pair_model(model, model_file, purpose)
        if (folder, model_file) not in _loaded:
            file = onnx_path(folder, model_file)
            try:
                build_if_missing(folder, file)
                _loaded[folder, model_file] = PairModel(folder, file)
            except Exception as error:
                check_runtime(error)
                raise ModelUnavailableError(
                    f"The {purpose} {model} cannot be loaded ({' '.join(str(error).split())[:160]}). "
                    f"If its files are damaged, replace or delete {damaged_folder(folder, file)}."
                ) from error
        if not set(outputs) <= set(_loaded[folder, model_file].outputs):
            raise ModelUnavailableError(
                f"{model} is no {purpose}: it does not give {' and '.join(outputs)}. Name another."
            )
        return _loaded[folder, model_file]


def unload() -> None:
    with _loading:
        _loaded.clear()


class PairModel:
    """Runs one pair a call, on one core each. In a batch, a quantized model's result would depend on its neighbours."""

    def __init__(self, folder: Path, file: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        labels = json.loads((folder / "config.json").read_bytes()).get("id2label") or {}
        #: The position of each class among the `logits`.
        self.labels = {str(name).lower(): int(number) for number, name in labels.items()}
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        # Otherwise "</s>" in a note would be read as the end of the text.
        self._tokenizer.encode_special_tokens = True
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # An arena would keep the memory of the longest input for good.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
        self._inputs = [one.name for one in self._session.get_inputs()]
        self.outputs = [one.name for one in self._session.get_outputs()]

    def predict(self, pairs: Sequence[tuple[str, str]]) -> list[Prediction]:
        check_cancelled()
        return list(_pool.map(self._predict, pairs))

    def _predict(self, pair: tuple[str, str]) -> Prediction:
        encoding = self._tokenizer.encode(pair[0][:_MOST_CHARACTERS], pair[1][:_MOST_CHARACTERS])
        given: dict[str, Any] = {"input_ids": encoding.ids, "token_type_ids": encoding.type_ids}
        given["attention_mask"] = encoding.attention_mask
        results = self._session.run(None, {name: np.array([given[name]], dtype=np.int64) for name in self._inputs})
        places = enumerate(zip(encoding.sequence_ids, encoding.offsets, strict=True))
        return Prediction(
            {name: result[0] for name, result in zip(self.outputs, results, strict=True)},
            {position: offsets for position, (sequence, offsets) in places if sequence == 1},
        )
