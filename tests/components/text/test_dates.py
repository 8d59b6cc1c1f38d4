import subprocess
import sys
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain_components.readers.markdown_reader import describe
from brain_components.text.dates import date_in_name, number_order, parse_moment, read_date

quick = settings(max_examples=100, derandomize=True, database=None, deadline=None)
days = st.dates(date(1900, 1, 1), date(2099, 12, 31))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5. März 2024 um 14:00", "2024-03-05T14:00:00"),
        ("1er févr. 2024 à 9:30", "2024-02-01T09:30:00"),
        ("5 января 2024 г.", "2024-01-05"),
        ("5 stycznia 2024", "2024-01-05"),
        ("5. tammikuuta 2024", "2024-01-05"),
        ("2024年1月5日 午後3:00", "2024-01-05T15:00:00"),
        ("Jan 5, 2024 3:00 PM (GMT+2)", "2024-01-05T15:00:00+02:00"),
        ("Jan 5, 2024 3:00 PM (Europe/Berlin)", "2024-01-05T15:00:00"),
    ],
)
def test_a_date_is_read_in_its_language(text, expected):
    assert read_date(text).isoformat() == expected


@pytest.mark.parametrize(
    "text", ["Sprint 12, 2024", "Monday 5 2024", "5 days 2024", "12 3 2024", "2024/13/01", "May 2024", "14:00", ""]
)
def test_what_is_not_a_whole_day_is_not_read(text):
    assert read_date(text) is None


def test_front_matter_may_name_its_month_in_another_language():
    assert describe("---\ndate: 5. März 2024\n---\nText", "a")["date"] == "2024-03-05"


def test_searches_and_english_dates_do_not_load_dateparser():
    script = """
import datetime, sys
from brain_components.text import dates, periods
assert periods.find_mentions("since January 5th", datetime.date.today())
assert dates.parse_moment("May 2, 2023") and not dates.parse_moment("Sprint 12, 2024")
assert dates.read_date("May 2, 2023 1:52 PM")
assert "dateparser" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@quick
@given(days, st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%B %d, %Y", "%d %b %Y", "%d-%b-%Y"]))
def test_a_written_day_is_read_back(day, form):
    assert read_date(day.strftime(form)) == parse_moment(day.strftime(form)).date() == day


@quick
@given(st.lists(days, min_size=1, max_size=4), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"]))
def test_a_column_of_numeric_dates_is_read_right_or_not_at_all(column, form):
    cells = [day.strftime(form) for day in column]
    assert all(read_date(cell, number_order(cells)) in (day, None) for cell, day in zip(cells, column, strict=True))


@quick
@given(days, st.sampled_from(["%Y-%m-%d standup", "journal.%Y.%m.%d", "IMG_%Y%m%d_1200"]))
def test_the_day_in_a_file_name_is_read_back(day, form):
    assert date_in_name(day.strftime(form)) == day


@quick
@given(st.lists(st.sampled_from([*"0139:-/.+T ,²٣", "May ", "mai ", "2024", "May 2, 2024 ", "9:30", " pm", "GMT"])))
def test_any_text_is_a_usable_moment_or_none(pieces):
    moment = parse_moment("".join(pieces), any_language=True)
    assert moment is None or datetime.fromisoformat(moment.replace(tzinfo=moment.tzinfo or UTC).isoformat())
