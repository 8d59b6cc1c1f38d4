"""Reads a database's CSV file."""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Sequence

from brain_components.errors import UnreadableError
from brain_components.notion.export.outline import Row, Table

_QUOTED = re.compile(r'"[^"]*+"')
_EXCEL_HINT = re.compile(r"sep=([,;\t|])\n")


def read_table(text: str, *, complete: bool) -> Table:
    """The first column is the title. Notion writes commas; a spreadsheet that saved the file may have used others."""
    text = text.lstrip("\n")
    if hint := _EXCEL_HINT.match(text):
        delimiter, text = hint[1], text[hint.end() :]
    else:
        header = _QUOTED.sub("", text.partition("\n")[0])
        delimiter = max(",;\t", key=header.count)
    # The limit belongs to the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    records = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        heading = next((record for record in records if any(map(str.strip, record))), [""])
        while len(heading) > 1 and not heading[-1].strip():
            heading.pop()
        title, *columns = distinct(heading)
        rows = []
        for record in filter(None, records):
            if any(map(str.strip, record[len(heading) :])):
                raise UnreadableError(
                    f"line {records.line_num} has more cells than the first line has names; export the database again"
                )
            cells = zip(columns, map(str.strip, record[1:]), strict=False)
            rows.append(Row(record[0].strip(), {name: sys.intern(cell) for name, cell in cells if cell}))
    except csv.Error as error:
        raise UnreadableError(
            f"not valid CSV at line {records.line_num} ({error}); export the database again"
        ) from error
    return Table(title, tuple(columns), tuple(rows), complete)


def distinct(names: Sequence[str]) -> list[str]:
    """Column names, with a number after each that repeats an earlier one."""
    seen: Counter[str] = Counter()
    result = []
    for name in (" ".join(name.split()) or "Untitled" for name in names):
        seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return result
