"""Times this checkout beside another install, such as the last release's, taking turns so that both meet the same load.

    python scripts/compare_speed.py OTHER_PYTHON NOTES CASES [--python THIS_PYTHON]

For a fair run, THIS_PYTHON has this checkout installed as the other is, with the same extras. CASES is a file for
`brain eval answers`, whose questions are asked. Linux or macOS, and an otherwise idle machine.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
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


def main(this: str, other: str, notes: Path, cases: Path, work: Path) -> None:
    questions = [case.question for case in read_cases(cases).cases]
    homes = {this: work / "this", other: work / "other"}

    def compare(task: str, commands: list[tuple[str | Path, ...]], *, afresh: bool = False) -> None:
        runs = []
        for command in commands:
            for home in homes.values() if afresh else ():
                shutil.rmtree(home, ignore_errors=True)
            runs.append([measure(home, "brain", *command, python=python) for python, home in homes.items()])
        report(task, runs)

    def report(task: str, runs: list[list[Cost]]) -> None:
        ours, theirs = (Cost.typical(costs) for costs in zip(*runs, strict=True))
        times = f"{ours.seconds:7.3f} s {theirs.seconds:7.3f} s {ours.seconds / theirs.seconds:5.2f}"
        print(f"{task:34} {times} {ours.megabytes or '':6} MB {theirs.megabytes or '':6} MB", flush=True)

    def timed(*command: str | Path) -> Cost:
        began = time.perf_counter()
        subprocess.run(command, env=os.environ | {"BRAIN_HOME": str(homes[this])}, capture_output=True, check=True)
        return Cost(time.perf_counter() - began, None)

    def asking(count: int, *options: str) -> list[tuple[str | Path, ...]]:
        return [("ask", *options, "--", question) for question in questions[:count]]

    with ScriptedOllama() as ollama, ExitStack() as services:
        ollama.pieces, os.environ["OLLAMA_HOST"] = [REPLY], ollama.url
        print(f"{'':34} {'this':>9} {'other':>9} ratio {'this':>9} {'other':>9}")
        compare("keyword index", [("index", notes, "--keyword-only")] * 3, afresh=True)
        compare("full index", [("index", notes)], afresh=True)
        compare("index, nothing changed", [("index",)] * COLD)
        compare("search, cold", [("search", "--", question) for question in questions[:COLD]])
        # Neither side is charged for downloading or building a model.
        for python, home in homes.items():
            measure(home, "brain", "ask", questions[0], python=python)
        compare("ask, cold", asking(COLD, "--no-model"))
        compare("ask, cold, with a reply to check", asking(COLD))
        ids = [services.enter_context(served(home, python)) for python, home in homes.items()]
        compare("search, served", [("search", "--", question) for question in questions[:SERVED]])
        searches = ((Path(this).with_name("brain"), "search", "--", one) for one in questions[SERVED : 2 * SERVED])
        report(
            "search, served, and `import click`", [[timed(*one), timed(this, "-c", "import click")] for one in searches]
        )
        compare("ask, served", asking(SERVED, "--no-model"))
        compare("ask, served, with a reply to check", asking(SERVED))
        print(
            f"{'the service afterwards':60}", *(f"{psutil.Process(id).memory_info().rss / 1e6:6.0f} MB" for id in ids)
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("other", "notes", "cases"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--python", type=Path, default=Path(sys.executable))
    given = parser.parse_args()
    pythons, files = (given.python.absolute(), given.other.absolute()), (given.notes.resolve(), given.cases.resolve())
    with tempfile.TemporaryDirectory() as folder:
        # Python looks for `brain` in the working folder first.
        os.chdir(folder)
        main(str(pythons[0]), str(pythons[1]), *files, Path(folder))
