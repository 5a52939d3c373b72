from itertools import combinations
from random import Random

import pytest

from freecell_protocol import to_server as msg
from tests.server.tournament.hall import Hall, player


def pairs(hall):
    return [frozenset(match.players) for match in hall.view.matches]


@pytest.mark.parametrize("count", [2, 5, 8])
def test_in_a_round_robin_everyone_meets_once(count):
    hall = Hall(count, "round-robin").play_out()
    assert sorted(map(sorted, pairs(hall))) == [[f"P{a}", f"P{b}"] for a, b in combinations(range(count), 2)]
    assert hall.places == [(n + 1, n) for n in range(count)]


def test_a_round_robin_does_not_wait_for_the_whole_round():
    hall = Hall(8, "round-robin")
    *quick, slow = hall.live
    for match in quick:
        hall.win(match)
    assert slow in hall.live
    assert any(match.startswith("R2") for match in hall.live)


def test_a_tie_in_a_league_is_a_draw():
    hall = Hall(2, "round-robin")
    hall.report("R1-1", {0: 1, 1: 1})
    assert [(each.place, each.points) for each in hall.view.standings] == [(1, 0.5), (1, 0.5)]
    assert (hall.view.champion, hall.match("R1-1").draw) == (None, True)


@pytest.mark.parametrize("seed", range(10))
def test_a_swiss_of_seven_over_five_rounds_has_five_byes_and_no_repeat(seed):
    hall = Hall(7, "swiss", rounds=5).play_out(Random(seed))
    assert len({match.players for match in hall.view.matches if match.how == "bye"}) == 5
    assert len(set(pairs(hall))) == len(pairs(hall)) == 20


@pytest.mark.parametrize("seed", range(10))
def test_a_swiss_of_six_finds_all_five_rounds(seed):
    assert len(set(pairs(Hall(6, "swiss", rounds=9).play_out(Random(seed))))) == 15


def test_a_swiss_pairs_top_half_with_bottom_half_and_then_by_score():
    hall = Hall(9, "swiss")
    assert [match.players for match in hall.view.matches] == [
        *((f"P{n}", f"P{n + 4}") for n in range(4)),
        ("P8",),
    ]
    for match in list(hall.live):
        hall.win(match)
    second = [match.players for match in hall.view.matches if match.round == 2]
    assert second[-1] == ("P7",)
    winners = {"P0", "P1", "P2", "P3", "P8"}
    assert sorted(len(winners.intersection(pair)) for pair in second[:-1]) == [0, 1, 2, 2]


def test_a_swiss_has_no_podium_while_the_top_table_plays():
    hall = Hall(4, "swiss", rounds=1)
    hall.win("R1-2")
    assert (hall.t.phase, hall.view.champion) == ("running", None)
    assert [place for place, _ in hall.places] == [None] * 4


def test_buchholz_then_sonneborn_berger_break_ties():
    hall = Hall(4, "swiss", rounds=3)
    beats = {(0, 2): 0, (1, 3): 1, (0, 1): 0, (2, 3): 2, (0, 3): 3, (1, 2): 1}
    while not hall.t.is_over:
        for match, game in hall.live.items():
            hall.win(match, beats[tuple(sorted(game.players))])
    table = [
        (each.entrant, each.points, each.buchholz, each.sonneborn_berger) for each in hall.view.standings
    ]
    assert table == [(0, 2, 4, 3), (1, 2, 4, 2), (3, 1, 5, 2), (2, 1, 5, 1)]


def test_a_swiss_takes_late_entries_until_halfway_and_absence_scores_nothing():
    hall = Hall(8, "swiss", rounds=4)
    hall.only("R1-1")
    for late in (8, 9):
        hall.ask(msg.Enter(), by=player(late))
        assert (hall.standing(late).points, hall.standing(late).seed) == (0, late + 1)
        assert set(hall.standing(late).waiting_for) == set(hall.live)
        for match in list(hall.live):
            hall.win(match)
    assert hall.refused(msg.Enter(), by=player(10)) == "wrong_phase"
    assert any("P9" in match.players for match in hall.view.matches if match.round == 3)
    assert hall.standing(0).points + hall.standing(4).points <= 2


def test_a_swiss_ends_early_when_too_few_are_left():
    hall = Hall(3, "swiss", rounds=3)
    hall.ask(msg.Withdraw(), by=player(2))
    hall.win("R1-1")
    assert (hall.t.phase, hall.view.rounds) == ("finished", 1)


@pytest.mark.parametrize("absent", range(5))
def test_someone_who_never_turns_up_gets_no_point_from_a_bye(absent):
    hall = Hall(5, "swiss", rounds=5)
    while not hall.t.is_over:
        for match, game in hall.live.items():
            present = [each for each in game.players if each != absent]
            hall.win(match) if len(present) == 2 else hall.only(match, *present)
    assert (hall.standing(absent).points, hall.places[-1]) == (0, (5, absent))
    assert sum(standing.points for standing in hall.view.standings) == 14
