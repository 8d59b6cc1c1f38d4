"""Kills indexing, notes, memory, migrations and restores at random moments, and checks the brain after each kill.

    python -m scripts.crash_test [--kills 1000] [--seed 0]

Each step runs in a fork, so that no kill is spent on imports. It needs Linux or macOS.
"""

import argparse
import json
import os
import pickle
import pkgutil
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from importlib import import_module
from pathlib import Path
from typing import Any

from haystack import Document

from brain_components.embedders.onnx import OnnxDocumentEmbedder
from scripts.brain_model import Step, World

KINDS = ("index", "ignore", "note", "undo", "memory", "migration", "restore")
# A new brain is begun after so many kills, since every check reads all that the brain holds.
_KILLS_PER_BRAIN = 50
_COMPONENTS = [f"brain_components.{name}" for name in ("converters", "embedders", "retrievers", "splitters", "stores")]


def run(work: Path, kills: int, seed: int) -> dict[str, Any]:
    """This process only imports and forks, since neither a lock nor a model's threads survive a fork."""
    for package in ("brain.components", "brain.indexing", "brain.recovery", *_COMPONENTS):
        for module in pkgutil.iter_modules(import_module(package).__path__, f"{package}."):
            # Some need an extra, which no step uses.
            with suppress(ImportError):
                import_module(module.name)
    killed: Counter[str] = Counter()
    lost: list[str] = []
    redone: list[int] = []
    seconds: dict[str, float] = {}
    log = _log_embedding(work / "embedded.txt")
    while killed.total() < kills and not lost:
        world = _in_a_fork(work, partial(_new_world, work / str(killed.total()), seed + killed.total()))
        goal = min(kills, killed.total() + _KILLS_PER_BRAIN)
        while killed.total() < goal and not lost:
            kind = world.chance.choice(KINDS)
            step = world.step(kind)
            log.write_bytes(b"")
            wait = seconds[kind] * world.chance.random() if kind in seconds else None
            if took := _in_a_fork(work, partial(_take, world, step), wait):
                seconds[kind], world.state = max(took, seconds.get(kind, 0) * 0.9), step.after
                continue
            killed[kind] += 1
            world, found = _in_a_fork(work, partial(_recover, world, step))
            lost += [f"{kind}: {one}" for one in found]
            texts = log.read_text("ascii").split()
            redone.append(len(texts) - len(set(texts)))
        if not lost:
            shutil.rmtree(world.work)
    again = {"kills": sum(map(bool, redone)), "chunks": sum(redone), "most": max(redone, default=0)}
    return {"kills": dict(killed), "lost": lost, "embedded_again": again}


def _log_embedding(log: Path) -> Path:
    """Have the embedder write down the hash of each text that it begins on, in every process."""
    embed = OnnxDocumentEmbedder.run

    @wraps(embed)
    def logged(self: OnnxDocumentEmbedder, documents: list[Document]) -> Any:
        with log.open("a", encoding="ascii") as opened:
            opened.writelines(f"{document.id}\n" for document in documents)
        return embed(self, documents)

    OnnxDocumentEmbedder.run = logged
    return log


def in_a_process(work: Path, kills: int, seed: int) -> dict[str, Any]:
    """For a caller with threads of its own, which must not fork."""
    command = [sys.executable, "-m", "scripts.crash_test", f"--kills={kills}", f"--seed={seed}", f"--work={work}"]
    done = subprocess.run(command, cwd=Path(__file__).parent.parent, stdout=subprocess.PIPE, check=False)
    outcome: dict[str, Any] = json.loads(done.stdout)
    return outcome


def _new_world(work: Path, seed: int) -> World:
    world = World(work, seed, embed=True, files=16)
    for kind in ("note", "memory", "chat", "backup"):
        world.take(world.step(kind))
    return world


def _take(world: World, step: Step) -> float:
    started = time.monotonic()
    world.take(step)
    return time.monotonic() - started


def _recover(world: World, step: Step) -> tuple[World, list[str]]:
    return world, world.recover(step)


def _in_a_fork(work: Path, act: Callable[[], Any], kill_after: float | None = None) -> Any:
    """What `act` returns, or None if the kill came first."""
    result, started = work / "result.pickle", time.monotonic()
    if not (child := os.fork()):
        try:
            result.write_bytes(pickle.dumps(act()))
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    while not (ended := os.waitpid(child, 0 if kill_after is None else os.WNOHANG))[0]:
        if time.monotonic() - started >= kill_after:
            os.kill(child, signal.SIGKILL)
        time.sleep(0.0005)
    code = os.waitstatus_to_exitcode(ended[1])
    if code not in (0, -signal.SIGKILL):
        raise RuntimeError("A step failed by itself.")
    return None if code else pickle.loads(result.read_bytes())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--work", type=Path, help="Keep the brains in this folder.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        found = run(given.work or Path(scratch), given.kills, given.seed)
    print(json.dumps(found))
    sys.exit(bool(found["lost"]))
