"""Writes the table of tools in docs/chat.md from their schemas. A test fails when the two differ."""

from pathlib import Path

from brain_components.chat.schemas import SCHEMAS

PAGE = Path(__file__).resolve().parent.parent / "docs" / "chat.md"
START, END = "<!-- Written by scripts/write_tool_docs.py. -->\n", "<!-- End of the table. -->\n"


def page() -> str:
    rows = ["| Tool | What it does | Parameters (* required) | Asks first |\n", "| --- | --- | --- | --- |\n"]
    for name, schema in SCHEMAS.items():
        parameters = ", ".join(
            f"`{key}`" + "\\*" * (key in schema.required) + f" ({about})" * bool(about)
            for key, about in schema.parameters.items()
        )
        rows.append(f"| `{name}` | {schema.description} | {parameters} | {'yes' if schema.asks else 'no'} |\n")
    text = PAGE.read_text(encoding="utf-8")
    return text.partition(START)[0] + START + "".join(rows) + END + text.partition(END)[2]


if __name__ == "__main__":
    PAGE.write_bytes(page().encode())
