import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from brain_components.errors import UnreadableError
from brain_components.extraction import pdf
from brain_components.extraction.worker import WORKER, WorkerError
from tests.conftest import ROOT
from tests.documents import hazards
from tests.documents.making import pdf_of


def worker_id():
    (id,) = WORKER.run(hazards.process_id, timeout=60)
    return id


def test_the_process_is_reused_until_a_job_hangs():
    first = worker_id()
    assert worker_id() == first
    with pytest.raises(UnreadableError, match=r"no progress for 0\.3 s"):
        list(WORKER.run(hazards.hang_holding_the_interpreter, timeout=0.3))
    assert worker_id() != first


def test_a_broken_library_is_not_blamed_on_the_file():
    with pytest.raises(WorkerError, match="a_library_that_is_not_there"):
        list(WORKER.run(hazards.lack_a_library, timeout=60))


@pytest.mark.parametrize("job", ["hang", "hang_holding_the_interpreter"])
def test_it_serves_a_script_without_a_guard_and_ends_when_that_is_killed(job, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "from brain_components.extraction.worker import WORKER\n"
        "from tests.documents import hazards\n"
        "list(WORKER.run(hazards.process_id, timeout=60))\n"
        f"replies = WORKER.run(hazards.{job}, timeout={600 if job == 'hang' else 1})\n"
        "print(next(replies), flush=True)\n"
        "input()\n",
        encoding="utf-8",
    )
    with subprocess.Popen([sys.executable, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()

    def has_ended():
        with suppress(psutil.TimeoutExpired):
            worker.wait(0.2)
        with suppress(psutil.NoSuchProcess):
            return worker.status() == psutil.STATUS_ZOMBIE
        return True

    assert any(has_ended() for _ in range(300))


def test_a_hang_or_a_crash_costs_one_file_and_one_try(notes, index, edit_graph, jobs, monkeypatch):
    monkeypatch.setattr(pdf, "pdf_pages", hazards.pdf_pages_with_faults)
    edit_graph("timeout: 120", "timeout: 3")
    whole = pdf_of("The ferry leaves at noon.")
    folder = notes({"crash.pdf": whole + b"%crash", "hang.pdf": whole + b"%hang", "sound.pdf": whole + b"%" * 9})
    report = index(folder)
    reasons = {problem.source: problem.reason for problem in report.failed}
    assert report.added == 1
    assert "crashed (status 11)" in reasons[str(folder / "crash.pdf")]
    assert "no progress for 3 s" in reasons[str(folder / "hang.pdf")]
    assert (set(index().failed), len(jobs)) == (set(report.failed), 3)
    monkeypatch.undo()
    assert (index(refetch=True).added, index().failed) == (2, [])
