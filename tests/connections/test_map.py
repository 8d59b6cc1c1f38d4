import math
import random
from itertools import combinations

import pytest

from brain import Filters

SUBJECTS = {
    "van": "tyre engine brake clutch diesel garage gearbox exhaust",
    "food": "leek soup onion butter oven flour garlic simmer",
    "music": "violin chord melody tempo concert rehearsal sonata bow",
}


def vault(count):
    chance = random.Random(0)
    texts = (
        (name, number, chance.sample(words.split(), 6)) for number in range(count) for name, words in SUBJECTS.items()
    )
    return {f"{name}/{number}.md": " ".join(words) for name, number, words in texts}


@pytest.mark.parametrize("keyword_only", [True, False])
def test_subjects_become_labelled_groups_that_lie_apart(brain, notes, keyword_only):
    brain.index(notes(vault(10)), keyword_only=keyword_only)
    found = brain.map()
    assert [group.count for group in found.groups] == [10, 10, 10]
    for name, words in SUBJECTS.items():
        (group,) = brain.map(Filters(within=name)).groups
        assert set(group.label.split(", ")) <= set(words.split())
    for point in found.points:
        assert min(found.groups, key=lambda group: math.dist((group.x, group.y), (point.x, point.y))).id == point.group
    assert min(math.dist((a.x, a.y), (b.x, b.y)) for a, b in combinations(found.points, 2)) > 0.02


def test_another_process_draws_the_same_map_and_a_filter_moves_nothing(brain, notes, cli):
    brain.index(notes(vault(5)), keyword_only=True)
    whole = brain.map()
    assert cli("map", "--json").json == whole.to_dict()
    assert whole.groups[0].label in cli("map").out
    part = brain.map(Filters(within="van")).points
    assert len(part) == 5 and set(part) < set(whole.points)


@pytest.mark.parametrize("texts", [[], ["Tyres"], ["Tyres", "Soup", "Violin"], ["The same words"] * 4])
@pytest.mark.parametrize("keyword_only", [True, False])
def test_the_smallest_brains_have_a_map(brain, notes, texts, keyword_only):
    brain.index(notes({f"{number}.md": text for number, text in enumerate(texts)}), keyword_only=keyword_only)
    found = brain.map()
    assert len({(point.x, point.y) for point in found.points}) == sum(one.count for one in found.groups) == len(texts)
    assert all(abs(point.x) <= 1 and abs(point.y) <= 1 for point in found.points)
    assert all(group.label for group in found.groups)
