"""`brain mcp`."""

import sys
from importlib.util import find_spec

import click

from brain import Brain
from brain.cli.options import global_options, open_brain
from brain.cli.terminal import say_json, tell
from brain.errors import MissingExtraError
from brain.events import Notices


@click.command()
@click.option("--allow-add", is_flag=True, help="Offer add_note too. No tool can change or delete a note.")
@click.option("--config", is_flag=True, help="Print the JSON that makes a client start this server, and stop.")
@global_options
def mcp(allow_add: bool, config: bool) -> None:
    """Offer your notes to an MCP client.

    The client starts this command and talks to it on standard input and output. Its model sees the passages that it
    asks for, wherever that model runs.
    """
    if not find_spec("mcp"):
        raise MissingExtraError.of("`brain mcp`", "mcp")
    notices = Notices(tell)
    brain = open_brain(notices, once=False)
    if config:
        say_json({"mcpServers": {"brain": _entry(brain, allow_add)}})
        return
    from brain.mcp.server import serve

    if sys.stdin.isatty():
        tell("This waits for an MCP client; `brain mcp --config` prints what to tell one. Ctrl-C stops it.")
    serve(brain, notices, allow_add=allow_add)


def _entry(brain: Brain, allow_add: bool) -> dict[str, object]:
    """A client has neither the shell's PATH nor its variables. -P keeps its working folder out of imports."""
    options = [*(["--profile", brain.profile] if brain.profile else []), *(["--allow-add"] if allow_add else [])]
    arguments = ["-P", "-m", "brain", "mcp", *options]
    return {"command": sys.executable, "args": arguments, "env": {"BRAIN_HOME": str(brain.root)}}
