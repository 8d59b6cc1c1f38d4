"""The default embedder: fastembed-haystack, with any ONNX sentence model from Hugging Face or a folder."""

import json
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from haystack import Document, component

from brain_components.errors import ModelUnavailableError
from brain_components.model_files import DEFAULT_MODEL, model_folder
from brain_components.parameters import check_choice, check_count

DEFAULT_FILE = "onnx/model_quantized.onnx"
_MAX_THREADS = 8
_loading = threading.Lock()


def needed_files(model_file: str) -> list[str]:
    return ["config.json", "tokenizer.json", "tokenizer_config.json", model_file]


class _Model:
    """Embeds one text a call, on one core. In a batch, a quantized model's vector would depend on its neighbours."""

    def __init__(self, model: str, model_file: str, pooling: str) -> None:
        check_choice("pooling", pooling, ("mean", "cls"))
        self._model, self._file, self._pooling = model, model_file, pooling
        self._stock: Any = None

    def load(self) -> None:
        with _loading:
            if self._stock is None:
                self._stock = self._stock_embedder()

    def embed(self, text: str) -> list[float]:
        return [*self._stock.run(text)["embedding"]]

    def _stock_embedder(self) -> Any:
        folder = model_folder(self._model, needed_files(self._file))

        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
        from haystack_integrations.components.embedders.fastembed import FastembedTextEmbedder

        # fastembed runs only the models that it lists, and refuses to list one twice.
        name = f"brain:{self._model}:{self._file}:{self._pooling}"
        stock = FastembedTextEmbedder(
            name, str(folder), threads=1, progress_bar=False, model_kwargs={"specific_model_path": str(folder)}
        )
        try:
            if all(listed["model"] != name for listed in TextEmbedding.list_supported_models()):
                size = json.loads((folder / "config.json").read_bytes()).get("hidden_size", 0)
                pooling = PoolingType[self._pooling.upper()]
                TextEmbedding.add_custom_model(name, pooling, True, ModelSource(hf=self._model), size, self._file)
            stock.warm_up()
        except Exception as error:
            raise ModelUnavailableError(
                f"The embedding model {self._model} cannot be loaded ({str(error)[:120]}). "
                f"Its files may be damaged: replace or delete {folder}, then run `brain index`."
            ) from error
        return stock


@component
class OnnxDocumentEmbedder:
    """Embeds documents on the CPU, without PyTorch. The model is downloaded once, to the Hugging Face cache.

    ```python
    OnnxDocumentEmbedder().run(documents=[Document(content="Four tyres cost 640 euros.")])["documents"][0].embedding
    ```
    """

    def __init__(
        self,
        model: str = DEFAULT_MODEL,
        model_file: str = DEFAULT_FILE,
        pooling: str = "mean",
        prefix: str = "",
        meta_fields_to_embed: list[str] | None = None,
        threads: int | None = None,
        lazy_load: bool = False,
    ) -> None:
        """With `lazy_load`, the first text loads the model and `warm_up` does not, so keyword runs never need it."""
        if threads is not None:
            check_count("threads", threads)
        self.model = model
        self.model_file = model_file
        self.pooling = pooling
        self.prefix = prefix
        self.meta_fields_to_embed = meta_fields_to_embed
        self.threads = threads
        self.lazy_load = lazy_load
        self._model = _Model(model, model_file, pooling)

    def warm_up(self) -> None:
        if not self.lazy_load:
            self._model.load()

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document]) -> dict[str, list[Document]]:
        vectors = self._embed([self._text(document) for document in documents]) if documents else []
        return {"documents": [replace(d, embedding=vector) for d, vector in zip(documents, vectors, strict=True)]}

    def _text(self, document: Document) -> str:
        fields = [str(document.meta[key]) for key in self.meta_fields_to_embed or () if document.meta.get(key)]
        return self.prefix + "\n".join([*fields, document.content or ""])

    def _embed(self, texts: Sequence[str]) -> list[list[float]]:
        self._model.load()
        pool = ThreadPoolExecutor(self.threads or min(os.cpu_count() or 1, _MAX_THREADS))
        try:
            return list(pool.map(self._model.embed, texts))
        finally:
            pool.shutdown(cancel_futures=True)


@component
class OnnxTextEmbedder:
    """Embeds a query to match `OnnxDocumentEmbedder`'s documents, whose parameters it shares.

    ```python
    OnnxTextEmbedder().run(text="What do tyres cost?")["embedding"]
    ```
    """

    def __init__(
        self,
        model: str = DEFAULT_MODEL,
        model_file: str = DEFAULT_FILE,
        pooling: str = "mean",
        prefix: str = "",
        lazy_load: bool = False,
    ) -> None:
        self.model = model
        self.model_file = model_file
        self.pooling = pooling
        self.prefix = prefix
        self.lazy_load = lazy_load
        self._model = _Model(model, model_file, pooling)

    def warm_up(self) -> None:
        if not self.lazy_load:
            self._model.load()

    @component.output_types(embedding=list[float])
    def run(self, text: str) -> dict[str, list[float]]:
        self._model.load()
        return {"embedding": self._model.embed(self.prefix + text)}
