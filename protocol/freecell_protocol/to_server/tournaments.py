"""Entering and organising a tournament."""

from typing import Annotated

from msgspec import Meta, field

from ..tournaments import Plain, TournamentSettings
from .base import Request, _Count, _Names

_Entrants = Annotated[tuple[_Count, ...], Meta(max_length=4096)]
_MatchId = Annotated[str, Meta(max_length=16)]
_MatchIds = Annotated[tuple[_MatchId, ...], Meta(max_length=8192)]


class CreateTournament(Request, frozen=True, tag="create_tournament"):
    """Creates a tournament with you as its organiser, answered by `created`. It does not enter you.

    With `groups` and a knockout's format it creates two, and the code is that of the group stage.
    """

    settings: TournamentSettings = field(default_factory=TournamentSettings)
    roster: _Names = ()
    """Names in seed order."""
    invited: _Names = ()
    """Names of players on this server."""


class ReadRoster(Request, frozen=True, tag="read_roster"):
    """Reads a roster file as people keep them, answered by `roster`. It changes nothing."""

    data: bytes
    name_column: Annotated[str, Meta(max_length=1000)] | None = None
    """The column that holds the names: its header's text, or one of the answer's `columns`."""
    seed_column: Annotated[str, Meta(max_length=1000)] | None = None
    """Likewise for the seeds. An empty string says that no column holds them."""
    encoding: Annotated[str, Meta(max_length=40)] | None = None
    """For a text file in an old encoding, such as `cp1250`."""
    ask: bool = False
    """In place of an error about a table, answer with its `columns`, no names, and the reason in `notes`."""


class Follow(Request, frozen=True, tag="follow"):
    """Asks for `tournament` now and whenever it changes."""

    compact: bool = False
    """Changes come as `tournament_patch`, a long message comes as `part`s, and `waiting_for` is left empty
    where `awaits_round` is true."""


class Enter(Request, frozen=True, tag="enter"):
    """Enters you in the tournament, and checks you in if check-in is open."""

    key: Annotated[str, Meta(max_length=200)] | None = None
    """From a claim link: you play under that roster name, and give up any other as `release` does."""


class Release(Request, frozen=True, tag="release"):
    """Gives back a roster name under which you have not played. Its claim link then works again."""


class CheckKey(Request, frozen=True, tag="check_key"):
    """Asks whether a claim link's key still works, and fails with `bad_key` if not. It needs no player."""

    key: Annotated[str, Meta(max_length=200)]


class CheckIn(Request, frozen=True, tag="check_in"):
    """Says that an entrant is here, while check-in is open."""

    entrant: _Count | None = None
    """Nil is you. Only an organiser can check in someone else."""


class Withdraw(Request, frozen=True, tag="withdraw"):
    """Takes you out of the tournament. After the start, your opponents get walkovers."""


class Edit(Request, frozen=True, tag="edit"):
    """Organiser only, before the start. Changes the settings, apart from `caster` and `qualify_from`."""

    changes: Annotated[dict[str, Plain], Meta(max_length=64)]
    """New values, by the names in TournamentSettings. The others stay as they are."""


class AddEntrants(Request, frozen=True, tag="add_entrants"):
    """Organiser only. Adds names to the roster."""

    names: _Names


class GetClaims(Request, frozen=True, tag="claims"):
    """Organiser only. Asks for the keys that have not been used, answered by `claims`."""

    qr_site: Annotated[str, Meta(max_length=300)] | None = None
    """The `url` from /api/server. With it, each claim comes with the QR code of its link."""


class Reissue(Request, frozen=True, tag="reissue"):
    """Organiser only. Gives a roster name a new key. Whoever uses it takes the name from its holder."""

    entrant: _Count


class OpenCheckIn(Request, frozen=True, tag="open_check_in"):
    """Organiser only. From now on, only those who check in will play."""


class Reseed(Request, frozen=True, tag="reseed"):
    """Organiser only, before the start."""

    order: _Entrants
    """The top seeds' entrant numbers, best first. Anyone left out follows in their present order."""


class Pause(Request, frozen=True, tag="pause"):
    """Organiser only. While paused, games that have begun go on, none begins, and nobody is a no-show."""

    paused: bool = True
    """False resumes, with a fresh no-show deadline in each room, or the time that it had left if more."""


class Extend(Request, frozen=True, tag="extend"):
    """Organiser only. Puts off a match's no-show deadline, a tournament's set start, or a trial's close."""

    seconds: Annotated[int, Meta(ge=1, le=7 * 86_400)]
    match: _MatchId | None = None


class Drop(Request, frozen=True, tag="drop"):
    """Organiser only. Removes an entrant before the start, and disqualifies one after it."""

    entrant: _Count


class GetDropped(Request, frozen=True, tag="dropped"):
    """Organiser only. Asks who is out other than by play, answered by `dropped`."""


class Reinstate(Request, frozen=True, tag="reinstate"):
    """Organiser only. Puts an entrant back, and voids the walkovers that they gave. Answered by `voids`."""

    entrant: _Count
    confirm: _MatchIds | None = None
    """As for `amend`."""


class Amend(Request, frozen=True, tag="amend"):
    """Organiser only. Corrects a match's result, or has it replayed. Answered by `voids`."""

    match: _MatchId
    order: _Entrants | None = None
    """Entrant numbers: the winner, or a heat's finishing order. Nil has the match replayed."""
    draw: bool = False
    """In a round robin or a Swiss, in place of `order`."""
    confirm: _MatchIds | None = None
    """Nil only previews. To go ahead, repeat the preview's `matches`: it is refused if they have changed."""


class Appoint(Request, frozen=True, tag="appoint"):
    """The creator only. Names a co-organiser, who can do all else that the creator can."""

    name: Annotated[str, Meta(max_length=1000)] = ""
    """A player's name on this server. It is refused if a different entrant goes by it, unless `outsider`."""
    organiser: bool = True
    """False dismisses them."""
    entrant: _Count | None = None
    """In place of `name`: whoever plays as this entrant."""
    outsider: bool = False
    """The server's player of that name is meant, and not the entrant."""
