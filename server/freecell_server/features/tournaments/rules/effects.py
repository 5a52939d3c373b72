"""What people will see change because of an amendment, in words."""

from collections.abc import Iterator, Mapping

from freecell_server.steps import Steps

from .amend import Amendment
from .events import Reinstated
from .state import Tournament
from .views import describe

_MOST_LINES = 12


def effects(before: Tournament, amendment: Amendment, player_names: Mapping[str, str]) -> Steps[list[str]]:
    """Sentences, the weightiest first."""
    was = yield from describe(before, player_names)
    now = yield from describe(amendment.after, player_names, (before, was))
    rows, matches = {row.entrant: row for row in was.standings}, {match.id: match for match in now.matches}
    lines = []
    if now.champion not in (None, was.champion):
        instead = "" if was.champion is None else f" in place of {was.champion}"
        lines.append(f"{now.champion} becomes champion{instead}.")
    elif now.champion != was.champion:
        lines.append(f"{was.champion} is no longer champion.")
    for row in now.standings:
        old = rows.get(row.entrant)
        changes = []
        if old is None or (old.status != "in" and row.status == "in" and row.place is None):
            changes.append("is back in" + f" as seed {row.seed}" * (before.is_signing_up and bool(row.seed)))
        elif old.status != row.status == "eliminated" and row.place is None:
            changes.append("is out")
        if row.match is not None and (old is None or row.match != old.match):
            changes.append(f"plays next in {matches[row.match].title} ({row.match})")
        if old is not None and None not in (old.points, row.points) and old.points != row.points:
            changes.append(f"goes from {old.points:g} to {row.points:g} point{'s' * (row.points != 1)}")
        if old is not None and row.place is not None and old.place != row.place:
            changes.append(f"takes place {row.place}" + f" instead of {old.place}" * (old.place is not None))
        if changes:
            lines.append(f"{row.name} {' and '.join(changes)}.")
    more = len(lines) - _MOST_LINES
    if more > 1:
        lines[_MOST_LINES:] = [f"It changes things for {more} others too."]
    if isinstance(back := amendment.events[0], Reinstated):
        name = next(row.name for row in now.standings if row.entrant == back.entrant)
        lines += _what_stands(before, amendment.after, back.entrant, name)
    return lines


def _what_stands(before: Tournament, after: Tournament, entrant: int, name: str) -> Iterator[str]:
    """What reinstating does to a Swiss's rounds, and what it does not give back."""
    if after.rounds_drawn < before.rounds_drawn:
        yield f"Round {after.rounds_drawn + 1} is paired again, since none of its games has begun."
    for match in (match for match in after.matches.values() if entrant in match.without):
        why = "an organiser gave it" if match.how == "organiser" else "a later round rests on it"
        yield f"The result of {match.id}, from while {name} was out, stands: {why}."
    last = max((each.pairing.round for each in after.matches.values() if entrant in each.seated), default=0)
    if after.settings.format == "swiss" and last < (drawn := after.rounds_drawn):
        missed = f"round {drawn}" if last + 1 == drawn else f"rounds {last + 1} to {drawn}"
        yield f"{name} misses {missed}, already paired without them."


def affected(before: Tournament, after: Tournament) -> tuple[int, ...]:
    """Those who are, or were, in a match that has changed, and those whose final place has."""
    told = {each for each, place in before.places.items() if after.places.get(each, place) != place}
    for was in before.matches.values():
        if (now := after.matches.get(was.id)) != was:
            told.update(before.known_players(was), after.known_players(now) if now else ())
    return tuple(sorted(told))
