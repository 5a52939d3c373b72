"""A tail that is lost at the worst moment: between a commit and the next one that rests on it."""

from functools import partial

import pytest

from tests.simulation.faults import lose_last_count_under_the_close, lose_tail_under_commit
from tests.simulation.run import simulate
from tests.simulation.scenarios import play


@pytest.mark.parametrize("seed", [1, 2])
def test_tournament_and_results_survive_a_lost_tail_under_each_of_their_first_commits(seed):
    found, losses = {}, 0
    for number in range(1, 21):

        async def strike(world, number=number):
            lose_tail_under_commit(world, number)

        run = simulate(seed, partial(play, kind="tournament", strike=strike))
        losses += any(batch.lost_at < run.world.loop.now for batch in run.world.store.journal)
        found[number] = run.violations
    assert losses > 10
    assert {number: violations for number, violations in found.items() if violations} == {}


def test_trial_does_not_close_on_a_count_that_the_store_has_lost():
    async def strike(world, _wave=None):
        lose_last_count_under_the_close(world)

    runs = [simulate(seed, partial(play, kind="trial", strike=strike)) for seed in range(1, 5)]
    assert sum(any("its last count" in text for _, text in run.world.diary) for run in runs) >= 2
    assert [violation for run in runs for violation in run.violations] == []
