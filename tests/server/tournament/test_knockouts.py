from collections import Counter
from random import Random

import pytest

from freecell_protocol import to_server as msg
from freecell_server.features.tournaments.rules import brackets
from tests.server.tournament.hall import Hall, player


def test_doubling_a_bracket_pairs_each_seed_with_its_opposite():
    assert brackets.seed_order(8) == [1, 8, 4, 5, 2, 7, 3, 6]


def test_the_top_seeds_get_the_byes_and_meet_last():
    hall = Hall(5)
    assert [match.players for match in hall.view.matches if match.how == "bye"] == [("P0",), ("P1",), ("P2",)]
    hall.play_out()
    assert (hall.view.matches[-1].players, hall.view.champion) == (("P0", "P1"), "P0")
    assert hall.places == [(1, 0), (2, 1), (3, 2), (3, 3), (5, 4)]


def test_a_match_opens_as_soon_as_its_players_are_known():
    hall = Hall(8)
    hall.win("W1-1")
    assert (hall.standing(0).match, hall.standing(0).waiting_for) == ("W2-1", ("W1-2",))
    hall.win("W1-2")
    assert set(hall.live) == {"W1-3", "W1-4", "W2-1"}
    assert (hall.standing(0).waiting_for, hall.standing(7).status) == ((), "eliminated")


@pytest.mark.parametrize("count", range(2, 34))
def test_double_elimination_takes_2n_minus_2_matches_or_one_more_with_a_reset(count):
    hall = Hall(count, "double").play_out(Random(count))
    reset = any(match.stage == "reset" for match in hall.view.matches)
    assert len(hall.played) == 2 * count - 2 + reset
    assert [standing.losses for standing in hall.view.standings] == [reset] + [2] * (count - 1)
    assert [place for place, _ in hall.places][:4] == [1, 2, 3, 4][:count]


def test_the_winners_champion_has_to_be_beaten_twice():
    hall = Hall(2, "double")
    hall.win("W1-1", 0)
    hall.win("F1-1", 1)
    assert hall.view.champion is None
    hall.win("F2-1", 1)
    assert hall.view.champion == "P1"


def rematches(count, random):
    """Flip a coin for each match of a bracket, and count repeated pairs before the grand final."""
    placings, met = {}, Counter()
    for pairing in brackets.double_elimination(range(count)):
        players = [placings[s.match][s.place] if s.match else s.entrant for s in pairing.sources]
        placings[pairing.id] = random.sample(players, 2)
        met[frozenset(players)] += pairing.stage in ("winners", "losers")
    return sum(times - 1 for times in met.values() if times)


def test_losers_drop_so_that_32_players_have_under_one_rematch_an_event():
    random = Random(1)
    assert sum(rematches(32, random) for _ in range(600)) / 600 < 1


def test_best_of_three_is_over_at_two_nil_and_at_once_against_a_bye():
    hall = Hall(3, best_of=3)
    assert (hall.match("W1-1").how, hall.match("W1-1").races) == ("bye", ())
    hall.win("W1-2", 2)
    assert hall.match("W1-2").status == "playing"
    hall.win("W1-2", 2)
    match = hall.match("W1-2")
    assert (match.winner, len(set(match.races)), [slot.score for slot in match.slots]) == ("P2", 2, [0, 2])


def test_an_exact_tie_gets_one_new_deal_and_then_the_better_seed_advances():
    settled, unsettled = Hall(2), Hall(2)
    for hall in (settled, unsettled):
        hall.report("W1-1", {0: 1, 1: 1})
    settled.win("W1-1", 1)
    unsettled.report("W1-1", {0: 1, 1: 1})
    assert [(hall.view.champion, hall.match("W1-1").how) for hall in (settled, unsettled)] == [
        ("P1", "played"),
        ("P0", "seed"),
    ]


def test_both_absent_in_round_one_sends_a_bye_forward():
    hall = Hall(4)
    hall.only("W1-1")
    hall.win("W1-2", 2)
    assert (hall.view.champion, hall.match("W2-1").how) == ("P2", "bye")
    assert (hall.match("W1-1").winner, hall.match("W1-1").races) == (None, ())


def test_both_absent_in_two_neighbouring_matches_hangs_nothing():
    hall = Hall(8)
    hall.only("W1-1")
    hall.only("W1-2")
    assert hall.play_out().view.champion == "P1"


@pytest.mark.parametrize(("form", "final"), [("single", "W1-1"), ("double", "F1-1")])
def test_a_final_with_nobody_has_no_champion(form, final):
    hall = Hall(2, form)
    if form == "double":
        hall.win("W1-1")
    hall.only(final)
    assert (hall.t.phase, hall.view.champion, hall.places) == ("finished", None, [(2, 0), (2, 1)])


def test_a_no_show_loses_the_whole_match():
    hall = Hall(2, best_of=5)
    hall.win("W1-1", 0)
    hall.only("W1-1", 1)
    assert (hall.view.champion, hall.match("W1-1").how, len(hall.match("W1-1").races)) == ("P1", "no_show", 1)


def test_one_disqualification_in_winners_round_two_also_gives_the_losers_side_a_walkover():
    hall = Hall(8, "double")
    for match in list(hall.live):
        hall.win(match)
    hall.ask(msg.Drop(0))
    assert (hall.match("W2-1").winner, hall.match("W2-1").how) == ("P3", "walkover")
    hall.play_out()
    [losers_side] = [
        match for match in hall.view.matches if match.stage == "losers" and "P0" in match.players
    ]
    assert (losers_side.how, losers_side.races) == ("walkover", ())
    assert (hall.places[-1], hall.standing(0).status) == ((8, 0), "disqualified")


def test_a_withdrawal_gives_a_walkover_and_is_final():
    hall = Hall(4)
    hall.ask(msg.Withdraw(), by=player(0))
    assert hall.match("W1-1").winner == "P3"
    assert hall.refused(msg.Enter(), by=player(0)) == "wrong_phase"


@pytest.mark.parametrize("order", [("T1-1", "W2-1"), ("W2-1", "T1-1")])
def test_the_third_place_match_can_end_before_or_after_the_final(order):
    hall = Hall(4, third_place=True)
    hall.win("W1-1")
    hall.win("W1-2")
    winners = {"T1-1": 3, "W2-1": 1}
    for match in order:
        assert hall.t.phase == "running"
        hall.win(match, winners[match])
    assert hall.places == [(1, 1), (2, 0), (3, 3), (4, 2)]


def test_heats_send_their_top_few_on_until_one_heat_is_left():
    hall = Hall(10, "heats")
    assert [game.players for game in hall.live.values()] == [(0, 5, 6), (1, 4, 7), (2, 3, 8, 9)]
    hall.win("H1-3", 9, 8)
    assert [hall.standing(entrant).status for entrant in (9, 8, 2, 3)] == ["in"] * 2 + ["eliminated"] * 2
    hall.play_out()
    assert [len(match.players) for match in hall.view.matches] == [3, 3, 4, 3, 3, 4]
    assert [place for place, _ in hall.places] == [1, 2, 3, 4, 5, 5, 7, 7, 7, 10]


def test_a_tie_across_a_heats_cut_is_raced_off_by_those_in_it():
    hall = Hall(8, "heats")
    hall.report("H1-1", {7: 1, 0: 2, 3: 2, 4: 4})
    assert hall.live["H1-1"].players == (0, 3)
    hall.win("H1-1", 3)
    assert hall.t.matches["H1-1"].placing == (7, 3, 0, 4)


def test_a_no_show_does_not_go_on_from_a_heat():
    hall = Hall(8, "heats")
    hall.report("H1-1", {4: 1})
    hall.win("H1-2")
    assert hall.live["H2-1"].players == (4, 1, 2)


def test_a_withdrawal_does_not_send_a_no_show_through_a_heat():
    hall = Hall(6, "heats")
    stayed, absent, leaver = hall.live["H1-1"].players
    hall.ask(msg.Withdraw(), by=player(leaver))
    hall.only("H1-1", stayed)
    assert (hall.t.matches["H1-1"].placing, hall.standing(absent).status) == ((stayed,), "eliminated")
