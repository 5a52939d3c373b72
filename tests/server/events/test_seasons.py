"""A season's table, and what follows it."""

import csv
import io

from freecell_client import Repeat, SeasonSettings
from freecell_protocol import to_server as msg
from freecell_server.features.events.rules import Placing
from freecell_server.features.seasons.rules import table
from freecell_server.steps import at_once
from tests.server.community.staff import staffed
from tests.server.events.holding import create, enter, entered, held, play_out, reference, rule
from tests.server.trials.playing import as_player, close, give_up, hold, refused, win
from tests.support.racing import comes_to
from tests.support.raw import http

POINTS = SeasonSettings(name="Spring", points=(10, 6, 3), other_points=1)


def test_the_best_results_count_and_better_places_break_a_tie():
    nights = [
        [Placing(name, place) for place, name in enumerate(order, 1)] for order in ("ABCD", "DBAC", "CBDA")
    ]
    nights.append([Placing("E", 2), Placing("F", 2)])
    rows = at_once(table("CODE", SeasonSettings(points=(9, 6, 3), best=2), nights))
    assert [(row.place, row.points) for row in rows] == [(1, 12), (1, 12), (1, 12), (4, 12), (5, 6), (5, 6)]
    assert (rows[3].player, [each.counts for each in rows[3].results]) == ("B", [True, True, False])


def rows_of(client, code):
    async def rows():
        return [(row.player.name, row.points) for row in (await client.events.season(code)).table]

    return rows


async def test_the_table_follows_corrections_renames_and_voids_and_seeds_a_final(club, site):
    staff = await staffed(site.node, club)
    night, trial = await held(club, "Wren", "Rook", "Lark", "=Tern"), await hold(club, name="Sprint")
    olga = club.clients["Olga"]
    code = (await olga.events.create_season(POINTS, [reference(night), f"trial:{trial.code}"])).code
    rows, final = rows_of(olga, code), await create(club, qualify_from=f"season:{code}", qualify_top=2)
    await comes_to(rows, [("Wren", 10), ("Rook", 6), ("Lark", 3), ("=Tern", 1)])
    await entered(final, "Wren", "Rook")

    won = await win(await as_player(club, "Lark", trial))
    await give_up(await as_player(club, "Rook", trial))
    assert (await rows())[0] == ("Wren", 10)
    await close(site, trial)
    await comes_to(rows, [("Lark", 13), ("Rook", 12), ("Wren", 10), ("=Tern", 1)])
    await entered(final, "Lark", "Rook")

    await rule(night, next(it.id for it in night.info.matches if {*it.players} == {"Wren", "Rook"}), "Rook")
    await club.clients["Rook"].account.rename("Raven")
    await comes_to(rows, [("Raven", 16), ("Lark", 13), ("Wren", 6), ("=Tern", 1)])
    await staff.act(msg.VoidRace, won.code)
    await comes_to(rows, [("Raven", 20), ("Wren", 6), ("Lark", 3), ("=Tern", 1)])
    await entered(final, "Raven", "Wren")

    sheet = list(
        csv.reader(
            io.StringIO((await http(site.url, f"/api/seasons/{code}/table.csv"))[2].decode("utf-8-sig"))
        )
    )
    assert (sheet[0][:4], sheet[0][5]) == (["place", "name", "player_id", "points"], f"Sprint ({trial.code})")
    assert [[row[1], *row[3:]] for row in (sheet[1], sheet[4])] == [
        ["Raven", "20", "10", "10", "1", "1"],
        ["'=Tern", "1", "1", "", "4", ""],
    ]
    await olga.events.edit(msg.EditSeason(code, finished=True))

    async def titles():
        return sorted(each.kind for each in (await olga.events.of_player("Raven")).titles)

    await comes_to(titles, ["season", "tournament"])
    assert [(await olga.events.of_player(name)).total_titles for name in ("Wren", "Lark")] == [0, 0]


async def test_copies_and_a_schedules_events_join_their_season_by_themselves(club, site):
    await site.down_until("2031-03-19T12:00Z")
    night, olga = await held(club, "Wren", "Rook"), club.clients["Olga"]
    code = (await olga.events.create_season(POINTS, [reference(night)])).code
    await night.appoint("Rook")
    await club.clients["Rook"].events.run_again(reference(night))
    again = await olga.follow((await olga.events.run_again(reference(night))).code)
    for name in "Wren", "Rook":
        await enter(club, name, again.code)
    await play_out(again, max)
    await comes_to(rows_of(olga, code), [("Wren", 20), ("Rook", 12)])
    schedule = await olga.events.create_schedule(reference(again), Repeat(first="2031-03-21T19:30"))

    async def dates():
        return [each.date for each in (await olga.events.season(code)).events]

    await comes_to(dates, [None, None, "2031-03-21"])
    await site.down_until("2031-03-26T12:00Z")
    await comes_to(dates, [None, None, "2031-03-21", "2031-03-28"])
    assert {each.code for each in (await olga.events.organised()).events} == {code, schedule.code}
    assert [each.code for each in (await olga.events.links(reference(again))).links] == [schedule.code, code]


async def test_a_listed_season_gives_away_no_unlisted_event_and_only_its_organisers_change_it(club, site):
    night, olga = await held(club, "Wren", "Rook", public=False), club.clients["Olga"]
    code, wren = (await olga.events.create_season(POINTS, [reference(night)])).code, club.clients["Wren"]
    await comes_to(rows_of(wren, code), [("Wren", 10), ("Rook", 6)])
    for path in f"/api/seasons/{code}", f"/api/seasons/{code}/table.csv", "/api/players/Wren/events":
        assert night.code.encode() not in (await http(site.url, path))[2]
    await refused(wren.events.edit(msg.EditSeason(code, finished=True)), "not_organiser")
    await refused(olga.events.edit(msg.EditSeason(code, SeasonSettings(points=(1, 2)))), "malformed")
    await olga.events.edit(msg.EditSeason(code, organisers=("Wren",)))
    await wren.events.edit(msg.EditSeason(code, remove=(reference(night),)))
    assert await rows_of(wren, code)() == []
    await (await staffed(site.node, club)).act(msg.Unlist, "season", code)
    await olga.events.edit(msg.EditSeason(code, POINTS))
    assert (await wren.events.seasons()).total == 0
