"""ollama-haystack's embedders, with a prefix for queries and errors that say what to do."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from haystack import Document, component
from haystack_integrations.components.embedders.ollama import OllamaDocumentEmbedder, OllamaTextEmbedder
from ollama import Client, ResponseError

from brain_components.embedders.refusals import TextRefusedError
from brain_components.errors import ModelUnavailableError
from brain_components.privacy import is_on_this_machine

_URL = "http://127.0.0.1:11434"
# Ollama answers so to a text that is too long or that its model fails on, and 500 also to a model that does not load.
_REFUSING = (400, 413, 422, 500)


@contextmanager
def _connected(stock: Any) -> Iterator[Any]:
    # A proxy from the environment must not be sent what was meant for this machine.
    stock._client = Client(host=stock.url, timeout=stock.timeout, trust_env=not is_on_this_machine(stock.url))
    try:
        yield stock
    except (ResponseError, ConnectionError, httpx.HTTPError) as error:
        reason = " ".join(str(error).split())[:120]
        problem = f"Ollama at {stock.url} cannot embed with {stock.model} ({reason})."
        if isinstance(error, ResponseError) and error.status_code in _REFUSING:
            raise TextRefusedError(f"{problem} Its log says more.", f"Ollama says: {reason}") from error
        raise ModelUnavailableError(f"{problem} Start it, and run `ollama pull {stock.model}`.") from error
    finally:
        stock.close()


@component
class OllamaPrefixDocumentEmbedder:
    """Embeds documents with a model in Ollama. The default prefix is the one that nomic-embed-text was trained with.

    ```python
    OllamaPrefixDocumentEmbedder().run(documents=[Document(content="Four tyres cost 640 euros.")])["documents"]
    ```
    """

    def __init__(
        self, model: str = "nomic-embed-text", url: str = _URL, prefix: str = "search_document: ", timeout: int = 300
    ) -> None:
        self.model = model
        self.url = url
        self.prefix = prefix
        self.timeout = timeout

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document]) -> dict[str, list[Document]]:
        stock = OllamaDocumentEmbedder(self.model, self.url, None, self.timeout, prefix=self.prefix, progress_bar=False)
        with _connected(stock) as connected:
            return {"documents": connected.run(documents)["documents"]}


@component
class OllamaPrefixTextEmbedder:
    """Embeds a query to match `OllamaPrefixDocumentEmbedder`'s documents. The stock text embedder takes no prefix.

    ```python
    OllamaPrefixTextEmbedder().run(text="What do tyres cost?")["embedding"]
    ```
    """

    def __init__(
        self, model: str = "nomic-embed-text", url: str = _URL, prefix: str = "search_query: ", timeout: int = 120
    ) -> None:
        self.model = model
        self.url = url
        self.prefix = prefix
        self.timeout = timeout

    @component.output_types(embedding=list[float])
    def run(self, text: str) -> dict[str, list[float]]:
        with _connected(OllamaTextEmbedder(self.model, self.url, timeout=self.timeout)) as stock:
            return {"embedding": list(stock.run(self.prefix + text)["embedding"])}
