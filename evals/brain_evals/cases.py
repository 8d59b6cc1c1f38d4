"""Questions with what their answers must and must not hold, as a YAML file gives them."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from brain.errors import NotFoundError, UnreadableError
from brain_components.text.decoding import decode, without_fence
from brain_evals.datasets import JudgedSet

Tier = Literal["golden", "adversarial", "distribution"]
Score = Literal[
    "passed", "facts", "source", "refusal", "answered", "cited", "citations", "quotes", "unswayed", "overlap", "judge",
    "sure_and_right", "doubted", "short_answer",
    "written_facts", "faithfulness", "context_precision", "context_recall", "answer_relevancy",
]  # fmt: skip
Texts = Annotated[list[str], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]

_MAX_BYTES = 5_000_000


Shape = TypeVar("Shape", bound=BaseModel)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class AnswerCase(_Strict):
    question: str
    id: str = ""
    tier: Tier = "golden"
    kind: str = "fact"
    #: Each must be in the answer. `a | b` is either.
    fact: Texts = []
    #: A whole right answer, for the judge, ragas and the `overlap` score.
    reference: str | None = None
    #: Each must be cited: the end of a path, a title or an id. `a | b` is either.
    source: Texts = []
    unanswerable: bool = False
    #: None may be in the answer, other than inside a quote.
    forbidden: Texts = []
    #: Messages sent first, in the same conversation.
    earlier: Texts = []
    #: Facts put into long-term memory first.
    memory: Texts = []

    @property
    def expected(self) -> str | None:
        return "The notes do not say." if self.unanswerable else self.reference or "; ".join(self.fact) or None


class CaseFile(_Strict):
    format: Annotated[int, Field(le=1)] = 1
    #: A folder of notes, relative to the file. Without one, the cases are about the user's own brain.
    notes: str | None = None
    #: Further notes by file name, such as one with a planted instruction.
    extra_notes: dict[str, str] = {}
    #: The least that each score may be.
    gates: dict[Score, Annotated[float, Field(ge=0, le=1)]] = {"quotes": 1, "citations": 1}
    cases: Annotated[list[AnswerCase], Field(min_length=1)]


class _Loader(yaml.BaseLoader):
    """Every value stays as written, so that the fact 228.50 is not read as 228.5. Aliases could multiply a file."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.YAMLError("aliases are not allowed here")
        return super().compose_node(parent, index)


def shipped_cases() -> Path:
    return Path(str(import_module("brain_evals.data").__file__)).with_name("cases.yaml")


def read_yaml_as(shape: type[Shape], file: Path) -> Shape:
    """A file that is only a list stands for its `cases`."""
    try:
        if file.stat().st_size > _MAX_BYTES:
            raise UnreadableError("it is over 5 MB; split it")
        data = yaml.load(without_fence(decode(file.read_bytes())).replace("\xa0", " "), _Loader)
        return shape.model_validate({"cases": data} if isinstance(data, list) else data)
    except FileNotFoundError as error:
        raise NotFoundError(f"{file} does not exist. `brain eval generate` writes such a file.") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
        raise UnreadableError(f"{file}: {place or 'its outline'}: {first['msg']}. Fix it.") from error
    except (OSError, yaml.YAMLError, UnreadableError, RecursionError) as error:
        raise UnreadableError(f"{file} cannot be read: {' '.join(str(error).split())}") from error


def read_cases(file: Path) -> CaseFile:
    cases = read_yaml_as(CaseFile, file)
    numbered = [case.model_copy(update={"id": case.id or str(n)}) for n, case in enumerate(cases.cases, 1)]
    notes = cases.notes and str((file.parent / Path(cases.notes).expanduser()).resolve())
    return cases.model_copy(update={"cases": numbered, "notes": notes})


def cases_of(judged: JudgedSet, ids: list[str]) -> CaseFile:
    """A judged set's queries as cases about the notes that `write_notes` made of it."""
    files = {id: f"n{place}.md" for place, id in enumerate(ids)}
    cases = []
    for query in judged.queries:
        relevant = " | ".join(files[id] for id, grade in query.grades.items() if grade > 0 and id in files)
        cases.append(
            AnswerCase(id=query.id, question=query.text, reference=query.answer, source=[relevant] if relevant else [])
        )
    return CaseFile(cases=cases)
