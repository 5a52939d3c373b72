"""A tail that is lost at the worst moment: between a commit and the next one that rests on it."""

from functools import partial

import pytest

from tests.simulation.faults import lose_tail_under_commit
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
