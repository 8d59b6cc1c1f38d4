"""Reads CSV and TSV as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from brain_components.extraction.extracted import literal, table
from brain_components.text.decoding import without_fence

_DELIMITERS = "\t;,|"
_EXCEL_HINT = re.compile(r'\s*"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 20


def delimited_markdown(text: str, usual: str = ",") -> str:
    """One table, below the title rows if there are any. `usual` is the delimiter that the file's name suggests."""
    text = without_fence(text)
    if hint := _EXCEL_HINT.match(text):
        delimiter, text = hint[1], text[hint.end() :]
    else:
        sample = text[:_SAMPLE_CHARACTERS]
        delimiter = max(_DELIMITERS, key=lambda candidate: _fit(sample, candidate, usual))
    rows = [row for row in map(_trimmed, _records(text, delimiter)) if row]
    if not rows:
        return ""
    # A title fills one cell, or far fewer than the table below it.
    filled = [sum(map(bool, row)) for row in rows[:_SAMPLE_ROWS]]
    widest = max(filled)
    header = next((n for n, count in enumerate(filled[:_MAX_TITLE_ROWS]) if count > 1 and count * 2 > widest), 0)
    titles = [literal(" ".join(" ".join(row).split())) for row in rows[:header]]
    margin = min(next(n for n, cell in enumerate(row) if cell) for row in rows[header:])
    return "\n\n".join([*titles, table([row[margin:] for row in rows[header:]])])


def _fit(sample: str, delimiter: str, usual: str) -> tuple[float, bool, bool]:
    """The share of rows that agree on a width above one. Commas lose a tie, since they also occur in numbers."""
    rows = [row for row in islice(_records(sample, delimiter), _SAMPLE_ROWS) if any(map(str.strip, row))]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    agreeing = max(widths.values(), default=0) / max(1, len(rows))
    misquoted = sum(any(cell.count('"') % 2 for cell in row) for row in rows) / max(1, len(rows))
    share = agreeing - misquoted / 2
    if delimiter == usual:
        return max(share, 0.3), usual == "\t", False
    return share, delimiter in "\t;", True


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    # The limit belongs to the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    records = csv.reader(io.StringIO(f"{text}\n\n\0", newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 0
    with suppress(csv.Error):
        for record in records:
            if record and record[-1].endswith("\0"):
                break
            yield record
            line = records.line_num
    # A quote that is never closed has swallowed the end mark, and with it every later row.
    yield from (rest.split(delimiter) for rest in text.split("\n")[line:])


def _trimmed(record: list[str]) -> list[str]:
    # Exporters write ="007" to keep the zeros.
    cells = [cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell for cell in map(str.strip, record)]
    while cells and not cells[-1]:
        cells.pop()
    return cells
