"""Fills the built-in store with generated chunks, then searches it through the search graph in a new process.

    python scripts/million_chunks.py [--chunks 1000000] [--vectors INDEXED_HOME]

The text is `brain eval scale`'s. Nothing is embedded, and there are no files and no catalog entries. The vectors are
random; with --vectors, each is a mix of three from that brain, and so they lie close together as real ones do. Recall
is the share of the true nearest 10 and 100 that the store finds, for 30 queries that are made in the same way.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from haystack.document_stores.types import DuplicatePolicy

from brain import Brain
from brain_components.chunk import Chunk, changed
from brain_components.embedders.bm25 import Bm25DocumentEncoder
from brain_components.stores.edge import EdgeDocumentStore
from brain_evals.processes import Cost, measure
from brain_evals.scale import made_up_notes

BATCH, QUERIES, OPTIMIZE_EVERY = 1000, 30, 50_000
SEARCH = """
import sys
from brain import Brain
assert Brain().pipelines.graph("search").run({"query": sys.argv[1]}).gather("documents")
"""


def vectors(like: np.ndarray | None, chance: np.random.Generator, count: int) -> np.ndarray:
    if like is None:
        made = chance.standard_normal((count, 384), np.float32)
    else:
        made = np.einsum(
            "ni,nid->nd", chance.dirichlet([1, 1, 1], count), like[chance.integers(len(like), size=(count, 3))]
        )
    return (made / np.linalg.norm(made, axis=1, keepdims=True)).astype(np.float32)


def chunks(count: int) -> Iterator[list[Chunk]]:
    """Encoding is the slow part, so 50,000 different texts are used over and over."""
    sections = [text for _, own in made_up_notes(min(count, 50_000))[0] for text in own]
    encoded = Bm25DocumentEncoder().run([Chunk(id=str(n), content=text) for n, text in enumerate(sections)])[
        "documents"
    ]
    for first in range(0, count, BATCH):
        numbers = range(first, min(count, first + BATCH))
        yield [changed(encoded[n % len(encoded)], id=str(n), meta={"document_id": str(n // 5)}) for n in numbers]


def fill(store: EdgeDocumentStore, count: int, like: np.ndarray | None) -> None:
    chance = np.random.default_rng(0)
    queries, scores = vectors(like, chance, QUERIES), []
    began = time.perf_counter()
    for number, batch in enumerate(chunks(count), 1):
        made = vectors(like, chance, len(batch))
        scores.append(queries @ made.T)
        store.write_documents(
            [changed(one, embedding=v) for one, v in zip(batch, made.tolist(), strict=True)], DuplicatePolicy.OVERWRITE
        )
        if number * BATCH % OPTIMIZE_EVERY == 0:
            store.optimize()
    store.optimize()
    print(f"{count:,} chunks written in {time.perf_counter() - began:.0f} s", flush=True)
    nearest = np.argsort(-np.hstack(scores), axis=1)[:, :100]
    found = [{int(one.id) for one in store.search(query.tolist(), None)} for query in queries]
    for depth in (10, 100):
        recall = np.mean(
            [len(own.intersection(true[:depth])) / depth for own, true in zip(found, nearest, strict=True)]
        )
        print(f"Recall of the nearest {depth}: {recall:.3f}")
    store.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--chunks", type=int, default=1_000_000)
    parser.add_argument("--vectors", type=Path)
    parser.add_argument("--fill", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.fill:
        real = EdgeDocumentStore(options.vectors / "index").filter_documents() if options.vectors else None
        like = np.array([one.embedding for one in real]) if real else None
        fill(EdgeDocumentStore(options.fill), options.chunks, like)
        return
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        # In a process of its own, as a child's peak memory begins at its parent's size.
        filling = [sys.executable, __file__, *sys.argv[1:], "--fill", str(Brain(home).settings.index_folder)]
        subprocess.run(filling, check=True)
        Path(folder, "search_graph.py").write_text(SEARCH, encoding="utf-8")
        os.chdir(folder)
        cost = Cost.typical([measure(home, "search_graph", query) for query in made_up_notes(0)[1][:5]])
        size = sum(file.stat().st_size for file in home.rglob("*")) / 1e9
        print(f"A cold hybrid search: {cost.seconds:.2f} s, {cost.megabytes} MB. The index's files: {size:.1f} GB")


if __name__ == "__main__":
    main()
