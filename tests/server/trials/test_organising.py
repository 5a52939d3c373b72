"""What a trial's organisers can do, and what they cannot."""

import pytest

from freecell_client import ErrorCode
from freecell_server.cli.commands import run_on
from freecell_server.features.trials.service import Trials
from freecell_server.runtime.cached_log import CachedLog
from tests.server.trials.playing import (
    WINDOW,
    as_player,
    begin,
    close,
    counted,
    finish,
    give_up,
    hold,
    refused,
    table,
    win,
)
from tests.support.racing import eventually

embedded = pytest.mark.parametrize("store_options", ["embedded"], indirect=True)


async def audit(trial):
    return [f"{each.by} {each.text}" for each in (await trial.read()).audit]


@embedded
async def test_nobody_else_can_organise_and_a_co_organiser_cannot_turn_on_the_others(club):
    trial = await hold(club, open=False)
    wren = await as_player(club, "Wren", trial)
    acts = [wren.extend(60), wren.cancel(), wren.invite(["Wren"]), wren.appoint("Wren")]
    for act in *acts, wren.disqualify("Olga"), wren.reinstate("Olga"), wren.grant_try():
        await refused(act, ErrorCode.NOT_ORGANISER)
    await trial.appoint("wren")
    await wren.extend(7200)
    for act in wren.appoint("Olga", organiser=False), wren.disqualify("Olga"):
        await refused(act, ErrorCode.NOT_ORGANISER)
    await trial.appoint("Wren", organiser=False)
    await refused(wren.cancel(), ErrorCode.NOT_ORGANISER)
    assert await audit(trial) == [
        "Olga made Wren an organiser",
        "Wren put the close off by 2 hours",
        "Olga dismissed Wren as an organiser",
    ]


@embedded
async def test_only_the_invited_can_play_and_the_audit_list_names_them(club):
    await club.player("Wren")
    trial = await hold(club, ["wren", "Wren"], open=False, deals=2)
    wren, rook = [await as_player(club, name, trial) for name in ("Wren", "Rook")]
    assert await refused(rook.attempt(), ErrorCode.NOT_ENTERED) == (await rook.read()).own.barred
    await refused(trial.invite(["Rook", "Nobody"]), ErrorCode.NOT_FOUND)
    await win(wren)
    assert ((await trial.read()).own.invited, (await wren.read()).own.invited) == (["Wren"], [])
    await trial.invite("Rook")
    await trial.invite(["Wren"], invited=False)
    await give_up(rook)
    await refused(wren.attempt(), ErrorCode.NOT_ENTERED)
    assert await table(trial) == [(1, "Wren", 1), (2, "Rook", 0)]
    assert await audit(trial) == [
        "Olga invited Wren",
        "Olga invited Rook",
        "Olga took back the invitation of Wren",
    ]


async def test_an_extension_reaches_a_try_that_is_running(club, site):
    trial = await hold(club, window=60)
    room, closes_at = await begin(trial), (await trial.read()).closes_at
    await trial.extend(120)
    await room.until(lambda: room.info.ends_at == closes_at + 120_000)
    await site.down_for(61)
    await counted(trial, await finish(room))
    assert await table(trial) == [(1, "Olga", 1)]
    for _ in range(4):
        await trial.extend(7 * 86_400)
    assert "31 days" in await refused(trial.extend(7 * 86_400), ErrorCode.LIMIT)


async def test_a_disqualification_can_be_undone_also_after_the_close(club, site):
    trial = await hold(club, deals=3)
    wren = await as_player(club, "Wren", trial)
    await win(wren), await give_up(trial)
    running = await begin(wren)
    await trial.disqualify("Wren", "used\na solver")
    await counted(wren, await finish(running))
    await refused(wren.attempt(), ErrorCode.REMOVED)
    info = await wren.read()
    assert (info.disqualified, info.own.standing.place, info.own.share) == (["Wren"], None, None)
    assert await table(trial) == await table(trial, index=1) == [(1, "Olga", 0)]
    assert await table(trial, player="Wren") == []
    deals, olga = (await close(site, trial)).deals, club.clients["Olga"]

    async def has_records(count):
        is_folded = (await olga.race(running.code)).ruling == (None if count else "voided")
        return is_folded and sum([(await olga.deal_page(deal)).total for deal in deals]) == count

    await eventually(lambda: has_records(0))
    await trial.reinstate("Wren")
    await eventually(lambda: has_records(2))
    await trial.reinstate("Wren")
    assert await table(trial) == [(1, "Wren", 2), (2, "Olga", 0)]
    assert await table(trial, index=2) == [(1, "Wren", 2)]
    assert await audit(trial) == ["Olga disqualified Wren: used a solver", "Olga reinstated Wren"]
    for act in trial.extend(60), trial.cancel(), trial.grant_try():
        await refused(act, ErrorCode.WRONG_PHASE)


@embedded
async def test_a_granted_try_stands_in_for_the_last_and_is_given_once(club):
    trial = await hold(club)
    wren = await as_player(club, "Wren", trial)
    await refused(trial.grant_try("Wren"), ErrorCode.NOT_FOUND)
    room = await begin(wren)
    await refused(trial.grant_try("Wren"), ErrorCode.STILL_RACING)
    await room.forfeit()
    await counted(wren, room)
    await refused(wren.attempt(), ErrorCode.LIMIT)
    await trial.grant_try("Wren"), await trial.grant_try("Wren", 1)
    assert (await wren.read()).own.deals[0].granted
    won = await win(wren)
    [result] = (await wren.read()).own.standing.results
    assert (result.time_ms, result.tries, result.granted) == (won.me.time_ms, 1, 1)
    await refused(wren.attempt(), ErrorCode.LIMIT)
    await give_up(trial)
    await refused(trial.grant_try("Olga"), ErrorCode.NOT_ALLOWED)
    assert await audit(trial) == ["Olga granted Wren a new try at deal 1"]


async def test_after_an_outage_one_grant_covers_the_tries_that_it_spoilt_and_no_others(club, site):
    trial = await hold(club)
    wren, rook = [await as_player(club, name, trial) for name in ("Wren", "Rook")]
    await give_up(rook)
    spoilt = await begin(wren)
    await site.down_for(700)
    await counted(wren, spoilt)
    rows = (await trial.read()).standings
    assert {row.name: row.results[0].interrupted for row in rows} == {"Wren": True, "Rook": False}
    await refused(wren.attempt(), ErrorCode.LIMIT)
    await trial.grant_try()
    await refused(rook.attempt(), ErrorCode.LIMIT)
    await give_up(wren)
    await refused(wren.attempt(), ErrorCode.LIMIT)


async def test_cancelling_ends_the_running_tries_and_never_lifts_the_seal(club, site):
    trial = await hold(club, deals=2)
    won, running = await win(trial), await begin(trial)
    await trial.cancel()
    await running.finished()
    await site.down_for(2 * WINDOW)
    info, olga = await trial.read(), club.clients["Olga"]
    assert (running.phase, info.phase, info.deals, info.seed) == ("cancelled", "cancelled", None, None)
    assert info.standings[0].races == [won.code]
    await refused(olga.replay(won.code), ErrorCode.NOT_ALLOWED)
    for past in False, True:
        assert trial.code not in [each.trial for each in (await olga.trials(past=past)).trials]


@embedded
async def test_a_new_name_shows_in_the_standings_and_the_audit_list(club, site):
    trial = await hold(club)
    await win(await as_player(club, "Wren", trial))
    await trial.appoint("Wren")
    async with site.node.get(Trials).logs.open(trial.code) as log:
        await run_on(site.node, ["rename", "Wren", "Jenny"])
        await eventually(lambda: log.broken)
    assert (await table(trial), await audit(trial)) == ([(1, "Jenny", 1)], ["Olga made Jenny an organiser"])


@embedded
async def test_a_read_is_answered_although_its_copy_of_the_trial_is_discarded_under_it(club, monkeypatch):
    trial, latest = await hold(club), CachedLog.latest

    async def discarded_once(log):
        if log.state.code == trial.code:
            monkeypatch.setattr(CachedLog, "latest", latest)
            log.discard()
        return await latest(log)

    monkeypatch.setattr(CachedLog, "latest", discarded_once)
    assert (await trial.read()).phase == "open"
    assert CachedLog.latest is latest


@embedded
async def test_organisers_acts_are_bounded_but_it_can_always_be_cancelled(club, monkeypatch):
    monkeypatch.setattr("freecell_server.features.trials.rules.decide._MOST_ACTS", 2)
    trial = await hold(club)
    await trial.extend(1), await trial.extend(1)
    await refused(trial.extend(1), ErrorCode.LIMIT)
    await trial.cancel()
    assert (await trial.read()).phase == "cancelled"
