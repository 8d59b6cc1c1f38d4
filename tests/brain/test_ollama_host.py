import pytest

from brain.errors import UsageError


@pytest.mark.parametrize(
    ("given", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ('""', "http://127.0.0.1:11434"),
        (' "0.0.0.0:1234" ', "http://127.0.0.1:1234"),
        ("' localhost '", "http://localhost:11434"),
        (":1234", "http://127.0.0.1:1234"),
        ("::", "http://127.0.0.1:11434"),
        ("[::]:1234", "http://127.0.0.1:1234"),
        ("::1", "http://[::1]:11434"),
        ("http://::1/ollama/", "http://[::1]/ollama"),
        ("https://models.invalid", "https://models.invalid"),
        ("ollama.com", "https://ollama.com"),
    ],
)
def test_every_form_that_ollama_takes_is_read(brain, monkeypatch, given, url):
    monkeypatch.setenv("OLLAMA_HOST", given)
    assert brain.settings.ollama_url == url


@pytest.mark.parametrize("given", ["localhost:port", "localhost:99999", "[::1", "tcp://localhost"])
def test_what_is_no_address_is_refused(brain, monkeypatch, given):
    monkeypatch.setenv("OLLAMA_HOST", given)
    with pytest.raises(UsageError, match="no address"):
        _ = brain.settings.ollama_url


def test_a_quoted_address_works_in_a_new_process(cli, ollama):
    assert f"at {ollama.url} writes the answers" in cli("doctor", env={"OLLAMA_HOST": f'"{ollama.url}"'}).out


def test_the_ollama_package_can_be_imported_with_a_bare_ipv6_address(cli):
    assert "http://127.0.0.1:11434" in cli("pipelines", "show", "ask", env={"OLLAMA_HOST": "::"}).out


def test_the_doctor_explains_what_is_no_address(cli):
    assert "no address" in cli("doctor", env={"OLLAMA_HOST": "localhost:port"}, code=1).out
