"""Asks an Ollama server what it has, and explains its errors."""

import re
from dataclasses import dataclass
from typing import Any

import httpx

from brain_components.errors import GeneratorError
from brain_components.privacy import is_cloud_model, is_on_this_machine

SUGGESTED_MODEL = "llama3.2"
_PROBE_SECONDS = 5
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

    def choose_model(self, wanted: str | None) -> str:
        """`wanted` if it is installed; without it, the largest local chat model that suits a laptop."""
        installed = self._models("tags", wanted)
        if wanted:
            names = {str(model.get("model") or model.get("name")).lower() for model in installed}
            if not {wanted.lower(), f"{wanted.lower()}:latest"} & names and self.capabilities(wanted) is None:
                raise self.missing(wanted)
            return wanted
        for model in sorted(installed, key=_preference):
            name = str(model.get("model") or model.get("name"))
            family = (model.get("details") or {}).get("family")
            if is_cloud_model(name) or model.get("remote_host") or _NOT_FOR_CHAT.search(f"{name} {family}"):
                continue
            if "completion" in (self.capabilities(name) or ["completion"]):
                return name
        raise GeneratorError(f"Ollama has no chat model. For written answers, run `ollama pull {SUGGESTED_MODEL}`.")

    def choose_vision_model(self) -> str | None:
        """An installed local model that can read pictures."""
        for model in sorted(self._models("tags"), key=_preference):
            name = str(model.get("model") or model.get("name"))
            if not (is_cloud_model(name) or model.get("remote_host")) and "vision" in (self.capabilities(name) or ()):
                return name
        return None

    def billions_of_parameters(self, model: str) -> float | None:
        for entry in self._models("tags"):
            if str(entry.get("model") or entry.get("name")).lower() in (model.lower(), f"{model.lower()}:latest"):
                size = re.fullmatch(r"(\d+(?:\.\d+)?)([MB])", str((entry.get("details") or {}).get("parameter_size")))
                return float(size[1]) / (1000 if size[2] == "M" else 1) if size else None
        return None

    def loaded_models(self) -> list[LoadedModel]:
        return [
            LoadedModel(str(model.get("model") or model.get("name")), (model.get("size_vram") or 0) / model["size"])
            for model in self._models("ps")
            if model.get("size")
        ]

    def missing(self, model: str) -> GeneratorError:
        return GeneratorError(
            f"Ollama does not have the model {model}. For written answers, run `ollama pull {model}`."
        )

    def _models(self, listing: str, wanted: str | None = None) -> list[dict[str, Any]]:
        try:
            response = httpx.get(f"{self.url}/api/{listing}", timeout=_PROBE_SECONDS, trust_env=self.trust_env)
            return [dict(model) for model in response.raise_for_status().json().get("models") or ()]
        except (httpx.HTTPError, httpx.InvalidURL, ValueError, TypeError, AttributeError) as error:
            raise GeneratorError(
                f"Ollama is not answering at {self.url}. For written answers, install it from ollama.com, start it, "
                f"and run `ollama pull {wanted or SUGGESTED_MODEL}`."
            ) from error

    def capabilities(self, model: str) -> list[str] | None:
        try:
            response = httpx.post(
                f"{self.url}/api/show", json={"model": model}, timeout=_PROBE_SECONDS, trust_env=self.trust_env
            )
            return list(response.raise_for_status().json().get("capabilities") or ())
        except (httpx.HTTPError, ValueError):
            return None


def _preference(model: dict[str, Any]) -> tuple[bool, bool, int]:
    size = int(model.get("size") or 0)
    large = size > _COMFORTABLE_BYTES
    return bool(_SPECIALISED.search(str(model.get("model") or model.get("name")))), large, size if large else -size
