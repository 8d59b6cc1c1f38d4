"""The `brain` command: its groups, and how errors become exit statuses."""

import atexit
import gc
import io
import sys
from functools import cache
from importlib import import_module
from typing import Any

import click

from brain.cli.options import Globals, global_options
from brain.cli.terminal import say, tell
from brain.errors import UsageError, explained
from brain.quick_start import speed_up_imports

_INTERRUPTED = 130
# Each command's module and function. Only the one that runs is imported.
_COMMANDS = {
    **{
        name: (name, name)
        for name in ("ask", "chat", "clip", "index", "mcp", "memory", "note", "pipelines", "search", "serve", "ui")
    },
    **{name: ("status", name) for name in ("status", "sources", "doctor")},
    **{name: ("backup", name) for name in ("backup", "restore")},
    "list": ("documents", "list_documents"),
    "show": ("documents", "show"),
    "summarize": ("summarize", "summarize"),
    **{name: ("tables", name) for name in ("sql", "tasks")},
    **{name: ("connections", name) for name in ("links", "related", "duplicates")},
    "map": ("connections", "show_map"),
}
_ALIASES = {"summarise": "summarize"}


class _Brain(click.Group):
    """Other packages add commands through the `brain.commands` entry point, which is read only when needed."""

    def list_commands(self, context: click.Context) -> list[str]:
        return sorted({*super().list_commands(context), *_COMMANDS, *_added_commands()})

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        name = _ALIASES.get(name, name)
        if name not in self.commands and name in _COMMANDS:
            module, function = _COMMANDS[name]
            self.add_command(getattr(import_module(f"brain.cli.{module}"), function), name)
        elif name not in self.commands and name in _added_commands():
            self.add_command(_added_commands()[name].load(), name)
        return super().get_command(context, name)

    def resolve_command(
        self, context: click.Context, arguments: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(context, arguments)
        except click.NoSuchCommand as error:
            # Click suggests only among the commands that have been imported.
            names = self.list_commands(context)
            raise click.NoSuchCommand(error.command_name, possibilities=names, ctx=context) from None

    def invoke(self, context: click.Context) -> Any:
        # Made here, so that the subcommands share it.
        options = context.ensure_object(Globals)
        try:
            return super().invoke(context)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            tell("\nStopped. Nothing is lost; run it again to go on.")
            context.exit(_INTERRUPTED)
        except Exception as error:
            if options.debug:
                raise
            tell(f"Error: {explained(error)}", "red")
            context.exit(2 if isinstance(error, UsageError) else 1)


@cache
def _added_commands() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group="brain.commands")}


@click.group(cls=_Brain, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="local-second-brain", prog_name="brain")
@global_options
def cli() -> None:
    """Search your notes and get cited answers, on your own machine.

    Start with `brain index FOLDER`, then `brain ask "a question"`.
    """


@cli.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"]))
def completion(shell: str) -> None:
    """Print the script that makes Tab complete commands.

    \b
    bash:        eval "$(brain completion bash)"
    zsh:         eval "$(brain completion zsh)"
    fish:        brain completion fish | source
    PowerShell:  brain completion powershell | Out-String | Invoke-Expression
    """
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer is not None
    say(completer(cli, {}, "brain", "_BRAIN_COMPLETE").source())


def main() -> None:
    # Importing Haystack makes so many objects that the collector's usual pace costs a tenth of a search.
    # A command that stays running keeps that pace, or its garbage would pile up.
    if not {"serve", "ui", "mcp", "chat"} & set(sys.argv[1:]):
        gc.set_threshold(200_000, 20, 20)
    atexit.register(gc.freeze)
    # A thread that waits on a pipe or a socket gets its turn sooner, such as a search beside indexing.
    sys.setswitchinterval(0.001)
    speed_up_imports()
    # Redirected output on Windows would otherwise be in a code page that most notes do not fit.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # On Windows click would expand * and ~ in every argument, queries included.
    cli(prog_name="brain", windows_expand_args=False)
