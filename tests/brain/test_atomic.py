import os

import pytest

from brain.atomic import replace_file


def test_the_new_file_is_exact_and_private(tmp_path):
    file = tmp_path / "new" / "token"
    replace_file(file, b"old")
    replace_file(file, b"one\ntwo\r\n")
    assert file.read_bytes() == b"one\ntwo\r\n" and [*file.parent.iterdir()] == [file]
    assert os.name != "posix" or file.stat().st_mode & 0o077 == 0


def test_a_failed_write_leaves_no_draft(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises((IsADirectoryError, PermissionError)):
        replace_file(tmp_path / "taken", b"text")
    assert [file.name for file in tmp_path.iterdir()] == ["taken"]
