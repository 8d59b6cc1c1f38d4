"""`brain eval speed` and `scale`."""

from dataclasses import asdict
from pathlib import Path

import click

from brain.cli.options import global_options, wants_json
from brain.cli.progress import progress_display
from brain.cli.terminal import say_json, say_table
from brain_evals.cli.options import PATH


@click.command()
@click.argument("folder", type=PATH)
@global_options
def speed(folder: Path) -> None:
    """Time indexing and search against a stock Haystack recipe.

    FOLDER holds Markdown notes. Needs the rerank and qdrant extras, and an otherwise idle machine.
    """
    from brain_evals.speed import benchmark

    with progress_display() as show:
        rows = benchmark(folder, show)
    if wants_json():
        say_json({"rows": [asdict(row) | {"times_faster": row.times_faster} for row in rows]})
        return
    cells = (
        [
            row.task,
            *(f"{cost.seconds:.2f}" if cost else "" for cost in (row.ours, row.baseline)),
            row.times_faster or "",
        ]
        + [(cost and cost.megabytes) or "" for cost in (row.ours, row.baseline)]
        for row in rows
    )
    say_table(["Task", "Seconds", "Baseline", "Times faster", "MB", "Baseline MB"], cells)


@click.command()
@click.argument("sizes", nargs=-1, required=True, type=click.IntRange(100, 2_000_000), metavar="CHUNKS...")
@click.option("--swap", "swaps", multiple=True, metavar="NAME", help="Turn this on first, such as pgvector.")
@global_options
def scale(sizes: tuple[int, ...], swaps: tuple[str, ...]) -> None:
    """Time indexing and search on generated notes of each size.

    The vectors are random, so this measures everything but the embedder.
    """
    from brain_evals.scale import measure_scale

    with progress_display() as show:
        results = {size: measure_scale(size, show, swaps) for size in sizes}
    if wants_json():
        say_json({"sizes": {size: {task: asdict(c) for task, c in costs.items()} for size, costs in results.items()}})
        return
    cells = (
        [task, *(f"{costs[task].seconds:.2f} s, {costs[task].megabytes or '?'} MB" for costs in results.values())]
        for task in results[sizes[0]]
    )
    say_table(["Task", *(f"{size:,} chunks" for size in results)], cells)
