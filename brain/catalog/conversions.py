"""What was made of each file's bytes, kept so that slow work is done once for any content, under any name."""

import json
from typing import Any

from brain.catalog.database import Database, to_json


class Steps:
    """The `StepCache` of one content."""

    def __init__(self, database: Database, digest: str) -> None:
        self._database = database
        self._digest = digest

    def get(self, step: str) -> Any:
        rows = self._database.run("SELECT value FROM conversions WHERE digest = ? AND step = ?", self._digest, step)
        return json.loads(rows[0][0]) if rows else None

    def put(self, step: str, value: Any, *, has_text: bool = True) -> None:
        sql = "INSERT OR REPLACE INTO conversions VALUES (?, ?, ?, ?)"
        self._database.run(sql, self._digest, step, has_text, to_json(value))


class Conversions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, digest: str) -> Steps:
        return Steps(self._database, digest)

    def drop_unused(self) -> None:
        """Forget the text of each content that no copy's state names. That a content has no text is remembered."""
        self._database.run(
            """DELETE FROM conversions WHERE has_text AND digest NOT IN (
                SELECT json_extract(state, '$.digest') AS used FROM copies WHERE used IS NOT NULL
                UNION SELECT uses.value FROM copies, json_each(state, '$.uses') AS uses WHERE instr(state, '"uses"')
            )"""
        )
