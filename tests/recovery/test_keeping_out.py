import json
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathspec import GitIgnoreSpec

from brain.errors import NotFoundError, UsageError
from brain.sources.files.ignoring import seen_from_inside, seen_from_outside

DIARY = "The code of the safe in the cellar is xylophone."


def titles(brain):
    return [note.title for note in brain.documents()]


def test_patterns_add_up_and_go_only_by_name(brain, notes, cli):
    folder = notes({"a/one.md": "One.", "b/two.md": "Two.", "three.md": "Three."})
    for patterns in (["a/"], ["b/"], [], [""], None):
        brain.index(folder, ignore=patterns, keyword_only=True)
    assert titles(brain) == ["three"] and "a/, b/" in cli("sources").out
    with pytest.raises(NotFoundError, match="brain sources"):
        brain.index(unignore=["a"])
    cli("index", "--unignore", "a/", "--keyword-only")
    assert titles(brain) == ["one", "three"]


def test_patterns_hold_however_the_sources_nest(brain, notes):
    files = {"w/kept.md": "Kept.", "w/x.private.md": "X.", "w/hr/y.md": "Y.", "w/z.md": "Z.", "w/own.md": "Own."}
    folder = notes(files | {".brainignore": "z.md\n"})
    brain.index(folder, ignore=["*.private.md", "w/hr/"], keyword_only=True)
    brain.index(folder / "w", ignore=["/own.md"], keyword_only=True)
    assert titles(brain) == ["kept"]
    brain.remove_source(folder / "w")
    brain.index(keyword_only=True)
    assert titles(brain) == ["kept"]
    brain.index(folder / "w", keyword_only=True)
    brain.remove_source(folder)
    brain.index(keyword_only=True)
    assert titles(brain) == ["kept", "z"]


def test_a_pattern_ends_a_source_that_it_covers(brain, notes):
    folder = notes({"private/diary.md": DIARY, "van.md": "Tyres."})
    brain.index(folder / "private", keyword_only=True)
    brain.index(folder, ignore=["private/"], keyword_only=True)
    assert titles(brain) == ["van"] and len(brain.sources()) == 1
    with pytest.raises(UsageError, match='--unignore "private/"'):
        brain.index(folder / "private" / "diary.md")


@pytest.mark.parametrize("how", ["pattern", "tag", "tagged later", "bad YAML", "moved", "removed, then purged"])
def test_what_is_kept_out_leaves_no_trace(brain, notes, home, tmp_path, holding, ollama, how):
    folder = notes({"diary.md": DIARY + " #Secret/home" * (how == "tag")})
    (tmp_path / "van.md").write_text("Four tyres cost 640 euros.")
    brain.index(folder, tmp_path / "van.md", ignore_tags=["#secret"] * (how == "tagged later"))
    other = brain.conversations.send("What do tyres cost?", use_model=False)
    asked = brain.conversations.send("What is the code of the safe?", use_model=False)
    assert "xylophone" in asked.answer
    if how == "pattern":
        brain.index(folder, ignore=["diary.md"])
    elif how == "tag":
        brain.index(ignore_tags=["secret"])
    elif how == "tagged later":
        notes({"diary.md": f"---\ntags: [secret]\n---\n{DIARY}"})
        assert not brain.search("xylophone", mode="keyword")
        brain.index()
    elif how == "bad YAML":
        notes({"diary.md": f"---\ntitle: Re: safe: code\ntags: [a, secret\n---\n{DIARY}"})
        brain.index(ignore_tags="secret")
    elif how == "moved":
        (folder / "diary.md").rename(folder / "safe.private.md")
        brain.index(folder, ignore=["*.private.md"])
    else:
        brain.remove_source(folder)
        assert brain.remove_source(folder, purge=True) == 0
    brain.conversations.send("And the safe, or the tyres?", asked.conversation)
    assert "xylophone" not in str(ollama.chats) and titles(brain) == ["van"]
    assert brain.conversations.turns(other.conversation)[0].answer == other.answer
    assert len(brain._catalog.database.run("SELECT 1 FROM vectors")) == 1
    brain.close()
    assert holding(home, "xylophone") == []


@pytest.mark.parametrize("options", [{"ignore": ["diary.md"]}, {"rebuild": True}])
def test_a_search_completes_a_rebuild_that_was_cut_short(brain, notes, options):
    folder = notes({"diary.md": DIARY} | {f"{number}.md": f"Tyres, set{number}x." for number in range(300)})
    brain.index(folder, keyword_only=True)

    def interrupt(step):
        if step.stage == "Indexing keywords" and step.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        brain.index(folder, keyword_only=True, on_progress=interrupt, **options)
    assert len(brain.search("tyres", mode="keyword", k=300)) == 300


def test_a_tag_is_remembered_until_it_is_named(brain, notes, cli, notices, home, holding):
    folder = notes({"diary.md": f"{DIARY} #secret", "van.md": "Tyres. #secretary"})
    cli("index", folder, "--ignore-tag", "secret", "--keyword-only")
    brain.index(ignore_tags=["hr"], refetch=True, keyword_only=True)
    brain.close()
    assert holding(home, "diary") == [] and titles(brain) == ["van"]
    assert cli("sources", "--json").json["ignored_tags"] == ["secret", "hr"]
    brain.notes.add("Salaries.", tags="hr")
    assert titles(brain) == ["van"] and "ignored tag" in notices[-1]
    with pytest.raises(NotFoundError, match="ignored tag is edited as a file"):
        brain.notes.edit("Salaries", body="Wages.")
    with pytest.raises(UsageError, match="empty"):
        brain.index(ignore_tags=["#"])
    cli("index", "--unignore-tag", "secret", "--keyword-only")
    assert titles(brain) == ["diary", "van"]


_NAMES = st.lists(st.sampled_from(["a", "b", "c d", "[e]"]), min_size=1, max_size=3)
_PATTERN = st.builds(
    lambda start, parts, end: start + "/".join(parts) + end,
    st.sampled_from(["", "/"]),
    st.lists(st.sampled_from(["a", "b", "*", "**", "c*", r"\[e\]"]), min_size=1, max_size=3),
    st.sampled_from(["", "/"]),
).filter(lambda pattern: not pattern.rstrip("/").endswith("**"))


@given(_PATTERN, _NAMES, _NAMES)
def test_a_pattern_means_the_same_from_another_folder(pattern, folder, file):
    def covers(patterns, parts, ending=""):
        return GitIgnoreSpec.from_lines(patterns).match_file("/".join(parts) + ending)

    if not covers([pattern], folder, "/"):
        assert covers(seen_from_inside([pattern], folder), file) == covers([pattern], folder + file)
    assert covers(seen_from_outside([pattern], folder), folder + file) == covers([pattern], file)


@pytest.mark.parametrize("then", ["restore again", "lose the catalog"])
def test_a_restore_that_was_cut_short_goes_on_ignoring(brain, notes, tmp_path, then):
    folder = notes({"diary.md": f"{DIARY} #secret", "pay.md": "Salaries.", "van.md": "Tyres."})
    brain.index(folder, keyword_only=True)
    brain.backup(backup := tmp_path / "brain.zip")
    brain.index(folder, keyword_only=True, ignore=["pay.md"], ignore_tags=["secret"])

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        brain.restore(backup, force=True, on_progress=interrupt)
    if then == "restore again":
        brain.restore(backup, force=True)
    else:
        brain.close()
        brain.settings.catalog_file.unlink()
    brain.index(keyword_only=True)
    assert titles(brain) == ["van"]


def test_an_ignored_tag_is_never_in_the_catalog_alone(brain, notes, home):
    brain.index(notes({"van.md": "Tyres."}), keyword_only=True)
    with patch("brain.home_files.replace_file", side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        brain.index(ignore_tags=["secret"], keyword_only=True)
    assert brain.ignored_tags() == json.loads((home / "sources.json").read_bytes())["ignored_tags"]
