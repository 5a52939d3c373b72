"""Turning a finished run into a rival."""

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Ghost, Settings

from .events import Recording
from .sight import require_unsealed
from .state import Race

_STANDARD = Settings()


def recording(race: Race, seat: int) -> Recording:
    """Every action of that seat at its real time, mistakes included. Raises Refusal."""
    require_unsealed(race)
    if race.phase != "finished":
        raise Refusal(ErrorCode.WRONG_PHASE, "only a finished race has ghosts")
    if (racer := race.racers.get(seat)) is None:
        raise Refusal(ErrorCode.NOT_FOUND, f"nobody raced in seat {seat} of {race.code}")
    if racer.recording is not None:
        return racer.recording
    if not racer.moves:
        raise Refusal(ErrorCode.NOT_FOUND, "that racer made no move, so has no ghost")
    script = tuple((race.since_start(acted.at), acted.action) for acted in racer.history())
    maker = None if racer.is_scripted else racer.player
    return Recording(Ghost(race.code, seat), maker, racer.label, racer.hints, script, racer.cards_home)


def settings_against(race: Race, most_racers: int) -> Settings:
    """The same deal and rules, with time to finish however soon the ghost does, and seats for friends."""
    time_limit = max(race.settings.time_limit, _STANDARD.time_limit)
    return Settings(
        public=False,
        deal=race.deal,
        supermove=race.settings.supermove,
        autoplay=race.settings.autoplay,
        undo=race.settings.undo,
        countdown=min(race.settings.countdown, _STANDARD.countdown),
        time_limit=time_limit,
        grace=time_limit,
        size=max(2, min(_STANDARD.size, most_racers)),
    )
