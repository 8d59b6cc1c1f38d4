"""Two ways to run one ONNX sentence model. They give the same vectors, one text a call, on one core."""

import json
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from brain_components.errors import ModelUnavailableError
from brain_components.inference.model_files import model_folder
from brain_components.inference.onnx_files import (
    LAST_TOKENS,
    MOST_POSITIONS,
    build_if_missing,
    damaged_folder,
    onnx_path,
    weight_files,
)

Embed = Callable[[str], list[float]]

ENGINES = ("fastembed", "onnxruntime")
_MOST_TOKENS = 512
_loading = threading.Lock()
_loaded: dict[tuple[str, Path, str | None, str], Embed] = {}


def needed_files(model_file: str | None) -> list[str]:
    return ["config.json", "tokenizer.json", "tokenizer_config.json", weight_files(model_file)[0]]


def load(engine: str, model: str, model_file: str | None, pooling: str) -> Embed:
    """The model as a function. A process loads each once. Without `model_file`, one is built from the checkpoint."""
    with _loading:
        folder = model_folder(model, needed_files(model_file))
        if (key := (engine, folder, model_file, pooling)) not in _loaded:
            file = onnx_path(folder, model_file)
            try:
                if engine == "fastembed" and model_file:
                    _loaded[key] = _fastembed(folder, model_file, pooling)
                else:
                    build_if_missing(folder, file)
                    _loaded[key] = _onnxruntime(folder, file, pooling)
            except Exception as error:
                check_runtime(error)
                raise ModelUnavailableError(
                    f"The embedding model {model} cannot be loaded ({str(error)[:120]}). Its files may be damaged: "
                    f"replace or delete {damaged_folder(folder, file)}, then run `brain index`."
                ) from error
        return _loaded[key]


def unload() -> None:
    """A model's memory is freed once the components that have used it are gone too."""
    with _loading:
        _loaded.clear()


def check_runtime(error: Exception) -> None:
    """Raise if a model failed to load only because Windows lacks what onnxruntime needs and does not bring."""
    if isinstance(error, ImportError) and "DLL load failed" in str(error):
        raise ModelUnavailableError(
            "No model can run, because onnxruntime needs the Microsoft Visual C++ Redistributable. Install it from "
            "https://aka.ms/vs/17/release/vc_redist.x64.exe."
        ) from error


def _fastembed(folder: Path, model_file: str, pooling: str) -> Embed:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from haystack_integrations.components.embedders.fastembed import FastembedTextEmbedder

    # fastembed runs only the models that it lists, and refuses to list one twice.
    name = f"brain:{folder}:{model_file}:{pooling}"
    if all(listed["model"] != name for listed in TextEmbedding.list_supported_models()):
        size = json.loads((folder / "config.json").read_bytes()).get("hidden_size", 0)
        TextEmbedding.add_custom_model(name, PoolingType[pooling.upper()], True, ModelSource(hf=name), size, model_file)
    stock = FastembedTextEmbedder(
        name, str(folder), threads=1, progress_bar=False, model_kwargs={"specific_model_path": str(folder)}
    )
    stock.warm_up()
    return lambda text: [*stock.run(text)["embedding"]]


def _onnxruntime(folder: Path, file: Path, pooling: str) -> Embed:
    """Spares a search the import of fastembed, which is a sixth of its time."""
    import numpy as np
    import onnxruntime
    from tokenizers import Tokenizer

    longest = json.loads((folder / "tokenizer_config.json").read_bytes()).get("model_max_length") or _MOST_TOKENS
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    with ThreadPoolExecutor(1) as beside:
        starting = beside.submit(onnxruntime.InferenceSession, file, options, providers=["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    session = starting.result()
    tokenizer.no_padding()
    tokenizer.enable_truncation(min(int(longest), MOST_POSITIONS) if longest < 100_000 else _MOST_TOKENS)
    names = [given.name for given in session.get_inputs()]

    def embed(text: str) -> list[float]:
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        inputs[LAST_TOKENS] = np.array([[ids.size if pooling == "mean" else 1]], dtype=np.int64)
        states = np.atleast_2d(session.run(None, {name: inputs[name] for name in names})[0][0])
        vector = states.mean(axis=0, dtype=np.float64) if pooling == "mean" else states[0]
        return [*(vector / max(float(np.linalg.norm(vector)), 1e-12)).tolist()]

    return embed
