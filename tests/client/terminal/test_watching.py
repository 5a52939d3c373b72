from freecell_client import Settings
from tests.client.terminal.driving import terminal
from tests.support.racing import eventually, play, solution


async def test_a_spectator_follows_the_leader_or_any_board_to_the_podium(club):
    magpie, wren = await club.race("Magpie", "Wren", grace=0)
    async with terminal(club.url, None, watch=magpie.code) as screen:
        await screen.shows("boards live", "1 watching", "Magpie: 0 home")
        await play(wren, ["6a", "6b"])
        await screen.shows("1 Wren", "Wren: ")
        await screen.first_cell_holds("3♦")
        screen.press("down")
        await screen.shows("Magpie: 0 home")
        await screen.first_cell_holds("")
        await play(magpie, solution())
        await screen.shows("RESULTS", "1st", "2nd")
        screen.type("q")
        await eventually(lambda: screen.app.return_code == 0)


async def test_a_delay_is_shown_and_a_caster_key_lifts_it(club):
    [magpie] = await club.race("Magpie", spectator_delay=600, caster=True)
    await play(magpie, ["1a"])
    async with terminal(club.url, None, watch=magpie.code) as screen:
        await screen.shows("boards 10 min late", "1 move")
        await screen.first_cell_holds("")
    async with terminal(club.url, None, watch=magpie.code, caster_key=club.caster_key) as screen:
        await screen.shows("boards live")
        await screen.first_cell_holds("6♠")


async def test_hidden_boards_are_explained(club):
    [magpie] = await club.race("Magpie", spectator_delay=None)
    async with terminal(club.url, None, watch=magpie.code) as screen:
        await screen.shows("This room shows its boards once", "Magpie")


async def test_a_host_who_does_not_race_can_disqualify(club):
    created = await (await club.player("Heron")).create(Settings(countdown=0))
    racers = [await (await club.player(name)).join(created.code) for name in ("Magpie", "Wren")]
    async with terminal(club.url, watch=created.code) as screen:
        await screen.shows("RACERS 2/8", "j join")
        screen.type("s")
        await screen.shows("x disqualify")
        screen.type("xy")
        await screen.shows("DQ")
        await racers[0].until(lambda: racers[0].me.status == "disqualified")
        await screen.shows("Wren has won as the last racer left.")
        await screen.hides("x disqualify")


async def test_the_host_of_a_rated_race_is_offered_no_way_to_decide_it(club):
    created = await (await club.player("Heron")).create(Settings(countdown=0, spectator_delay=60))
    for name in "Magpie", "Wren":
        await (await club.player(name)).join(created.code)
    async with terminal(club.url, watch=created.code) as screen:
        await screen.shows("RACERS 2/8")
        assert "k" in [key.name for key in screen.app.screen.keys()]  # noqa: SIM118
        screen.type("s")
        await screen.shows("Magpie: 0 home")
        assert not {"k", "x"} & {key.name for key in screen.app.screen.keys()}  # noqa: SIM118
