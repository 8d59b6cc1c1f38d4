import pytest

from brain_components.readers.file_finder import FileFinder


def found(folder, **parameters):
    return sorted(path.relative_to(folder).as_posix() for path in FileFinder(**parameters).run([folder])["markdown"])


def test_hidden_dependency_and_temporary_files_are_passed_over(notes):
    passed_over = [
        ".obsidian/a.md",
        ".hidden.md",
        "app/node_modules/x/README.md",
        "~$draft.md",
        "note.md~",
        ".#note.md",
    ]
    folder = notes(dict.fromkeys(["note.md", "LOUD.MD", "deep/er/b.txt", *passed_over], "text"))
    assert found(folder) == ["LOUD.MD", "deep/er/b.txt", "note.md"]
    assert FileFinder().run([folder])["skipped"] == []


def test_ignore_patterns_and_ignore_files_work_as_in_git(notes):
    names = ["a.md", "drafts/b.md", "work/secret.md", "work/keep.private.md", "work/x.private.md", "secret.md"]
    folder = notes(dict.fromkeys(names, "text") | {"work/.brainignore": "\ufeff/secret.md\r\n!keep.private.md\r\n"})
    assert found(folder, ignore=["drafts/", "*.private.md"]) == ["a.md", "secret.md", "work/keep.private.md"]


def test_other_types_and_oversized_files_are_reported(notes):
    result = FileFinder(max_megabytes=1).run([notes({"song.mp3": "x", "huge.md": "x" * 1_000_001})])
    assert [problem.reason for problem in result["skipped"]] == ["no reader for .mp3 files"]
    assert "limit of 1 MB" in result["failed"][0].reason


def test_links_are_followed_once_and_a_loop_ends(notes, tmp_path):
    folder = notes({"real/a.md": "text"})
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "b.md").write_text("text", encoding="utf-8")
    try:
        for name, target in {"again": folder / "real", "real/loop": folder, "linked": tmp_path / "outside"}.items():
            (folder / name).symlink_to(target, target_is_directory=True)
    except OSError:
        pytest.skip("this account may not make links")
    (folder / "broken.md").symlink_to(folder / "nowhere.md")
    assert found(folder) == ["linked/b.md", "real/a.md"]
    assert [problem.source for problem in FileFinder().run([folder])["failed"]] == [str(folder / "broken.md")]
