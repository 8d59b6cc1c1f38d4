"""The embedders: any ONNX sentence model from Hugging Face or a folder, or one built from its checkpoint."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from haystack import Document, component

from brain_components.inference import engines
from brain_components.inference.model_files import DEFAULT_MODEL
from brain_components.parameters import check_choice, check_count

DEFAULT_FILE = "onnx/model_quantized.onnx"
_MAX_THREADS = 8


class _Model:
    """Embeds one text a call. In a batch, a quantized model's vector would depend on its neighbours."""

    def __init__(self, engine: str, model: str, model_file: str | None, pooling: str) -> None:
        check_choice("engine", engine, engines.ENGINES)
        check_choice("pooling", pooling, ("mean", "cls"))
        self._arguments = engine, model, model_file, pooling
        self._embed: engines.Embed | None = None

    def load(self) -> engines.Embed:
        self._embed = self._embed or engines.load(*self._arguments)
        return self._embed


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
        model_file: str | None = DEFAULT_FILE,
        pooling: str = "mean",
        prefix: str = "",
        meta_fields_to_embed: list[str] | None = None,
        threads: int | None = None,
        lazy_load: bool = False,
        engine: str = "fastembed",
    ) -> None:
        """With `lazy_load`, the first text loads the model and `warm_up` does not, so keyword runs never need it.

        The `engine` "onnxruntime" goes below fastembed: it gives the same vectors, and starts sooner. With a null
        `model_file`, an 8-bit one is built from the model's checkpoint, once, and run by that engine.
        """
        if threads is not None:
            check_count("threads", threads)
        self.model = model
        self.model_file = model_file
        self.pooling = pooling
        self.prefix = prefix
        self.meta_fields_to_embed = meta_fields_to_embed
        self.threads = threads
        self.lazy_load = lazy_load
        self.engine = engine
        self._model = _Model(engine, model, model_file, pooling)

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
        embed = self._model.load()
        pool = ThreadPoolExecutor(self.threads or min(os.cpu_count() or 1, _MAX_THREADS))
        try:
            return list(pool.map(embed, texts))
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
        model_file: str | None = DEFAULT_FILE,
        pooling: str = "mean",
        prefix: str = "",
        lazy_load: bool = False,
        engine: str = "fastembed",
    ) -> None:
        self.model = model
        self.model_file = model_file
        self.pooling = pooling
        self.prefix = prefix
        self.lazy_load = lazy_load
        self.engine = engine
        self._model = _Model(engine, model, model_file, pooling)

    def warm_up(self) -> None:
        if not self.lazy_load:
            self._model.load()

    @component.output_types(embedding=list[float])
    def run(self, text: str) -> dict[str, list[float]]:
        return {"embedding": self._model.load()(self.prefix + text)}
