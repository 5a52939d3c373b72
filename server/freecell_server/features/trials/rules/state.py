"""A trial at one moment, and how its events add up to that."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from freecell_protocol.trials import TrialPhase, TrialSettings

from . import events as ev


class Trial(Struct, frozen=True, kw_only=True):
    code: str
    creator: str | None
    settings: TrialSettings
    opens_at: int
    closes_at: int
    seed: str
    deals: tuple[int, ...]
    day: ev.Day | None
    stage: TrialPhase | Literal["closing"]
    stepped: int
    at: int
    """The time of the last event."""
    seq: int = 1
    organisers: tuple[str, ...] = ()
    """Besides the creator."""
    invited: frozenset[str] = frozenset()
    qualifiers: frozenset[str] = frozenset()
    """Those of them who came from an earlier stage."""
    series: tuple[str, str] | None = None
    disqualified: frozenset[str] = frozenset()
    granted: frozenset[str] = frozenset()
    """The rooms of tries that may be taken again."""
    granted_until: int = 0
    """So may interrupted tries that had ended unsolved by then."""
    acts: tuple[ev.Act, ...] = ()

    @property
    def phase(self) -> TrialPhase:
        """Nobody is told that it is closed until its standings are final."""
        return "open" if self.stage == "closing" else self.stage

    @property
    def is_blind(self) -> bool:
        return self.settings.blind and self.stage != "closed"

    @property
    def indexes(self) -> range:
        return range(1, len(self.deals) + 1)

    @property
    def all_organisers(self) -> tuple[str, ...]:
        """Its creator first. A daily deal has none."""
        return self.organisers if self.creator is None else (self.creator, *self.organisers)

    def is_organiser(self, player: str) -> bool:
        return player in self.all_organisers


def begin(event: ev.Event) -> Trial:
    if not isinstance(event, ev.Created):
        raise ValueError("a trial's log begins with its creation")
    return Trial(
        code=event.code,
        creator=event.creator,
        settings=event.settings,
        opens_at=event.opens_at,
        closes_at=event.closes_at,
        seed=event.seed,
        deals=event.deals,
        day=event.day,
        series=event.series,
        stage="open" if event.opens_at <= event.at else "upcoming",
        stepped=event.stepped,
        at=event.at,
    )


def evolve(t: Trial, event: ev.Event) -> Trial:
    t = replace(t, at=event.at, seq=t.seq + 1)
    if isinstance(event, ev.Act):
        t = replace(t, acts=(*t.acts, event))
    match event:
        case ev.ClockSet():
            return replace(t, stepped=event.stepped)
        case ev.Opened():
            return replace(t, stage="open")
        case ev.WindowEnded():
            return replace(t, stage="closing")
        case ev.Closed():
            return replace(t, stage="closed")
        case ev.Cancelled():
            return replace(t, stage="cancelled")
        case ev.Unlisted():
            return replace(t, settings=replace(t.settings, public=not event.unlisted))
        case ev.Extended():
            return replace(t, closes_at=t.closes_at + event.seconds * 1000)
        case ev.Appointed():
            others = tuple(each for each in t.organisers if each != event.player)
            return replace(t, organisers=(*others, event.player) if event.organiser else others)
        case ev.Invited():
            change = t.invited.union if event.invited else t.invited.difference
            invited = change(event.players)
            return replace(
                t,
                invited=invited,
                qualifiers=t.qualifiers.union(event.players if event.by == ev.SERVER else ()) & invited,
            )
        case ev.Described():
            return replace(t, settings=replace(t.settings, description=event.text))
        case ev.Disqualified():
            change = t.disqualified.union if event.disqualified else t.disqualified.difference
            return replace(t, disqualified=change([event.player]))
        case ev.Granted():
            return replace(t, granted=t.granted | {event.race})
        case ev.GrantedToAll():
            return replace(t, granted_until=event.at)
        case ev.Created():
            raise ValueError("a trial is created once")
