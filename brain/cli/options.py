"""The options that several commands share."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import click

from brain import Brain, BrainError, Filters
from brain.cli.terminal import tell
from brain.cli.timings import start_timings

Command = TypeVar("Command", bound=Callable[..., Any])


@dataclass
class Globals:
    """What may be given before or after a command's name."""

    profile: str | None = None
    debug: bool = False
    json: bool = False


def _keep(context: click.Context, parameter: click.Parameter, value: object) -> None:
    if value:
        setattr(context.ensure_object(Globals), str(parameter.name), value)


def global_options(command: Command) -> Command:
    option = functools.partial(click.option, expose_value=False, callback=_keep)
    command = option("--timings", is_flag=True, callback=start_timings, help="Show where the time went.")(command)
    command = option("--debug", is_flag=True, help="Show tracebacks and the libraries' warnings.")(command)
    command = option("--profile", metavar="NAME", help="Use a separate brain. Also BRAIN_PROFILE.")(command)
    return option("--json", is_flag=True, help="Print one JSON object.")(command)


def wants_json() -> bool:
    return click.get_current_context().ensure_object(Globals).json


def open_brain(on_notice: Callable[[str], None] = tell, *, use_service: bool = True, once: bool = True) -> Brain:
    """The brain for this command, closed when the command ends. With `once`, no notice is given twice."""
    context = click.get_current_context()
    configure_logging(debug=context.ensure_object(Globals).debug)
    return context.with_resource(
        Brain(
            profile=context.ensure_object(Globals).profile,
            on_notice=functools.cache(on_notice) if once else on_notice,
            use_service=use_service,
        )
    )


def configure_logging(*, debug: bool) -> None:
    import logging

    class Notices(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            tell(record.getMessage())

    logging.getLogger().handlers = [Notices()]
    logging.getLogger().setLevel(logging.WARNING if debug else logging.CRITICAL)
    logging.getLogger("brain_components").setLevel(logging.WARNING)


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the filters, and passes them to the command as one `filters` argument."""

    @click.option("--tag", "tags", multiple=True, metavar="TAG", help="Only documents with this tag. Repeatable.")
    @click.option(
        "--in", "within", multiple=True, metavar="PATH_OR_TITLE", help="Only in this folder, page or database."
    )
    @click.option("--after", metavar="DATE", help="Only documents dated this day or later.")
    @click.option("--before", metavar="DATE", help="Only documents dated earlier than this day.")
    @click.option(
        "--where", multiple=True, metavar="CONDITION", help="Such as 'Status=Done' or 'Due<today'. Repeatable."
    )
    @click.option("--without", multiple=True, metavar="WORD", help="Only documents that lack this word. Repeatable.")
    @functools.wraps(command)
    def with_filters(**arguments: Any) -> None:
        chosen = {name: arguments.pop(name) for name in ("tags", "within", "after", "before", "where", "without")}
        command(filters=Filters(**chosen), **arguments)

    return with_filters


def complete_graphs(*kinds: str) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    def complete(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
        try:
            known = Brain(profile=context.ensure_object(Globals).profile).pipelines.list()
        except BrainError:
            return []
        return [info.name for info in known if info.kind in kinds and info.name.startswith(typed)]

    return complete


pipeline_option = click.option(
    "--pipeline", metavar="NAME_OR_FILE", type=click.Path(), help="Run this graph in place of the usual one."
)
rerank_option = click.option("--rerank", is_flag=True, help="Let a cross-encoder refine the order.")
mode_option = click.option(
    "--mode", type=click.Choice(["hybrid", "keyword", "semantic"]), help="How to match.  [default: hybrid]"
)
