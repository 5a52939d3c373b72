"""Telling a player why a match of theirs was decided without play."""

from collections.abc import Mapping

from freecell_server.steps import Steps

from .records import Record
from .state import Match, Tournament


def reasons(t: Tournament, table: Mapping[int, Record], names: Mapping[int, str]) -> Steps[dict[int, str]]:
    """By entrant, a sentence on their latest match, if its result needs one and they have not left."""
    found, left = {}, set(filter(t.is_in, t.seeds))
    for match in t.matches.newest_first():
        if not left:
            break
        yield
        if match.how is None and not any(game.places is not None for game in match.games):
            continue
        for entrant in left.intersection(match.seated):
            left.remove(entrant)
            if sentence := _reason(t, match, entrant, table[entrant], names):
                found[entrant] = sentence
    return found


def _reason(
    t: Tournament, match: Match, entrant: int, record: Record, names: Mapping[int, str]
) -> str | None:
    if match.how in (None, "organiser"):
        return None
    where, is_heat = f"{match.pairing.title} ({match.id})", match.pairing.stage == "heat"
    if entrant in match.without:
        return f"You were out of the tournament when {where} was decided."
    if match.how == "bye":
        return f"You had a bye in {where}, because {_cause_of_bye(t, match)}.{_worth(match, record)}"
    rivals = [each for each in match.seated if each != entrant]
    if match.how == "walkover":
        who = "Others in your heat left" if is_heat else f"{names[rivals[0]]} {_left_how(t, rivals[0])}"
        return f"{who}, so you won {where} by a walkover.{_worth(match, record)}"
    has_missed = entrant not in (match.placing or ()) if is_heat else entrant != match.winner
    if has_missed and (is_heat or match.how == "no_show"):
        return f"You did not come to {where} in time, so you lost it as a no-show."
    if match.how == "no_show":
        who = "The others in your heat" if is_heat else names[rivals[0]]
        return f"{who} did not come in time, so you won {where}."
    return None


def _cause_of_bye(t: Tournament, match: Match) -> str:
    if t.is_league:
        return "the number of players is odd, and the lowest who has had no bye sits out"
    if match.pairing.stage == "heat":
        return "your heat had no more players than go on"
    if all(source.match is None for source in match.pairing.sources):
        return "the players do not fill the bracket, and the top seeds skip its first round"
    return "nobody came through to meet you"


def _left_how(t: Tournament, entrant: int) -> str:
    """Someone who has been reinstated since has only left."""
    words = {"withdrawn": "withdrew", "disqualified": "was disqualified"}
    return words.get(t.entrants[entrant].status, "left")


def _worth(match: Match, record: Record) -> str:
    if (result := record.rounds.get(match.pairing.round)) is None:
        return ""
    return " It counts as 1 point." if result.points else " It scores nothing, since you missed a match."
