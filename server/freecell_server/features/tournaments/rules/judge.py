"""What a match's games add up to: a result, or another game."""

from collections import Counter
from typing import NamedTuple

from freecell_protocol.tournaments import How

from .state import Match, Tournament


class Decision(NamedTuple):
    placing: tuple[int, ...]
    how: How | None
    draw: bool = False


class NextGame(NamedTuple):
    players: tuple[int, ...]


class Score(NamedTuple):
    wins: Counter[int]
    counted: int
    """Games that count towards the best of N."""
    by_seed: bool


def judge(t: Tournament, match: Match) -> Decision | NextGame | None:
    """For a match whose players are known. None while a game is on."""
    seated = match.seated
    if match.pairing.stage == "reset":
        final = t.matches[match.pairing.sources[0].match or ""]
        # The winners' champion has to be beaten twice.
        if len(seated) < 2 or (final.players or ())[0] == seated[0]:
            return Decision(tuple(seated), None)
    present = [player for player in seated if t.is_in(player)]
    is_heat = match.pairing.stage == "heat"
    # A heat that has a room is left to it, since only the room knows who turned up.
    if len(present) <= match.pairing.advance and not (is_heat and match.games):
        how: How = "bye" if len(seated) <= match.pairing.advance else "walkover"
        placing = tuple(sorted(present, key=t.seeds.index)) if is_heat else _first(present, seated)
        return Decision(placing, how)
    if match.live_game is not None:
        return None
    return _judge_heat(t, match, present) if is_heat else _judge_duel(t, match, seated)


def score(t: Tournament, match: Match) -> Score:
    """In a knockout a tie gets one new deal, and then the better seed wins. In a league it is a draw."""
    wins: Counter[int] = Counter()
    counted, tied, by_seed = 0, False, False
    for game in match.games:
        if not game.started or game.places is None or len(game.places) < 2:
            continue
        leaders = [player for player, place in game.places.items() if place == min(game.places.values())]
        if len(leaders) > 1 and not t.is_league and not tied:
            tied = True
            continue
        counted, tied, by_seed = counted + 1, False, len(leaders) > 1 and not t.is_league
        if by_seed:
            wins[min(leaders, key=t.seeds.index)] += 1
        elif len(leaders) == 1:
            wins[leaders[0]] += 1
    return Score(wins, counted, by_seed)


def _judge_duel(t: Tournament, match: Match, seated: list[int]) -> Decision | NextGame:
    if match.games and len(showed := list(match.games[-1].places or ())) < 2:
        return Decision(_first(showed, seated), "no_show")
    wins, counted, by_seed = score(t, match)
    ahead, behind = sorted(seated, key=lambda player: -wins[player])
    lead, left = wins[ahead] - wins[behind], t.settings.best_of - counted
    if left and lead <= left:
        return NextGame(tuple(seated))
    return Decision((ahead, behind), "seed" if by_seed else "played", draw=not lead)


def _first(winners: list[int], seated: list[int]) -> tuple[int, ...]:
    """The one who is left, then the other. If neither is left, neither goes on, even as a loser."""
    return tuple(sorted(seated, key=lambda player: player not in winners)) if winners else ()


def _judge_heat(t: Tournament, match: Match, present: list[int]) -> Decision | NextGame:
    if not match.games:
        return NextGame(tuple(present))
    first = match.games[0].places or {}
    again = (match.games[1].places or {}) if len(match.games) > 1 else {}

    def merit(player: int) -> tuple[int, int]:
        return first[player], again.get(player, len(first) + 1)

    order = sorted(first.keys() & present, key=lambda player: (merit(player), t.seeds.index(player)))
    cut = match.pairing.advance
    if len(order) <= cut or merit(order[cut - 1]) != merit(order[cut]):
        return Decision(tuple(order), "played" if match.games[0].started else "no_show")
    if len(match.games) > 1:
        return Decision(tuple(order), "seed")
    return NextGame(tuple(player for player in order if merit(player) == merit(order[cut])))
