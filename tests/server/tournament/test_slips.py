"""An organiser's or a player's slip can be undone, and people are told what that changes."""

import pytest

from freecell_client.sdk.tournament import holding_up
from freecell_protocol import to_server as msg
from freecell_protocol.errors import Refusal
from freecell_server.features.tournaments.rules import commands as cmd
from freecell_server.features.tournaments.rules import entries, fixtures, views
from freecell_server.features.tournaments.rules import events as ev
from freecell_server.steps import at_once
from tests.server.tournament.hall import ORGANISER, Hall, player


def test_a_player_removed_before_the_start_gets_their_seed_back():
    hall = Hall(4, start=False)
    hall.ask(msg.Drop(1))
    assert [(each.name, each.why) for each in views.dropped(hall.t, hall.names)] == [("P1", "removed")]
    assert hall.effects(msg.Reinstate(1)) == ["P1 is back in as seed 2."]
    hall.reinstate(1)
    assert (hall.t.seeds, hall.view.audit[-1].text) == ((0, 1, 2, 3), "reinstated P1")
    assert (hall.ask(msg.Enter(), by=player(1)), views.dropped(hall.t, hall.names)) == (False, [])


def test_reinstating_needs_the_name_and_a_place_to_be_free():
    hall = Hall(3, start=False, size=3)
    hall.withdraw(0, 1)
    hall.ask(msg.Enter(), by=player(0))
    assert hall.refused(msg.Reinstate(0, ())) == "name_taken"
    hall.ask(msg.Enter(), by=player(7))
    codes = [hall.refused(msg.Reinstate(entrant, ())) for entrant in (1, 2, 99)]
    assert codes == ["room_full", "wrong_phase", "not_found"]


@pytest.mark.parametrize("form", ["single", "double", "round-robin", "swiss", "heats"])
@pytest.mark.parametrize("count", [2, 4, 7])
def test_a_disqualification_that_is_undone_changes_no_place(form, count):
    hall = Hall(count, form)
    hall.ask(msg.Drop(0))
    hall.reinstate(0)
    assert hall.play_out().places == Hall(count, form).play_out().places
    assert all(match.how != "walkover" for match in hall.view.matches)


def test_reinstating_previews_the_walkover_and_all_that_followed_from_it():
    hall = Hall(4)
    hall.ask(msg.Drop(0))
    hall.play_out()
    assert hall.effects(msg.Reinstate(0))[:2] == [
        "P1 is no longer champion.",
        "P1 plays next in Final (W2-1).",
    ]
    assert hall.refused(msg.Reinstate(0, ("W1-1",))) == "stale"
    assert hall.reinstate(0) == ["W1-1", "W2-1"]
    said = "Organiser reinstated P0, which voided W1-1, W2-1 and reopened the tournament."
    assert [hall.standing(each).notice for each in range(4)] == [said, said, None, said]
    hall.win("W1-1")
    assert (hall.standing(0).notice, hall.standing(1).notice) == (None, said)


def swiss_whose_round_a_disqualification_ended(**options):
    hall = Hall(4, "swiss", rounds=3, **options)
    hall.win("R1-2")
    cut_short = hall.live["R1-1"].race
    hall.command(cmd.RoomHasBegun(cut_short))
    hall.ask(msg.Drop(0))
    hall.command(cmd.Report(cut_short, True, {0: 2, 1: 1}, finished=True))
    return hall, cut_short


def test_reinstating_takes_back_a_swiss_round_in_which_no_game_has_begun():
    hall, cut_short = swiss_whose_round_a_disqualification_ended()
    called_off, earlier = hall.live["R2-1"].race, (hall.t, hall.view)
    assert hall.effects(msg.Reinstate(0))[-1] == "Round 2 is paired again, since none of its games has begun."
    assert hall.reinstate(0) == ["R1-1", "R2-1", "R2-2"]
    assert ev.Overruled(hall.now, cut_short, None) in hall.events
    assert (list(hall.live), [match.id for match in hall.view.matches]) == (["R1-1"], ["R1-1", "R1-2"])
    assert at_once(views.describe(hall.t, hall.names, earlier)) == hall.view
    assert all(hall.standing(each).notice for each in range(4))
    hall.win("R1-1")
    assert (hall.live["R2-1"].players, fixtures.steer(hall.t, called_off).seats) == ((0, 1), None)
    assert hall.play_out().places == Hall(4, "swiss", rounds=3).play_out().places


def test_a_swiss_round_is_paired_again_for_someone_who_was_out_only_between_games():
    hall = Hall(4, "swiss", rounds=3)
    hall.win("R1-1")
    hall.withdraw(0)
    hall.win("R1-2")
    assert hall.reinstate(0) == ["R2-1", "R2-2"]
    assert [game.players for game in hall.live.values()] == [(0, 1), (2, 3)]


@pytest.mark.parametrize("why", ["begun", "ruled", "edition 1"])
def test_where_a_swiss_round_cannot_be_taken_back_the_preview_says_what_stands(why):
    hall, _ = swiss_whose_round_a_disqualification_ended(edition=1 if why == "edition 1" else 2)
    if why == "begun":
        hall.command(cmd.RoomHasBegun(hall.live["R2-1"].race))
    elif why == "ruled":
        hall.ask(msg.Pause())
        hall.amend("R2-1", 1)
    assert hall.effects(msg.Reinstate(0))[-2:] == [
        "The result of R1-1, from while P0 was out, stands: a later round rests on it.",
        "P0 misses round 2, already paired without them.",
    ]
    assert hall.reinstate(0) == []


@pytest.mark.parametrize(("form", "can"), [("swiss", True), ("single", False)])
def test_only_a_swiss_can_take_back_someone_who_is_not_in_the_draw(form, can):
    hall = Hall(5, form, start=False)
    hall.ask(msg.Drop(4))
    hall.ask(msg.Start())
    if can:
        hall.reinstate(4)
        assert hall.standing(4).awaits_round
    else:
        assert hall.refused(msg.Reinstate(4, ())) == "wrong_phase"


@pytest.mark.parametrize("count", [8, 16])
def test_swapping_two_who_both_go_on_from_a_heat_voids_nothing(count):
    hall = Hall(count, "heats").play_out()
    first, second, *_ = hall.t.matches["H1-1"].placing
    later = [match.players for match in hall.view.matches if match.round > 1]
    assert hall.amend("H1-1", second, first) == []
    assert (hall.view.champion, hall.match("H1-1").winner) == ("P0", f"P{second}")
    assert [match.players for match in hall.view.matches if match.round > 1] == later


def test_one_who_still_goes_on_from_a_corrected_heat_keeps_their_next_heat():
    hall = Hall(16, "heats").play_out()
    first, second, third, _ = hall.t.matches["H1-1"].placing
    had = next(m.id for m in hall.t.matches.values() if m.pairing.round == 2 and first in m.seated)
    assert hall.amend("H1-1", second, third) == [had, "H3-1"]
    assert third in hall.live[had].players


def test_a_preview_names_the_new_champion_and_both_are_told_why():
    hall = Hall(4).play_out()
    assert hall.effects(msg.Amend("W2-1", (1,))) == [
        "P1 becomes champion in place of P0.",
        "P1 takes place 1 instead of 2.",
        "P0 takes place 2 instead of 1.",
    ]
    hall.amend("W2-1", 1)
    said = "Organiser gave W2-1 to P1, which made P1 champion."
    assert [hall.standing(each).notice for each in range(4)] == [said, said, None, None]


def test_a_preview_names_no_bye_that_a_bracket_does_not_draw():
    hall = Hall(3, "double")
    hall.win("W1-2")
    assert hall.match("L1-1").how == "bye"
    assert hall.preview("W1-2", 2) == ["W2-1"]
    assert set(hall.effects(msg.Amend("W1-2", (2,)))) == {
        "P2 plays next in Winners' final (W2-1).",
        "P1 plays next in Losers' final (L2-1).",
    }


def test_settings_can_be_edited_until_the_start():
    hall = Hall(4, start=False, name="Clbu night", starts_at=9_000_000, check_in=0)
    hall.edit(name="Club\nnight", format="swiss", rounds=9, starts_at=2_000_000)
    assert (hall.view.name, hall.view.audit[-1].text) == (
        "Club night",
        "changed the settings: title, format, rounds, start",
    )
    assert "4 players cannot play 9 rounds" in hall.view.notices[0]
    assert not hall.edit(rounds=9)
    hall.edit(rounds=3)
    assert hall.view.notices == ()
    hall.wait(1_000_000)
    assert (hall.t.phase, hall.view.rounds) == ("running", 3)
    with pytest.raises(Refusal, match="has started"):
        hall.edit(name="Late")


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"size": 3}, "there are 33"),
        ({"format": "round-robin"}, "room for 32"),
        ({"best_of": 2}, "odd number"),
        ({"rounds": "nine"}, "rounds"),
        ({"name": "x" * 81}, "name"),
        ({"titel": "Cup"}, "no setting 'titel'"),
        ({"starts_at": 5}, "in the future"),
        ({"caster": True}, "caster key"),
    ],
)
def test_an_edit_that_cannot_work_is_refused_with_why(changes, said):
    with pytest.raises(Refusal, match=said):
        Hall(33, start=False).edit(**changes)


def test_only_an_organiser_edits():
    with pytest.raises(Refusal, match="only an organiser"):
        Hall(2, start=False).command(cmd.Edit(player(0), {"name": "Mine"}, 256, 64))


def test_everyone_is_told_when_a_set_start_comes_with_too_few():
    hall = Hall(3, start=False, starts_at=2_000_000, check_in=600)
    hall.wait(400_000)
    hall.ask(msg.CheckIn(), by=player(0))
    hall.wait(600_000)
    assert "fewer than two players checked in" in hall.view.notices[0]
    hall.edit(starts_at=3_000_000)
    assert hall.view.notices == ()


def with_a_roster(*, start=False):
    hall = Hall(0, start=False)
    hall.ask(msg.AddEntrants(("Wren", "Rook", "Lark", "Kite")))
    if start:
        hall.ask(msg.Start())
    return hall, [claim.key for claim in entries.claims(hall.t)]


@pytest.mark.parametrize("start", [False, True])
def test_opening_your_own_link_frees_the_name_that_you_claimed_by_mistake(start):
    hall, keys = with_a_roster(start=start)
    for key in keys[:2]:
        hall.ask(msg.Enter(key), by=player(5))
    assert (hall.standing(0).player, hall.standing(1).player) == (None, "p5")
    if start:
        assert fixtures.steer(hall.t, hall.live["W1-1"].race).seats[0].player is None
    hall.ask(msg.Enter(keys[0]), by=player(6))
    hall.ask(msg.Release(), by=player(5))
    assert [each.player for each in hall.view.standings] == ["p6", None, None, None]


def test_a_claim_takes_the_place_of_an_entry_under_your_own_name():
    hall, keys = with_a_roster()
    hall.ask(msg.Enter(), by=player(5))
    hall.ask(msg.Enter(keys[3]), by=player(5))
    assert [each.player for each in hall.view.standings] == [None, None, None, "p5"]


def test_a_name_that_has_played_cannot_be_given_back():
    hall, keys = with_a_roster(start=True)
    hall.ask(msg.Enter(keys[0]), by=player(5))
    hall.command(cmd.RoomHasBegun(hall.live["W1-1"].race))
    assert {hall.refused(each, by=player(5)) for each in (msg.Release(), msg.Enter(keys[1]))} == {
        "not_allowed"
    }


def test_a_name_withdrawn_by_the_wrong_holder_is_reinstated_free():
    hall, keys = with_a_roster()
    for request in msg.Enter(keys[0]), msg.Withdraw(), msg.Enter(keys[1]):
        hall.ask(request, by=player(5))
    with pytest.raises(Refusal, match="reinstate"):
        hall.ask(msg.Enter(keys[0]), by=player(6))
    hall.reinstate(0)
    hall.ask(msg.Enter(keys[0]), by=player(6))
    assert [each.player for each in hall.view.standings] == ["p6", "p5", None, None]


def test_whoever_waits_is_held_up_by_games_that_are_being_played():
    hall = Hall(7, "double")
    hall.win("W1-2")
    waiting = {each.name: [m.id for m in holding_up(hall.view, each)] for each in hall.view.standings}
    assert hall.standing(4).waiting_for == ("W2-2",)
    assert (waiting["P4"], waiting["P0"]) == (["W1-3", "W1-4"], [])


@pytest.mark.parametrize("form", ["single", "double", "swiss", "round-robin"])
def test_the_games_that_had_ended_before_a_withdrawal_stand_when_it_is_undone(form):
    hall = Hall(4, form, best_of=3)
    match, first = next((match, game) for match, game in hall.live.items() if 0 in game.players)
    rival = sum(first.players)
    hall.win(match, rival)
    second = hall.live[match].race
    hall.withdraw(0)
    hall.command(cmd.Report(second, True, {0: 2, 1: 1}))
    hall.reinstate(0)
    while match not in hall.live:  # In a round robin the rival may have begun their next match.
        hall.win(next(iter(hall.live)))
    assert {slot.entrant: slot.score for slot in hall.match(match).slots} == {0: 0, rival: 1}
    assert [event.race for event in hall.events if isinstance(event, ev.Overruled)][:1] == [second]
    hall.win(match, rival)
    assert (hall.match(match).winner, hall.match(match).races[0]) == (f"P{rival}", first.race)


def test_reinstating_a_name_does_not_let_in_its_holder_who_was_removed_under_another():
    hall, keys = with_a_roster()
    for request in msg.Enter(), msg.Enter(keys[0]), msg.Withdraw(), msg.Enter(keys[1]):
        hall.ask(request, by=player(5))
    hall.ask(msg.Drop(1))
    hall.reinstate(0)
    assert (hall.standing(0).player, hall.refused(msg.Enter(keys[0]), by=player(5))) == (None, "removed")
    assert hall.refused(msg.Reinstate(4, ())) == "not_allowed"
    hall.reinstate(1)
    assert hall.ask(msg.Enter(keys[2]), by=player(5))


def test_nobody_gives_up_their_name_for_one_that_is_out_or_is_stuck_with_such_a_name():
    hall, keys = with_a_roster(start=True)
    hall.ask(msg.Drop(1))
    for key in keys[1], keys[0]:
        hall.ask(msg.Enter(key), by=player(5))
    assert hall.refused(msg.Enter(keys[1]), by=player(5)) == "not_allowed"
    assert (hall.standing(0).player, hall.standing(1).player) == ("p5", None)


def test_the_holder_of_a_disqualified_name_cannot_switch_to_another():
    hall, keys = with_a_roster(start=True)
    hall.ask(msg.Enter(keys[0]), by=player(5))
    hall.ask(msg.Drop(0))
    assert [hall.refused(each, by=player(5)) for each in (msg.Release(), msg.Enter(keys[1]))] == [
        "removed"
    ] * 2


def test_one_player_cannot_use_up_everyones_switches():
    hall, keys = with_a_roster()
    for request in [msg.Enter(keys[0]), msg.Release()] * 5 + [msg.Enter(keys[0])]:
        hall.ask(request, by=player(5))
    assert hall.refused(msg.Release(), by=player(5)) == "limit"
    for key in keys[1:3]:
        hall.ask(msg.Enter(key), by=player(6))
    assert [each.player for each in hall.view.standings] == ["p5", None, "p6", None]


def test_a_co_organiser_can_be_dismissed_after_the_finish():
    hall = Hall(2)
    hall.command(cmd.Appoint(ORGANISER, "p1", True))
    hall.play_out()
    hall.command(cmd.Appoint(ORGANISER, "p1", False))
    assert hall.refused(msg.Amend("W1-1", (1,), confirm=()), by=player(1)) == "not_organiser"


def test_a_co_organiser_cannot_use_up_the_creators_acts():
    hall = Hall(2, start=False)
    hall.command(cmd.Appoint(ORGANISER, "p1", True))
    for _ in range(1799):
        hall.ask(msg.Reseed((1,)), by=player(1))
    assert hall.refused(msg.Reseed((1,)), by=player(1)) == "limit"
    for _ in range(200):
        hall.ask(msg.Reseed((0,)))
    assert hall.refused(msg.Start()) == "limit"
    assert hall.command(cmd.Appoint(ORGANISER, "p1", False))
