import pytest

from freecell_protocol import to_server as msg
from freecell_protocol.draw import deal_for, seed_hash
from freecell_protocol.engine import UNWINNABLE
from freecell_protocol.errors import Refusal
from freecell_protocol.rooms import Player
from freecell_server.features.tournaments.rules import commands as cmd
from freecell_server.features.tournaments.rules import entries, fixtures
from freecell_server.features.tournaments.rules.amend import amend
from freecell_server.runtime.machine import Draft
from tests.server.tournament.hall import MACHINE, ORGANISER, Hall, player

ACTS = [
    msg.AddEntrants(("Lark",)),
    msg.Reissue(0),
    msg.OpenCheckIn(),
    msg.CheckIn(1),
    msg.Reseed((1,)),
    msg.Start(),
    msg.Pause(),
    msg.Extend(60, "W1-1"),
    msg.Drop(1),
    msg.Reinstate(1, ()),
    msg.Amend("W1-1", (0,), confirm=()),
    msg.Cancel(),
]


@pytest.mark.parametrize("started", [False, True])
def test_nobody_else_can_do_what_an_organiser_does(started):
    hall = Hall(4, start=started)
    assert {hall.refused(act, by=player(0)) for act in ACTS} == {"not_organiser"}
    with pytest.raises(Refusal, match="creator"):
        hall.command(cmd.Appoint(player(0), "p0", True))


def test_a_cancelled_tournament_is_final_and_calls_off_its_rooms():
    hall = Hall(4)
    races = [game.race for game in hall.live.values()]
    hall.ask(msg.Cancel())
    assert fixtures.rooms_affected(hall.t, hall.events[-1]) == races
    assert fixtures.steer(hall.t, races[0]).seats is None
    assert {hall.refused(act) for act in ACTS} == {"wrong_phase"}
    assert not hall.command(cmd.Report(races[0], True, {0: 1, 1: 2}))


def test_each_act_of_an_organiser_is_in_the_audit_list():
    hall = Hall(4, start=False)
    hall.command(cmd.Appoint(ORGANISER, "p3", True))
    hall.ask(msg.Reseed((1,)), by=player(3))
    hall.command(cmd.Appoint(ORGANISER, "p3", False))
    assert hall.refused(msg.Start(), by=player(3)) == "not_organiser"
    for act in (msg.Start(), msg.Pause(), msg.Pause(), msg.Pause(paused=False), msg.Drop(2)):
        hall.ask(act)
    hall.amend("W1-1", 3)
    assert [f"{entry.by} {entry.text}" for entry in hall.view.audit] == [
        "Organiser made P3 a co-organiser",
        "P3 changed the seeding",
        "Organiser dismissed P3 as a co-organiser",
        "Organiser started the tournament with 4 players",
        "Organiser paused the tournament",
        "Organiser resumed the tournament",
        "Organiser disqualified P2",
        "Organiser gave W1-1 to P3",
    ]


def test_check_in_opens_and_the_tournament_starts_at_their_times_without_the_absent():
    hall = Hall(4, start=False, starts_at=2_000_000, check_in=600)
    assert hall.refused(msg.CheckIn(), by=player(0)) == "wrong_phase"
    hall.wait(400_000)
    hall.ask(msg.CheckIn(), by=player(1))
    hall.ask(msg.CheckIn(2))
    hall.ask(msg.Enter(), by=player(4))
    hall.ask(msg.Extend(60))
    hall.wait(600_000)
    assert hall.t.phase == "check_in"
    hall.wait(60_000)
    assert (hall.t.seeds, hall.standing(0).status) == ((1, 2, 4), "absent")
    assert hall.play_out().places == [(1, 1), (2, 2), (3, 4), (None, 0), (None, 3)]


def test_a_set_start_with_too_few_players_is_left_to_the_organiser():
    hall = Hall(1, start=False, starts_at=2_000_000, check_in=0)
    hall.wait(1_000_000)
    assert (hall.t.phase, hall.t.starts_at, hall.refused(msg.Start())) == (
        "registration",
        None,
        "wrong_phase",
    )


def test_entry_is_once_each_up_to_the_size_and_not_after_removal():
    hall = Hall(3, start=False, size=3)
    assert not hall.ask(msg.Enter(), by=player(0))
    assert hall.refused(msg.Enter(), by=player(3)) == "room_full"
    hall.ask(msg.Withdraw(), by=player(0))
    hall.ask(msg.Drop(1))
    hall.ask(msg.Enter(), by=player(0))
    assert hall.refused(msg.Enter(), by=player(1)) == "removed"
    assert [standing.name for standing in hall.view.standings] == ["P2", "P0"]


def test_random_seeding_comes_from_the_secret_and_is_hidden_until_the_start():
    hall = Hall(16, start=False, seeding="random")
    assert {standing.seed for standing in hall.view.standings} == {None}
    hall.ask(msg.Start())
    assert sorted(hall.t.seeds) != list(hall.t.seeds) == list(Hall(16, seeding="random").t.seeds)


def test_a_roster_name_is_claimed_by_its_link_and_never_by_a_matching_name():
    hall = Hall(0, start=False)
    hall.ask(msg.AddEntrants(("Wren", "Rook")))
    assert hall.refused(msg.AddEntrants(("WREN",))) == "bad_roster"
    assert hall.refused(msg.Enter(), by=Player("stranger", "wren")) == "name_taken"
    wren, rook = entries.claims(hall.t)
    hall.ask(msg.Enter(wren.key), by=player(5))
    assert (hall.standing(0).name, hall.standing(0).player, entries.claims(hall.t)) == ("Wren", "p5", [rook])
    assert (
        hall.refused(msg.Enter(wren.key), by=player(6))
        == hall.refused(msg.Enter("\u00e9"), by=player(6))
        == "bad_key"
    )

    hall.ask(msg.Reissue(0))
    assert hall.refused(msg.Enter(wren.key), by=player(6)) == "bad_key"
    hall.ask(msg.Enter(entries.claims(hall.t)[0].key), by=player(6))
    assert hall.standing(0).player == "p6"
    assert rook.key not in repr(hall.view)


def test_a_pause_stops_deadlines_and_new_games_and_a_resume_starts_them_again():
    hall = Hall(8)
    hall.command(cmd.RoomIsOpen(hall.live["W1-3"].race))
    hall.ask(msg.Extend(60, "w1-3"))
    assert hall.match("W1-3").no_show_at == hall.now + 240_000
    hall.ask(msg.Pause())
    hall.win("W1-1")
    hall.win("W1-2")
    hall.wait(3_600_000)
    assert ("W2-1" in hall.live, hall.match("W1-3").no_show_at) == (False, None)
    hall.ask(msg.Pause(paused=False))
    assert ("W2-1" in hall.live, hall.match("W1-3").no_show_at) == (True, hall.now + 240_000)


@pytest.mark.parametrize(("waited", "left"), [(100_000, 680_000), (700_000, 180_000)])
def test_a_resume_keeps_what_was_left_of_an_extension(waited, left):
    hall = Hall(2)
    hall.command(cmd.RoomIsOpen(hall.live["W1-1"].race))
    hall.ask(msg.Extend(600, "W1-1"))
    hall.wait(waited)
    for _ in range(2):
        hall.ask(msg.Pause())
        hall.wait(3_600_000)
        hall.ask(msg.Pause(paused=False))
        assert hall.match("W1-1").no_show_at == hall.now + left


def test_a_preview_lists_a_final_won_by_a_bye_and_says_that_it_reopens():
    hall = Hall(3)
    hall.only("W1-2")
    assert (hall.view.champion, hall.match("W2-1").how) == ("P0", "bye")
    assert hall.preview("W1-2", 1) == ["W2-1"]
    assert amend(hall.t, msg.Amend("W1-2", (1,)), hall.now).reopens
    assert hall.refused(msg.Amend("W1-2", (1,), confirm=())) == "stale"
    hall.amend("W1-2", 1)
    assert hall.view.audit[-1].text == "gave W1-2 to P1, which voided W2-1 and reopened the tournament"


def test_a_preview_leaves_out_a_second_grand_final_that_was_not_needed():
    hall = Hall(2, "double").play_out()
    outcomes = [amend(hall.t, msg.Amend("F1-1", (winner,)), hall.now) for winner in (0, 1)]
    assert [(each.voids, each.reopens) for each in outcomes] == [([], False), ([], True)]


def test_a_match_has_begun_only_while_a_game_of_it_is_on():
    hall = Hall(2, best_of=3)
    race = hall.live["W1-1"].race
    hall.command(cmd.RoomIsOpen(race))
    assert not hall.match("W1-1").begun
    assert [hall.command(cmd.RoomHasBegun(race)) for _ in range(2)] == [True, False]
    assert hall.match("W1-1").begun
    hall.win("W1-1")
    hall.command(cmd.RoomIsOpen(hall.live["W1-1"].race))
    assert (hall.command(cmd.RoomHasBegun(race)), hall.match("W1-1").begun) == (False, False)


def test_reversing_a_result_voids_only_what_followed_from_it_on_both_paths():
    hall = Hall(8, "double")
    for match in list(hall.live):
        hall.win(match)
    hall.win("W2-1")
    hall.win("W2-2")
    stale = hall.live["L1-1"].race
    untouched = {match: hall.t.matches[match] for match in ("W1-2", "W1-3", "W2-2", "L1-2")}

    before = hall.t
    assert hall.preview("W1-1", 7) == ["L1-1", "W2-1", "W3-1"]
    assert hall.refused(msg.Amend("W1-1", (7,), confirm=("W2-1",))) == "stale"
    assert hall.t is before
    hall.amend("W1-1", 7)

    assert (hall.live["W2-1"].players, hall.live["L1-1"].players) == ((7, 3), (0, 4))
    assert hall.match("W3-1").status == "waiting"
    assert {match: hall.t.matches[match] for match in untouched} == untouched
    assert hall.live["L1-1"].race != stale
    assert not hall.command(cmd.Report(stale, True, {0: 1, 1: 2}))
    assert hall.play_out().view.champion == "P0"


def test_confirming_the_same_winner_voids_nothing():
    hall = Hall(4)
    hall.win("W1-1")
    hall.win("W1-2")
    assert hall.amend("W1-1", 0) == []


def test_a_replayed_match_gets_a_new_race_and_a_new_deal():
    hall = Hall(4)
    first = hall.live["W1-1"].race
    hall.win("W1-1")
    hall.win("W1-2")
    assert hall.amend("W1-1") == ["W2-1"]
    assert deal_for("seed", hall.live["W1-1"].race) != deal_for("seed", first)


def test_a_correction_in_a_swiss_changes_the_table_and_leaves_later_rounds_standing():
    hall = Hall(4, "swiss")
    hall.win("R1-1")
    hall.win("R1-2")
    later = hall.live
    assert hall.amend("R1-1", draw=True) == []
    assert (hall.live, hall.standing(0).points, hall.standing(2).points) == (later, 0.5, 0.5)


def test_a_correction_after_the_end_that_needs_no_game_leaves_it_finished():
    hall = Hall(4).play_out()
    hall.amend("W2-1", 1)
    assert (hall.t.phase, hall.view.champion, hall.view.earlier_seeds) == ("finished", "P1", ())


def test_replaying_the_final_reopens_the_tournament_under_a_new_secret_seed():
    hall = Hall(4).play_out()
    published = hall.view.seed
    hall.amend("W2-1")
    view, race = hall.view, hall.live["W2-1"].race
    assert (view.phase, view.champion, view.seed, view.earlier_seeds) == ("running", None, None, (published,))
    assert fixtures.opening(hall.t, race, 0).deal != deal_for(published, race)
    hall.win("W2-1", 1)
    assert (hall.view.champion, seed_hash(hall.view.seed)) == ("P1", view.seed_hash)


def test_an_outage_gives_back_the_check_in_time_that_it_took():
    hall = Hall(4, start=False, starts_at=2_000_000, check_in=600)
    for _ in range(2):
        hall.t = Draft(MACHINE, hall.t, MACHINE.due_at(hall.t), 3_000_000, [(1_500_000, 3_000_000)]).state
        assert (hall.t.phase, hall.t.starts_at) == ("check_in", 3_500_000)


def test_deciding_a_heat_by_hand_needs_everyone_who_goes_on():
    hall = Hall(8, "heats")
    assert hall.refused(msg.Amend("H1-1", (0,), confirm=())) == "malformed"
    hall.amend("H1-1", 7, 0)
    assert hall.t.matches["H1-1"].placing == (7, 0)


def test_the_seed_is_published_only_at_the_end_and_fixes_every_deal():
    hall = Hall(2)
    race = hall.live["W1-1"].race
    deal, promised = fixtures.opening(hall.t, race, 0).deal, hall.view.seed_hash
    assert hall.view.seed is None
    seed = hall.play_out().view.seed
    assert (seed_hash(seed), deal_for(seed, race)) == (promised, deal)
    assert deal == int(seed_hash(f"{seed}:{race}:0"), 16) % 1_000_000 + 1
    assert deal not in UNWINNABLE
