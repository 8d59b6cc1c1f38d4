"""`brain eval answers` and `generate`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from brain import Filters
from brain.cli.index import SOME_FAILED
from brain.cli.options import filter_options, global_options, open_brain, wants_json
from brain.cli.progress import progress_display
from brain.cli.terminal import count, one_line, say, say_json, say_table, tell
from brain_evals.cli.options import PATH, half_option, limit_option, save_option, variant_option
from brain_evals.cli.retrieval import say_comparison

if TYPE_CHECKING:
    from brain_evals.runs import Run

_MOST_FAILURES_SHOWN = 15


@click.command()
@click.argument("path", required=False, type=PATH, metavar="[CASES]")
@click.option("--graph", type=click.Choice(["ask", "chat"]), default="ask", show_default=True, help="What answers.")
@variant_option
@click.option("--no-model", is_flag=True, help="Answer by quoting, even if a model is there.")
@click.option(
    "--tier", "tiers", multiple=True, type=click.Choice(["golden", "adversarial", "distribution"]), help="Repeatable."
)
@click.option("--history", type=click.IntRange(0), metavar="N", help="Replay your last N questions from `brain chat`.")
@click.option(
    "--notes", type=click.Path(exists=True, path_type=Path), help="The notes, in place of those that CASES names."
)
@half_option
@limit_option
@click.option("--judge/--no-judge", default=None, help="Have a model grade the answers. On if JUDGE_MODEL is set.")
@click.option("--ragas", is_flag=True, help="Add ragas's metrics. Slow: several model calls a case.")
@click.option("--baseline", type=PATH, metavar="FILE", help="A saved run. Exit with 1 if this one is worse.")
@save_option
@global_options
def answers(
    path: Path | None, pipeline: str | None, no_model: bool, baseline: Path | None, save: Path | None, **given: Any
) -> None:
    """Check answers against cases. Exits with 1 if a gate is missed.

    CASES is a YAML file, a folder from `eval generate`, or a judged set. By default, the cases about the sample.
    """
    from brain_evals.answers import Options, evaluate_answers
    from brain_evals.compare import compare
    from brain_evals.gates import missed_gates, regressions
    from brain_evals.runs import Run

    brain, earlier = open_brain(), Run.load(baseline) if baseline else None
    if given["judge"] is None:
        given["judge"] = bool(brain.settings.get("JUDGE_MODEL"))
    if given["history"] is None:
        given["history"] = 20 * ("distribution" in given["tiers"])
    with progress_display() as show:
        run = evaluate_answers(brain, path, Options(variant=pipeline, use_model=not no_model, **given), tell, show)
    if save:
        run.save(save)
    comparison = compare(earlier, run) if earlier else None
    faults = [*missed_gates(run), *(regressions(comparison) if comparison else ())]
    if wants_json():
        say_json(
            run.to_dict() | {"ok": not faults, "faults": faults, "comparison": comparison and comparison.to_dict()}
        )
    else:
        _say_run(run)
        if comparison:
            say(f"\nA: {one_line(baseline)}\nB: this run")
            say_comparison(comparison)
    _tell_doubts(run)
    for fault in faults:
        tell(f"Failed: {fault}.", "red")
    if faults or run.figures["errors"]:
        raise click.exceptions.Exit(1 if faults else SOME_FAILED)


@click.command()
@click.argument("folder", type=PATH, default="brain-questions")
@click.option("-n", "--count", "number", type=click.IntRange(1, 10_000), default=30, show_default=True, metavar="N")
@click.option("--seed", default=0, show_default=True, help="Another number picks other notes.")
@filter_options
@global_options
def generate(folder: Path, number: int, seed: int, filters: Filters) -> None:
    """Have the model write questions about your notes.

    FOLDER can then be given to `eval retrieval` and to `eval answers`. It holds a copy of all your notes' text.
    """
    from brain_evals import generate as generating

    with progress_display() as show:
        result = generating.generate(open_brain(), folder, number, filters, seed, tell, show)
    if wants_json():
        say_json(asdict(result))
    else:
        say(one_line(f"{result.model} wrote {count(result.questions, 'question')} into {result.folder}."))
        tell("That folder also holds a copy of your notes' text. Keep it as private as they are.")


def _say_run(run: "Run") -> None:
    from brain_evals.checks import CHECKS

    figures = run.figures
    say(one_line(f"{run.set}: {count(len(run.cases), 'case')}, answered by {run.setup['models']['chat'] or 'quoting'}"))
    say()
    say_table(["Kind", "Passed"], ([name, "{passed}/{cases}".format(**own)] for name, own in figures["kinds"].items()))
    say()
    applied = {name: sum(name in case.scores for case in run.cases) for name in run.metrics}
    rows = [
        [name, f"{value:.2f}", applied[name], figures["gates"].get(name, "")] for name, value in run.metrics.items()
    ]
    rows += [
        [f"judge: {name}", f"{level:.2f} of 5", "", ""]
        for name, level in figures.get("judge", {}).get("scores", {}).items()
    ]
    if figures["written"]:
        rows += [
            [name.replace("_", " "), figures[name], figures["written"], ""]
            for name in ("written_and_wholly_backed", "median_prompt_tokens")
        ]
    say_table(["Score", "Value", "Cases", "Gate"], rows)
    if figures["confidence"]:
        say()
        say_table(
            ["Confidence", "Value", "Cases"],
            (
                [name.replace("_", " "), f"{own['share']:.0%}", own["cases"]]
                for name, own in figures["confidence"].items()
            ),
        )
    if failures := [case for case in run.cases if not case.scores["passed"]]:
        say()
        cells = (
            [
                case.id,
                ", ".join(name for name in CHECKS if case.scores.get(name) == 0),
                case.text[:70],
                case.details["answer"][:90],
            ]
            for case in failures[:_MOST_FAILURES_SHOWN]
        )
        say_table(["Case", "Failed", "Question", "Answer"], cells, whole=[0, 1])


def _tell_doubts(run: "Run") -> None:
    if (judge := run.figures.get("judge")) and not judge["can_tell"]:
        tell(
            "{model} cannot tell good answers from bad: it passed {good_passed} of {good} good ones and failed "
            "{bad_failed} of {bad} bad ones. Its scores mean little and gate nothing. Set JUDGE_MODEL to a larger "
            "model.".format(**judge)
        )
    for case in run.cases:
        for name, reason in case.details.get("errors", {}).items():
            tell(one_line(f"Error: case {case.id} has no {name} score: {reason}"), "red")
