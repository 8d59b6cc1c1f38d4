"""Syncs a large, faulty stand-in for Notion twice with the real command, and reports requests and memory.

    python scripts/notion_scale.py [--pages 2000] [--embed]

Exits with 1 if a page is missing or wrong, or if the second sync asks for any content.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from brain.catalog import Catalog
from brain.settings import Settings
from tests.notion.live.stand_in import MARKDOWN, TOKEN, StandIn
from tests.notion.live.stand_in_http import BAD_GATEWAY, DROPPED, error
from tests.notion.live.stand_in_workspace import Item, prop, relation

BRAIN = [sys.executable, "-m", "brain"]
WORDS = ("anchor", "ballast", "berth", "buoy", "cargo", "dredge", "ferry", "jetty", "keel", "pilot", "quay", "tide")


@dataclass(frozen=True)
class Outcome:
    output: dict[str, Any]
    peak_bytes: int | None


def fill(notion: StandIn, count: int) -> list[Item]:
    """Half of the pages are database rows. Search hides a third of the rows, one database and one page in 50."""
    chance = random.Random(1)

    def body() -> str:
        lines = [" ".join(chance.choices(WORDS, k=30)) for _ in range(6)]
        return "## Notes\n{}\n- {}\n\t- {}\n<callout>\n\t{}\n</callout>\n{}\n{}".format(*lines)

    pages = [notion.page("Home", body())]
    while len(pages) < count // 2:
        number, parent = len(pages), chance.choice(pages)
        parent = notion.block(parent) if number % 40 == 0 else parent
        pages.append(
            notion.page(f"Page {number}", body(), parent, in_search=number % 50 != 7, partial=number % 333 == 0)
        )
    databases = [notion.database(f"Table {n}", chance.choice(pages), in_search=n != 3) for n in range(5)]
    people = [notion.user(f"Person {n}") for n in range(5)]
    while len(pages) < count:
        properties = {
            "Status": prop("status", {"name": chance.choice(["Open", "Done"])}),
            "Owner": prop("people", [chance.choice(people)]),
            "See": relation(chance.choice(pages)),
        }
        number, database = len(pages), chance.choice(databases)
        pages.append(notion.page(f"Row {number}", body(), database, properties=properties, in_search=number % 3 != 0))
    for number, page in enumerate(pages):
        ending = f"Ending of {page.title}."
        if number % 100 == 0:
            page.unknown = [notion.block(page, ending), notion.block(page, shared=False)]
            ending = "\n".join(block.tag for block in page.unknown)
        page.markdown += f"\n{ending}"
    notion.database("Linked view", pages[0], shared=False)
    return pages


def add_faults(notion: StandIn) -> None:
    notion.duplicates, notion.query_cap = True, 150
    dead_cursor = error(400, "validation_error", "The start_cursor provided is invalid.")
    notion.fail("search", lambda request: dead_cursor if "start_cursor" in request.body else None, times=1, after=3)
    notion.fail("POST", error(503, "service_unavailable"), every=11)
    notion.fail("", error(429, "rate_limited", retry_after=1), every=401)
    notion.fail("", error(529, "service_overload", retry_after=1), every=701)
    notion.fail("", BAD_GATEWAY, every=211)
    notion.fail("", DROPPED, every=307)


def run(arguments: list[str], environment: dict[str, str]) -> Outcome:
    with subprocess.Popen([*BRAIN, *arguments, "--json"], env=environment, stdout=subprocess.PIPE) as process:
        output, peak = process.stdout.read(), None
        if hasattr(os, "wait4"):
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    if process.returncode:
        sys.exit(f"brain {' '.join(arguments)} exited with {process.returncode}: {output.decode()[:2000]}")
    return Outcome(json.loads(output), peak)


def report(name: str, outcome: Outcome, notion: StandIn) -> None:
    counts = ", ".join(f"{outcome.output[key]} {key}" for key in ("added", "updated", "removed", "unchanged"))
    memory = f"{outcome.peak_bytes / 1e6:.0f} MB" if outcome.peak_bytes else "cannot be measured on this system"
    print(f"{name}: {counts}\n  peak memory: {memory}\n  {len(notion.log):6} requests, retries included")
    for endpoint, count in notion.counts().most_common():
        print(f"  {count:6} {endpoint}")


def incomplete(home: Path, pages: list[Item]) -> list[str]:
    catalog = Catalog(Settings.locate(home).catalog_file)
    with closing(catalog.database):
        saved = catalog.documents.get([page.id for page in pages], with_text=True)
    return [
        page.title for page in pages if page.id not in saved or f"Ending of {page.title}." not in saved[page.id].text
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--embed", action="store_true", help="also compute vectors, which takes minutes")
    options = parser.parse_args()
    index = ["index", "--notion", *([] if options.embed else ["--keyword-only"])]
    with tempfile.TemporaryDirectory() as folder, closing(StandIn()) as notion:
        pages, home = fill(notion, options.pages), Path(folder)
        add_faults(notion)
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("BRAIN_", "QDRANT_"))}
        environment |= {"BRAIN_HOME": folder, "NOTION_TOKEN": TOKEN, "NOTION_BASE_URL": notion.url}
        report("First sync", run(index, environment), notion)
        if missing := incomplete(home, pages):
            sys.exit(f"{len(missing)} pages are missing or cut short, such as {missing[0]}.")
        if (listed := len(run(["list"], environment).output["documents"])) != len(pages):
            sys.exit(f"`brain list` shows {listed} of {len(pages)} pages.")
        notion.log.clear()
        second = run(index, environment)
        report("Second sync", second, notion)
        if notion.counts()[MARKDOWN] or second.output["unchanged"] != len(pages):
            sys.exit("The second sync read or changed pages, although none was edited.")
    print(f"All {len(pages)} pages are there, and the second sync asked for no content.")


if __name__ == "__main__":
    main()
