"""Unplayed rounds, leavers and games in a league's standings. Articles are those of FIDE's Handbook C.07."""

import pytest

from freecell_protocol import to_server as msg
from freecell_server.features.tournaments.rules import commands as cmd
from tests.server.tournament.hall import Hall, player


class Arbiter(Hall):
    """A Swiss whose pairings the test gives, a round at a time."""

    def pair_next_round(self):
        pass

    def round(self, *results):
        """`0>1` is a win, `0=1` a draw, `0+1` a win by forfeit, `0-1` a double forfeit, and `4` a bye."""
        pairs = [(int(each[0]), int(each[2]) if each[1:] else -1) for each in results]
        self.command(cmd.PairRound(self.t.seq, pairs))
        for match, each, (one, other) in zip(list(self.live), results, pairs, strict=False):
            if each[1] in ">=":
                self.report(match, {one: 1, other: 1 + (each[1] == ">")})
            else:
                self.only(match, *[one] * (each[1] == "+"))


def figures(hall):
    rows = sorted(hall.view.standings, key=lambda each: each.entrant)
    return [(each.points, each.buchholz, each.sonneborn_berger) for each in rows]


def test_a_bye_counts_as_a_win_over_ones_own_points_up_to_half_the_rounds():
    hall = Arbiter(5, "swiss", rounds=3)
    hall.round("1>2", "3>4", "0")
    hall.round("0>1", "2>3", "4")
    hall.round("0>3", "1>4", "2")
    # 0 has 3 points, so its dummy is capped at 1.5 (16.4.2). 4 has 1, which is under the cap.
    assert figures(hall) == [(3, 4.5, 4.5), (2, 6, 3), (2, 4.5, 2.5), (1, 6, 1), (1, 4, 1)]


def test_a_forfeit_counts_as_ones_own_points_up_to_the_opponents():
    hall = Arbiter(4, "swiss", rounds=3)
    hall.round("0+1", "2>3")
    hall.round("0>2", "1>3")
    hall.round("0>3", "1=2")
    # Both 0 and 1 count 1.5 for round 1: the winner by the cap (16.4.1), and the loser as their own points.
    assert figures(hall) == [(3, 3, 3), (1.5, 3, 0.75), (1.5, 4.5, 0.75), (0, 6, 0)]


def a_withdrawal_after_round_one(**edition):
    hall = Arbiter(5, "swiss", rounds=3, **edition)
    hall.round("0>4", "1>2", "3")
    hall.withdraw(4)
    hall.round("0>2", "1>3")
    hall.round("0=1", "2>3")
    return hall


def test_the_rounds_after_a_withdrawal_are_draws_for_the_leavers_opponents():
    assert figures(a_withdrawal_after_round_one())[:2] == [(2.5, 4.5, 3.25), (2.5, 4.5, 3.25)]


def test_a_tournament_of_the_first_edition_keeps_its_tie_breaks():
    hall = a_withdrawal_after_round_one(edition=1)
    assert (figures(hall)[:2], hall.view.champion) == ([(2.5, 3.5, 2.25), (2.5, 4.5, 3.25)], "P1")


def test_the_rounds_before_a_late_entry_count_as_losses_to_a_dummy():
    hall = Arbiter(3, "swiss", rounds=3)
    hall.round("0>1", "2")
    hall.ask(msg.Enter(), by=player(3))
    hall.round("3>0", "1>2")
    hall.round("3>1", "0>2")
    # The missed round adds 1.5 to 3's own Buchholz, and nothing to what 3 is worth to 0 (16.3.1).
    assert (figures(hall)[3], figures(hall)[0]) == ((2, 4.5, 3), (2, 4, 2))


def test_a_missed_round_that_only_forfeits_follow_is_a_draw_for_opponents():
    hall = Arbiter(3, "swiss", rounds=3)
    hall.round("0>1", "2")
    hall.ask(msg.Enter(), by=player(3))
    hall.round("0+3", "1>2")
    hall.round("1-3", "0>2")
    assert figures(hall)[0] == (3, 1 + 0.5 + 1, 2.5)


def beat(hall, winner, loser):
    hall.win(next(m for m, game in hall.live.items() if {*game.players} == {winner, loser}), winner)


def play(hall, *games):
    """Each is a winner and a loser, and is played once its room is there."""
    games = list(games)
    while games:
        game = next(g for g in games if any({*g} == {*each.players} for each in hall.live.values()))
        games.remove(game)
        beat(hall, *game)


@pytest.mark.parametrize(
    ("edition", "places"), [(2, [(1, 0), (1, 1), (1, 2), (4, 3)]), (1, [(1, 1), (2, 2), (3, 3), (4, 0)])]
)
def test_one_who_leaves_a_round_robin_having_played_under_half_counts_for_nobody(edition, places):
    hall = Hall(4, "round-robin", edition=edition)
    beat(hall, 3, 0)
    hall.withdraw(3)
    play(hall, (1, 2), (2, 0), (0, 1))
    assert hall.places == places
    assert hall.standing(3).annulled == (edition == 2)


def test_one_who_leaves_having_played_half_keeps_their_results():
    hall = Hall(3, "round-robin")
    beat(hall, 2, 1)
    hall.withdraw(2)
    hall.play_out()
    assert [(each.entrant, each.points) for each in hall.view.standings] == [(0, 2), (2, 1), (1, 0)]


@pytest.mark.parametrize(("edition", "champion"), [(2, "P2"), (1, None)])
def test_games_break_a_round_robins_tie(edition, champion):
    hall = Hall(3, "round-robin", best_of=3, edition=edition)
    play(hall, (2, 1), (2, 1), (0, 2), (2, 0), (0, 2), (1, 0), (0, 1), (1, 0))
    assert hall.view.champion == champion
    if champion:
        assert [(each.entrant, each.game_difference) for each in hall.view.standings] == [
            (2, 1),
            (0, 0),
            (1, -1),
        ]


def test_a_forfeit_is_worth_all_the_games_that_its_winner_needed():
    hall = Hall(2, "round-robin", best_of=5)
    hall.only("R1-1", 1)
    assert [each.game_difference for each in hall.view.standings] == [3, -3]


@pytest.mark.parametrize("form", ["swiss", "round-robin"])
def test_a_league_that_everyone_leaves_has_no_champion(form):
    hall = Hall(4, form, rounds=3)
    hall.ask(msg.Pause())
    for match in list(hall.live):
        hall.win(match)
    hall.withdraw(3, 2, 1)
    if not hall.t.is_over:
        hall.withdraw(0)
        hall.ask(msg.Pause(paused=False))
    left = [each.name for each in hall.view.standings if each.status == "in"]
    assert (hall.t.phase, hall.view.champion) == ("finished", left[0] if left else None)
    assert bool(left) == (form == "round-robin")


def test_a_leader_who_left_does_not_win_a_swiss_that_ran_out_of_players():
    hall = Arbiter(4, "swiss", rounds=3)
    hall.round("0>2", "1>3")
    hall.withdraw(0, 1, 2)
    hall.round()
    assert (hall.t.phase, hall.view.champion) == ("finished", None)


def test_a_swiss_with_every_kind_of_unplayed_round():
    hall = Arbiter(7, "swiss", rounds=4)
    hall.round("0>4", "1+5", "2=3", "6")
    hall.withdraw(4)
    hall.ask(msg.Enter(), by=player(7))
    hall.round("0>6", "1>2", "3-5", "7")
    hall.ask(msg.Drop(5))
    hall.round("0=1", "2>6", "7>3")
    hall.withdraw(3)
    hall.round("0+7", "1>6", "2")
    # Worth as an opponent (16.3): 4 has three closing byes, 5 has two, and 3 has one. 7's missed first round
    # is followed by play, so it stays a loss. The others are worth their points.
    worth = [3.5, 3.5, 2.5, 0.5 + 0.5, 0 + 1.5, 0 + 1, 1, 2]
    rounds = [
        [(1, worth[4]), (1, worth[6]), (0.5, worth[1]), (1, worth[7])],  # The forfeit is capped by 7's worth.
        [(1, worth[5]), (1, worth[2]), (0.5, worth[0]), (1, worth[6])],
        [(0.5, worth[3]), (0, worth[1]), (1, worth[6]), (1, 2)],  # The bye is capped at half of four rounds.
        [(0.5, worth[2]), (0, 0.5), (0, worth[7]), (0, 0.5)],  # The dummies have 3's points, not 3's worth.
        [(0, worth[0]), (0, 0), (0, 0), (0, 0)],
        [(0, 0), (0, 0), (0, 0), (0, 0)],
        [(1, 1), (0, worth[0]), (0, worth[2]), (0, worth[1])],
        [(0, 2), (1, 2), (1, worth[3]), (0, 2)],
    ]
    assert figures(hall) == [
        (sum(won for won, _ in each), sum(met for _, met in each), sum(won * met for won, met in each))
        for each in rounds
    ]
    # 0 and 1 both have 3.5 points and a Buchholz of 8. Sonneborn-Berger is 6.25 each, so they share first.
    assert hall.places[:2] == [(1, 0), (1, 1)]


def test_a_bye_that_scores_nothing_is_a_round_that_was_asked_off():
    hall = Arbiter(3, "swiss", rounds=3)
    hall.round("0>2", "1")
    hall.round("1+2", "0")
    hall.round("0>1", "2")
    # 2 was a no-show before the bye, so it gives no point. As a last round it is worth a half to others.
    assert figures(hall) == [(3, 0.5 + 1.5 + 2, 4), (2, 1.5 + 0.5 + 3, 2), (0, 3, 0)]


@pytest.mark.parametrize(("has_begun", "buchholz"), [(False, 2 + 0.5 + 0.5), (True, 2 + 0.5 + 3)])
def test_leaving_a_match_is_a_forfeit_only_until_its_first_game_begins(has_begun, buchholz):
    hall = Arbiter(4, "swiss", rounds=3)
    hall.round("0>2", "1>3")
    hall.round("0>1", "2=3")
    hall.command(cmd.PairRound(hall.t.seq, [(0, 3), (1, 2)]))
    if has_begun:
        hall.command(cmd.RoomHasBegun(hall.live["R3-1"].race))
    hall.withdraw(3)
    hall.win("R3-2", 1)
    # 3 met 1 and 2, and then either 0, who ends on 3 points, or a dummy with 3's own half point.
    assert figures(hall)[3][1] == buchholz
