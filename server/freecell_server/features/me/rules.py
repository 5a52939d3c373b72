"""A player's part in a room, a tournament or a trial, in words. Each gives None if they have none now."""

from collections.abc import Mapping

from freecell_protocol.online import Activity
from freecell_server.features.rooms.rules.sight import is_contending
from freecell_server.features.rooms.rules.state import Race
from freecell_server.features.tournaments.rules.state import Tournament
from freecell_server.features.trials.rules.state import Trial


def in_room(race: Race, names: Mapping[str, str], player: str) -> Activity | None:
    if is_contending(race, player):
        text = "You have a seat" if race.phase == "open" else "Your clock is running"
    elif race.host == player and not race.is_over:
        text = "You are the host"
    else:
        return None
    is_urgent = is_contending(race, player) and (race.phase != "open" or race.policy.has_roll_call)
    return Activity(kind="room", code=race.code, name=_name(race, names, player), text=text, urgent=is_urgent)


def _name(race: Race, names: Mapping[str, str], player: str) -> str:
    if race.fixture is not None:
        return f"{race.fixture.name}: {race.fixture.title}"
    if (parent := race.policy.parent) is not None and parent.name:
        return parent.title if parent.title.startswith(parent.name) else f"{parent.name}: {parent.title}"
    if race.policy.seats == "matched":
        return "Quick race"
    if race.settings.size == 1:
        return "Practice"
    return f"Room {race.code}" if race.host in (None, player) else f"{names.get(race.host or '', '')}'s room"


def in_tournament(t: Tournament, _: Mapping[str, str], player: str) -> Activity | None:
    own = next((each for each in t.entrants.values() if each.player == player and t.is_in(each.id)), None)
    if t.is_over or (own is None and player not in t.organisers):
        return None
    must_check_in = own is not None and t.phase == "check_in" and not own.checked_in
    text = "Check in now" if must_check_in else "You are organising" if own is None else "You are entered"
    return Activity(kind="tournament", code=t.code, name=t.settings.name, text=text, urgent=must_check_in)


def in_trial(t: Trial, _: Mapping[str, str], player: str) -> Activity | None:
    if t.phase not in ("upcoming", "open"):
        return None
    if not t.is_organiser(player) and (t.phase == "upcoming" or player in t.disqualified):
        return None
    text = "You are organising" if t.is_organiser(player) else "It is still open"
    return Activity(kind="trial", code=t.code, name=t.settings.name, text=text)
