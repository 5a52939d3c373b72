"""A trial as its readers are shown it. Nothing here holds a deal's number until the close."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from freecell_protocol.errors import Refusal
from freecell_protocol.events import kind_only
from freecell_protocol.links import trial_link
from freecell_protocol.rooms import Player
from freecell_protocol.text import clock, duration
from freecell_protocol.tournaments import AuditEntry
from freecell_protocol.trials import OwnTrial, Streak, TrialListing, TrialStanding

from . import attempts, entries
from . import events as ev
from .entries import Entry
from .state import Trial


def listing(t: Trial, names: Mapping[str, str], players: int) -> TrialListing:
    return TrialListing(
        trial=t.code,
        phase=t.phase,
        settings=replace(t.settings, qualify_from=kind_only(t.settings.qualify_from)),
        opens_at=t.opens_at,
        closes_at=t.closes_at,
        date=None if t.day is None else t.day.date,
        creator=None if t.creator is None else Player(t.creator, names.get(t.creator, "")),
        players=players,
    )


def draw(t: Trial) -> tuple[str | None, list[int] | None]:
    """The seed and the deals, as far as they may be shown."""
    return (t.seed, list(t.deals)) if t.stage == "closed" else (None, None)


def standing(t: Trial, player: str, name: str, entry: Entry, place: int | None) -> TrialStanding:
    results = entries.results(t, entry)
    solved, time_ms = entries.totals(results)
    return TrialStanding(
        player=player,
        name=name,
        bot=entry.bot,
        place=place,
        solved=solved,
        time_ms=time_ms,
        races=[attempt.race for attempt in entry.ended],
        results=results,
    )


def own(
    t: Trial,
    invited: list[str],
    player: str,
    entry: Entry,
    mine: TrialStanding | None,
    streak: Streak | None,
    site: str,
) -> OwnTrial:
    barred, deals = None, [attempts.own_deal(t, entry, index) for index in t.indexes]
    try:
        attempts.require_player(t, player)
    except Refusal as refusal:
        barred = str(refusal)
    following = None if barred else attempts.next_deal(deals)
    may_share = mine is not None and mine.place is not None and t.stage != "cancelled"
    return OwnTrial(
        organiser=t.is_organiser(player),
        barred=barred,
        needs_invitation=not attempts.is_invited(t, player),
        next=None if following is None else following.index,
        deals=deals,
        standing=mine,
        share=_share_line(t, mine, streak, site) if mine and may_share else None,
        streak=streak,
        invited=invited,
    )


def _share_line(t: Trial, mine: TrialStanding, streak: Streak | None, site: str) -> str:
    if len(t.deals) > 1:
        how = (
            f"{mine.solved} of {len(t.deals)} deals solved"
            + f" in {clock(mine.time_ms, tenths=False)}" * bool(mine.solved)
        )
    elif (only := mine.results[0]).time_ms is None:
        how = f"{only.cards_home} of 52 cards home"
    else:
        how = f"solved in {clock(only.time_ms, tenths=False)}" + f" over {only.tries} tries" * (
            only.tries > 1
        )
    if streak is not None and streak.current > 1 and mine.solved and t.stage == "open":
        how += f", {streak.current} days in a row"
    return f"FreeCell Race, {t.settings.name}: {how}. {trial_link(site, t.code)}"


def audit(t: Trial, names: Mapping[str, str]) -> Iterator[AuditEntry]:
    for act in t.acts:
        request, text = _told(act, names)
        by = {ev.SERVER: "The server", ev.MODERATOR: "A moderator"}.get(act.by) or names.get(act.by, "")
        yield AuditEntry(at=act.at, by=by, act=request, text=text)


def _told(act: ev.Act, names: Mapping[str, str]) -> tuple[str, str]:
    match act:
        case ev.Extended():
            return "extend", f"put the close off by {duration(act.seconds)}"
        case ev.Cancelled():
            return "cancel", "cancelled the trial"
        case ev.Described():
            return "describe", "changed the description"
        case ev.Unlisted():
            return (
                "unlist",
                "took the trial off the list" if act.unlisted else "put the trial back on the list",
            )
        case ev.Appointed():
            name = names.get(act.player, "")
            return (
                "appoint",
                f"made {name} an organiser" if act.organiser else f"dismissed {name} as an organiser",
            )
        case ev.Invited():
            whom, more = (
                ", ".join(names.get(each, "") for each in act.named),
                len(act.players) - len(act.named),
            )
            whom += f" and {more} more" * bool(more)
            return "invite", f"invited {whom}" if act.invited else f"took back the invitation of {whom}"
        case ev.Disqualified():
            text = f"{'disqualified' if act.disqualified else 'reinstated'} {names.get(act.player, '')}"
            return "disqualify_player", f"{text}: {act.reason}" if act.reason else text
        case ev.Granted():
            return "grant_try", f"granted {names.get(act.player, '')} a new try at deal {act.index}"
        case ev.GrantedToAll():
            return "grant_try", "granted a new try for each one that an outage had spoilt"
