"""Kills `brain index` at random moments, and compares what the next run ends with against a clean brain.

python scripts/kill_test.py [--kills 50] [--notes 300]
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from brain import Brain

# Says when the run has got past its imports, so that a kill falls in the work itself.
_INDEX = """
import sys
from brain import Brain
Brain().index(sys.argv[1], rebuild=sys.argv[2] == "True", on_progress=lambda step: print(step.stage, flush=True))
"""
_WORDS = "tyre leek garage invoice meeting garden ladder window budget train harbour pencil orchard kettle".split()  # noqa: SIM905


@dataclass(frozen=True)
class Outcome:
    kills: int
    #: How many kills fell in each stage.
    stages: dict[str, int]
    differences: list[str]


def write_notes(folder: Path, count: int, seed: int, share: float = 1.0) -> None:
    """Write `count` notes; or, with a smaller `share`, rewrite or delete that share of them."""
    chance = random.Random(seed)
    folder.mkdir(exist_ok=True)
    for number in chance.sample(range(count), max(1, int(count * share))):
        sections = (f"## Part {n}\n\n{' '.join(chance.choices(_WORDS, k=60))}." for n in range(chance.randint(1, 3)))
        (folder / f"{number}.md").write_text("\n\n".join([f"# Note {number}", *sections]), encoding="utf-8")
        if share < 1 and chance.random() < 0.2:
            (folder / f"{number}.md").unlink()


def state(brain: Brain) -> dict[str, object]:
    chunks = brain.pipelines.graph("index").store().filter_documents()
    status = brain.status()
    return {
        "documents": [brain.show(note.id) for note in brain.documents()],
        "chunks": {one.id: (one.content, one.meta, one.embedding, _weights(one.sparse_embedding)) for one in chunks},
        "counts": (status.documents, status.chunks, status.without_vectors, status.waiting),
        "ranking": [(hit.id, round(hit.score, 3)) for hit in brain.search("garden budget")],
    }


def _weights(sparse) -> dict[int, float]:
    return dict(zip(sparse.indices, sparse.values, strict=True))


def run(work: Path, kills: int, notes: int, seed: int) -> Outcome:
    chance, folder, stages = random.Random(seed), work / "notes", dict[str, int]()
    write_notes(folder, notes, seed)
    environment = {**os.environ, "BRAIN_HOME": str(work / "killed"), "BRAIN_PROFILE": ""}
    longest_wait = notes / 100
    while sum(stages.values()) < kills:
        command = [sys.executable, "-c", _INDEX, str(folder), str(chance.random() < 0.2)]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
            lines = [process.stdout.readline()]
            time.sleep(longest_wait * chance.random() ** 2)
            was_running = process.poll() is None
            process.kill()
            lines += process.stdout.readlines()
        if was_running:
            stages[lines[-1].strip()] = stages.get(lines[-1].strip(), 0) + 1
        elif process.returncode:
            return Outcome(sum(stages.values()), stages, ["a run failed by itself"])
        write_notes(folder, notes, chance.randrange(10**9), share=0.15)
    with Brain(work / "killed", "default") as killed, Brain(work / "clean", "default") as clean:
        failed = killed.index(folder).failed
        clean.index(folder)
        ours, theirs = state(killed), state(clean)
    return Outcome(kills, stages, [*map(str, failed), *(name for name in ours if ours[name] != theirs[name])])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--notes", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    with tempfile.TemporaryDirectory() as scratch:
        outcome = run(Path(scratch), **vars(parser.parse_args()))
    print(outcome)
    sys.exit(bool(outcome.differences))
