from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain_components.text.periods import find_mentions

FRIDAY = date(2026, 3, 13)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("on January 5th, 2024?", "2024-01-05", "2024-01-05"),
        ("the 5th of Jan", "2026-01-05", "2026-01-05"),
        ("Dec 24", "2025-12-24", "2025-12-24"),
        ("February 29th", "2024-02-29", "2024-02-29"),
        ("2024年1月5日の予定", "2024-01-05", "2024-01-05"),
        ("31/01/2024", "2024-01-31", "2024-01-31"),
        ("in March 2025", "2025-03-01", "2025-03-31"),
        ("in May", "2025-05-01", "2025-05-31"),
        ("yesterday's call", "2026-03-12", "2026-03-12"),
        ("last week", "2026-03-02", "2026-03-08"),
        ("last weekend", "2026-03-07", "2026-03-08"),
        ("last Friday", "2026-03-06", "2026-03-06"),
        ("two months ago", "2026-01-01", "2026-01-31"),
        ("the past 3 days", "2026-03-10", "2026-03-13"),
        ("since February", "2026-02-01", "2026-03-13"),
        ("between 3 March and 9 March", "2026-03-03", "2026-03-09"),
    ],
)
def test_the_likeliest_reading(text, first, last):
    (mention,) = find_mentions(text, FRIDAY)
    assert (str(mention.periods[0].first), str(mention.periods[0].last)) == (first, last)


@pytest.mark.parametrize(
    "text", ["2026.4.10", "OPS-2024-01", "the 2008 crash", "I may march", "Feb 30 2024", "v1/2024"]
)
def test_what_is_no_date(text):
    assert find_mentions(text, FRIDAY) == []


_WORDS = "last past next since from to and between in of may feb 29 31st 999 0 2024 2024-02-30 1/2/2024 week years ago"


@given(
    st.lists(st.sampled_from(_WORDS.split()) | st.text(max_size=3), max_size=12).map(" ".join),
    st.dates(date(1990, 1, 1), date(2090, 1, 1)),
)
def test_mentions_never_overlap_and_periods_run_forwards(text, today):
    end = 0
    for mention in find_mentions(text, today):
        assert end <= mention.start < mention.end <= len(text)
        assert all(period.first <= period.last and 0 < period.certainty <= 1 for period in mention.periods)
        end = mention.end
