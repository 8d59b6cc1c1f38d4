import pytest

from brain_components.notion.export.values import infer


def typed(name, *cells):
    column = infer(name, set(cells))
    return [column.value(cell, lambda _: None) for cell in cells]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Done", {"Yes": True, "No": False}),
        ("Count", {"0": 0, "-3": -3, "0.25": 0.25, "1,234.5": 1234.5}),
        ("Price", {"$1,200.00": 1200, "-$4.50": -4.5, "($8.00)": -8}),
        ("Preis", {"1.234,50 €": 1234.5, "-3,00 €": -3}),
        ("Cost", {"12": 12, "n/a": "n/a", "#DIV/0!": "#DIV/0!"}),
        ("Share", {"25%": 0.25, "7.1%": 0.071}),
        ("Due", {"May 2, 2023": "2023-05-02", "@December 1, 2024": "2024-12-01", "@Today": "@Today"}),
        ("At", {"September 17, 2024 1:52 PM": "2024-09-17T13:52:00", "2024/09/17 13:52": "2024-09-17T13:52:00"}),
        ("At", {"May 1, 2026 9:00 AM (GMT+5:30)": "2026-05-01T09:00:00+05:30"}),
        ("At", {"May 1, 2026 9:00 AM → 10:30 AM (UTC)": "2026-05-01T09:00:00+00:00/2026-05-01T10:30:00+00:00"}),
        ("At", {"2025년 3월 23일 오후 9:08": "2025-03-23T21:08:00", "2025年3月2日": "2025-03-02"}),
        (
            "At",
            {
                "3. März 2025": "2025-03-03",
                "1 août 2025 14:00": "2025-08-01T14:00:00",
                "5 de mayo de 2025": "2025-05-05",
            },
        ),
        ("Due", {"01/02/2024": "2024-02-01", "25/02/2024": "2024-02-25"}),
        ("Due", {"01/02/2024": "2024-01-02", "02/25/2024": "2024-02-25"}),
        ("Tags", {"2024": ["2024"], "Yes": ["Yes"]}),
        ("Season", {"Winter, Spring": ["Winter", "Spring"], "Winter": ["Winter"]}),
        ("Colour", {"Red, Blue": ["Red", "Blue"], "Blue, Green": ["Blue", "Green"]}),
        ("Attendees", {"Ana Ruiz, Bo Li": ["Ana Ruiz", "Bo Li"]}),
        (
            "Project",
            {f"../Big%20plan%20{'a' * 32}.md": ["Big plan"], f"https://www.notion.so/Q3-plan-{'b' * 32}": ["Q3 plan"]},
        ),
        ("Note", {f"Ask Bo (Bo%20{'a' * 32}.md) first": "Ask Bo first", "Later": "Later"}),
    ],
)
def test_a_column_is_typed_when_the_evidence_is_clear(name, values):
    result = typed(name, *values)
    assert result == list(values.values())
    assert list(map(type, result)) == list(map(type, values.values()))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Agent", ["007", "12"]),
        ("Card", ["4111111111111111111"]),
        ("Phone", ["5551234567"]),
        ("Contact", ["+15551234567"]),
        ("Release", ["1.1", "1.10"]),
        ("Code", ["1e5", "nan", "1_000"]),
        ("Price", ["$5", "€5"]),
        ("Answer", ["Yes", "No", "Maybe"]),
        ("Due", ["01/02/2024", "03/04/2024"]),
        ("Due", ["01/02/2024", "03/04/2024", "05/05/2024", "06/06/2024"]),
        ("Due", ["February 30, 2024"]),
        ("Due", ["@Last Thursday", "May 2024"]),
        ("Summary", ["We met on May 2, 2023 in town"]),
        ("Summary", ["Good, but slow", "Good"]),
        ("Summary", ["Call Ana, then write the report for the board.", "Call Ana"]),
        ("Place", ["Paris, France", "Lyon, France", "Rue Cler, Paris, France"]),
        ("Author", ["Smith, John", "Smith, Jane"]),
        ("Link", [f"https://www.notion.so/Plan-{'a' * 32}"]),
    ],
)
def test_anything_else_stays_as_written(name, cells):
    assert typed(name, *cells) == cells
