"""Folding results into each player's games, wins, streaks and times.

A player's games are kept in pages, with each page's totals at hand. So adding a game, or voiding an old one,
costs one page however many they have played.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import reduce

import msgspec
from msgspec.structs import replace

from freecell_protocol.reports import Stats
from freecell_protocol.rooms import Racer

from . import stats_rules as rules
from .batch import Batch
from .entries import LogEntry, Outcome, Result, outcome_key
from .folds import Fold
from .records import win_of
from .stats_rules import Game, Totals

_PAGE = 100


class _Page(msgspec.Struct, frozen=True, array_like=True):
    last: int
    """The position of its last game."""
    race: str
    """That game's race, which its record is named after."""
    totals: Totals


class _Games(msgspec.Struct, frozen=True, array_like=True):
    pages: list[_Page] = []
    latest: list[Game] = []
    """Those that do not yet fill a page."""


def games_key(player: str) -> str:
    return f"games:{player}"


def _page_key(player: str, race: str) -> str:
    return f"games:{player}:{race}"


class StatsFold(Fold):
    name = "stats"

    def keys_read(self, result: Result) -> Iterable[str]:
        return (outcome_key(result.race), *map(games_key, result.players))

    def keys_written(self, result: Result) -> Iterator[str]:
        for player in result.players:
            yield from (games_key(player), _page_key(player, result.race))

    async def apply(self, batch: Batch, position: int, entry: LogEntry) -> None:
        outcome = await batch.get(outcome_key(entry.race), Outcome)
        if outcome is None or outcome.result is None or outcome.position > position:
            return  # A ruling can come before its result.
        erased, _ = await batch.unwelcome(outcome.result.players)
        for racer in outcome.result.standings:
            if racer.is_scripted or racer.player in erased or not _is_game(outcome.result, racer):
                continue
            game = _game(outcome, outcome.result, racer)
            if isinstance(entry, Result):
                await _add(batch, racer.player, entry.race, game)
            else:
                await _amend(batch, racer.player, game)


def _is_game(result: Result, racer: Racer) -> bool:
    """Only someone who practises, or races bots, can look at a deal and leave it for free."""
    is_contest = result.trial is not None or len(result.players) > 1
    return racer.moves > 0 or (is_contest and result.took_part(racer))


def _game(outcome: Outcome, result: Result, racer: Racer) -> Game:
    """It is won by bringing every card home, or by being placed alone in front with another player behind."""
    places = {each.seat: each.place or 0 for each in outcome.standings}
    own, has_rivals = places.pop(racer.seat, None), len(outcome.racers) > 1
    is_first = has_rivals and (own or 0) < min(places.values()) and racer.status != "forfeited"
    record_ms = racer.time_ms if win_of(result, racer) else None
    lost_to_a_cheat = bool(outcome.culprits) and not has_rivals and racer.time_ms is None
    is_void = own is None or racer.too_fast or lost_to_a_cheat
    return Game(outcome.position, racer.time_ms is not None or is_first, record_ms, is_void)


async def _add(batch: Batch, player: str, race: str, game: Game) -> None:
    games = await batch.get(games_key(player), _Games) or _Games()
    latest = [*games.latest, game]
    if len(latest) < _PAGE:
        batch.put(games_key(player), replace(games, latest=latest))
        return
    batch.put(_page_key(player, race), latest)
    batch.put(games_key(player), _Games([*games.pages, _Page(game.position, race, rules.totals(latest))]))


async def _amend(batch: Batch, player: str, game: Game) -> None:
    def amended(some: list[Game]) -> list[Game]:
        return [game if each.position == game.position else each for each in some]

    games = await batch.get(games_key(player), _Games) or _Games()
    pages, index = list(games.pages), bisect_left(games.pages, game.position, key=lambda page: page.last)
    if index < len(pages):
        key = _page_key(player, pages[index].race)
        batch.put(key, page := amended(await batch.get(key, list[Game]) or []))
        pages[index] = replace(pages[index], totals=rules.totals(page))
    batch.put(games_key(player), _Games(pages, amended(games.latest)))


async def read_stats(batch: Batch, player: str) -> Stats:
    games = await batch.get(games_key(player), _Games) or _Games()
    before = await batch.get(_page_key(player, games.pages[-1].race), list[Game]) if games.pages else None
    whole = reduce(rules.joined, [*(page.totals for page in games.pages), rules.totals(games.latest)])
    return rules.stats(whole, [*(before or ()), *games.latest])


async def forget_games(batch: Batch, player: str) -> None:
    games = await batch.get(games_key(player), _Games) or _Games()
    batch.delete(games_key(player), *(_page_key(player, page.race) for page in games.pages))
