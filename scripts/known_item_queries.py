"""Prints queries for `brain eval retrieval --notes`: identifiers that only one note has, and notes' titles.

python scripts/known_item_queries.py NOTES > queries.jsonl
"""

import json
import random
import re
import sys
from collections import Counter
from pathlib import Path

EACH = 100
IDENTIFIER = re.compile(r"(?<![\w/.-])[A-Za-z]+(?:_[A-Za-z0-9]+){1,3}(?![\w/.-])")
TITLE = re.compile(r"^(?:title: |# )['\"]?([^\"\n]+?)['\"]?$", re.MULTILINE)


def main(notes: Path) -> None:
    files = sorted(notes.rglob("*.md"))
    texts = {file.relative_to(notes).as_posix(): file.read_text(encoding="utf-8", errors="replace") for file in files}
    everything = [text.lower() for text in texts.values()]
    named = {word: path for path, text in texts.items() for word in IDENTIFIER.findall(text)}
    identifiers = [(word, path) for word, path in named.items() if sum(word.lower() in one for one in everything) == 1]
    titled = [(found[1].lower(), path) for path, text in texts.items() if (found := TITLE.search(text))]
    counts = Counter(title for title, _ in titled)
    titles = [(title, path) for title, path in titled if counts[title] == 1]
    for pairs, forms in ((identifiers, ("{}", "what was {} for")), (titles, ("{}",))):
        for number, (words, path) in enumerate(random.Random(0).sample(pairs, min(EACH, len(pairs)))):
            print(json.dumps({"query": forms[number % len(forms)].format(words), "relevant": [path]}))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
