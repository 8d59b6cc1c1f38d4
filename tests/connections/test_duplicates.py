import random
import string

import pytest

from brain.connections import duplicates
from tests.notion.export import building


def prose(seed, count=120):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(count))


def groups(brain):
    return sorted(sorted(note.title for note in group) for group in brain.duplicates())


def test_copies_are_found_across_formats_and_sources_and_nothing_is_deleted(brain, notes, tmp_path, cli):
    words = prose(1).split()
    edited = ["changed" if number % 40 == 7 else word for number, word in enumerate(words)]
    folder = notes({"a.md": f"---\ntags: [x]\n---\n**{prose(1)}**", "b.txt": " ".join(edited), "other.md": prose(2)})
    word = pytest.importorskip("docx").Document()
    word.add_heading("Word", 1)
    word.add_paragraph(prose(1))
    word.save(folder / "Word.docx")
    export = building.download(tmp_path / "export.zip", {building.named("Page"): f"# Page\n\n{prose(1)}"})
    brain.index(folder, export, keyword_only=True)
    (group,) = cli("duplicates", "--json").json["groups"]
    assert sorted(note["title"] for note in group) == ["Page", "Word", "a", "b"]
    assert "b.txt" in cli("duplicates").out and len(brain.documents()) == 5
    notes({"b.txt": prose(2)})
    assert groups(brain) == [["Page", "Word", "a"], ["b", "other"]]


def test_a_script_without_spaces(brain, notes):
    text = "汽车的轮胎漏气了，修理厂说需要更换轮胎和气门，一共要五百元。下个星期三早上把车开过去，中午就可以取车回家。"
    other = "今天晚上做西红柿鸡蛋汤，先把西红柿切成小块，再打两个鸡蛋。"
    brain.index(notes({"a.md": text, "b.md": text.replace("五", "六"), "c.md": other}), keyword_only=True)
    assert groups(brain) == [["a", "b"]]


def test_templates_stubs_and_rows_are_no_copies(brain, notes, tmp_path):
    files = {f"meeting {n}.md": f"{prose(0, 200)}\n\n{prose(n, 12)}" for n in range(1, 12)}
    files["again.md"] = files["meeting 3.md"] + " Done."
    files |= {f"2024-03-0{n}.md": prose(50) for n in (1, 2)} | {f"stub {n}.md": "# Later\n\nTo do" for n in (1, 2)}
    files |= {f"fields {n}.md": f"about:: {prose(51, 20)}" for n in (1, 2)}
    rows = building.table(["Name", "About"], ["Paint", prose(52, 20)], ["Roof", prose(52, 20)])
    export = building.download(tmp_path / "export.zip", {building.named("Jobs", ".csv"): rows})
    brain.index(notes(files), export, keyword_only=True)
    assert groups(brain) == [["again", "meeting 3"]]


def test_a_large_group_is_not_compared_pair_by_pair(brain, notes, monkeypatch):
    compared, are_copies = [], duplicates._Judge.are_copies
    monkeypatch.setattr(duplicates._Judge, "are_copies", lambda *given: compared.append(1) or are_copies(*given))
    files = {f"equal {n}.md": prose(1) for n in range(150)} | {f"near {n}.md": f"{prose(2)} {n}" for n in range(150)}
    brain.index(notes(files), keyword_only=True)
    assert [len(group) for group in brain.duplicates()] == [150, 150]
    assert len(compared) < 2 * len(files)


def test_a_longer_copy_and_many_versions_are_found(brain, notes):
    def version(n):
        return " ".join(f"edit{n}" if at in (5 + 6 * n, 55 + 6 * n) else w for at, w in enumerate(prose(2).split()))

    files = {"short.md": prose(1), "long.md": f"{prose(1)}\n\n{prose(3, 60)}"}
    brain.index(notes(files | {f"v{n}.md": version(n) for n in range(8)}), keyword_only=True)
    assert groups(brain) == [["long", "short"], [f"v{n}" for n in range(8)]]


def test_one_title_or_a_day_with_a_word_makes_no_copies_of_a_template(brain, notes):
    files = {f"{n}/Meeting.md": f"{prose(0, 200)}\n\n{prose(n, 10)}" for n in range(1, 9)}
    for seed, name in enumerate(["2024-01-0{} Monday", "Journal 2024-04-0{}", "2024030{}", "0{}-05-2024"], 20):
        files |= {f"{name.format(day)}.md": prose(seed) for day in (1, 2)}
    brain.index(notes(files), keyword_only=True)
    assert groups(brain) == []
