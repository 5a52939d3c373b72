"""What tries score, by the rules alone."""

from random import Random

import pytest
from msgspec.structs import replace

from freecell_protocol.draw import deal_for, trial_deals
from freecell_protocol.engine import UNWINNABLE
from freecell_protocol.trials import Streak, TrialSettings
from freecell_server.features.trials.rules import attempts, entries, streaks
from freecell_server.features.trials.rules.creating import created
from freecell_server.features.trials.rules.entries import Attempt, Ending, Entry
from freecell_server.features.trials.rules.state import begin

MINUTE = 60_000
LIMIT = 15 * MINUTE
TRIAL = begin(created("CUP", "olga", TrialSettings(deals=48, tries=10), "seed", 0, 0))


def entry(*tries, bot=False):
    """Each try is a deal's index, a winning time or None, and whether it was granted."""
    attempts = (
        Attempt(index, f"ROOM-{n}", any(granted), Ending(0, ms, 52 if ms is not None else 10, False))
        for n, (index, ms, *granted) in enumerate(tries)
    )
    return Entry(bot, len(tries), tuple(attempts))


def score(*tries, bot=False):
    return dict(entries.scores(TRIAL, entry(*tries, bot=bot)))[None]


@pytest.mark.parametrize(
    ("tries", "solved", "time_ms"),
    [
        ([(1, MINUTE)], 1, MINUTE),
        ([(1, None)], 0, 0),
        ([(1, None), (1, MINUTE)], 1, LIMIT + MINUTE),
        ([(1, None), (2, MINUTE), (1, None), (1, 5)], 2, 2 * LIMIT + MINUTE + 5),
        ([(1, None), (1, None), (2, MINUTE)], 1, MINUTE),
        ([(1, None), (1, MINUTE, "granted")], 1, MINUTE),
        ([(1, None), (1, None, "granted"), (1, MINUTE)], 1, LIMIT + MINUTE),
        ([(1, 2 * MINUTE), (1, MINUTE, "granted")], 1, MINUTE),
        ([(1, MINUTE), (1, None, "granted")], 1, MINUTE),
        ([(1, None), (1, MINUTE), (1, 2 * MINUTE, "granted")], 1, LIMIT + MINUTE),
    ],
)
def test_what_tries_add_up_to(tries, solved, time_ms):
    assert entries.totals(entries.results(TRIAL, entry(*tries))) == (solved, time_ms)


@pytest.mark.parametrize(("time_ms", "voided", "left"), [(None, False, 1), (5, False, 0), (5, True, 0)])
def test_a_grant_to_all_is_not_for_one_who_has_solved_the_deal(time_ms, voided, left):
    trial = replace(TRIAL, granted_until=1, settings=replace(TRIAL.settings, tries=1))
    interrupted = Attempt(1, "ROOM", ending=Ending(0, time_ms, 10, True, voided=voided))
    assert attempts.own_deal(trial, Entry(False, 1, (interrupted,)), 1).tries_left == left


def test_more_deals_beat_less_time_and_any_person_beats_any_program():
    slowest = [(index, ms) for index in range(1, 49) for ms in [None] * 9 + [86_400_000]]
    quickest = [(index, 0) for index in range(1, 49)]
    assert score(*quickest) < score(*slowest) < score(*quickest[1:]) < score((1, None))
    assert score((1, None)) < score(*quickest, bot=True) < score((1, None), bot=True) < 2**53


def test_abandoning_a_try_never_gains_over_winning_it_however_slowly():
    random = Random(1)
    for _ in range(300):
        before = [(1, None)] * random.randrange(3) + [(2, random.randrange(LIMIT))]
        afterwards = [(1, None)] * random.randrange(3) + [(1, random.choice([None, 1, LIMIT]))]
        assert score(*before, (1, random.randint(1, LIMIT))) < score(*before, (1, None), *afterwards)


def test_a_trials_deals_are_winnable_and_all_different():
    seed = next(s for s in map(str, range(9999)) if len({deal_for(s, str(n)) for n in range(1, 49)}) < 48)
    deals = trial_deals(seed, 48)
    assert len(set(deals) - UNWINNABLE) == 48
    assert (deals[0], deals[-1]) == (deal_for(seed, "1"), deal_for(seed, "49"))


def test_a_streak_lasts_through_today_and_is_broken_by_a_day_unsolved():
    solved = streaks.Solved()
    for number in 1, 2, 2, 3:
        solved = streaks.after_win(solved, number)
    assert [streaks.streak(solved, today) for today in (3, 4, 5)] == [
        Streak(3, 3),
        Streak(3, 3),
        Streak(0, 3),
    ]
    assert streaks.streak(streaks.after_win(solved, 5), 5) == Streak(1, 3)
