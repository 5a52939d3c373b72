"""What a tournament says of itself: why a match was not played, its listing, and its spreadsheets."""

import csv

import msgspec
import pytest

from freecell_client import TournamentSettings
from freecell_protocol import to_server as msg
from freecell_protocol.errors import Refusal
from freecell_protocol.files.sheets import from_cell, matches_lines, standings_lines
from freecell_protocol.tournaments import TournamentListing
from freecell_server.features.tournaments.rules import commands as cmd
from freecell_server.features.tournaments.rules import events as ev
from tests.server.tournament.hall import ORGANISER, Hall


def rows(lines):
    return list(csv.DictReader(b"".join(lines).decode("utf-8-sig").splitlines()))


def test_a_bye_is_explained_until_the_next_game_is_over():
    hall = Hall(3, best_of=3)
    assert "bye in Semi-final (W1-1), because the players do not fill" in hall.standing(0).reason
    hall.only("W1-2", 1)
    assert hall.standing(1).reason == "P2 did not come in time, so you won Semi-final (W1-2)."
    assert hall.standing(2).reason.endswith("in time, so you lost it as a no-show.")
    hall.win("W2-1", 0)
    assert hall.standing(0).reason is hall.standing(1).reason is None


def test_a_swiss_bye_and_a_walkover_say_what_they_score():
    hall = Hall(5, "swiss")
    assert "the number of players is odd" in hall.standing(4).reason
    hall.withdraw(2)
    assert hall.standing(0).reason == (
        "P2 withdrew, so you won Round 1 (R1-1) by a walkover. It counts as 1 point."
    )


def test_someone_who_is_reinstated_is_not_told_that_they_won_their_walkover():
    hall = Hall(4, "swiss", rounds=3)
    hall.withdraw(2)
    hall.win("R1-2", 1)
    hall.command(cmd.RoomHasBegun(hall.live["R2-1"].race))
    hall.reinstate(2)
    assert hall.standing(2).reason == "You were out of the tournament when Round 1 (R1-1) was decided."


def test_in_a_heat_only_those_who_stayed_away_are_called_no_shows():
    hall = Hall(8, "heats")
    hall.report("H1-1", {0: 1, 3: 2, 4: 3})
    assert [each.entrant for each in hall.view.standings if each.reason] == [7]


def test_a_removed_player_can_tell_that_they_are_barred():
    hall = Hall(3, start=False)
    hall.withdraw(0)
    hall.ask(msg.Drop(1))
    assert hall.view.barred == ("p1",)


def test_an_organiser_on_the_roster_is_not_sent_to_the_organiser():
    hall = Hall(0, start=False)
    hall.ask(msg.AddEntrants((ORGANISER.name,)))
    with pytest.raises(Refusal, match="open the claim link"):
        hall.ask(msg.Enter())


def test_the_sheets_have_places_during_a_swiss_and_end_with_ids_and_times():
    hall = Hall(4, "swiss")
    hall.command(cmd.RoomHasBegun(hall.live["R1-1"].race))
    hall.wait(70_000)
    hall.report("R1-1", {0: 1, 2: 2}, times={0: 61_500})
    hall.win("R1-2", 1)
    assert {each.place for each in hall.view.standings} == {None}
    standings, [match, *_] = rows(standings_lines(hall.view)), rows(matches_lines(hall.view))
    assert [row["place"] for row in standings] == ["1", "1", "3", "3"]
    assert ",".join(standings[0]) == (
        "place,name,seed,status,wins,draws,losses,points,buchholz,sonneborn_berger,player_id,best_time_ms,"
        "program"
    )
    assert (standings[0]["player_id"], standings[0]["best_time_ms"]) == ("p0", "61500")
    assert ",".join(match).startswith("match,round,status,how,winner,races,player_1,score_1,player_2,score_2")
    assert list(match.items())[10:] == [
        ("started_at", "1000000"),
        ("ended_at", "1070000"),
        ("player_id_1", "p0"),
        ("best_time_ms_1", "61500"),
        ("player_id_2", "p2"),
        ("best_time_ms_2", ""),
    ]


def test_only_names_that_a_spreadsheet_would_change_are_guarded_and_all_read_back():
    plain = ["Mark 2", "Julia99", "May Lee 2", "Decoy-1", "March"]
    guarded = ["Mar 2", "march 2", "Sept-9", "Dec1", "Jan. 5", "=1+1", "007", "true", "'Mark 2"]
    hall = Hall(0, start=False)
    hall.ask(msg.AddEntrants((*plain, *guarded)))
    cells = [row["name"] for row in rows(standings_lines(hall.view))]
    assert cells == plain + [f"'{name}" for name in guarded]
    assert list(map(from_cell, cells)) == plain + guarded
    as_released = ["'Mark 2", "'Julia99", "'May Lee 2", "'t Vinkje"]
    assert list(map(from_cell, as_released)) == [*plain[:3], "'t Vinkje"]


def test_a_listing_and_a_game_stored_without_the_later_fields_are_read():
    old = {"tournament": "CUP", "name": "Cup", "format": "single", "phase": "running", "entrants": 2}
    listing = msgspec.convert(old | {"open": True, "created_at": 1, "starts_at": 2}, TournamentListing)
    assert (listing.paused, listing.organiser) == (False, None)
    assert msgspec.convert(["game", 1, "W1-1", True, {0: 1}, False], ev.GameEnded).times == {}


async def test_the_list_names_the_organiser_and_follows_a_pause(club):
    swift = await club.player("Swift")
    created = await swift.create_tournament(TournamentSettings(), ["Wren", "Rook"])
    desk = await swift.follow(created.code)
    await desk.start()
    for act, paused in (desk.pause, True), (desk.resume, False):
        await act()
        [listing] = (await swift.tournaments()).tournaments
        assert (listing.organiser.name, listing.paused) == ("Swift", paused)
