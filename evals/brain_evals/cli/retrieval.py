"""`brain eval retrieval`, `refusal` and `compare`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from brain.cli.options import global_options, mode_option, open_brain, wants_json
from brain.cli.progress import progress_display
from brain.cli.terminal import count, one_line, say, say_json, say_table, tell
from brain_evals.cli.options import PATH, half_option, limit_option, save_option, variant_option

if TYPE_CHECKING:
    from brain_evals.compare import Comparison
    from brain_evals.runs import Run


@click.command()
@click.argument("folder", type=PATH, metavar="SET")
@mode_option
@variant_option
@click.option("--split", default="test", show_default=True, help="Which file in qrels/ to use.")
@click.option("--notes", type=PATH, metavar="FOLDER", help="The notes that a file of queries is about.")
@click.option(
    "--queries-from", type=PATH, metavar="SET", help="Ask the queries of another set with the same ids instead."
)
@click.option("--chat", is_flag=True, help="Send each query, after its history, to a chat with no model.")
@half_option
@limit_option
@click.option(
    "--evidence",
    type=click.IntRange(0),
    default=30,
    show_default=True,
    metavar="N",
    help="For up to N queries that carry evidence, see how much reaches the prompt.",
)
@save_option
@global_options
def retrieval(
    folder: Path,
    pipeline: str | None,
    split: str,
    notes: Path | None,
    queries_from: Path | None,
    save: Path | None,
    **options: Any,
) -> None:
    """Score search on judged queries.

    SET is a folder in BEIR's layout, or with --notes a file of queries. The corpus is indexed in a scratch brain, which
    is kept for the next run. The tuning and the held-out half are reported apart, with 95% intervals.
    """
    from brain_evals.datasets import JudgedNotes, JudgedSet
    from brain_evals.retrieval import evaluate_retrieval

    if notes and queries_from:
        raise click.UsageError("--queries-from is for a set in BEIR's layout. Leave out it or --notes.")
    if folder.is_file() and not notes:
        raise click.UsageError(f"{folder} is a file. Name the folder of notes that it asks about with --notes.")
    judged = JudgedNotes(folder, notes) if notes else JudgedSet(folder, split, queries_from)
    with progress_display() as show:
        run = evaluate_retrieval(open_brain(), judged, pipeline, on_progress=show, **options)
    if wants_json():
        say_json(run.to_dict())
    else:
        _say_retrieval(run)
    if save:
        run.save(save)


@click.command()
@click.argument("folders", nargs=-1, required=True, type=PATH, metavar="SET...")
@mode_option
@variant_option
@limit_option
@global_options
def refusal(folders: tuple[Path, ...], pipeline: str | None, **options: Any) -> None:
    """Count how often `ask` says "not found".

    Each set's queries are asked of every set's corpus. Few of its own should be refused, and most of the others'.
    """
    from brain_evals.datasets import JudgedSet
    from brain_evals.refusal import evaluate_refusal

    with progress_display() as show:
        results = evaluate_refusal(open_brain(), [*map(JudgedSet, folders)], pipeline, on_progress=show, **options)
    if wants_json():
        say_json({"refusals": [*map(asdict, results)]})
    else:
        rows = ([one.corpus, one.queries, one.asked, f"{one.refused / one.asked:.1%}"] for one in results)
        say_table(["Corpus", "Queries", "Asked", "Refused"], rows)


@click.command()
@click.argument("sides", nargs=2, metavar="A B")
@click.option("--set", "folder", type=PATH, metavar="SET", help="The set on which to run graphs.")
@mode_option
@half_option
@limit_option
@global_options
def compare(sides: tuple[str, str], folder: Path | None, **options: Any) -> None:
    """Put two runs or two graphs side by side.

    A and B are each a saved run (.json) or, with --set, a graph or a swap: `brain eval compare search rank-fusion`.
    """
    from brain_evals import compare as comparing
    from brain_evals.datasets import JudgedSet
    from brain_evals.retrieval import evaluate_retrieval
    from brain_evals.runs import Run

    def run(side: str) -> Run:
        if side.lower().endswith(".json"):
            return Run.load(Path(side)).only(options["half"])
        if not folder:
            raise click.UsageError(f"{side} is no saved run. To run it as a graph, name a set with --set.")
        with progress_display() as show:
            return evaluate_retrieval(open_brain(), JudgedSet(folder), side, on_progress=show, **options)

    comparison = comparing.compare(run(sides[0]), run(sides[1]))
    if comparison.unshared:
        tell(f"{count(comparison.unshared, 'case')} that only one run has are left out.")
    if wants_json():
        say_json({"a": sides[0], "b": sides[1], **comparison.to_dict()})
    else:
        say(f"A: {one_line(sides[0])}\nB: {one_line(sides[1])}\n{count(comparison.shared, 'case')}\n")
        say_comparison(comparison)


def say_comparison(comparison: "Comparison") -> None:
    rows = (
        [name, f"{d.a:.3f}", f"{d.b:.3f}", f"{d.difference:+.3f}", "{:+.3f} to {:+.3f}".format(*d.interval), d.verdict]
        for name, d in comparison.metrics.items()
    )
    say_table(["Metric", "A", "B", "B - A", "95% interval", "B is"], rows)
    if comparison.moved:
        say()
        moves = ([f"{move.a:.2f}", f"{move.b:.2f}", move.id, move.text] for move in comparison.moved)
        say_table(["A", "B", "Id", f"Moved most in {next(iter(comparison.metrics))}"], moves)


def _say_retrieval(run: "Run") -> None:
    figures = run.figures
    say(f"{one_line(run.set)}: {figures['queries']:,} queries over {count(figures['documents'], 'document')}\n")
    halves = figures["halves"]
    rows = [
        [name, f"{value:.3f}", *(_with_interval(half, name) for half in halves.values())]
        for name, value in run.metrics.items()
    ]
    headings = ["Metric", "Value", *(f"{name.capitalize()} ({half['queries']})" for name, half in halves.items())]
    say_table(headings, rows, whole=range(len(headings)))
    say("\nLatency: median {median:.0f} ms, 95th percentile {p95:.0f} ms.".format(**figures["latency_ms"]))
    if evidence := figures.get("evidence"):
        text = (
            "Evidence: {share_in_prompt:.0%} of it reaches the prompt, and some of it for {any_in_prompt:.0%} of "
            "{queries} queries, in a median of {median_tokens:.0f} tokens."
        )
        say(text.format(**evidence))


def _with_interval(half: dict[str, Any], metric: str) -> str:
    return "{:.3f} ({:.3f} to {:.3f})".format(half["metrics"][metric], *half["intervals"][metric])
