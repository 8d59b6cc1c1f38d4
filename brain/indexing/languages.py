"""Turns on the multilingual embedder for notes that the default one cannot read."""

from haystack import Document

from brain.catalog import Catalog
from brain.errors import BrainError
from brain.events import OnNotice
from brain.pipelines.library import GraphLibrary
from brain_components.events import NOTICE, listening
from brain_components.text.front_matter import front_matter_end
from brain_components.text.language import is_clearly_foreign, is_foreign_script, language_of

_SWAP = "multilingual"
_SAMPLE = 300
# If a fifth are foreign, so many are all English once in 70,000 times.
_FIRST_LOOK = 50
_FOREIGN_SHARE = 0.2
# Fewer may be an English list with a van and La Paz in it.
_FEWEST_WORDS = 6
_TOLD = "told of languages"


class EmbedderChoice:
    def __init__(self, catalog: Catalog, graphs: GraphLibrary, notice: OnNotice) -> None:
        self._catalog = catalog
        self._graphs = graphs
        self._notice = notice
        #: Set if the model could not be had, so that the next run must try again.
        self.is_postponed = False

    def make(self, *, embed: bool) -> bool:
        """Returns whether the graphs have changed. They do only once the model is on this machine and runs."""
        if not self._graphs.may_choose(_SWAP) or not (share := self._foreign_share()):
            return False
        reason = f"About {share:.0%} of your notes are not in English"
        if not embed:
            if not self._catalog.database.fact(_TOLD):
                self._catalog.database.set_fact(_TOLD, True)
                self._notice(
                    f"{reason}, so `brain index` will embed them with the multilingual model, as after "
                    f"`brain pipelines use {_SWAP}`."
                )
            return False
        try:
            self._try_embedder()
        except BrainError as error:
            self.is_postponed = True
            self._notice(f"{reason}, but the English embedder stays for now. {error}")
            return False
        self._graphs.choose_automatically(_SWAP)
        self._notice(
            f"{reason}, so the multilingual embedder is now on. Searching works while it embeds them. "
            f"To go back, run `brain pipelines use --off {_SWAP}`, then `brain index`."
        )
        return True

    def _foreign_share(self) -> float:
        """0 unless it is a good share. One note is enough only if it is the only one."""
        texts = [text[front_matter_end(text) :] for text in self._catalog.documents.sample(_SAMPLE)]
        foreign = sum(map(_is_foreign, texts[:_FIRST_LOOK]))
        foreign += sum(map(_is_foreign, texts[_FIRST_LOOK:])) if foreign else 0
        return foreign / len(texts) if texts and foreign >= max(min(2, len(texts)), len(texts) * _FOREIGN_SHARE) else 0

    def _try_embedder(self) -> None:
        embedder = self._graphs.choose(None, "index", swaps=[_SWAP])[1].pipeline.get_component("embedder")
        with listening(NOTICE, self._notice):
            if warm_up := getattr(embedder, "warm_up", None):
                warm_up()
            embedder.run(documents=[Document(content="Hallo")])


def _is_foreign(text: str) -> bool:
    if sum(word[:2].isalpha() for word in text.split()) < _FEWEST_WORDS:
        return is_foreign_script(text)
    return language_of(text) not in ("english", None) or is_clearly_foreign(text)
