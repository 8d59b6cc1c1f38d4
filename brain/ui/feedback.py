"""Rewords the brain's errors and notices, which are written for a terminal, so that they say what to do on the page."""

import re
import tempfile
from pathlib import Path

_IN_A_TERMINAL = "That takes a change of settings, which the page cannot make; the manual's troubleshooting page helps."
# In order. Each pattern is a phrase of this project's own messages.
_REWORDINGS = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r"NOTION_TOKEN is not set\..*", "Notion is not connected. Paste a token under Sources."),
        (r"put NOTION_TOKEN=<the token> in [^.]*\.env file in BRAIN_HOME", "paste it under Sources"),
        (r"put NOTION_TOKEN in \S.*?\.env", "connect it under Sources"),
        (r"NOTION_TOKEN is set in the environment.*", "A token was set outside the page, and that one is in use."),
        (r"(^|\. )NOTION_TOKEN", r"\1The token"),
        (r"NOTION_TOKEN", "the token"),
        (r"BRAIN_MEMORY keeps memory off.*", "Memory was turned off outside the page, so it cannot be turned on here."),
        (r"Turn it on with `brain memory on`", "Turn it on under Memory"),
        (r"`brain memory show` prints it", "See it under Memory"),
        (r"Use `brain memory forget`", "Edit it under Memory"),
        (
            r"(?:[Rr]un|Add one with) `brain index FOLDER`(?: or `brain index --notion`)?",
            "Add your notes under Sources",
        ),
        (r"`brain index` (?:the file|that)|give it to `brain index` by name", "upload it under Sources"),
        (r"Give your folders and ignore patterns to `brain index` again", "Add your folders under Sources again"),
        (r"give its new place to `brain index`", "add its new place"),
        (r"run `brain index --unignore .*`", "stop leaving it out, under Sources"),
        (r"Run `brain index[^`]*`", "Sync under Sources"),
        (r"run `brain index[^`]*`", "sync under Sources"),
        (r"Another `brain index`", "Another sync"),
        (r"(^|\. )`brain index[^`]*`", r"\1A sync"),
        (r"`brain index[^`]*`", "a sync"),
        (r"(?:run|use) `brain sources remove[^`]*`(?: on it)?", "remove it under Sources"),
        (r"with `brain sources remove[^`]*`", "under Sources"),
        (r"`brain (?:status|sources)[^`]*`(?= (?:says|lists|shows))", "Sources"),
        (r"`brain list` shows them all", "Search for it"),
        (r"`brain tasks`", "Tasks"),
        (r"`brain sql --tables`", "Tables"),
        (r"use `brain sql`", "use SQL under Tables"),
        (r"`brain chat --list` shows them", "It may have been deleted"),
        (r"`brain note list` shows those that can be changed", "Only the notes that were written here can be changed"),
        (r"`brain note history`", "History"),
        (r"To go back all the same, run `brain note undo --force[^`]*`", "To go back all the same, undo it in History"),
        (r"`brain note undo`", "Undo, in History,"),
        (r"use `brain note add`", "use New note"),
        (r"with `brain note add -`", "under New note"),
        (r"run `brain doctor`", "see Health"),
        (r"Try `brain doctor`", "See Health"),
        (r"Run the command again", "Reload the page"),
        (r"Run this just after `brain ask`", "Look here just after an answer"),
        (r"use `brain restore FILE`", "restore a backup under Backup"),
        (r"with `brain restore FILE`", "from a backup"),
        (r"Give (?:a file|one) that `brain backup` wrote", "Choose a file that was made under Backup"),
        (r"`brain serve`", "the background service"),
        (r"`brain ask`", "the page"),
        (r"run `ollama pull ([^`]+)`", r"download the model \1 in Ollama"),
        (r"`ollama pull ([^`]+)`", r"download \1 in Ollama"),
        (r"(?:This is a bug; )?--debug shows where", "This is a bug"),
        (r"; run with --debug for more", ""),
        (r"Narrow it, or raise --timeout", "Narrow it"),
        (r"that --(?:after|before) understands", "that the filter understands"),
        (r"use --without (\S+)\.", r"put \1 under Filters, Without."),
        (r"([Uu]se) --ignore(?:-tag)?", r"\1 “Leave notes out” under Sources"),
        (r"Or choose another --root, or --everything|Change --exclude, or use --everything", "Change Notion's limits"),
        (r"or give a filter such as --in or --after", "or set a filter"),
        (r"--group-by counts its values", "Count its values instead"),
        (r"Give a folder or a file, or install a plugin for it", "To keep a web page, see New note"),
        (r"unpack them and index the folder", "unpack them and add the folder"),
        (r"--without needs", "Without needs"),
    )
]
_FOR_A_TERMINAL = re.compile(r"`brain |brain pipelines |(?<![\w-])--[a-z]{2,}|\.env\b|\b(?:BRAIN|OLLAMA|OPENAI)_[A-Z]")
_LENT_FOLDER = re.compile(rf"(?:/private)?{re.escape(tempfile.gettempdir())}[/\\]brain-\w+[/\\]")
_CLAUSE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Za-z`])|; |, (?=or )")


def for_the_page(message: str, home: Path) -> str:
    """A remedy that only a terminal offers is left out. The brain's own files go by their names alone."""
    for pattern, words in _REWORDINGS:
        message = pattern.sub(words, message)
    if _FOR_A_TERMINAL.search(message):
        cause, *remedies = _CLAUSE_END.split(message)
        kept = [one.removeprefix("or ") for one in remedies if not _FOR_A_TERMINAL.search(one)]
        message = " ".join(map(_sentence, [cause, *(kept or [_IN_A_TERMINAL])]))
    message = _LENT_FOLDER.sub("", message)
    folder = re.escape(str(home))
    message = re.sub(rf"{folder}[/\\](?:uploads[/\\]\w+[/\\]|notes[/\\]|memory[/\\])?", "", message)
    return re.sub(rf"{folder}(?![\w-])", "the brain's folder", message)


def _sentence(clause: str) -> str:
    is_word = clause.partition(" ")[0].isalpha()
    return (clause[0].upper() + clause[1:] if is_word else clause) + ("" if clause.endswith((".", "!", "?")) else ".")
