"""The stock Haystack recipe that `brain eval speed` measures against.

python -m brain_evals.baseline index STORE FOLDER
python -m brain_evals.baseline search STORE QUERY
"""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from brain_components.inference.model_files import cached_folder

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def main(action: str, path: str, argument: str) -> None:
    from haystack import Document, Pipeline

    embedders: Any = import_module("haystack_integrations.components.embedders.sentence_transformers")
    stores: Any = import_module("haystack_integrations.document_stores.qdrant")
    store = stores.QdrantDocumentStore(path=path, embedding_dim=384, progress_bar=False)
    # From its folder, so that the baseline is not charged for asking huggingface.co about it.
    model = str(cached_folder(MODEL, ["model.safetensors", "modules.json", "tokenizer.json"]) or MODEL)
    pipeline = Pipeline()
    if action == "index":
        from haystack.components.preprocessors.document_splitter import DocumentSplitter
        from haystack.components.writers.document_writer import DocumentWriter

        files = sorted(Path(argument).rglob("*.md"))
        documents = [Document(content=f.read_text("utf-8", "replace"), meta={"file_path": str(f)}) for f in files]
        pipeline.add_component("splitter", DocumentSplitter(split_by="word", split_length=200))
        pipeline.add_component(
            "embedder", embedders.SentenceTransformersDocumentEmbedder(model=model, progress_bar=False)
        )
        pipeline.add_component("writer", DocumentWriter(store))
        pipeline.connect("splitter", "embedder")
        pipeline.connect("embedder", "writer")
        print(pipeline.run({"documents": documents})["writer"]["documents_written"])
    else:
        retrievers: Any = import_module("haystack_integrations.components.retrievers.qdrant")
        pipeline.add_component("embedder", embedders.SentenceTransformersTextEmbedder(model=model, progress_bar=False))
        pipeline.add_component("retriever", retrievers.QdrantEmbeddingRetriever(store))
        pipeline.connect("embedder.embedding", "retriever.query_embedding")
        for document in pipeline.run({"text": argument})["retriever"]["documents"]:
            print(document.meta["file_path"])
    store.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
