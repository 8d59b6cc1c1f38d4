"""Asks an Ollama server what it has, and explains its errors."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import httpx

from brain_components.errors import GeneratorError
from brain_components.llm.ollama_listing import PROBE_SECONDS, client_options, find_model, list_models, model_name
from brain_components.privacy import is_cloud_model, is_on_this_machine

SUGGESTED_MODEL = "llama3.2"
# Beyond this a model is slow on a laptop, so it is chosen only if there is no other.
_COMFORTABLE_BYTES = 6_000_000_000
_NOT_FOR_CHAT = re.compile(r"embed|bert|minilm|\bbge\b|rerank", re.IGNORECASE)
_SPECIALISED = re.compile(r"code|guard|llava|moondream|math|sql|ocr|[-:]base", re.IGNORECASE)


@dataclass(frozen=True)
class LoadedModel:
    name: str
    #: How much of it is in the GPU's memory, from 0 to 1.
    gpu_share: float


class OllamaServer:
    def __init__(self, url: str) -> None:
        self.url = url.rstrip("/")
        #: A proxy from the environment must not be sent what was meant for this machine.
        self.trust_env = not is_on_this_machine(url)
        self._capabilities: dict[str, list[str]] = {}

    def choose_model(self, wanted: str | None) -> str:
        """`wanted` if it is installed; without it, the largest local chat model that suits a laptop."""
        installed = self._models("tags", wanted)
        if wanted:
            if not find_model(installed, wanted) and self.capabilities(wanted) is None:
                raise self.missing(wanted)
            return wanted
        if chosen := self._best([model for model in installed if _may_chat(model)], "completion"):
            return chosen
        raise GeneratorError(f"Ollama has no chat model. For written answers, run `ollama pull {SUGGESTED_MODEL}`.")

    def choose_vision_model(self) -> str | None:
        """An installed local model that can read pictures."""
        return self._best(self._models("tags"), "vision")

    def thinks(self, model: str) -> bool:
        """Whether the model can think. Some of those do even when they are told not to."""
        return "thinking" in (self.capabilities(model) or ())

    def billions_of_parameters(self, model: str) -> float | None:
        entry = find_model(self._models("tags"), model) or {}
        size = re.fullmatch(r"(\d+(?:\.\d+)?)([MB])", str((entry.get("details") or {}).get("parameter_size")))
        return float(size[1]) / (1000 if size[2] == "M" else 1) if size else None

    def loaded_models(self) -> list[LoadedModel]:
        return [
            LoadedModel(model_name(model), (model.get("size_vram") or 0) / model["size"])
            for model in self._models("ps")
            if model.get("size")
        ]

    def missing(self, model: str) -> GeneratorError:
        return GeneratorError(
            f"Ollama does not have the model {model}. For written answers, run `ollama pull {model}`."
        )

    def _best(self, models: list[dict[str, Any]], capability: str) -> str | None:
        """Among local models that suit equally well, one that does not think comes first, as it answers sooner."""
        local = [model for model in models if not (model.get("remote_host") or is_cloud_model(model_name(model)))]
        for _, equals in groupby(sorted(local, key=_preference), key=_drawbacks):
            thinker = None
            for name in map(model_name, equals):
                if capability in (self.capabilities(name) or ["completion"]):
                    if not self.thinks(name):
                        return name
                    thinker = thinker or name
            if thinker:
                return thinker
        return None

    def _models(self, listing: str, wanted: str | None = None) -> list[dict[str, Any]]:
        try:
            return list_models(self.url, listing, trust_env=self.trust_env)
        except ConnectionError as error:
            raise GeneratorError(
                f"Ollama is not answering at {self.url}. For written answers, install it from ollama.com, start it, "
                f"and run `ollama pull {wanted or SUGGESTED_MODEL}`."
            ) from error

    def capabilities(self, model: str) -> list[str] | None:
        if model not in self._capabilities:
            try:
                response = httpx.post(
                    f"{self.url}/api/show",
                    json={"model": model},
                    timeout=PROBE_SECONDS,
                    **client_options(self.trust_env),
                )
                self._capabilities[model] = list(response.raise_for_status().json().get("capabilities") or ())
            except (httpx.HTTPError, ValueError):
                return None
        return self._capabilities[model]


def _may_chat(model: dict[str, Any]) -> bool:
    return not _NOT_FOR_CHAT.search(f"{model_name(model)} {(model.get('details') or {}).get('family')}")


def _drawbacks(model: dict[str, Any]) -> tuple[bool, bool]:
    return bool(_SPECIALISED.search(model_name(model))), int(model.get("size") or 0) > _COMFORTABLE_BYTES


def _preference(model: dict[str, Any]) -> tuple[bool, bool, int]:
    specialised, large = _drawbacks(model)
    size = int(model.get("size") or 0)
    return specialised, large, size if large else -size
