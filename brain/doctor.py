"""Checks each thing that a brain depends on, and says what to do about it."""

from collections.abc import Callable, Iterator
from functools import partial

from brain.catalog import Catalog
from brain.client.health import service_checks
from brain.errors import BrainError, GeneratorError, PluginError
from brain.options import NOTION
from brain.pipelines.library import GraphLibrary
from brain.pipelines.outbound import outbound_notices
from brain.pipelines.validation import encoders
from brain.places import is_store_python
from brain.results import Check
from brain.settings import Settings
from brain.sources import registry
from brain_components.answering.answer_reader import AnswerReader
from brain_components.answering.citation_checker import CitationChecker
from brain_components.answering.cross_encoder import CrossEncoderScorer
from brain_components.converters.conversion import INSTALL_EXTRA
from brain_components.converters.image_converter import ImageConverter
from brain_components.converters.office_converter import OfficeConverter
from brain_components.embedders.onnx import OnnxTextEmbedder
from brain_components.grounding.entailment import EntailmentSettings
from brain_components.inference.engines import needed_files
from brain_components.inference.model_files import cached_folder
from brain_components.inference.pair_model import is_downloaded
from brain_components.llm.ollama_server import OllamaServer

_NO_READING_MODELS = (
    "No reading model is in use, so answers rest on shared words. `brain pipelines diff ask` shows what your copy "
    "of the graph lacks, and `brain pipelines list` whether the `light` swap is on."
)
_SYNCED_FOLDERS = ("dropbox", "onedrive", "google drive", "mobile documents", "cloudstorage", "nextcloud")


def examine(
    settings: Settings, open_catalog: Callable[[], Catalog], graphs: GraphLibrary, only: tuple[str, ...] = ()
) -> Iterator[Check]:
    examinations: dict[str, Callable[[], Iterator[Check]]] = {
        "Home": partial(_home, settings),
        "Graphs": partial(_graphs, graphs),
        "Embedder": partial(_embedder, graphs),
        "Readers": partial(_reading_models, graphs),
        "Documents": _documents,
        "Index": lambda: _index(open_catalog(), graphs),
        "Sources": lambda: _sources(open_catalog()),
        "Service": partial(service_checks, settings),
        "Ollama": partial(_ollama, graphs),
        "Notion": lambda: _notion(settings, open_catalog(), graphs),
    }
    reported = set()
    for name, examination in examinations.items():
        if only and name not in only:
            continue
        try:
            yield from examination()
        except BrainError as error:
            yield Check(
                name, "error", "Not checked, because of the error above." if str(error) in reported else str(error)
            )
            reported.add(str(error))


def _home(settings: Settings) -> Iterator[Check]:
    settings.create_home()
    if any(part.lower().startswith(_SYNCED_FOLDERS) for part in settings.home.parts):
        advice = "is in a synced folder, which uploads your notes and can damage the index. Set BRAIN_HOME elsewhere."
        yield Check("Home", "warning", f"{settings.home} {advice}")
    elif is_store_python() and "appdata" in map(str.lower, settings.home.parts):
        advice = "is deleted with the Microsoft Store's Python. Run `brain backup FILE`, set BRAIN_HOME to a folder"
        yield Check("Home", "warning", f"{settings.home} {advice} outside AppData, and run `brain restore FILE`.")
    else:
        yield Check("Home", "ok", str(settings.home))
    for folder in sorted(settings.backups_folder.glob("damaged-*")):
        yield Check(
            "Home", "warning", f"A damaged catalog was replaced, and is kept in {folder}. Delete it when ready."
        )


def _graphs(graphs: GraphLibrary) -> Iterator[Check]:
    graphs.check()
    swaps = ", ".join(graphs.active_swaps())
    yield Check("Graphs", "ok", f"All load, with the swaps {swaps}." if swaps else "All load.")
    for role in ("ingest_files", "index", "search", "ask"):
        yield from (Check("Graphs", "warning", notice) for notice in outbound_notices(graphs.graph(role).definition))


def _embedder(graphs: GraphLibrary) -> Iterator[Check]:
    search = graphs.graph("search")
    if "embedder" not in (found := encoders(search.definition)):
        return
    name, signature = found["embedder"]
    embedder = search.pipeline.get_component(name)
    if isinstance(embedder, OnnxTextEmbedder) and not cached_folder(embedder.model, needed_files(embedder.model_file)):
        advice = "is not downloaded yet. `brain index` fetches it from huggingface.co; keyword search works without it."
        yield Check("Embedder", "warning", f"{embedder.model} {advice}")
        return
    try:
        getattr(embedder, "warm_up", lambda: None)()
        size = len(embedder.run(text="test")["embedding"])
    except Exception as error:
        yield Check("Embedder", "error", f"{signature} does not run: {error}")
    else:
        yield Check("Embedder", "ok", f"{getattr(embedder, 'model', signature)}, {size} dimensions.")


def _reading_models(graphs: GraphLibrary) -> Iterator[Check]:
    nodes = [node for _, node in graphs.graph("ask").pipeline.walk()]
    given: list[CrossEncoderScorer | AnswerReader | EntailmentSettings | None] = []
    given += [node for node in nodes if isinstance(node, CrossEncoderScorer | AnswerReader)]
    given += [EntailmentSettings.of(node.entailment) for node in nodes if isinstance(node, CitationChecker)]
    models = {one.model: one.model_file for one in given if one and one.model}
    if missing := [model for model, file in models.items() if not is_downloaded(model, file)]:
        advice = "The first question that needs one fetches it from huggingface.co."
        yield Check("Readers", "ok", f"Not downloaded yet: {', '.join(missing)}. {advice}")
    else:
        yield Check("Readers", "ok", ", ".join(models) or _NO_READING_MODELS)


def _documents() -> Iterator[Check]:
    if ImageConverter().unavailable() or OfficeConverter().unavailable():
        yield Check("Documents", "ok", f"Scans, pictures and Office files are skipped. To read them, {INSTALL_EXTRA}")
    else:
        yield Check("Documents", "ok", "OCR and the Office readers are installed.")


def _index(catalog: Catalog, graphs: GraphLibrary) -> Iterator[Check]:
    totals = catalog.index_state.totals()
    if not catalog.sources.all():
        yield Check("Index", "warning", "Nothing is indexed yet. Run `brain index FOLDER`.")
        return
    search = graphs.graph("search")
    built = catalog.database.fact("encoders") or {}
    if catalog.index_state.outdated() or catalog.index_state.orphans():
        yield Check("Index", "warning", "An index run is under way or was interrupted. `brain index` finishes it.")
    elif search.store().count_documents() != totals.chunks:
        yield Check("Index", "error", "The index does not match the catalog. Run `brain index` to rebuild it.")
    elif any(built.get(kind, found[1]) != found[1] for kind, found in encoders(search.definition).items()):
        yield Check("Index", "error", "The index was built with another embedder or encoder. Run `brain index`.")
    elif changed := catalog.index_state.changed_models(search.model_revisions()):
        yield Check("Index", "error", f"The index was built with another revision of {changed[0]}. Run `brain index`.")
    elif totals.without_vectors:
        yield Check("Index", "warning", f"{totals.without_vectors:,} documents have no vectors yet. Run `brain index`.")
    else:
        yield Check("Index", "ok", f"{totals.documents:,} documents in {totals.chunks:,} chunks.")


def _sources(catalog: Catalog) -> Iterator[Check]:
    sources = catalog.sources.all()
    for kind in sorted({*registry.plugins(), *(source.kind for source in sources)} - registry.BUILT_IN.keys()):
        try:
            registry.Plugin(kind).load()
        except PluginError as error:
            yield Check("Sources", "warning", str(error))
        else:
            yield Check("Sources", "ok", f"The source plugin '{kind}' loads.")
    for source in sources:
        if source.path and not source.path.exists() and not registry.get(source.kind).is_disposable:
            yield Check(
                "Sources", "warning", f"{source.location} is missing. Reconnect it, or use `brain sources remove`."
            )
    if failed := catalog.sources.problems("failed"):
        yield Check("Sources", "warning", f"{len(failed):,} items could not be read. `brain status` lists them.")


def _ollama(graphs: GraphLibrary) -> Iterator[Check]:
    ask = graphs.graph("ask")
    # The ollama package fails at import on a bad OLLAMA_HOST, which the settings have explained by now.
    from brain_components.answering.ollama_generator import OllamaGenerator

    for _, generator in ask.pipeline.walk():
        if not isinstance(generator, OllamaGenerator):
            continue
        server = OllamaServer(generator.url)
        try:
            yield Check("Ollama", "ok", f"{server.choose_model(generator.model)} at {server.url} writes the answers.")
        except GeneratorError as error:
            yield Check("Ollama", "warning", f"{error} Until then, `brain ask` quotes your notes.")
            continue
        yield from _placement(server)


def _placement(server: OllamaServer) -> Iterator[Check]:
    try:
        loaded = server.loaded_models()
    except GeneratorError:
        return
    if not loaded:
        yield Check("GPU", "ok", "No model is loaded. Run this just after `brain ask` to see whether it fits the GPU.")
    for model in loaded:
        if 0 < model.gpu_share < 1:
            yield Check(
                "GPU",
                "warning",
                f"{model.name} spills from the GPU to the CPU (only {model.gpu_share:.0%} of it fits), "
                "which is much slower. Choose a smaller model with OLLAMA_MODEL, or lower num_ctx.",
            )
        else:
            yield Check("GPU", "ok", f"{model.name} runs wholly on the {'GPU' if model.gpu_share else 'CPU'}.")


def _notion(settings: Settings, catalog: Catalog, graphs: GraphLibrary) -> Iterator[Check]:
    if not settings.get("NOTION_TOKEN") and not catalog.sources.find(NOTION):
        yield Check("Notion", "ok", f"Not set up. To use it, put NOTION_TOKEN in {settings.home / '.env'}.")
        return
    from brain.sources.notion import source as notion

    yield Check("Notion", "ok", f"Connected to {notion.workspace_name(graphs.graph('ingest_notion'))}.")
