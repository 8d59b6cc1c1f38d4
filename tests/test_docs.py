import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from scripts import write_command_docs

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOTEBOOK_OUTPUTS = {
    "01_inside_a_graph": ["640 euros"],
    "02_compare_variants": ["image/png"],
    "03_custom_component": ["has the tag: True", "Van notes before: 2", "Van notes after: 0"],
    "04_confidence_and_tables": ["high: 640", "low: ", "none: ", "Seed potatoes", "135.2 by asking, 135.2 by SQL"],
}
_EXECUTE = "import sys, nbclient, nbformat as f; print(f.writes(nbclient.execute(f.read(sys.argv[1], 4), timeout=600)))"


def test_the_command_reference_is_current():
    assert write_command_docs.PAGE.read_text(encoding="utf-8") == write_command_docs.page()


def test_every_link_resolves_and_the_readme_names_every_page():
    for page in PAGES:
        prose = re.sub(r"`[^`\n]+`", "", page.read_text("utf-8"))
        for target in re.findall(r"\]\((?!https?:)([\w./-]+\.(?:md|png|ipynb|yaml))[#)]", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text("utf-8")] == []


@pytest.mark.parametrize("name", sorted(path.stem for path in (ROOT / "notebooks").glob("*.ipynb")))
def test_the_notebook_runs(name, tmp_path):
    environment = {**os.environ, "IPYTHONDIR": str(tmp_path), "JUPYTER_RUNTIME_DIR": str(tmp_path), "PYTHONUTF8": "1"}
    command = [sys.executable, "-c", _EXECUTE, f"{name}.ipynb"]
    done = subprocess.run(command, cwd=ROOT / "notebooks", env=environment, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")[-3000:]
    outputs = str([cell.get("outputs") for cell in json.loads(done.stdout)["cells"]])
    assert [text for text in NOTEBOOK_OUTPUTS[name] if text not in outputs] == []
