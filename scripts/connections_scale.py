"""Times links, related notes, duplicates, the map and revisit on a generated brain that is indexed by keyword only.

python scripts/connections_scale.py FOLDER [--notes 20000]

The notes and the brain are kept in FOLDER, so a second run shows the times of a new process on a used brain.
"""

import argparse
import os
import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from brain import Brain

SUBJECTS, WORDS, LINKS = 60, 250, 4
#: One note in so many is a lightly edited copy of the one before it.
COPIES = 100


def write_notes(folder: Path, count: int) -> None:
    chance = random.Random(0)
    syllables = [first + vowel for first in "bdfgklmnprtvz" for vowel in "aiou"]
    vocabulary = ["".join(chance.choices(syllables, k=3)) for _ in range(30_000)]
    words: list[str] = []
    for number in range(count):
        subject = number % SUBJECTS
        if number % COPIES == 1:
            words[10] = "edited"
        else:
            words = [vocabulary[int(len(vocabulary) ** chance.random()) - 1] for _ in range(WORDS * 3 // 4)]
            words += chance.choices(vocabulary[5000 + 200 * subject :][:200], k=WORDS // 4)
            chance.shuffle(words)
            words += [f"[[note {int(count ** chance.random())}]]" for _ in range(LINKS)]
        paragraphs = (" ".join(words[start : start + 50]) for start in range(0, len(words), 50))
        file = folder / f"folder {number % 200}" / f"note {number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n\n".join([f"# {' '.join(words[:3])}", *paragraphs]), encoding="utf-8")
        os.utime(file, (time.time() - 3600 * (number + 1),) * 2)


def seconds(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--notes", type=int, default=20_000)
    arguments = parser.parse_args()
    notes = arguments.folder / "notes"
    if not notes.exists():
        write_notes(notes, arguments.notes)
    with Brain(arguments.folder / "home", use_service=False, on_notice=lambda _: None) as brain:
        brain.index(notes, keyword_only=True)
        ids = [note.id for note in brain.documents()]
        calls: dict[str, Callable[[str], object]] = {
            "look for changed files": lambda _: brain.read_changes(),
            "resolve_links": lambda id: brain.resolve_links(id, [f"[[note {number}#a]]" for number in range(10)]),
            "links": brain.links,
            "related": brain.related,
            "revisit": lambda _: brain.revisit(),
            "duplicates": lambda _: brain.duplicates(),
            "map": lambda _: brain.map(),
        }
        print(f"{len(ids):,} notes. Seconds for the first call, the median of ten more, and the first after an edit:")
        times = {name: [seconds(partial(call, id)) for id in ids[:11]] for name, call in calls.items()}
        with (notes / "folder 0" / "note 0.md").open("a", encoding="utf-8") as file:
            file.write(" more")
        for name, call in calls.items():
            first, *later = times[name]
            print(f"{name:24}{first:8.2f}{statistics.median(later):8.2f}{seconds(partial(call, ids[0])):8.2f}")
        print(f"{len(brain.duplicates()):,} groups of copies; {len(brain.map().groups)} groups on the map")


if __name__ == "__main__":
    main()
