import json

import pytest

from brain.errors import BrainError
from brain_evals.claims import evaluate_claims, read_claims
from brain_evals.halves import HALVES

CLAIMS = [
    {"passage": "The rent went up in March.", "claim": "The rent went up in March.", "backed": True},
    {"passage": "The rent went up in March.", "claim": "The rent went down in March.", "backed": False},
]


@pytest.fixture
def file(tmp_path):
    (tmp_path / "claims.jsonl").write_text("\n".join(map(json.dumps, CLAIMS)), encoding="utf-8")
    return tmp_path / "claims.jsonl"


def test_the_command_scores_the_checker_that_the_graph_has(cli, file):
    run = cli("eval", "claims", file, "--json").json
    assert (run["true_kept"], run["false_passed"]) == (1, 0)
    assert "false claims passed 100%" in " ".join(cli("eval", "claims", file, "--pipeline", "light").out.split())


def test_the_halves_share_no_passage_and_leave_none_out(brain):
    runs = [evaluate_claims(brain, None, "light", half, None, print) for half in (*HALVES, None)]
    tuning, held_out, whole = ([case.text for case in run.cases] for run in runs)
    assert tuning and held_out and sorted(tuning + held_out) == sorted(whole)


def test_a_file_saved_on_windows_is_read_the_same(file):
    clean = read_claims(file)
    file.write_bytes(file.read_text(encoding="utf-8").replace("\n", "\r\n\r\n").encode("utf-16"))
    assert read_claims(file) == clean


@pytest.mark.parametrize(("line", "cause"), [("{", "not JSON"), ('{"passage": "a", "claim": "b"}', "backed")])
def test_a_bad_line_is_named(file, line, cause):
    file.write_text(f"{json.dumps(CLAIMS[0])}\n{line}", encoding="utf-8")
    with pytest.raises(BrainError, match=f"line 2: .*{cause}"):
        read_claims(file)
