"""`brain serve`."""

import click

from brain import IndexReport, Problem
from brain.cli.index import summary, tell_problems
from brain.cli.options import global_options, open_brain, wants_json
from brain.cli.terminal import one_line, say, say_json, tell


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any free one]")
@click.option(
    "--notion-every",
    type=click.FloatRange(0),
    default=15,
    show_default=True,
    metavar="MINUTES",
    help="How often to sync Notion and remote plugins; 0 is never.",
)
@global_options
def serve(port: int, notion_every: float) -> None:
    """Stay running: watch the sources and answer at once.

    Other commands find the service and use it. It also offers an HTTP API, on this machine only.
    """
    import logging
    from datetime import datetime

    from brain.service.server import serve as run

    brain = open_brain(use_service=False)
    for name in ("brain.service", "uvicorn.error"):
        logging.getLogger(name).setLevel(logging.ERROR)
    told: set[Problem] = set()

    def on_ready(url: str) -> None:
        if wants_json():
            say_json({"url": url, "token_file": str(brain.home / "serve.token")})
        else:
            say(f"Serving {one_line(brain.home)} at {url}. Ctrl-C stops it.")

    def on_report(report: IndexReport) -> None:
        tell_problems(*([one for one in problems if one not in told] for problems in (report.skipped, report.failed)))
        told.update(report.skipped, report.failed)
        if report.added or report.updated or report.removed or report.chunks_embedded:
            tell(f"{datetime.now():%H:%M:%S} {summary(report)}", None)

    run(brain, port, notion_every, on_ready, on_report, tell)
