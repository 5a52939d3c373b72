"""What stored format 2 added, made for its fixture and looked for in every later version."""

import asyncio
import time

from freecell_client import Repeat, SeasonSettings, TournamentSettings, TrialSettings, solve
from freecell_protocol import to_server as msg
from freecell_server.cli.commands import run_on
from tests.support.racing import eventually, play

_PASSWORD = "a test password that opens nothing real"
_OWNER, _CHEAT = "Heron", "Cuckoo"


async def _win_a_try(client, trial):
    room = await client.trial(trial).play()
    await room.started()
    await play(room, (await asyncio.to_thread(solve, room.game.board, room.game.rules)).moves)
    await room.finished()
    return room.code


async def build_community(node, club, unheard_port):
    """It takes a trial's shortest window, a minute. Its webhook leads to that port."""
    owner, cheat = await club.player(_OWNER), await club.player(_CHEAT)
    await owner.account.set_password(_PASSWORD)
    await run_on(node, ["appoint", _OWNER])
    await owner.moderation.act(msg.SetCommunity(name="The Aviary", reason="to begin with"))
    await owner.prefer(invitations="rivals")

    settings = TrialSettings(name="Sprint", deals=1, window=60, countdown=0)
    trial = (await owner.create_trial(settings)).code
    await owner.events.create_season(SeasonSettings(name="Spring", points=(10, 5)), [f"trial:{trial}"])
    await _win_a_try(owner, trial)
    await _win_a_try(cheat, trial)
    await owner.report("player", "too quick", player=cheat.player.id)
    await owner.moderation.act(msg.VoidPlayer(cheat.player.id, reason="a solver played"))
    await owner.moderation.act(msg.Ban(cheat.player.id, reason="a solver played"))
    await owner.account.block(cheat.player.id)

    weekly = (await owner.create_tournament(TournamentSettings(name="Weekly", public=False))).code
    first = time.strftime("%Y-%m-%dT20:00", time.gmtime(time.time() + 30 * 86_400))
    await owner.events.create_schedule(f"tournament:{weekly}", Repeat(first=first))

    while (await owner.trial(trial).read()).phase != "closed":  # noqa: ASYNC110
        await asyncio.sleep(1)
    await owner.events.add_webhook(f"http://127.0.0.1:{unheard_port}/hook")


async def check_community(club):
    owner = await club.player(None)
    await owner.sign_in(_OWNER, _PASSWORD)
    assert [each.name for each in (await owner.account.read()).blocked] == [_CHEAT]
    assert (await owner.me()).preferences.invitations == "rivals"
    community = await owner.community()
    assert community.name == "The Aviary"
    assert [(each.player.name, each.role) for each in community.roles] == [(_OWNER, "owner")]
    acts = (await owner.moderation.log()).acts
    assert [(each.act, each.player.name) for each in acts[:2]] == [("ban", _CHEAT), ("void_player", _CHEAT)]
    assert [each.host for each in (await owner.events.webhooks()).webhooks] == ["127.0.0.1"]

    organised = {each.kind: each.code for each in (await owner.events.organised()).events}
    assert (await owner.events.schedule(organised["schedule"])).repeat.every == "week"
    season = await owner.events.season(organised["season"])
    assert [(row.player.name, row.points) for row in season.table] == [(_OWNER, 10)]
    trial = await owner.trial(season.events[0].code).read()
    [standing] = trial.standings
    assert (trial.phase, standing.name, standing.solved) == ("closed", _OWNER, 1)
    replay = await eventually(lambda: owner.replay(standing.races[0]))
    assert len(replay.runs[0].actions) == replay.report.standings[0].moves > 0
