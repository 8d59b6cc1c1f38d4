from tests.documents.conftest import absent, edit_graph, find, index  # noqa: F401
