"""Has a language model correct the misreadings of OCR."""

import hashlib
import json
import re
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any, Self

from haystack import Document, component, default_from_dict, default_to_dict
from haystack.components.generators.chat.types import ChatGenerator
from haystack.core.component.types import Variadic
from haystack.core.serialization import component_to_dict
from haystack.dataclasses import ChatMessage
from haystack.utils import deserialize_chatgenerator_inplace

from brain_components.converters.conversion import ConversionCache, FileSteps, StepCache
from brain_components.converters.page_reading import OnPage
from brain_components.errors import GeneratorError, Problem, TemporaryProblem
from brain_components.events import PAGES_READ
from brain_components.parameters import check_share

_PROMPT = (
    "The user sends text that OCR read from a scan. Repeat it with the misread letters and the wrongly split or joined "
    "words corrected. Keep its language, its wording and every number. Write nothing else."
)
# A paragraph, or as much of one as a small model can repeat. Tables are left alone.
_PASSAGE = re.compile(r"^(?!\|)\S(?:[^\n]|\n(?![\n|])){20,}", re.MULTILINE)
_PART = re.compile(r"\S.{0,1200}(?=\s|\Z)", re.DOTALL)
_NUMBER = re.compile(r"(?<![^\W\d])\d+(?:[.,:/-]\d+)*(?![^\W_])|\b[A-Z]+-?\d{2,}\w*|\d{2,}")
_TOKEN = re.compile(r"[\u2e80-\u9fff]|[^\W_]+")


@component
class OcrCleaner:
    """Rewrites the pages in a document's `ocr_pages`, a paragraph at a time. With no `chat_generator` it does nothing.

    A rewrite is used only if it respells the paragraph: one that drops, adds or replaces a word, or changes a number,
    is thrown away. If the model does not answer, the document passes unchanged and is reported in `skipped`.

    ```python
    scans = ImageConverter().run(sources=["letter.png"])["documents"]
    OcrCleaner(OllamaGenerator(model="llama3.2")).run(documents=[scans])["documents"]
    ```
    """

    def __init__(
        self,
        chat_generator: ChatGenerator | None = None,
        prompt: str = _PROMPT,
        min_similarity: float = 0.6,
        conversion_cache: ConversionCache | None = None,
    ) -> None:
        """Each changed stretch of words must share `min_similarity` of its letters with what it replaces."""
        check_share("min_similarity", min_similarity)
        self.chat_generator = chat_generator
        self.prompt = prompt
        self.min_similarity = min_similarity
        self.conversion_cache = conversion_cache

    def warm_up(self) -> None:
        getattr(self.chat_generator, "warm_up", lambda: None)()

    def to_dict(self) -> dict[str, Any]:
        generator = component_to_dict(self.chat_generator, "chat_generator") if self.chat_generator else None
        return default_to_dict(
            self,
            chat_generator=generator,
            prompt=self.prompt,
            min_similarity=self.min_similarity,
            conversion_cache=self.conversion_cache,
        )

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        if data.get("init_parameters", {}).get("chat_generator"):
            deserialize_chatgenerator_inplace(data["init_parameters"], key="chat_generator")
        return default_from_dict(cls, data)

    @component.output_types(documents=list[Document], skipped=list[Problem])
    def run(
        self, documents: Variadic[list[Document]], cache: StepCache | None = None, on_page: OnPage | None = None
    ) -> dict[str, Any]:
        """Several converters may be connected to `documents`. With a cache, no paragraph is sent twice.

        The `conversion_cache` serves documents that have their file's SHA-256 as `file_digest` in their meta.
        """
        results, skipped = [], []
        for document in (document for batch in documents for document in batch):
            try:
                results.append(self._cleaned(document, cache, on_page))
            except GeneratorError as error:
                results.append(document)
                reason = f"its OCR text is indexed, but was not cleaned up: {error}"
                skipped.append(TemporaryProblem(str(document.meta.get("file_path", "")), reason))
        return {"documents": results, "skipped": skipped}

    def _cleaned(self, document: Document, cache: StepCache | None, on_page: OnPage | None) -> Document:
        numbers = document.meta.get("ocr_pages")
        if not (generator := self.chat_generator) or not numbers:
            return document
        if not cache and self.conversion_cache and (digest := document.meta.get("file_digest")):
            cache = FileSteps(self.conversion_cache, digest)
        on_page = on_page or PAGES_READ.get()
        spec = self.to_dict()
        del spec["init_parameters"]["conversion_cache"]
        config = json.dumps(spec, sort_keys=True, default=str)

        def corrected(part: re.Match[str]) -> str:
            step = "clean " + hashlib.sha256(f"{config} {part[0]}".encode()).hexdigest()[:32]
            if (rewrite := cache.get(step) if cache else None) is None:
                rewrite = self._rewrite(generator, part[0])
                if cache:
                    cache.put(step, rewrite)
            return rewrite if keeps_content(part[0], rewrite, self.min_similarity) else part[0]

        pages = (document.content or "").split("\f")
        for done, number in enumerate(numbers, 1):
            pages[number - 1] = _PASSAGE.sub(lambda passage: _PART.sub(corrected, passage[0]), pages[number - 1])
            if on_page:
                on_page(done, len(numbers))
        return replace(document, content="\f".join(pages))

    def _rewrite(self, generator: ChatGenerator, text: str) -> str:
        messages = [ChatMessage.from_system(self.prompt), ChatMessage.from_user(text)]
        try:
            reply = generator.run(messages=messages)["replies"][0].text or ""
        except Exception as error:
            # Each generator has errors of its own, and none of them should cost the scan its text.
            raise GeneratorError(str(error) or type(error).__name__) from error
        reply = re.sub(r"^```.*$", "", reply.rpartition("</think>")[2], flags=re.MULTILINE)
        return reply.replace("\f", " ").strip()


def keeps_content(original: str, rewrite: str, min_similarity: float) -> bool:
    """Whether `rewrite` has the same numbers, and the same words but for their spelling."""
    if len(rewrite) > 2 * len(original) or _NUMBER.findall(original) != _NUMBER.findall(rewrite):
        return False
    before, after = _TOKEN.findall(original.casefold()), _TOKEN.findall(rewrite.casefold())
    for change, start, stop, new_start, new_stop in SequenceMatcher(None, before, after, False).get_opcodes():
        old, new = "".join(before[start:stop]), "".join(after[new_start:new_stop])
        # A misreading turns one letter into two at most, as with "m" and "rn".
        resized = abs(len(old) - len(new)) > max(1, len(old) // 8)
        if change != "equal" and (resized or SequenceMatcher(None, old, new, False).ratio() < min_similarity):
            return False
    return bool(after)
