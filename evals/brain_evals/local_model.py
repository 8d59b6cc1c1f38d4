"""A model in Ollama that must answer in a given shape."""

from typing import TypeVar

import httpx
from ollama import Client, ResponseError
from pydantic import BaseModel, ValidationError

from brain import Brain
from brain.errors import GeneratorError
from brain.events import OnNotice
from brain_components.llm.ollama_server import OllamaServer
from brain_components.llm.thinking import THINKING_TOKENS
from brain_components.privacy import outbound_notice
from brain_components.text.tokens import estimate_tokens

Shape = TypeVar("Shape", bound=BaseModel)

_WINDOW = 4096
_LARGEST_WINDOW = 32_768
_TIMEOUT_SECONDS = 900


class UnreadableReplyError(GeneratorError):
    """The model answered, but not in the shape that was asked for."""


class LocalModel:
    def __init__(self, brain: Brain, setting: str, notice: OnNotice) -> None:
        """The model is the one that `setting` names, else OLLAMA_MODEL, else a suitable installed one."""
        settings = brain.settings
        self._server = OllamaServer(settings.ollama_url)
        self.name = self._server.choose_model(settings.get(setting) or settings.get("OLLAMA_MODEL"))
        if outbound := outbound_notice(self.name, self._server.url, self.name):
            notice(outbound)

    def reply(self, instructions: str, text: str, shape: type[Shape], max_tokens: int = 300) -> Shape:
        """Ollama's own API is used because its OpenAI one cannot set the window, and cuts long prompts silently."""
        max_tokens += THINKING_TOKENS if self._server.thinks(self.name) else 0
        needed = estimate_tokens(instructions + text) + max_tokens + 100
        if needed > _LARGEST_WINDOW:
            raise UnreadableReplyError(f"the prompt of {needed:,} tokens is too long for {self.name}")
        options = {"num_ctx": _WINDOW if needed <= _WINDOW else 2 ** needed.bit_length(), "num_predict": max_tokens}
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
        client = Client(self._server.url, timeout=_TIMEOUT_SECONDS, trust_env=self._server.trust_env)
        try:
            parts = client.chat(
                self.name,
                messages,
                stream=True,
                think=False,
                format=shape.model_json_schema(),
                options=options | {"temperature": 0},
            )
            written = "".join(part.message.content or "" for part in parts)
        except (ResponseError, ConnectionError, httpx.HTTPError) as error:
            raise GeneratorError(f"Ollama could not run {self.name}: {error}. Try `brain doctor`.") from error
        finally:
            client.close()  # type: ignore[no-untyped-call]
        try:
            return shape.model_validate_json(written.rpartition("</think>")[2])
        except ValidationError as error:
            raise UnreadableReplyError(f"{self.name} gave no readable reply: {written[:80]!r}") from error
