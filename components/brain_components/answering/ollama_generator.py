"""ollama-haystack's chat generator, made safe to rely on."""

from difflib import get_close_matches
from typing import Any, Literal

from haystack import component
from haystack.dataclasses import ChatMessage, StreamingCallbackT
from haystack.tools import ToolsType
from ollama import Options

from brain_components.errors import GeneratorError, NoToolsError
from brain_components.llm.ollama_chat import StreamingOllamaChat
from brain_components.llm.ollama_server import OllamaServer
from brain_components.llm.thinking import THINKING_TOKENS
from brain_components.parameters import check_count

_DEFAULT_WINDOW = 4096
# Ollama knows these, but its client's list of options does not.
_NEWER_OPTIONS = ("min_p",)


@component
class OllamaGenerator:
    """Runs `OllamaChatGenerator`, and closes the gaps that it leaves.

    - It checks first that the server and the model are there, and picks an installed model if `model` is None.
    - It always sets `num_ctx`, and a prompt that does not fit is a failure. It refuses a misspelt option.
    - A model that can think gets room for that on top of `num_predict` and `num_ctx`. Its reasoning is never the reply.
    - A reply that hit the length limit has `meta["finish_reason"] == "length"`.
    - It always streams, so `timeout` limits a silence, not the answer. Retries and tool calls work in a stream.

    With `raise_on_failure` off, a failure gives no `replies` and its explanation in `notices`.

    ```python
    OllamaGenerator(model="llama3.2").run(messages=[ChatMessage.from_user("Hello")])["replies"][0].text
    ```
    """

    def __init__(
        self,
        model: str | None = None,
        url: str = "http://127.0.0.1:11434",
        generation_kwargs: dict[str, Any] | None = None,
        timeout: int = 300,
        max_retries: int = 1,
        keep_alive: float | str | None = "15m",
        think: bool | Literal["low", "medium", "high"] = False,
        raise_on_failure: bool = True,
    ) -> None:
        check_count("timeout", timeout)
        check_count("max_retries", max_retries, minimum=0)
        _check_options(generation_kwargs or {})
        self.model = model
        self.url = url
        self.generation_kwargs = generation_kwargs
        self.timeout = timeout
        self.max_retries = max_retries
        self.keep_alive = keep_alive
        self.think = think
        self.raise_on_failure = raise_on_failure

    def billions_of_parameters(self) -> float | None:
        """The size of the model that would answer, if the server tells it."""
        server = OllamaServer(self.url)
        try:
            return server.billions_of_parameters(server.choose_model(self.model))
        except GeneratorError:
            return None

    @component.output_types(replies=list[ChatMessage], notices=list[str])
    def run(
        self,
        messages: list[ChatMessage],
        streaming_callback: StreamingCallbackT | None = None,
        generation_kwargs: dict[str, Any] | None = None,
        tools: ToolsType | None = None,
    ) -> dict[str, Any]:
        options = {"num_ctx": _DEFAULT_WINDOW, **(self.generation_kwargs or {}), **(generation_kwargs or {})}
        server = OllamaServer(self.url)
        try:
            model = server.choose_model(self.model)
            if tools and "tools" not in (server.capabilities(model) or ["tools"]):
                raise NoToolsError(f"{model} cannot use tools.")
            if server.thinks(model):
                options = _with_room_to_think(options)
            chat = StreamingOllamaChat(
                model, self.url, options, self.timeout, self.max_retries, self.keep_alive, think=self.think
            )
            reply = chat.reply(server, messages, tools, streaming_callback or (lambda chunk: None))
        except GeneratorError as error:
            if self.raise_on_failure or isinstance(error, NoToolsError):
                raise
            return {"replies": [], "notices": [str(error)]}
        notices = []
        # An older Ollama cuts the prompt although it is asked not to.
        if reply.meta["usage"]["prompt_tokens"] >= options["num_ctx"] - 1:
            notices.append("The prompt filled the model's window, so part of it may have been dropped. Raise num_ctx.")
        return {"replies": [reply], "notices": notices}


def _with_room_to_think(options: dict[str, Any]) -> dict[str, Any]:
    # A num_predict below 1 means no limit.
    limits = [name for name in ("num_ctx", "num_predict") if (options.get(name) or 0) > 0]
    return options | {name: options[name] + THINKING_TOKENS for name in limits}


def _check_options(options: dict[str, Any]) -> None:
    known = [*Options.model_fields, *_NEWER_OPTIONS]
    for name in options.keys() - set(known):
        close = get_close_matches(name, known, n=1)
        hint = f"Did you mean '{close[0]}'?" if close else "Ollama's Modelfile reference lists them."
        raise ValueError(f"generation_kwargs has the unknown option '{name}'. {hint}")
