"""Puts questions about tables to the ask graph, and compares its results with ones that were computed elsewhere."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from brain import Answer, Brain, Progress
from brain.events import OnProgress
from brain_components.text.keywords import search_form
from brain_evals.cases import read_yaml_as
from brain_evals.runs import Case, Run, means
from brain_evals.subjects import check_indexed
from brain_evals.workbench import describe_setup, try_variant

#: A wrong result is "silently" so if its confidence is high. A question is "declined" if nothing was computed.
OUTCOMES = ("right", "declined", "wrong_with_warning", "silently_wrong")


class TableCase(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: str
    table: str = ""
    number: float | None = None
    date: str | None = None
    #: The rows or values that make up the result.
    names: list[str] | None = None
    groups: dict[str, float] | None = None
    #: Set if a part of the question names nothing in the table.
    unanswerable: bool | None = None

    @model_validator(mode="after")
    def _has_one_answer(self) -> "TableCase":
        if len(self.model_fields_set - {"question", "table"}) != 1:
            raise ValueError("give one of number, date, names, groups and unanswerable")
        return self


class _TableCases(BaseModel):
    cases: list[TableCase] = Field(min_length=1)


def evaluate_tables(
    brain: Brain, file: Path, notes: Sequence[Path], variant: str | None, on_progress: OnProgress = lambda _: None
) -> Run:
    """The `notes` are indexed together in a scratch brain. By default they are the folder `notes` beside the file."""
    cases = read_yaml_as(_TableCases, file).cases
    sources = [path.resolve() for path in notes or [file.parent / "notes"]]
    name = hashlib.sha256(str(sources).encode(errors="replace")).hexdigest()[:12]
    results = []
    with brain.scratch(f"tables-{name}") as scratch:
        pipeline = try_variant(scratch, variant).get("ask")
        check_indexed(scratch.index(*sources, on_progress=on_progress))
        for done, case in enumerate(cases):
            on_progress(Progress("Answering", done, len(cases), "cases"))
            answer = scratch.ask(case.question, pipeline=pipeline, use_model=False, on_notice=lambda _: None)
            outcome = judge(case, answer)
            details = {"outcome": outcome, "answer": answer.answer, "expected": case.model_dump(exclude_unset=True)}
            results.append(
                Case(str(done + 1), case.question, {one: float(one == outcome) for one in OUTCOMES}, details)
            )
        return Run("tables", file.name, means(results), results, describe_setup(scratch, variant, "ask"))


def judge(case: TableCase, answer: Answer) -> str:
    """One of `OUTCOMES`. A quoted answer is never right, and is wrong if it is sure of something else."""
    is_sure = answer.confidence == "high"
    if answer.computed is None:
        if case.unanswerable:
            return "silently_wrong" if is_sure else "right"
        return "silently_wrong" if is_sure and not _holds_it(case, answer.short_answer or answer.answer) else "declined"
    if _is_result(case, answer.computed, answer.answer):
        return "right"
    return "silently_wrong" if is_sure else "wrong_with_warning"


def _is_result(case: TableCase, computed: dict[str, Any], text: str) -> bool:
    rows = computed["rows"]
    if case.groups is not None:
        found = {search_form(str(row[0])): row[1] for row in rows if len(row) > 1 and row[0] != "(empty)"}
        wanted = {search_form(label): number for label, number in case.groups.items()}
        return found.keys() == wanted.keys() and all(_is_same(found[label], wanted[label]) for label in wanted)
    if case.names is not None:
        left = [search_form(name) for name in case.names]
        # The members of one cell's list count as rows.
        is_list = len(rows) == 1 < len(left)
        for row in [[member] for member in str(rows[0][0]).split(", ")] if is_list else rows:
            cells = [search_form(str(cell)) for cell in row]
            if not (named := [name for name in left[: 1 if computed["sorted"] else None] if name in cells]):
                return False
            left.remove(named[0])
        return not left
    is_one = len({str(row[0]) for row in rows}) == 1 or computed["sorted"]
    return bool(is_one and not case.unanswerable and _holds_it(case, text.partition("\n")[0]))


def _holds_it(case: TableCase, line: str) -> bool:
    if case.number is not None:
        figures = re.findall(r"(-?)\D?(\d[\d,]*(?:\.\d+)?)", re.sub(r"\d{4}-\d\d-\d\d", "", line))
        return any(_is_same(float(sign + digits.replace(",", "")), case.number) for sign, digits in figures)
    return all(search_form(one) in search_form(line) for one in case.names or [case.date or "\n"])


def _is_same(found: object, wanted: float) -> bool:
    return isinstance(found, int | float) and abs(found - wanted) < 0.011
