"""What the results log holds. These are stored for good."""

from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from freecell_protocol.ratings import Placing, Ruling
from freecell_protocol.rooms import Racer, Settings, Unrated
from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.rooms.rules.exports import standings
from freecell_server.features.rooms.rules.standings import took_part, unrated
from freecell_server.features.rooms.rules.state import Race
from freecell_server.store import Append, Commit, Schedule

from . import stored

JOB = "results"
LOG = "results"


class Result(msgspec.Struct, frozen=True, tag="result"):
    race: str
    deal: int
    settings: Settings
    ended_at: int
    standings: list[Racer]
    """Without people's names, which are kept with the player alone."""
    unrated: Unrated | None
    quick: bool = False
    tournament: str | None = None
    edition: int = 1
    """Of the rules that it was raced under, which say how it counts."""
    absent: tuple[int, ...] = ()
    """From edition 2, the seats of those who took no part."""
    interrupted: bool = False
    trial: str | None = None
    is_retry: bool = False

    @property
    def is_first_sight(self) -> bool:
        """A deal that someone chose could have been practised, here or anywhere."""
        return self.settings.deal is None and not self.is_retry

    @property
    def players(self) -> list[str]:
        return [racer.player for racer in self.standings if not racer.is_scripted]

    def took_part(self, racer: Racer) -> bool:
        if self.edition == 1:
            return racer.ready or racer.moves > 0 or racer.status == "forfeited"
        return racer.seat not in self.absent


class Overruled(msgspec.Struct, frozen=True, tag="overruled"):
    """It can come before its result, if the game ended just as it was being called off."""

    race: str
    places: dict[int, int] | None
    """By seat. None voids the race."""


WHOLE_RACE = ""


class Voided(msgspec.Struct, frozen=True, tag="voided"):
    """What moderators have voided of a race, in place of what they had before. It can precede the result."""

    race: str
    culprits: tuple[str, ...]
    """The players who are taken out of it, or WHOLE_RACE."""


LogEntry: TypeAlias = Result | Overruled | Voided


class Outcome(msgspec.Struct, frozen=True, omit_defaults=True):
    """All that the log has said of one race."""

    result: Result | None = None
    position: int = 0
    """The result's, in the log."""
    overruled: Overruled | None = None
    culprits: tuple[str, ...] = ()

    @property
    def standings(self) -> list[Racer]:
        """Those whom it counts for, with the places that count."""
        if (
            self.result is None
            or WHOLE_RACE in self.culprits
            or (self.overruled and self.overruled.places is None)
        ):
            return []
        ruled = (self.overruled and self.overruled.places) or {}
        racers = [replace(each, place=ruled.get(each.seat, each.place)) for each in self.result.standings]
        if not self.culprits:
            return racers
        gone = [each.place or 0 for each in racers if each.player in self.culprits]
        return [
            replace(each, place=each.place and each.place - sum(place < each.place for place in gone))
            for each in racers
            if each.player not in self.culprits
        ]

    @property
    def racers(self) -> list[Racer]:
        """The players among them."""
        return [racer for racer in self.standings if not racer.is_scripted]

    @property
    def contenders(self) -> list[Racer]:
        """Those of `racers` who took part. Ratings and rivalries both go by their places."""
        return [racer for racer in self.racers if self.result and self.result.took_part(racer)]

    @property
    def after_voids(self) -> list[Placing]:
        raced, places = (
            self.result.standings if self.result else [],
            {each.seat: each.place for each in self.standings},
        )
        if len(places) == len(raced):
            return []
        return [Placing(seat=each.seat, place=places.get(each.seat)) for each in raced]

    @property
    def ruling(self) -> Ruling | None:
        if self.racers == Outcome(self.result).racers:
            return None
        return "corrected" if len(self.racers) > bool(self.culprits) else "voided"


_decode = msgspec.msgpack.Decoder[LogEntry](LogEntry).decode


def decode_entry(data: bytes) -> LogEntry:
    return _decode(stored.to_msgpack(data))


def outcome_key(race: str) -> str:
    return f"result:{race}"


def topic(race: str) -> str:
    """Woken when a race's rating changes are written, or it is ruled on."""
    return f"rated:{race}"


def record(commit: Commit, event: ev.Event, race: Race) -> None:
    """A sealed race joins the log when it is unsealed, so that nothing folded from the log can leak it."""
    if not isinstance(event, ev.Finished | ev.Unsealed) or race.sealed or race.phase != "finished":
        return
    tournament = None if race.fixture is None else race.fixture.tournament
    result = Result(
        race.code,
        race.deal,
        race.settings,
        race.ended_at or race.at,
        standings(race, {}),
        unrated(race),
        race.policy.seats == "matched",
        tournament,
        race.edition,
        tuple(seat for seat, racer in race.racers.items() if not took_part(racer)),
        race.interrupted and race.edition > 1,
        parent.id if (parent := race.policy.parent) is not None and parent.kind == "trial" else None,
        race.is_retry,
    )
    append(commit, result, race.at)


def append(commit: Commit, entry: LogEntry, at: int) -> None:
    commit.writes += [Append(LOG, stored.from_msgpack(msgspec.msgpack.encode(entry))), Schedule(JOB, at)]
