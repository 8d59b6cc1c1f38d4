"""The stored conversations."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from brain.catalog.database import Database, to_json
from brain.results import Conversation

_TITLE_CHARACTERS = 80


@dataclass(frozen=True)
class StoredTurn:
    id: int
    conversation: str
    body: dict[str, Any]
    working: dict[str, Any]


class Turns:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, conversation: str, body: dict[str, Any], working: dict[str, Any]) -> None:
        with self._database.durable():
            sql = "INSERT INTO turns VALUES (NULL, ?, ?, ?)"
            self._database.run(sql, conversation, to_json(body), to_json(working))

    def rewrite(self, turn: StoredTurn) -> None:
        sql = "UPDATE turns SET body = ?, working = ? WHERE id = ?"
        self._database.run(sql, to_json(turn.body), to_json(turn.working), turn.id)

    def of(self, conversation: str, last: int = -1) -> list[StoredTurn]:
        """In the order in which they were said; with `last`, only so many of the latest."""
        sql = "SELECT * FROM turns WHERE conversation = ? ORDER BY id DESC LIMIT ?"
        rows = reversed(self._database.run(sql, conversation, last))
        return [StoredTurn(row[0], row[1], json.loads(row[2]), json.loads(row[3])) for row in rows]

    def everything(self) -> list[list[StoredTurn]]:
        """The turns of each conversation."""
        return [self.of(conversation.id) for conversation in self.conversations()]

    def citations(self) -> list[dict[str, Any]]:
        """Those of every turn that are of files."""
        sql = """SELECT cited.value FROM turns, json_each(turns.body, '$.citations') AS cited
            WHERE json_extract(cited.value, '$.path') IS NOT NULL"""
        return [json.loads(row[0]) for row in self._database.run(sql)]

    def answers_citing(self, ids: Iterable[str]) -> list[str]:
        sql = """SELECT json_extract(body, '$.answer') FROM turns, json_each(turns.body, '$.citations') AS cited
            WHERE json_extract(cited.value, '$.id') IN (SELECT value FROM json_each(?))"""
        return [row[0] for row in self._database.run(sql, to_json(list(ids)))]

    def questions(self, limit: int) -> list[str]:
        sql = "SELECT json_extract(body, '$.question') FROM turns ORDER BY id DESC LIMIT ?"
        return [row[0] for row in self._database.run(sql, limit)]

    def conversations(self) -> list[Conversation]:
        """Latest first."""
        sql = """SELECT opening.conversation, json_extract(opening.body, '$.question'),
                json_extract(opening.body, '$.created'), json_extract(closing.body, '$.created'), number
            FROM (SELECT min(id) AS low, max(id) AS high, count(*) AS number FROM turns GROUP BY conversation)
            JOIN turns AS opening ON opening.id = low JOIN turns AS closing ON closing.id = high ORDER BY high DESC"""
        return [
            Conversation(id, " ".join(question.split())[:_TITLE_CHARACTERS], started, updated, number)
            for id, question, started, updated, number in self._database.run(sql)
        ]

    def delete(self, conversation: str) -> None:
        self._database.run("DELETE FROM turns WHERE conversation = ?", conversation)
