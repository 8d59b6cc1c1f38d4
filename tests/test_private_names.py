"""Each private name that we use in a dependency. If an upgrade breaks one, adapt our code before the pin moves."""

import inspect
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
from haystack.utils import Secret
from packaging.requirements import Requirement

OLLAMA = "haystack_integrations.components.generators.ollama:OllamaChatGenerator"
EMBEDDERS = "haystack_integrations.components.embedders.ollama"
PGVECTOR = "haystack_integrations.document_stores.pgvector"
QDRANT = "haystack_integrations.document_stores.qdrant:QdrantDocumentStore"


def source_of(path):
    module, _, member = path.partition(":")
    is_extra = any(name in module for name in ("docling", "pgvector", "qdrant"))
    found = pytest.importorskip(module) if is_extra else import_module(module)
    return inspect.getsource(getattr(found, member) if member else found)


# Replacing a name that is gone, or no longer used, raises nothing. So each case is the line that relies on it.
@pytest.mark.parametrize(
    ("path", "use"),
    [
        ("haystack.telemetry._telemetry", "if telemetry:"),
        ("haystack.core.pipeline.base", "_deepcopy_with_exceptions("),
        ("haystack.core.pipeline.pipeline", "inputs_copy = _deepcopy_with_exceptions(inputs)"),
        ("docling.backend.docx.drawingml.utils", "= get_libreoffice_cmd()"),
        ("docling.backend.msword_backend:MsWordDocumentBackend", "self._is_hidden_run("),
        ("docling.backend.msexcel_backend:MsExcelDocumentBackend", "self.workbook["),
        ("docling.backend.msexcel_backend", "sheet._cells"),
        (OLLAMA, "self._chat("),
        (OLLAMA, "self._handle_streaming_response("),
        (OLLAMA, "self._client"),
        (f"{EMBEDDERS}:OllamaDocumentEmbedder", "self._client"),
        (f"{EMBEDDERS}:OllamaTextEmbedder", "self._client"),
        (f"{PGVECTOR}:PgvectorDocumentStore", "self._initialize_table("),
        (f"{PGVECTOR}.filters", "def _convert_filters_to_where_clause_and_params("),
        (QDRANT, "self._initialize_client("),
        (QDRANT, "self._set_up_collection("),
    ],
)
def test_the_library_still_uses_the_name(path, use):
    assert use in source_of(path)


def test_a_secret_can_be_copied_by_its_private_fields():
    secret = Secret.from_env_var(["A", "B"], strict=False)
    assert type(secret)(_env_vars=secret._env_vars, _strict=secret._strict) == secret


def test_a_new_minor_version_is_not_installed_untested():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = [*project["dependencies"], *(one for extra in project["optional-dependencies"].values() for one in extra)]
    pinned = {"haystack-ai", "docling", "docling-slim", "ollama-haystack", "pgvector-haystack", "qdrant-haystack"}
    for requirement in map(Requirement, listed):
        if requirement.name in pinned:
            assert any(limit.operator == "<" and "." in limit.version for limit in requirement.specifier), requirement
