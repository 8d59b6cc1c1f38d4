"""One streamed exchange through ollama-haystack."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, cast

import httpx
from haystack.dataclasses import ChatMessage, StreamingCallbackT, ToolCall
from haystack.tools import ToolsType
from haystack_integrations.components.generators.ollama import OllamaChatGenerator
from ollama import ChatResponse, Client, ResponseError
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from brain_components.cancelling import cancellable, check_cancelled
from brain_components.errors import GeneratorError, NoToolsError
from brain_components.llm.ollama_listing import client_options
from brain_components.llm.ollama_server import OllamaServer
from brain_components.llm.thinking import ReplyBuilder
from brain_components.stoppable import stoppable_items

# How Ollama's runners word a prompt that is too long. The error has no code of its own.
_OVERFLOW = ("exceeds the context length", "exceeds the available context size")


class _UntruncatedClient(Client):
    """Has Ollama refuse a prompt that it would otherwise cut silently. `Client.chat` has no parameter for that."""

    def _request(self, *arguments: Any, **options: Any) -> Any:
        options["json"] |= {"truncate": False}
        return super()._request(*arguments, **options)


class StreamingOllamaChat(OllamaChatGenerator):
    """The stock generator loses `done_reason`, never retries a stream, and trips over chunks that hold two things."""

    def reply(
        self, server: OllamaServer, messages: list[ChatMessage], tools: ToolsType | None, callback: StreamingCallbackT
    ) -> ChatMessage:
        self._thinks = server.thinks(self.model)
        options = client_options(server.trust_env) | cancellable()
        self._client = _UntruncatedClient(host=self.url, timeout=self.timeout, **options)
        try:
            return self.run(messages, tools=tools, streaming_callback=callback)["replies"][0]
        except httpx.TimeoutException as error:
            raise GeneratorError(
                f"{self.model} was silent for {self.timeout} seconds. Choose a smaller model with OLLAMA_MODEL, "
                "or raise `timeout` with `brain pipelines edit ask`."
            ) from error
        except BrokenPipeError:
            raise
        except (ResponseError, ConnectionError, httpx.HTTPError, ValueError) as error:
            if isinstance(error, ResponseError) and error.status_code == httpx.codes.NOT_FOUND:
                raise server.missing(self.model) from error
            if tools and "does not support tools" in str(error):
                raise NoToolsError(f"{self.model} cannot use tools.") from error
            if any(words in str(error) for words in _OVERFLOW):
                raise GeneratorError(
                    f"The prompt does not fit the window of {self.model}. Raise num_ctx with "
                    "`brain pipelines edit ask`, or choose a model with a larger window."
                ) from error
            check_cancelled()
            cause = " ".join(str(error).split())[:200]
            raise GeneratorError(f"Ollama could not run {self.model}: {cause}. Try `brain doctor`.") from error
        finally:
            self.close()

    def _chat(self, **request: Any) -> Iterator[ChatResponse]:  # type: ignore[override]
        def start() -> Iterator[ChatResponse]:
            # The request is sent only when the first chunk is read.
            stream = stoppable_items(cast(Iterator[ChatResponse], OllamaChatGenerator._chat(self, **request)))
            return chain(list(islice(stream, 1)), stream)

        attempts = stop_after_attempt(self.max_retries + 1)
        return Retrying(stop=attempts, wait=wait_exponential(0.5), retry=retry_if_exception(_may_pass), reraise=True)(
            start
        )

    def _handle_streaming_response(
        self, response_iter: Iterator[ChatResponse], callback: Any
    ) -> dict[str, list[ChatMessage]]:
        builder = ReplyBuilder(callback, thinks=self._thinks)
        calls = []
        for response in response_iter:
            message = response.message
            if message.thinking:
                builder.add_reasoning(message.thinking)
            if message.content:
                builder.add_text(message.content)
            calls += [ToolCall(call.function.name, dict(call.function.arguments)) for call in message.tool_calls or ()]
            if response.done:
                usage = {
                    "prompt_tokens": response.prompt_eval_count or 0,
                    "completion_tokens": response.eval_count or 0,
                }
                meta = {"model": self.model, "finish_reason": response.done_reason, "usage": usage}
                return {"replies": [builder.finish(meta, calls, "num_predict and num_ctx")]}
        raise ConnectionError("its reply broke off")


def _may_pass(error: BaseException) -> bool:
    check_cancelled()
    if isinstance(error, ResponseError):
        return (
            error.status_code == httpx.codes.TOO_MANY_REQUESTS or error.status_code >= httpx.codes.INTERNAL_SERVER_ERROR
        )
    return isinstance(error, ConnectionError | httpx.NetworkError | httpx.RemoteProtocolError)
