"""Each checker catches a bug that is put into the real code on purpose."""

import pytest

from tests.simulation.catching import catching_seed
from tests.simulation.checkers import CHECKERS
from tests.simulation.planted_bugs import PLANTED


@pytest.mark.parametrize(("plant", "checker", "kind"), PLANTED)
def test_planted_bug_is_caught(plant, checker, kind):
    assert catching_seed(plant, checker, kind) is not None


def test_every_checker_has_a_planted_bug():
    assert {checker for _, checker, _ in PLANTED} == {checker.__name__ for checker in CHECKERS}
