"""Reads handwriting, or any text in a picture."""

import base64
from pathlib import Path

from haystack.dataclasses import ByteStream, ChatMessage, ImageContent

from brain.errors import GeneratorError, MissingExtraError, NotFoundError, UnreadableError
from brain.events import OnNotice
from brain.results import Draft
from brain.settings import Settings
from brain_components.converters.image_converter import ImageConverter
from brain_components.llm.ollama_server import OllamaServer
from brain_components.llm.reply_stream import visible
from brain_components.privacy import outbound_notice
from brain_components.text.decoding import without_fence

_MAX_MEGABYTES = 50
_FOR_MODELS = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg", b"RIFF": "image/webp"}
_PROMPT = (
    "Transcribe the writing in this picture exactly, as Markdown. Keep its lines and lists, write [?] for a word that "
    "you cannot read, and add nothing."
)


def transcribe(image: Path, settings: Settings, notice: OnNotice) -> Draft:
    if not image.is_file():
        raise NotFoundError(f"{image} is not a file. Check the path.")
    if image.stat().st_size > _MAX_MEGABYTES * 1_000_000:
        raise UnreadableError(f"{image} is over {_MAX_MEGABYTES} MB. Save a smaller copy.")
    data = image.read_bytes()
    kind = next((kind for mark, kind in _FOR_MODELS.items() if data.startswith(mark)), None)
    if kind and (model := _vision_model(settings)):
        try:
            return _by_model(
                ImageContent(base64.b64encode(data).decode(), kind, validation=False), model, settings, notice
            )
        except GeneratorError as error:
            notice(str(error))
    converter = ImageConverter()
    if converter.unavailable():
        raise MissingExtraError.of("Without a vision model (`ollama pull qwen2.5vl`), reading a picture", "documents")
    result = converter.run(sources=[ByteStream(data, {"file_path": str(image)})])
    if not result["documents"]:
        raise UnreadableError(f"{image}: {[*result['failed'], *result['skipped']][0].reason}. Nothing was saved.")
    notice("This was read by OCR, which is poor at handwriting. A vision model does better: `ollama pull qwen2.5vl`.")
    return Draft(result["documents"][0].content.replace("\f", "\n\n").strip(), None)


def _vision_model(settings: Settings) -> str | None:
    try:
        return settings.get("OLLAMA_VISION_MODEL") or OllamaServer(settings.ollama_url).choose_vision_model()
    except GeneratorError:
        return None


def _by_model(picture: ImageContent, model: str, settings: Settings, notice: OnNotice) -> Draft:
    if outbound := outbound_notice(model, settings.ollama_url, model, "the picture"):
        notice(outbound)
    # The ollama package fails at import on a bad OLLAMA_HOST, which the settings have explained by now.
    from brain_components.answering.ollama_generator import OllamaGenerator

    generator = OllamaGenerator(model, settings.ollama_url, {"temperature": 0, "num_ctx": 8192, "num_predict": 2048})
    reply = generator.run(messages=[ChatMessage.from_user(content_parts=[_PROMPT, picture])])["replies"][0]
    if not (text := without_fence(visible(reply.text or "", complete=True)).strip()):
        raise GeneratorError(f"{model} read nothing in the picture.")
    if reply.meta.get("finish_reason") == "length":
        notice("The draft stops at the model's length limit. Photograph the rest of the page by itself.")
    return Draft(text, model)
