"""Indexing and search on a generated corpus of a given size. The vectors are random, so no time goes to embedding."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from brain import Brain, Progress
from brain.batches import batches
from brain.catalog import Catalog
from brain.catalog.index_state import Vectors
from brain.events import OnProgress
from brain.pipelines.definition import fingerprint
from brain.settings import Settings
from brain_evals.processes import Cost, measure, served
from brain_evals.speed import save_to_found, searches

_CHUNKS_PER_NOTE = 5
_WORDS_PER_CHUNK = 70
_VOCABULARY = 60_000
_DIMENSIONS = 384


def measure_scale(chunks: int, on_progress: OnProgress = lambda _: None, swaps: Sequence[str] = ()) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, ExitStack() as cleanup:
        notes, home = Path(name, "notes"), Path(name, "home")
        queries = write_corpus(notes, chunks)
        costs = {}
        # The made-up words are not English, and another embedder would not use the invented vectors.
        measure(home, "brain", "pipelines", "use", "--off", "multilingual")
        if swaps:
            measure(home, "brain", "pipelines", "use", *swaps)
            cleanup.callback(_empty_store, home)

        def note(task: str, cost: Cost) -> None:
            costs[task] = cost
            on_progress(Progress(f"Measuring {chunks:,} chunks", len(costs), 6, "steps"))

        note("index keywords", measure(home, "brain", "index", notes, "--keyword-only"))
        invent_vectors(home)
        note("write vectors", measure(home, "brain", "index"))
        note("index, nothing changed", Cost.typical([measure(home, "brain", "index") for _ in range(3)]))
        note("search, cold", searches(home, queries[:5]))
        with served(home):
            saving = save_to_found(home, notes)
            note("search, served", searches(home, queries))
            note("saved note is found", saving)
    return costs


def write_corpus(folder: Path, chunks: int) -> Sequence[str]:
    """Returns queries."""
    notes, queries = made_up_notes(chunks)
    for number, (title, sections) in enumerate(notes):
        file = folder / f"folder{number // 500}" / f"note{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n\n".join([f"# {title}", *sections]), encoding="utf-8")
    return queries


def made_up_notes(chunks: int) -> tuple[Iterator[tuple[str, list[str]]], Sequence[str]]:
    """Titles and sections of made-up words with Zipf's frequencies, and queries that mix common and rare ones."""
    random = np.random.default_rng(0)
    syllables = [consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in "aeiou"]
    # Frequent words are short, as in a real language.
    words = np.array(["".join(syllables[digit] for digit in _digits(n, len(syllables))) for n in range(_VOCABULARY)])
    limits = np.cumsum(1 / np.arange(1, _VOCABULARY + 1))

    def note() -> tuple[str, list[str]]:
        drawn = words[np.searchsorted(limits, random.random((_CHUNKS_PER_NOTE, _WORDS_PER_CHUNK)) * limits[-1])]
        return " ".join(drawn[:3, 5]), [f"## {row[0]} {row[1]}\n\n{' '.join(row[2:])}." for row in drawn]

    notes = (note() for _ in range(chunks // _CHUNKS_PER_NOTE))
    return notes, [" ".join(words[[20 + n, 300 + n, 4000 + n]]) for n in range(15)]


def invent_vectors(home: Path) -> None:
    """Fill the catalog's cache, so that the next run writes vectors to the store and embeds nothing."""
    with Brain(home, "default") as brain:
        model = fingerprint(brain.pipelines.graph("index").definition.components["embedder"])
    catalog, random = Catalog(Settings.locate(home, "default").catalog_file), np.random.default_rng(0)
    hashes = [row[0] for row in catalog.database.run("SELECT DISTINCT hash FROM chunk_hashes")]
    for batch in batches(hashes, 2000, 2000, lambda _: 1):
        vectors = random.standard_normal((len(batch), _DIMENSIONS))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        Vectors(catalog.database, model).put(dict(zip(batch, vectors.tolist(), strict=True)))
    catalog.database.close()


def _empty_store(home: Path) -> None:
    """A store on a server would outlive the folder, and may hold many gigabytes."""
    with Brain(home, "default") as brain:
        brain.pipelines.graph("index").store().delete_all_documents()


def _digits(number: int, base: int) -> list[int]:
    return [*(_digits(number // base, base) if number >= base else ()), number % base]
