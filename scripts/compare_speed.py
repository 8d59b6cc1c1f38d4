"""Times this checkout beside another install, such as the last release's, taking turns so that both meet the same load.

    python scripts/compare_speed.py OTHER_PYTHON NOTES CASES

CASES is a file for `brain eval answers`, whose questions are asked. Linux or macOS, and an otherwise idle machine.
"""

import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psutil

from brain_evals.cases import read_cases
from brain_evals.processes import Cost, measure, served

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from tests.scripted_ollama import ScriptedOllama

COLD, SERVED = 7, 21
# It has words of most notes, so that the entailment model has something to check.
REPLY = "You can use the command to show the file [1]. It works in the same way for a list of values [1]."


def main(other: str, notes: Path, cases: Path, work: Path) -> None:
    questions = [case.question for case in read_cases(cases).cases]
    homes = {sys.executable: work / "this", other: work / "other"}

    def compare(task: str, commands: list[tuple[str | Path, ...]]) -> None:
        runs = [[measure(home, "brain", *one, python=python) for python, home in homes.items()] for one in commands]
        ours, theirs = (Cost.typical(costs) for costs in zip(*runs, strict=True))
        times = f"{ours.seconds:7.2f} s {theirs.seconds:7.2f} s {ours.seconds / theirs.seconds:5.2f}"
        print(f"{task:34} {times} {ours.megabytes:6} MB {theirs.megabytes:6} MB", flush=True)

    def asking(count: int, *options: str) -> list[tuple[str | Path, ...]]:
        return [("ask", *options, "--", question) for question in questions[:count]]

    with ScriptedOllama() as ollama, ExitStack() as services:
        ollama.pieces, os.environ["OLLAMA_HOST"] = [REPLY], ollama.url
        print(f"{'':34} {'this':>9} {'other':>9} ratio {'this':>9} {'other':>9}")
        compare("keyword index", [("index", notes, "--keyword-only")])
        compare("embedding", [("index",)])
        compare("index, nothing changed", [("index",)] * COLD)
        compare("search, cold", [("search", "--", question) for question in questions[:COLD]])
        # Neither side is charged for downloading or building a model.
        for python, home in homes.items():
            measure(home, "brain", "ask", questions[0], python=python)
        compare("ask, cold", asking(COLD, "--no-model"))
        compare("ask, cold, with a reply to check", asking(COLD))
        ids = [services.enter_context(served(home, python)) for python, home in homes.items()]
        compare("ask, served", asking(SERVED, "--no-model"))
        compare("ask, served, with a reply to check", asking(SERVED))
        print(
            f"{'the service afterwards':60}", *(f"{psutil.Process(id).memory_info().rss / 1e6:6.0f} MB" for id in ids)
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        given = Path(sys.argv[1]).absolute(), *(Path(name).resolve() for name in sys.argv[2:4])
        # Python looks for `brain` in the working folder first.
        os.chdir(folder)
        main(str(given[0]), given[1], given[2], Path(folder))
