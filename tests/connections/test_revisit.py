import os
import time
from datetime import date


def test_old_notes_come_back_with_their_reasons(brain, notes):
    today = date.today()
    files = {
        "now.md": "The tyre, the rim and the valve.",
        "garage.md": "---\ndate: 2019-02-03\n---\nA tyre, rim and valve cost 180 euros.",
        "walk.md": f"---\ndate: {today.replace(year=today.year - 4)}\n---\nTo the lighthouse.",
        "soup.md": "Simmer the leeks.",
    }
    folder = notes(files)
    os.utime(folder / "soup.md", (time.time() - 100 * 86_400,) * 2)
    brain.index(folder, keyword_only=True)
    walk, garage, soup = found = brain.revisit()
    assert (walk.reason, walk.text, walk.lines) == ("From this day 4 years ago", "To the lighthouse.", [4, 4])
    assert (garage.title, garage.reason) == ("garage", "Close to “now”, which you edited lately")
    assert soup.reason.startswith("From ") and soup.reason.endswith(soup.date[:4])
    assert brain.revisit(2) == found[:2]


def test_nothing_comes_back_if_nothing_is_old(brain, notes):
    assert brain.revisit() == []
    brain.index(notes({"a.md": "Tyres", "b.md": "More tyres"}), keyword_only=True)
    assert brain.revisit() == []
