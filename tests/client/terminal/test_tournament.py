import asyncio
import itertools

import pytest
from rich.cells import cell_len

from freecell_client import TournamentSettings, solve
from freecell_client.links import TournamentLink, read_link
from freecell_client.terminal.brackets import Brackets
from freecell_client.terminal.tournament_tables import standings_table
from freecell_protocol.links import tournament_link
from tests.client.terminal.driving import terminal
from tests.server.events.holding import create
from tests.support.racing import eventually


@pytest.fixture(autouse=True)
def no_lingering(monkeypatch):
    monkeypatch.setattr("freecell_client.terminal.screens.tournament._RESULT_SECONDS", 0)


async def organise(club, roster=(), **settings):
    organiser = await club.player("Organiser")
    created = await organiser.create_tournament(
        TournamentSettings(name="Friday", countdown=0, **settings), roster
    )
    return await organiser.follow(created.code)


async def give(tournament, match, name):
    order = [each.entrant for each in tournament.info.standings if each.name == name]
    await tournament.correct(match, order, confirm=await tournament.correct(match, order))


async def test_a_player_is_taken_from_a_claim_link_through_each_game_to_the_title(club):
    tournament = await organise(club, ["Wren", "Rook", "Lark"])
    wren, rook, _ = await tournament.claims()
    rival = await club.player("Magpie")
    await (await rival.follow(tournament.code)).enter(rook.key)
    async with terminal(
        club.url, code=read_link(tournament_link(club.url, tournament.code, wren.key))
    ) as screen:
        await screen.shows("You are entered as Wren.", "unclaimed", "sign-up")
        await tournament.open_check_in()
        await screen.shows("You are checked in as Wren.")
        for each in tournament.info.standings:
            await tournament.check_in(each.entrant)
        await tournament.start()
        await screen.shows(
            "Next: Final (W2-1)", "Waiting for Rook v Lark (W1-2).", "▸1 Wren", "winner of W1-2"
        )
        await tournament.pause()
        await screen.shows("Paused")
        await tournament.resume()

        screen.type("w")
        await screen.answer("to watch:", "lark")
        await screen.shows("Semi-final (W1-2)")
        assert "join" not in screen.lines[-1]
        await give(tournament, "W1-2", "Rook")
        await screen.shows("Final (W2-1)", "is a no-show", "r ready", "q back")
        assert not any(word in screen.lines[-1] for word in ("leave", "start", "bot", "remove"))

        screen.type("q")
        await screen.shows("Now: Final (W2-1) against Rook", "No-show deadline in", "enter your game")
        await screen.shows("W2-1 room open")
        screen.press("enter")
        await screen.shows("r ready")
        screen.type("r")
        await (await rival.join(tournament.match("W2-1").race)).ready()
        await screen.shows("can move 5")
        game = screen.room.game
        screen.type_moves((await asyncio.to_thread(solve, game.board, game.rules)).moves)
        await screen.shows("Champion: Wren", "You came 1st.")
        screen.press("tab", "tab")
        await screen.shows("Organiser gave W1-2 to Rook")


async def test_a_replayed_game_moves_its_player_to_the_new_room(club):
    tournament = await organise(club, ["Rook"])
    async with terminal(club.url, code=TournamentLink(tournament.code)) as screen:
        await screen.shows("entered as Heron")
        await tournament.start()
        await screen.shows("r ready")
        first = screen.room.code
        await tournament.pause()
        await screen.shows("On hold")
        await tournament.replay("W1-1", confirm=[])
        await screen.shows("Paused")
        await tournament.resume()
        await screen.shows("r ready")
        assert screen.room.code == tournament.match("W1-1").race != first


async def test_a_finished_game_offers_no_rematch(club, monkeypatch):
    monkeypatch.setattr("freecell_client.terminal.screens.tournament._RESULT_SECONDS", 600)
    tournament, rival = await organise(club), await club.player("Magpie")
    entry = await rival.follow(tournament.code)
    await entry.enter()
    async with terminal(club.url, code=TournamentLink(tournament.code)) as screen:
        await screen.shows("entered as Heron")
        await tournament.start()
        await screen.shows("r ready")
        screen.type("r")
        room = await rival.join(await anext(entry.games()))
        await room.ready()
        await room.started()
        await room.forfeit()
        await screen.shows("RESULTS", "The game is over.")
        assert "rematch" not in screen.text


async def test_the_lobby_lists_tournaments_and_takes_their_codes(club):
    tournament = await organise(club)
    async with terminal(club.url) as screen:
        await screen.shows(tournament.code, "Friday", "tournament open")
        screen.type("w")
        await screen.shows("You have not entered.")
        screen.type("e")
        await screen.shows("entered as Heron")
        screen.type("xy")
        await screen.shows("You have not entered.")
        screen.type("q")
        await screen.shows("RACE PEOPLE")
        screen.type("j")
        await screen.answer("code or link", tournament.code.lower())
        await screen.shows("entered as Heron")
        screen.type("q")
        await screen.shows(f"return to {tournament.code}")


async def leave_for_a_friendly(club, screen):
    await screen.shows("entered as Heron")
    [rival] = await club.room("Magpie")
    screen.type("q")
    await screen.shows("RACE PEOPLE")
    screen.type("j")
    await screen.answer("code or link", rival.code)
    await rival.until(lambda: len(rival.racers) == 2)
    await rival.start()
    await screen.shows("can move 5")


async def test_a_player_in_another_race_sees_their_deadline_and_can_go_to_their_match(club):
    tournament = await organise(club, ["Rook"], no_show=600)
    async with terminal(club.url, code=TournamentLink(tournament.code)) as screen:
        await leave_for_a_friendly(club, screen)
        await tournament.start()
        await screen.shows("Friday: 9:", "to get ready, or you lose", "ctrl+g go there", "can move 5")
        await tournament.extend(1200, "W1-1")
        await screen.shows("Friday: 29:")
        await tournament.pause()
        await screen.shows("Friday: your match is paused")
        await tournament.resume()
        await screen.shows("to get ready, or you lose")
        screen.press("ctrl+g")
        await screen.shows("Final (W1-1)", "r ready")
        assert "ctrl+g" not in screen.text

        screen.type("?")
        await screen.shows("ctrl+g go there")
        screen.press("ctrl+g")
        await screen.shows("Final (W1-1)", "r ready")


async def test_a_no_show_in_another_race_is_told(club):
    tournament = await organise(club, ["Rook"], no_show=1)
    async with terminal(club.url, code=TournamentLink(tournament.code)) as screen:
        await leave_for_a_friendly(club, screen)
        await tournament.start()
        await screen.shows("Friday: you lost your match as a no-show.", "can move 5")
        screen.press("ctrl+x")
        await screen.hides("Friday")


async def test_a_player_in_the_lobby_is_called_to_check_in(club):
    tournament = await organise(club)
    async with terminal(club.url, code=TournamentLink(tournament.code)) as screen:
        await screen.shows("entered as Heron")
        screen.type("q")
        await screen.shows("RACE PEOPLE")
        await tournament.open_check_in()
        await screen.shows("Friday: check in, or it starts without you.")
        screen.press("ctrl+g")
        await screen.shows("You are checked in as Heron.")


async def test_someone_who_cannot_enter_is_told_why_and_watches(club):
    tournament = await organise(club, ["Wren", "Rook"], open=False)
    async with terminal(club.url, code=TournamentLink(tournament.code, key="stale")) as screen:
        await screen.shows("This link is wrong or has been replaced", "Only the roster plays", "Rook")
        screen.press("tab")
        await screen.shows("tab table", "This link is wrong or has been replaced")


async def test_an_organiser_starts_and_pauses_and_scrolls_a_large_bracket(club):
    tournament = await organise(club, [f"Tern {n}" for n in range(1, 65)])
    async with terminal(club.url, "Organiser") as screen:
        await screen.shows("Friday")
        screen.type("w")
        await screen.shows("s start")
        screen.type("sy")
        await screen.shows("32 getting ready", "Tern 64", "↓")
        screen.press("end")
        await screen.shows("W6-1", "↑")
        screen.type("p")
        await eventually(lambda: tournament.info.paused)


@pytest.mark.parametrize("kind", ["single", "double", "round-robin", "swiss", "heats"])
async def test_wide_names_keep_every_line_in_its_columns(club, kind):
    count = 9 if kind == "round-robin" else 64
    names = [f"{n} " + ("鶴" * 20, "[red]Wren", "🦉 Zoë")[n % 3] for n in range(count)]
    tournament = await organise(club, names, format=kind, third_place=kind == "single")
    await tournament.start()
    await tournament.until(lambda: any(match.race for match in tournament.info.matches))
    for width in (40, 80, 200):
        lines = [line.plain for line in Brackets(tournament.info, width).lines()]
        table = [line.plain for line in standings_table(tournament.info, max(80, width))]
        assert max(map(cell_len, lines)) <= width
        assert max(map(cell_len, table)) <= max(80, width)
        words = " ".join(lines).split()
        assert [match.id for match in tournament.info.matches if words.count(match.id) == 0] == []
        marks = [
            {cell_len(line[:n]): mark for n, mark in enumerate(line) if mark in "┐│├┘"} for line in lines
        ]
        for above, below in itertools.pairwise(marks):
            assert {at for at in above if above[at] != "┘"} == {at for at in below if below[at] != "┐"}
    assert any("[red]Wren" in line for line in lines)


async def test_a_match_is_playing_only_once_its_racers_are_ready(club):
    tournament = await organise(club)
    players = [await club.player(name) for name in ("Wren", "Rook")]
    for player in players:
        await (await player.follow(tournament.code)).enter()
    await tournament.start()
    await tournament.until(lambda: tournament.match("W1-1").race)
    async with terminal(
        club.url, None, watching=await (await club.player(None)).follow(tournament.code)
    ) as screen:
        await screen.shows("W1-1 room open", "0 games on now, 1 getting ready.")
        for player in players:
            await (await player.join(tournament.match("W1-1").race)).ready()
        await screen.shows("W1-1 playing", "1 game on now.")


async def test_an_invited_player_enters_and_is_taken_from_their_group_to_the_knockout(club):
    groups = await organise(club, ["Rook", "Lark", "Tern"], groups=2, open=False, description="Bring\ntea")
    knockout = await groups.last_stage()
    for claim in await groups.claims():
        await (await (await club.player(claim.name)).follow(groups.code)).enter(claim.key)
    async with terminal(club.url, code=TournamentLink(groups.code)) as screen:
        await screen.shows("Only the roster plays", "2 groups", " Bring", " tea")
        await groups.invite(["Heron"])
        await screen.shows("You are invited", "e enter")
        screen.type("e")
        await screen.shows("You are entered as Heron.")
        await groups.start()
        await screen.shows("r ready")
        screen.type("q")
        await screen.shows("GROUP A", "GROUP B", "g knockout")
        drawn = [line.plain for line in Brackets(groups.info, 80).lines()]
        assert {"Group A, round 1", "Group B, round 1"} <= set(drawn)
        for match in groups.info.matches:
            await give(groups, match.id, min(match.players))
        await screen.shows("You have qualified. Place 1 in group A.")
        screen.type("g")
        await screen.shows("The groups are over.", "You came 1st in group A.")
        await knockout.start()
        await screen.shows("Semi-final", "r ready")


async def test_the_standings_mark_a_program(club):
    await club.player("Robo", bot=True)
    desk = await create(club, "Robo", "Wren")
    lines = [line.plain.split() for line in standings_table(desk.info, 80)]
    assert [("Robo" in line, "bot" in line) for line in lines[1:]] == [(True, True), (False, False)]
