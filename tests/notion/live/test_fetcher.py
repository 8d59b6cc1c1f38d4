import pytest
from haystack import Pipeline
from haystack.components.writers import DocumentWriter
from haystack.document_stores.in_memory import InMemoryDocumentStore

from brain_components.notion.live.crawl import Crawl, PageState
from brain_components.notion.live.fetcher import NotionFetcher
from tests.notion.live.stand_in import TOKEN


def test_it_survives_dump_and_load_and_reads_everything_with_no_input(notion):
    for n in range(5):
        notion.page(f"P{n}")
    pipeline = Pipeline()
    pipeline.add_component("notion", NotionFetcher(base_url=notion.url, include_comments=True, batch_size=2))
    pipeline.add_component("writer", DocumentWriter(InMemoryDocumentStore()))
    pipeline.connect("notion.documents", "writer.documents")
    text = pipeline.dumps()
    loaded = Pipeline.loads(text, allowed_modules=["brain_components"])
    assert TOKEN not in text
    assert loaded.dumps() == text
    assert loaded.run({})["writer"]["documents_written"] == 5


def test_a_crawl_comes_in_bounded_batches_and_its_states_spare_the_next(notion):
    for n in range(7):
        notion.page(f"P{n}")
    fetcher, states = NotionFetcher(base_url=notion.url, batch_size=3), {}
    for expected in (7, 0):
        crawl, sizes = Crawl(known=dict(states)), []
        while not crawl.finished:
            sizes.append(len(fetcher.run(crawl)["documents"]))
            states |= {visit.id: visit.state for visit in crawl.visits}
        assert (sum(sizes), max(sizes) <= 3) == (expected, True)


def test_a_state_of_another_format_matches_nothing():
    assert not PageState.from_dict({"stamp": 1}).settled


@pytest.mark.usefixtures("https")
def test_it_downloads_the_file_types_that_it_is_given(notion):
    page = notion.page("Trip", f"![]({notion.file('a.PNG', b'png')})\n![]({notion.file('b.gif', b'gif')})")
    (file,) = NotionFetcher(base_url=notion.url, file_types=["png"]).run()["files"]
    assert (file.data, file.meta["attached_to"]) == (b"png", page.id)


@pytest.mark.parametrize(
    "wrong", [{"token": "ntn_x"}, {"requests_per_second": 0}, {"batch_size": 0}, {"file_hosts": "*"}]
)
def test_wrong_parameters_are_refused(wrong):
    with pytest.raises((TypeError, ValueError), match=next(iter(wrong))):
        NotionFetcher(**wrong)
