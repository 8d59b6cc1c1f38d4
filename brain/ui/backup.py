"""Making a backup to download, and restoring one."""

import tempfile
from datetime import date
from pathlib import Path

from starlette.responses import FileResponse, Response

from brain import Backup, Progress
from brain.errors import NotFoundError, UsageError
from brain.ui.host import Job, Sync
from brain.ui.web import Call, action, view

_KEY = "backup"


def backup(call: Call) -> Response:
    return call.page("backup", job=call.host.latest(_KEY))


def make(call: Call) -> Response:
    brain, temporary = call.brain, call.host.temporary

    def work(_: Job[Backup]) -> Backup:
        temporary.close()
        folder = temporary.enter_context(tempfile.TemporaryDirectory(prefix="brain-", ignore_cleanup_errors=True))
        return brain.backup(Path(folder, f"{brain.profile or 'brain'}-backup-{date.today()}.zip"))

    call.host.start("Making the backup", _KEY, work)
    return call.go("/backup")


def download(call: Call) -> Response:
    job: Job[Backup] | None = call.host.latest(_KEY)
    if not (job and job.outcome):
        raise NotFoundError("No backup is ready. Make one under Backup.")
    return FileResponse(job.outcome.file, filename=Path(job.outcome.file).name)


def restore(call: Call) -> Response:
    host, brain, files = call.host, call.brain, call.files("file")
    if not files:
        raise UsageError("No file was given. Choose a backup.")
    if host.is_busy:
        raise UsageError("A sync or an answer is under way. Wait for it, or stop it.")
    if brain.source_locations() or brain.conversations.all() or brain.memory.text():
        call.confirm("The backup takes the place of all that is here now, which is kept aside.", "Restore it")

    def work(job: Sync) -> str:
        def advance(progress: Progress) -> None:
            host.is_restoring = False
            job.advance(progress)

        with files[0].file as file, brain.uploads.lent((str(files[0].filename), file)) as path:
            host.is_restoring = True
            try:
                done = brain.restore(path, force=True, on_progress=advance)
            finally:
                host.is_restoring = False
        kept = " What was here before is kept in “backups”, in the brain's folder." if done.replaced else ""
        return f"The backup is restored.{kept} A backup holds no Notion token, so connect Notion again if you use it."

    host.start_sync("Restoring the backup", work, "restoring")
    return call.go("/backup")


ROUTES = [
    view("/backup", backup, needs_brain=False),
    action("/backup", make),
    view("/backup/download", download),
    action("/backup/restore", restore),
]
