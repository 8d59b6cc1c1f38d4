from concurrent.futures import ThreadPoolExecutor

import pytest

from brain.errors import UsageError

NOTES = {
    "wheels.md": "# Wheels\n\nThe front tyre lost air. The valve leaks, and the rim is bent.\n",
    "garage.md": "# Garage\n\n## Hours\n\nOpen on Saturday.\n\n## Quote\n\nA new tyre, rim and valve cost 180 euros.\n",
    "soup.md": "# Soup\n\nSimmer the leeks with potatoes and cream.\n",
    "tax.md": "# Tax\n\nFile the return before the end of July.\n",
    "poem.md": "# Poem\n\nAutumn moonlight, a worm digs silently into the chestnut.\n",
}


def reasons(hits):
    return {hit.title: hit.reason for hit in hits}


def test_a_related_note_comes_with_its_reason_and_passage(brain, notes, cli):
    brain.index(notes(NOTES), keyword_only=True)
    (hit,) = cli("related", "Wheels", "--json").json["results"]
    assert (hit["title"], hit["heading"], hit["lines"]) == ("Garage", "Quote", [9, 9])
    assert hit["text"] == "A new tyre, rim and valve cost 180 euros."
    assert set(hit["reason"].replace(",", "").split()) == {"Shares", "the", "words", "tyre", "rim", "and", "valve"}
    assert hit["score"] == pytest.approx(sum(signal["part"] for signal in hit["signals"].values()))
    assert hit["reason"] in cli("related", "Wheels", "-k", 1).out
    assert brain.related("Poem") == []
    with pytest.raises(UsageError):
        brain.related("Wheels", k=0)


def test_stored_vectors_find_a_note_in_other_words_and_no_model_is_loaded(brain, notes, cli):
    more = {
        "a.md": "My puppy needs vaccinations at the vet.",
        "b.md": "Took our dog to an animal clinic for its shots.",
    }
    brain.index(notes(NOTES | more), keyword_only=True)
    assert brain.related("a") == []
    brain.index()
    assert reasons(brain.related("a")) == {"b": "Is about a similar subject"}
    assert brain.related("Tax") == []
    assert "onnxruntime" not in cli("related", "a", env={"PYTHONPROFILEIMPORTTIME": "1"}).err


def test_each_kind_of_tie_is_named(brain, notes):
    files = {"van.md": "[[soup]] Ask Marguerite Okafor. #bertha", "van.oil.md": "Five litres.", "x.md": "[[van]]"}
    files |= {"Marguerite Okafor.md": "Mechanic.", "y.md": "---\ntags: [bertha]\n---\nBlue."}
    brain.index(notes(NOTES | files), keyword_only=True)
    assert reasons(brain.related("van")) == {
        "Soup": "This note links to it",
        "x": "Links to this note",
        "van.oil": "Is filed under this note",
        "Marguerite Okafor": "This note mentions “Marguerite Okafor”",
        "y": "Shares the tag bertha",
    }


def test_other_languages_are_related_by_their_words_and_not_by_their_language(brain, notes):
    files = {
        "zh1.md": "汽车的轮胎漏气了，需要更换轮胎和气门。",
        "zh2.md": "修理厂说更换轮胎要五百元。",
        "zh3.md": "今天晚上做西红柿鸡蛋汤。",
        "de1.md": "Der Reifen ist platt und die Felge ist auch nicht mehr gut.",
        "de2.md": "Für den Reifen und die Felge will die Werkstatt zu viel.",
        "de3.md": "Die Suppe ist nicht mehr warm und der Salat ist auch alle.",
    }
    brain.pipelines.turn_off("multilingual")
    brain.index(notes(NOTES | files))
    assert [[hit.title for hit in brain.related(name)] for name in ("zh1", "de1")] == [["zh2"], ["de2"]]


def test_edits_and_deletions_count_at_once(brain, notes):
    folder = notes(NOTES)
    brain.index(folder, keyword_only=True)
    assert [*reasons(brain.related("Wheels"))] == ["Garage"]
    (folder / "garage.md").unlink()
    notes({"poem.md": "# Poem\n\nA bent rim, a leaking valve, a tyre without air."})
    assert [*reasons(brain.related("Wheels"))] == ["Poem"]


def test_a_swap_turns_a_signal_off(brain, notes, tmp_path):
    brain.index(notes(NOTES), keyword_only=True)
    (tmp_path / "mute.yaml").write_text("components: {by_words: {init_parameters: {weight: 0}}}")
    brain.pipelines.use(str(tmp_path / "mute.yaml"))
    assert brain.related("Wheels") == []


def test_threads_get_the_same_answer(brain, notes):
    brain.index(notes(NOTES), keyword_only=True)
    with ThreadPoolExecutor(4) as pool:
        assert [[hit.title for hit in hits] for hits in pool.map(brain.related, ["Wheels"] * 8)] == [["Garage"]] * 8


def test_a_note_without_words_is_no_obstacle(brain, notes):
    brain.index(notes({"1.md": "!!!"}), keyword_only=True)
    assert brain.related("1") == brain.duplicates() == [] and len(brain.map().points) == 1


def test_the_evaluation_hides_the_links(notes, cli):
    linked = {"wheels.md": NOTES["wheels.md"] + "[[garage]]", "poem.md": NOTES["poem.md"] + "[[soup|leeks and cream]]"}
    arguments = "eval", "related", notes(NOTES | linked), "--keyword-only"
    cases = cli(*arguments, "--json").json["cases"]
    assert {case["id"]: case["scores"]["hit@5"] for case in cases} == {"poem": 0, "wheels": 1}
    assert cli(*arguments, "--keep-labels").out.split()[-4:] == ["2", "100.0%", "100.0%", "100.0%"]


def test_a_table_of_contents_is_not_related_to_all_that_it_lists(brain, notes):
    files = {f"n{n}.md": f"Topic{n // 2} thing{n // 2} matter{n // 2} detail{n}." for n in range(120)}
    brain.index(notes(files | {"contents.md": "\n".join(f"- [[{name}]]" for name in files)}), keyword_only=True)
    assert [one.title for one in brain.related("n7")] == ["n6"]
    assert [one.title for one in brain.links("n7").backlinks] == ["contents"]
