"""Random steps, failed writes and kills, each checked against a simple model of what should be there."""

import errno
import os
import sqlite3
from contextlib import suppress

import pytest

from brain.errors import BrainError
from scripts import crash_test
from scripts.brain_model import World

KINDS = [
    "index",
    "rename",
    "ignore",
    "note",
    "note",
    "memory",
    "chat",
    "undo",
    "undo",
    "redo",
    "backup",
    "restore",
    "move",
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("BRAIN_TEST_SEEDS", "2"))))
def test_random_steps_end_as_the_model_does(tmp_path, seed):
    world, taken = World(tmp_path, seed), []
    for kind in world.chance.sample(KINDS * 2, len(KINDS) * 2):
        taken.append(kind)
        world.take(world.step(kind))
        assert world.differences() == [], taken


class Killed(BaseException):
    pass


FAULTS = {
    "full": lambda is_sql: sqlite3.OperationalError("disk is full") if is_sql else OSError(errno.ENOSPC, "No space"),
    "denied": lambda is_sql: sqlite3.OperationalError("readonly") if is_sql else OSError(errno.EROFS, "Read-only"),
    "killed": lambda _: Killed(),
}


def fail_from(patch, number, fault):
    """Fails the write with this number and all after it, so that nothing can tidy up. Returns the writes so far."""
    writes = []

    def point(name, is_sql=False):
        writes.append(name)
        if len(writes) > number:
            raise FAULTS[fault](is_sql)

    def guarded(name, real):
        def call(*arguments, **options):
            if not str(arguments[0]).endswith(".lock"):
                point(name)
            return real(*arguments, **options)

        return call

    for name in ("replace", "unlink", "rmdir", "fsync"):
        patch.setattr(os, name, guarded(name, getattr(os, name)))
    connect = sqlite3.connect

    class Connection(sqlite3.Connection):
        def execute(self, sql, *parameters):
            if not self.in_transaction and sql.split()[0] in ("INSERT", "UPDATE", "DELETE", "VACUUM"):
                point(sql, True)
            return super().execute(sql, *parameters)

        def __exit__(self, *error):
            try:
                if error[0] is None:
                    point("COMMIT", True)
            except BaseException:
                self.rollback()
                raise
            return super().__exit__(*error)

    patch.setattr(sqlite3, "connect", lambda *given, **options: connect(*given, **options, factory=Connection))
    return writes


@pytest.mark.parametrize(
    "kind", ["note", "memory", "undo", "chat", "backup", "restore", "migration", "move", "ignore", "index"]
)
def test_each_write_fails_in_turn_and_nothing_is_lost(tmp_path, monkeypatch, kind):
    """Each write gets one of the faults by turns, and with BRAIN_TEST_SEEDS all three."""
    world = World(tmp_path, seed=3)
    for first in ("note", "memory", "backup"):
        world.take(world.step(first))
    number, is_thorough = 0, "BRAIN_TEST_SEEDS" in os.environ
    while True:
        for fault in FAULTS if is_thorough else [[*FAULTS][number % 3]]:
            if kind in ("undo", "restore"):
                world.take(world.step("memory"))
            step = world.step(kind)
            with monkeypatch.context() as patch:
                writes = fail_from(patch, number, fault)
                with suppress(BrainError, OSError, Killed), world.open() as brain:
                    step.act(brain)
            assert world.recover(step) == [], (fault, writes[: number + 1])
        if len(writes) <= number:
            break
        number += 1 if is_thorough or kind not in ("restore", "ignore", "index") else 3
    assert number >= 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_kills_at_random_moments_lose_nothing(tmp_path):
    outcome = crash_test.in_a_process(tmp_path, kills=10, seed=1)
    assert sum(outcome["kills"].values()) == 10 and outcome["lost"] == []
