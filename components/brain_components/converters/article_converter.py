"""Converts the article in a web page."""

from pathlib import Path
from typing import Any

from haystack import Document, component
from haystack.dataclasses import ByteStream

from brain_components.converters.conversion import convert_each
from brain_components.errors import Problem
from brain_components.extraction.extracted import Extracted
from brain_components.parameters import check_count


@component
class ArticleConverter:
    """Turns a web page into the Markdown of its article, without menus, banners, sidebars, comments or footers.

    A `ByteStream` may have in its meta the page's `url`, against which links are made absolute, and the `charset` that
    the server named. The document's `properties` hold `author` and `published` if the page states them.

    ```python
    page = ByteStream(Path("post.html").read_bytes(), meta={"url": "https://example.org/post"})
    ArticleConverter().run(sources=[page])["documents"][0].content
    ```
    """

    def __init__(self, max_megabytes: int = 20, timeout: int = 60) -> None:
        """The limit applies after embedded images are taken out. `timeout` is in seconds, for one page."""
        check_count("max_megabytes", max_megabytes)
        check_count("timeout", timeout)
        self.max_megabytes = max_megabytes
        self.timeout = timeout

    @component.output_types(documents=list[Document], skipped=list[Problem], failed=list[Problem])
    def run(self, sources: list[str | Path | ByteStream]) -> dict[str, Any]:
        results = [self._convert(source) for source in sources]
        return {key: [one for result in results for one in result[key]] for key in ("documents", "skipped", "failed")}

    def _convert(self, source: str | Path | ByteStream) -> dict[str, Any]:
        from brain_components.extraction.article import article_text
        from brain_components.extraction.worker import WORKER

        given = source.meta if isinstance(source, ByteStream) else {}
        url = given.get("url") or ""
        stated: dict[str, str | None] = {}

        def read(data: bytes, _suffix: str) -> Extracted:
            arguments = data, url, given.get("charset"), self.max_megabytes
            (article,) = WORKER.run(article_text, *arguments, timeout=self.timeout)
            stated.update(author=article.author, published=article.published)
            return article.content

        result = convert_each([source], read)
        for document in result["documents"]:
            document.meta["properties"] = {key: value for key, value in stated.items() if value}
        for key in ("skipped", "failed"):
            result[key] = [type(problem)(problem.source or url, problem.reason) for problem in result[key]]
        return result
