"""What an operator can do to a player. Each command raises Refusal, or returns a line to show."""

from functools import partial

from freecell_protocol.links import private_link
from freecell_protocol.rooms import Player
from freecell_server.features.me import index
from freecell_server.features.online.preferences import preferences_key
from freecell_server.features.players.service import Players, new_secret
from freecell_server.features.results import ratings, records, stats
from freecell_server.features.results.batch import Batch
from freecell_server.features.results.folds import Folds
from freecell_server.features.trials.exclusion import Exclusion
from freecell_server.features.trials.keys import streak as streak_key
from freecell_server.node import Feature, Node, OperatorCommand
from freecell_server.store import Commit, Delete

_AT_A_TIME = 50


async def _find(node: Node, name: str) -> Player:
    missing = f"there is no player named {name!r} in {node.runtime.store.description}"
    return await node.get(Players).by_name(name, missing)


async def _relist(node: Node, player: str, *, listed: bool) -> None:
    """Put a rated player on the leaderboard; or take one off it, and stop offering their ghost."""

    async def change(batch: Batch, _: object) -> None:
        await ratings.relist(batch, player, listed=listed)
        if not listed:
            batch.rank(ratings.GHOSTS, player, None)

    await node.get(Folds).change(change)


async def _update_trials(node: Node, player: str) -> None:
    own = await node.runtime.store.ranking(index.events_key(player), descending=True)
    trials = [each.member.removeprefix("trial:") for each in own if each.member.startswith("trial:")]
    await node.get(Exclusion).schedule(player, trials)


async def _forget(node: Node, player: str) -> None:
    """Take a player out of every list. Their rating stays, nameless, since their rivals' rest on it."""

    async def change(batch: Batch, _: object) -> bool:
        batch.delete(ratings.ghost_key(player), streak_key(player), preferences_key(player))
        await stats.forget_games(batch, player)
        return await records.forget_some(batch, player, _AT_A_TIME)

    while await node.get(Folds).change(change):
        pass
    await _relist(node, player, listed=False)


async def ban(node: Node, name: str, *, banned: bool = True) -> str:
    player = await _find(node, name)
    await node.get(Players).change(player.id, banned=banned)
    await _relist(node, player.id, listed=not banned)
    await _update_trials(node, player.id)
    return f"{player.name} is banned" if banned else f"{player.name} can sign in again"


async def rename(node: Node, name: str, new_name: str) -> str:
    player = await _find(node, name)
    await node.get(Players).change(player.id, name=new_name)
    return f"{player.name} is now {new_name}"


async def link(node: Node, name: str) -> str:
    await node.get(Players).change((await _find(node, name)).id, token=(token := new_secret()))
    return private_link("", token)


async def erase(node: Node, name: str) -> str:
    player = await _find(node, name)
    # The name goes last but one, so that an erasure which fails halfway can be run again.
    await _forget(node, player.id)
    await node.get(Players).change(player.id, erased=True)
    await _forget(node, player.id)
    await _update_trials(node, player.id)
    await node.runtime.writer.commit(
        Commit([Delete(key(player.id)) for key in (index.rooms_key, index.events_key)])
    )
    return f"{player.name} is erased"


FEATURE = Feature(
    commands=[
        OperatorCommand("ban", "NAME", "disconnect a player, and keep them from signing in", ban),
        OperatorCommand("unban", "NAME", "let a banned player back", partial(ban, banned=False)),
        OperatorCommand("rename", "NAME NEW", "change a player's name, in past races too", rename),
        OperatorCommand(
            "erase", "NAME", "remove a player's name, rating and records for good", erase, is_final=True
        ),
        OperatorCommand(
            "link", "NAME", "print a new private link; the old one stops working", link, gives_path=True
        ),
    ]
)
