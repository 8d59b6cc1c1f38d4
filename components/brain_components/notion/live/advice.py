"""What the user is told when a workspace as a whole cannot be read."""

_CONNECTIONS = "https://www.notion.so/profile/integrations"
_SAVE = "put NOTION_TOKEN=<the token> in the environment or in the .env file in BRAIN_HOME"
SHARE = "In Notion, open the page, choose ••• > Connections, and add your connection"

NO_TOKEN = (
    f"NOTION_TOKEN is not set. Create an internal connection at {_CONNECTIONS}, {_SAVE}, "
    "then share pages with it (••• > Connections on each top page)."
)
MALFORMED_TOKEN = (
    f"NOTION_TOKEN holds spaces or characters that no token has. Copy it again from {_CONNECTIONS} and {_SAVE}."
)
WRONG_TOKEN = f"Notion refused NOTION_TOKEN: it is wrong or revoked. Copy the token from {_CONNECTIONS} and {_SAVE}."
NOTHING_SHARED = (
    f"The token works, but no page is shared with its connection. {SHARE}; that shares everything under the page too. "
    "Notion can take a minute to list it."
)
READ_CONTENT = f'Turn on "Read content" among the connection\'s capabilities at {_CONNECTIONS}'
READ_COMMENTS = f'Turn on "Read comments" among the connection\'s capabilities at {_CONNECTIONS}'
RATE_LIMITED = "Notion keeps refusing requests as too many. Sync again later: it continues where it stopped."
BLOCKED = f"Notion has blocked this connection's requests. Check it at {_CONNECTIONS}, or ask Notion's support."


ALL_GONE = (
    "NOTION_TOKEN reaches none of the pages that were synced before, so nothing was removed. It may be for another "
    "workspace: put the earlier token back. If the pages are really gone, run `brain sources remove notion` first."
)


def unreachable(base_url: str, cause: str, status: int | None) -> str:
    if status == 403:
        return f"Notion refused the connection ({cause}). {READ_CONTENT}."
    if status == 429:
        return RATE_LIMITED
    return (
        f"Cannot reach Notion at {base_url} ({cause}). Check the network, and NOTION_BASE_URL if it is set, "
        "then try again: a sync continues where it stopped."
    )


def not_found(id: str) -> str:
    return f"Notion has no page {id} that is shared with this connection. Check the link. {SHARE}."


def other_workspace(name: str) -> str:
    return (
        f"NOTION_TOKEN belongs to another workspace or person ({name}) than the pages already synced. "
        "Put the earlier token back, give this workspace its own --profile, "
        "or forget the earlier one with `brain sources remove notion`."
    )
