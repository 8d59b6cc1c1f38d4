"""Indexes a generated mailbox and Evernote export, each at two sizes, and prints the time and the peak memory.

    python scripts/mailbox_scale.py [--megabytes 1000] [--notes 20000] [--only mbox]

Each note has about 200 words. Half of the messages are HTML and a third are replies. Every fifth note has an attachment
of a type that has no reader, and those make up the rest of the size. Indexing is by keyword only.
"""

import argparse
import base64
import random
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import accumulate
from pathlib import Path

from brain import Brain
from brain_evals.processes import Cost, measure

WITH_FILE = 5
TEXT_BYTES = 2000


def contents(notes: int, size: int) -> Iterator[tuple[int, datetime, list[str], str]]:
    """Each note's number, time, paragraphs and attachment."""
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlucmfw", k=chance.randint(3, 9))) for _ in range(20_000)]
    weights = [*accumulate(1 / rank for rank in range(1, len(words) + 1))]
    file_bytes = max(0, size // notes - TEXT_BYTES) * WITH_FILE * 57 // 77
    for number in range(notes):
        paragraphs = [f"The {' '.join(chance.choices(words, cum_weights=weights, k=48))}." for _ in range(4)]
        file = "" if number % WITH_FILE else base64.encodebytes(chance.randbytes(file_bytes)).decode()
        yield number, datetime(2015, 1, 1, tzinfo=UTC) + timedelta(hours=number), paragraphs, file


def mbox(notes: int, size: int) -> Iterator[str]:
    for number, sent, paragraphs, file in contents(notes, size):
        reply = f"In-Reply-To: <{number - 1}@example.org>\n" * (number % 3 == 2)
        lines = [*paragraphs, *["> What was said before."] * bool(reply), "--", f"Sender {number % 300}"]
        kind, text = (
            ("html", "".join(f"<p>{line}</p>" for line in lines)) if number % 2 else ("plain", "\n".join(lines))
        )
        yield (
            f"From - {sent:%a %b %d %H:%M:%S %Y}\nFrom: sender{number % 300}@example.org\nTo: me@example.org\n"
            f"Subject: Message {number}\nDate: {format_datetime(sent)}\nMessage-ID: <{number}@example.org>\n{reply}"
            f"Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/{kind}\n\n{text}\n"
        )
        if file:
            yield f"--b\nContent-Type: video/mp4; name=film.mp4\nContent-Transfer-Encoding: base64\n\n{file}"
        yield "--b--\n\n"


def enex(notes: int, size: int) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<en-export>\n'
    for number, made, paragraphs, file in contents(notes, size):
        body = "".join(f"<div>{paragraph}</div>" for paragraph in paragraphs)
        yield f"<note><title>Note {number}</title><created>{made:%Y%m%dT%H%M%SZ}</created>"
        yield f"<content><![CDATA[<en-note>{body}</en-note>]]></content>"
        if file:
            yield f'<resource><data encoding="base64">{file}</data><mime>video/mp4</mime></resource>'
        yield "</note>\n"
    yield "</en-export>\n"


def indexed(kind: str, notes: int, size: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        file, home = Path(folder, f"big.{kind}"), Path(folder, "home")
        with file.open("w", encoding="utf-8", newline="") as stream:
            stream.writelines({"mbox": mbox, "enex": enex}[kind](notes, size))
        cost = measure(home, "brain", "index", file, "--keyword-only")
        file.touch()
        again = measure(home, "brain", "index", file, "--keyword-only")
        with Brain(home) as brain:
            found = brain.status().documents
        print(
            f"{kind}, {file.stat().st_size / 1e6:,.0f} MB: {found:,} of {notes:,} notes in {cost.seconds:.0f} s, "
            f"{cost.megabytes} MB; once it has been touched, {again.seconds:.0f} s, {again.megabytes} MB",
            flush=True,
        )
        return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--notes", type=int, default=20_000)
    parser.add_argument("--only", choices=("mbox", "enex"))
    options = parser.parse_args()
    for kind in [options.only] if options.only else ["mbox", "enex"]:
        small, large = (indexed(kind, options.notes // n, options.megabytes * 1_000_000 // n) for n in (10, 1))
        print(f"{kind}: ten times the size takes {large.seconds / small.seconds:.1f} times as long")


if __name__ == "__main__":
    main()
