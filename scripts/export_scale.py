"""Indexes a large Notion export that is mostly media, and prints the page count and the peak memory.

    python scripts/export_scale.py [--gigabytes 2] [--pages 2000] [--vectors]

The export is built in a temporary folder, which needs that much free space. Its one part is deflated inside the
download, which is the harder case to read.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

EXPORT = "Export-00000000-0000-4000-8000-000000000000"
WORDS = ("budget", "garden", "recipe", "meeting", "roadmap", "invoice", "travel", "reading", "design", "launch")


def build(path: Path, pages: int, media_bytes: int) -> None:
    with (
        ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as download,
        download.open(f"{EXPORT}-Part-1.zip", "w", force_zip64=True) as part,
    ):
        write_part(part, pages, media_bytes)


def write_part(stream: IO[bytes], pages: int, media_bytes: int) -> None:
    chance = random.Random(0)
    with ZipFile(stream, "w", ZIP_DEFLATED) as part:
        for number in range(pages):
            name = f"Page {number} {number + 1:032x}"
            text = "\n\n".join(" ".join(chance.choices(WORDS, k=60)) for _ in range(4))
            link = f"![photo]({name.replace(' ', '%20')}/photo.jpg)"
            part.writestr(f"{EXPORT}/{name}.md", f"# Page {number}\n\n{text}\n\n{link}")
            part.writestr(f"{EXPORT}/{name}/photo.jpg", chance.randbytes(media_bytes // pages), ZIP_STORED)


def peak_megabytes() -> float | None:
    """The largest resident size of any child process that has ended."""
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--gigabytes", type=float, default=2)
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--vectors", action="store_true", help="embed the pages too, as a plain `brain index` does")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        export = Path(folder, "export.zip")
        build(export, options.pages, int(options.gigabytes * 1e9))
        print(f"export: {export.stat().st_size / 1e9:.2f} GB, {options.pages:,} pages")
        command = [sys.executable, "-m", "brain", "index", str(export), "--json"]
        environment = {**os.environ, "BRAIN_HOME": str(Path(folder, "home"))}
        started = time.monotonic()
        result = subprocess.run(
            command if options.vectors else [*command, "--keyword-only"],
            env=environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        seconds = time.monotonic() - started
    if result.returncode:
        print(result.stderr, file=sys.stderr)
        return result.returncode
    report, peak = json.loads(result.stdout), peak_megabytes()
    print(f"indexed: {report['added']:,} pages in {seconds:.0f} s, {len(report['skipped']):,} files skipped")
    print("peak memory:", "cannot be measured on this system" if peak is None else f"{peak:.0f} MB")
    return int(report["added"] != options.pages)


if __name__ == "__main__":
    sys.exit(main())
