"""Stored results must fold to the same ratings with every openskill that can be installed."""

import pytest

from freecell_server.features.results.rules import Skill, after_race

NEW, STRONG, WEAK = Skill(), Skill(30, 4), Skill(20, 6)


@pytest.mark.parametrize(
    ("skills", "places", "ratings"),
    [
        ([NEW, NEW], [1, 2], [(1605, 323), (1395, 323)]),
        ([NEW, NEW], [1, 1], [(1500, 323), (1500, 323)]),
        ([STRONG, WEAK], [1, 1], [(1683, 159), (1338, 234)]),
        ([STRONG, WEAK], [2, 1], [(1649, 159), (1415, 234)]),
        ([NEW, NEW, NEW], [1, 1, 3], [(1529, 328), (1529, 328), (1443, 328)]),
        ([NEW, STRONG, WEAK, NEW], [1, 2, 2, 4], [(1630, 329), (1689, 159), (1308, 238), (1402, 324)]),
    ],
)
def test_ratings_and_uncertainties_are_those_of_the_first_release(skills, places, ratings):
    assert [(each.rating.rating, each.rating.uncertainty) for each in after_race(skills, places)] == ratings
