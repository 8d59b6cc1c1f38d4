"""Scores the ask graph's checker on claims that are known to be backed by a passage, or not."""

import json
from importlib import import_module
from pathlib import Path
from statistics import mean

from haystack import Document
from haystack.dataclasses import ChatMessage
from pydantic import BaseModel, Field, ValidationError

from brain import Brain, BrainError, Progress
from brain.errors import GraphError, NotFoundError, UnreadableError, UsageError
from brain.events import OnNotice, OnProgress
from brain_components.events import NOTICE, listening
from brain_components.grounding.confidence import WITHOUT_MODELS
from brain_components.text.decoding import decode, well_formed, without_fence
from brain_evals.halves import half_of
from brain_evals.retrieval import spread
from brain_evals.runs import Case, Run, means
from brain_evals.workbench import describe_setup, try_variant

_MAX_BYTES = 50_000_000


class Claim(BaseModel):
    passage: str = Field(min_length=1)
    claim: str = Field(min_length=1)
    backed: bool
    #: The note's title, and the question that the claim answers.
    title: str | None = None
    question: str | None = None


def shipped_claims() -> Path:
    return Path(str(import_module("brain_evals.data").__file__)).with_name("claims.jsonl")


def read_claims(file: Path) -> list[Claim]:
    try:
        if file.stat().st_size > _MAX_BYTES:
            raise UnreadableError(f"{file} is over 50 MB. Split it.")
        lines = without_fence(decode(file.read_bytes())).split("\n")
    except FileNotFoundError as error:
        raise NotFoundError(f"{file} does not exist. Give a JSON Lines file of claims.") from error
    except OSError as error:
        raise UnreadableError(f"{file} cannot be read: {error.strerror}. Give a JSON Lines file of claims.") from error
    claims = []
    for number, line in enumerate(lines, 1):
        try:
            claims += [Claim.model_validate(json.loads(line))] if line.strip() else []
        except (ValueError, RecursionError) as error:
            first = error.errors()[0] if isinstance(error, ValidationError) else {"loc": (), "msg": "it is not JSON"}
            problem = ": ".join([*map(str, first["loc"]), str(first["msg"])])
            raise UnreadableError(
                f"{file}, line {number}: {problem}. Each line must be an object with passage, claim and backed."
            ) from error
    return claims


def evaluate_claims(
    brain: Brain,
    file: Path | None,
    variant: str | None,
    half: str | None,
    limit: int | None,
    on_notice: OnNotice,
    on_progress: OnProgress = lambda _: None,
) -> Run:
    """A claim passes the checker if it keeps its citation and no sentence of it is marked as unverified."""
    file = file or shipped_claims()
    claims = spread([one for one in read_claims(file) if half in (None, half_of(one.passage))], limit)
    if not claims:
        raise UsageError(f"{file} has no claim to check. Add some, or leave out --half.")
    with brain.twin() as own, listening(NOTICE, on_notice):
        graph = own.pipelines.choose(try_variant(own, variant).get("ask"), "ask")[1]
        if "checker" not in graph.definition.components:
            raise GraphError(f"{graph.definition.file}: it has no component called 'checker'. Name it so.")
        checker, cases = graph.pipeline.get_component("checker"), []
        getattr(checker, "warm_up", lambda: None)()
        for done, one in enumerate(claims):
            on_progress(Progress("Checking", done, len(claims), "claims"))
            passage = Document(content=well_formed(one.passage), meta={"title": one.title, "context": one.title})
            reply = ChatMessage.from_assistant(f"{well_formed(one.claim)} [1]")
            checked = checker.run(query=one.question or "", documents=[passage], replies=[reply])
            if failures := [text for text in checked.get("notices", ()) if text.endswith(WITHOUT_MODELS)]:
                raise BrainError(f"No figure would hold. {failures[0]}")
            is_passed = bool(checked["answer"].documents) and not checked["answer"].meta.get("unverified")
            scores = {"true_kept" if one.backed else "false_caught": float(is_passed == one.backed)}
            cases.append(
                Case(str(done + 1), well_formed(one.claim), scores, {"backed": one.backed, "passed": is_passed})
            )
        setup = describe_setup(own, variant, "ask") | {"options": {"half": half, "limit": limit}}
    passed = {
        side: [case.details["passed"] for case in cases if case.details["backed"] is side] for side in (True, False)
    }
    kept, let_through = (round(mean(passed[side]), 4) if passed[side] else None for side in (True, False))
    figures = {"true_claims": len(passed[True]), "false_claims": len(passed[False])}
    return Run(
        "claims", file.name, means(cases), cases, setup, figures | {"true_kept": kept, "false_passed": let_through}
    )
