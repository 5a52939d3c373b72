"""What people will see change because of an amendment, in words."""

from collections.abc import Iterator, Mapping

from freecell_server.steps import Steps

from .amend import Amendment
from .state import Match, Tournament
from .views import describe

_MOST_LINES = 12


def effects(before: Tournament, amendment: Amendment, player_names: Mapping[str, str]) -> Steps[list[str]]:
    """Sentences, the weightiest first."""
    was = yield from describe(before, player_names)
    now = yield from describe(amendment.after, player_names, (before, was))
    rows, matches = {row.entrant: row for row in was.standings}, {match.id: match for match in now.matches}
    lines = list(_title(was.champion, now.champion))
    for row in now.standings:
        old = rows.get(row.entrant)
        if old is None or (old.status != "in" and row.status == "in" and row.place is None):
            changes = [
                "is back in" + f" as seed {row.seed}" * (before.is_signing_up and row.seed is not None)
            ]
        else:
            changes = ["is out"] * (old.status != row.status == "eliminated" and row.place is None)
        if row.match is not None and (old is None or row.match != old.match):
            changes.append(f"plays next in {matches[row.match].title} ({row.match})")
        if old is not None and None not in (old.points, row.points) and old.points != row.points:
            changes.append(f"goes from {old.points:g} to {row.points:g} point{'s' * (row.points != 1)}")
        if old is not None and row.place is not None and old.place != row.place:
            changes.append(f"takes place {row.place}" + f" instead of {old.place}" * (old.place is not None))
        if changes:
            lines.append(f"{row.name} {' and '.join(changes)}.")
    more = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], f"It changes things for {more} others too."] if more > 1 else lines


def _title(was: str | None, now: str | None) -> Iterator[str]:
    if now is not None and now != was:
        yield f"{now} becomes champion" + f" in place of {was}" * (was is not None) + "."
    elif now != was:
        yield f"{was} is no longer champion."


def affected(before: Tournament, after: Tournament) -> tuple[int, ...]:
    """Those who are, or were, in a match that has changed, and those whose final place has."""
    told = {each for each, place in before.places.items() if after.places.get(each, place) != place}
    for was, now in zip(before.matches.values(), after.matches.values(), strict=True):
        if was != now:
            told.update(_known(before, was), _known(after, now))
    return tuple(sorted(told))


def _known(t: Tournament, match: Match) -> Iterator[int]:
    return (each for each in map(t.occupant, match.pairing.sources) if each is not None)
