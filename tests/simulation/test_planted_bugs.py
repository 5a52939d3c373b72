"""Each checker catches a bug that is put into the real code on purpose."""

from unittest.mock import Mock

import pytest

from tests.simulation.catching import catching_seed
from tests.simulation.checkers import CHECKERS
from tests.simulation.planted_bugs import PLANTED

_CHIEF_PROMISES = {"no_acknowledged_move_is_lost", "no_move_is_applied_twice", "each_race_has_one_result"}


@pytest.mark.parametrize(
    ("plant", "checker", "kind"),
    [pytest.param(*bug, marks=[] if bug[1] in _CHIEF_PROMISES else pytest.mark.long) for bug in PLANTED],
)
def test_planted_bug_is_caught(plant, checker, kind):
    assert catching_seed(plant, checker, kind) is not None


@pytest.mark.parametrize("plant", dict.fromkeys(plant for plant, _, _ in PLANTED))
def test_what_a_bug_replaces_is_still_there(plant, monkeypatch):
    plant(replace := Mock(wraps=monkeypatch.setattr))
    assert replace.called


def test_every_checker_has_a_planted_bug():
    assert {checker for _, checker, _ in PLANTED} == {checker.__name__ for checker in CHECKERS}
