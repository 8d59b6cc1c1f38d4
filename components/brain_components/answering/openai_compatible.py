"""A chat generator for any server that speaks OpenAI's protocol."""

from typing import Any, cast

from haystack import component, default_to_dict
from haystack.dataclasses import ChatMessage, StreamingCallbackT, SyncStreamingCallbackT
from haystack.tools import ToolsType
from haystack.utils import Secret

from brain_components.cancelling import cancellable, check_cancelled
from brain_components.errors import GeneratorError, NoToolsError
from brain_components.parameters import check_count
from brain_components.privacy import is_on_this_machine, without_credentials


@component
class CompatibleGenerator:
    """Runs Haystack's `OpenAIChatGenerator` against llama.cpp, LM Studio, Gemini's endpoint and the like.

    Unlike that, it has no default server, needs no key, and explains a failure without repeating the key. With
    `raise_on_failure` off, a failure gives no `replies` and its explanation in `notices`.

    It always streams. `max_tokens` limits the answer, and thinking gets room on top of it.

    ```python
    CompatibleGenerator(url="http://127.0.0.1:8080/v1", model="qwen3").run(messages=[ChatMessage.from_user("Hi")])
    ```
    """

    def __init__(
        self,
        url: str | None = None,
        model: str | None = None,
        api_key: Secret | None = None,
        generation_kwargs: dict[str, Any] | None = None,
        timeout: int = 300,
        raise_on_failure: bool = True,
        thinks: bool = False,
    ) -> None:
        """Set `thinks` if the server leaves reasoning in the text without an opening tag, so that it is held back."""
        check_count("timeout", timeout)
        if api_key is not None and not isinstance(api_key, Secret):
            raise ValueError("api_key must name a variable, as the openai-compatible swap does. Put the key in .env.")
        self.url = url
        self.model = model
        self.api_key = api_key
        self.generation_kwargs = generation_kwargs
        self.timeout = timeout
        self.raise_on_failure = raise_on_failure
        self.thinks = thinks

    def to_dict(self) -> dict[str, Any]:
        names = ("url", "model", "api_key", "generation_kwargs", "timeout", "raise_on_failure", "thinks")
        return default_to_dict(self, **{name: getattr(self, name) for name in names})

    @component.output_types(replies=list[ChatMessage], notices=list[str])
    def run(
        self,
        messages: list[ChatMessage],
        streaming_callback: StreamingCallbackT | None = None,
        generation_kwargs: dict[str, Any] | None = None,
        tools: ToolsType | None = None,
    ) -> dict[str, Any]:
        try:
            reply = self._reply(messages, streaming_callback, generation_kwargs, tools)
        except GeneratorError as error:
            check_cancelled()
            if self.raise_on_failure or isinstance(error, NoToolsError):
                raise
            return {"replies": [], "notices": [str(error)]}
        return {"replies": [reply], "notices": []}

    def _reply(
        self,
        messages: list[ChatMessage],
        callback: StreamingCallbackT | None,
        options: dict[str, Any] | None,
        tools: ToolsType | None,
    ) -> ChatMessage:
        if not self.url or not self.model:
            raise GeneratorError("Set OPENAI_BASE_URL (such as http://127.0.0.1:8080/v1) and OPENAI_MODEL.")
        import httpx
        import openai

        from brain_components.https import trusted_certificates
        from brain_components.llm.openai_chat import StreamingOpenAIChat, error_message

        key = self.api_key.resolve_value() if self.api_key else None
        generator = StreamingOpenAIChat(
            Secret.from_token(key or "none"),
            self.model,
            api_base_url=self.url,
            generation_kwargs={**(self.generation_kwargs or {}), **(options or {})},
            timeout=self.timeout,
            max_retries=1,
            http_client_kwargs={
                "trust_env": not is_on_this_machine(self.url),
                "verify": trusted_certificates(),
                **cancellable(),
            },
        )
        server = without_credentials(self.url)
        try:
            on_chunk = cast(SyncStreamingCallbackT, callback or (lambda chunk: None))
            return generator.reply(messages, tools, on_chunk, thinks=self.thinks)
        except (openai.AuthenticationError, openai.PermissionDeniedError):
            raise GeneratorError(f"{server} refused the key. Check OPENAI_API_KEY.") from None
        except (openai.APIConnectionError, httpx.HTTPError) as error:
            raise GeneratorError(f"{server} is not answering. Start it, or check OPENAI_BASE_URL.") from error
        except (openai.OpenAIError, ValueError, IndexError, AttributeError) as error:
            cause = " ".join(error_message(error).replace(key or "\0", "…").split())[:200].rstrip(".")
            # A server that has taken part in a tool call knows tools, whatever its complaint mentions.
            is_first_step = not messages[-1].tool_call_results
            if tools and is_first_step and isinstance(error, openai.APIStatusError) and "tool" in cause.lower():
                raise NoToolsError(f"{self.model} cannot use tools.") from None
            remedy = "Check OPENAI_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY."
            if isinstance(error, openai.RateLimitError):
                remedy = "Try again later, or check your quota."
            raise GeneratorError(f"{server} could not run {self.model}: {cause}. {remedy}") from None
        finally:
            generator.close()
