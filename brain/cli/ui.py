"""`brain ui`."""

from importlib.util import find_spec

import click

from brain.cli.options import global_options, open_brain, wants_json
from brain.cli.terminal import say, say_json, tell
from brain.errors import MissingExtraError
from brain.events import Notices


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="[default: 8501, or any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@global_options
def ui(port: int | None, no_browser: bool) -> None:
    """Open the web page, to read, ask and manage your notes.

    It is served to this machine only, until Ctrl-C. The address holds a token that lets you in, so do not share it.
    """
    if not all(map(find_spec, ("bokeh", "mdit_py_plugins", "nh3", "python_multipart"))):
        raise MissingExtraError.of("`brain ui`", "ui")
    import logging
    import threading
    import webbrowser

    from brain.ui.server import serve

    notices = Notices(tell)
    brain = open_brain(notices, once=False)
    logging.getLogger("uvicorn.error").setLevel(logging.ERROR)

    def on_ready(url: str) -> None:
        say_json({"url": url}) if wants_json() else say(f"The page is at {url} until you press Ctrl-C.")

    def open_browser(url: str) -> None:
        if not no_browser:
            # Some ways of starting a browser return only when it closes.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    serve(brain, notices, port, on_ready, open_browser)
