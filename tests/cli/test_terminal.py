"""What only happens when the command talks to a terminal."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

pty = pytest.importorskip("pty", reason="needs a POSIX terminal")


def in_terminal(*arguments):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "brain", *map(str, arguments)]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env={**os.environ, "TERM": "xterm", "COLUMNS": "120"}):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while piece := os.read(ours, 65536):
                shown += piece
    os.close(ours)
    return shown.decode()


def test_indexing_shows_a_rate_and_the_time_left(notes):
    shown = in_terminal("index", notes({f"{n}.md": f"Note number {n}." for n in range(140)}))
    assert re.search(r"\d+/140 documents, [\d.,]+/s, 0:\d\d:\d\d left", shown)
    assert "140 added" in shown


def test_matches_are_in_colour_only_in_a_terminal(sample, cli):
    assert "\x1b[36mtyres\x1b[0m" in in_terminal("search", "tyres", "--mode", "keyword")
    plain = cli("search", "tyres", "--explain").out
    assert "\x1b" not in plain and re.search(r"maintenance\.md:\d+-\d+", plain) and "= keywords" in plain
