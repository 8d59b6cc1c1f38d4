"""Makes a set for `brain eval retrieval` of which half is in English, and the rest in other languages.

    python scripts/mix_languages.py XQUAD OUT

XQUAD has a folder for each language, with the same documents in the same order. The queries are the English ones.
"""

import shutil
import sys
from pathlib import Path


def main(xquad: Path, out: Path) -> None:
    corpora = {file.parent.name: file.read_bytes().splitlines() for file in sorted(xquad.glob("*/corpus.jsonl"))}
    english = corpora.pop("en")
    others = [*corpora.values()]
    mixed = [others[n // 2 % len(others)][n] if n % 2 else line for n, line in enumerate(english)]
    shutil.copytree(xquad / "en", out)
    (out / "corpus.jsonl").write_bytes(b"\n".join(mixed) + b"\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
