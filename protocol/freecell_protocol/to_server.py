"""Messages from a client to the server."""

from typing import Annotated

from msgspec import Meta, Struct, field

from .engine import Action
from .online import InvitationsFrom
from .rooms import Boards, Settings, Strength
from .tournaments import Plain, TournamentSettings
from .trials import TrialSettings

_Count = Annotated[int, Meta(ge=0, le=2**53 - 1)]
_Name = Annotated[str, Meta(max_length=1000)]
_Names = Annotated[tuple[_Name, ...], Meta(max_length=4096)]
_Entrants = Annotated[tuple[_Count, ...], Meta(max_length=4096)]
_MatchId = Annotated[str, Meta(max_length=16)]
_MatchIds = Annotated[tuple[_MatchId, ...], Meta(max_length=8192)]


class Message(Struct, frozen=True, tag_field="t", omit_defaults=True):
    pass


class Request(Message, frozen=True, kw_only=True):
    """A message that is answered, by `error` if it fails and by `ok` unless it has an answer of its own."""

    id: _Count = 0
    """Any number. The answer repeats it."""


class Since(Struct, frozen=True):
    """The last that a client saw of a room, so that it can be sent only what it missed."""

    seq: _Count
    """Of the last snapshot or diff."""
    stamp: _Count
    """Of the same message."""
    boards: Boards
    """Of the last snapshot."""
    stream: _Count | None = None
    """Of the last snapshot. Without it, a resume can miss that the store has lost a tail."""


class Hello(Request, frozen=True, tag="hello"):
    """The first message, answered by `welcome`. With neither name nor token, you can only watch."""

    name: Annotated[str, Meta(max_length=1000)] | None = None
    """Creates a player, unless `token` already belongs to one."""
    token: Annotated[str, Meta(max_length=200)] | None = None
    """Signs in. To create a player with a token of your own, send 32 or more random characters."""
    bot: bool = False
    """Labels a new player as a program, which is never rated or in the best times. Refused for a person."""


class Ping(Request, frozen=True, tag="ping"):
    """The heartbeat, answered by `pong`."""


class Create(Request, frozen=True, tag="create"):
    """Creates a room with you as its host, answered by `created`. It does not seat you."""

    settings: Settings = field(default_factory=Settings)


class ListRooms(Request, frozen=True, tag="list"):
    """Asks for `rooms` now and whenever the list changes."""

    changes: bool = False
    """After the first `rooms`, send `rooms_changed` in its place, which is far smaller."""


class Quick(Request, frozen=True, tag="quick"):
    """Waits for rivals of about your rating: `queue` follows, then `matched`. Disconnect to stop waiting.

    If you are still racing in a quick race, `matched` names that one.
    """


class RaceGhost(Request, frozen=True, tag="race_ghost"):
    """Creates an unlisted room on a finished race's deal with one of its runs in a seat. Like `create`."""

    race: Annotated[str, Meta(max_length=100)]
    seat: _Count


class Join(Request, frozen=True, tag="join"):
    """Takes a seat, or takes your seat over from another connection."""

    client: Annotated[str, Meta(max_length=32)] = ""
    """A random name for this tab or process, the same on each of its reconnects."""
    claim: _Count | None = None
    """On an automatic reconnect, the `claim` of your last `seat`: you then yield to a newer client."""
    since: Since | None = None


class Watch(Request, frozen=True, tag="watch"):
    """Enters the room without a seat. A host who does not play enters this way."""

    caster_key: Annotated[str, Meta(max_length=200)] | None = None
    since: Since | None = None


class Analyse(Request, frozen=True, tag="analyse"):
    """Asks for `analysis` of the boards that you may see. Someone who is still racing is refused."""

    seats: Annotated[tuple[_Count, ...], Meta(max_length=1024)] | None = None
    """The boards that you are looking at. Nil is all of them, and an empty list stops it."""


class Ready(Request, frozen=True, tag="ready"):
    """Says that you are ready, or no longer are, while the room is open."""

    ready: bool = True


class Act(Message, frozen=True, tag="act", gc=False):
    """Does something to your board. It is answered by your own `m`, by `ack`, or by `refused`."""

    epoch: _Count
    """From the last `seat` or `refused`. An action of another epoch is dropped without an answer."""
    n: Annotated[int, Meta(ge=1, le=2**53 - 1)]
    """1 for your first action in the race, and so on."""
    action: Action


class AskHint(Request, frozen=True, tag="hint"):
    """Asks for a move that leads to a win, answered by `hint`. Everyone sees how many you were given."""


class Forfeit(Request, frozen=True, tag="forfeit"):
    """Gives up a running race. The last person racing keeps their progress, so may win this way."""


class Leave(Request, frozen=True, tag="leave"):
    """Gives up your seat before the start, or forfeits after it, and stops being the host."""


class Say(Request, frozen=True, tag="say"):
    """Adds a line to the room's chat."""

    text: str


class Rematch(Request, frozen=True, tag="rematch"):
    """Opens a room with the same settings, or finds the one already opened. Answered by `created`."""


class Start(Request, frozen=True, tag="start"):
    """Host only. Begins the countdown, ready or not. From an organiser, it starts a tournament."""


class AddBot(Request, frozen=True, tag="add_bot"):
    """Host only. Seats a bot that the server plays."""

    strength: Strength = "medium"


class Remove(Request, frozen=True, tag="remove"):
    """Host only, before the start. Frees a seat, and keeps its player from taking another."""

    seat: _Count


class Disqualify(Request, frozen=True, tag="disqualify"):
    """Host only, in a running race that is not rated. Ranks last a racer who has not finished or won."""

    seat: _Count


class Cancel(Request, frozen=True, tag="cancel"):
    """Host or organiser only. Ends the room, the tournament or the trial for good, with no result."""


class CreateTournament(Request, frozen=True, tag="create_tournament"):
    """Creates a tournament with you as its organiser, answered by `created`. It does not enter you."""

    settings: TournamentSettings = field(default_factory=TournamentSettings)
    roster: _Names = ()
    """Names in seed order."""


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
    """Organiser only, before the start. Changes the settings, apart from `caster`."""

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


class CreateTrial(Request, frozen=True, tag="create_trial"):
    """Creates a time trial with you as its organiser, answered by `created`."""

    settings: TrialSettings = field(default_factory=TrialSettings)
    invited: _Names = ()
    """Names of players on this server."""


class Attempt(Request, frozen=True, tag="attempt"):
    """Opens a room for your next try at one of a trial's deals, or finds the try that is running.

    Answered by `created`. Within a minute, `join` that room and say `ready`, which begins the countdown.
    """

    index: _Count | None = None
    """Which deal, from 1. Nil is one that you are playing, or else the first that you can try."""


class AskPace(Request, frozen=True, tag="pace"):
    """In a trial's room, asks when others got their cards home on this deal. Answered by `pace`."""


class Invite(Request, frozen=True, tag="invite"):
    """Organiser only. Lets these players into a trial that is not `open`."""

    names: _Names
    """Of players on this server. If one is unknown, nobody is invited."""
    invited: bool = True
    """False takes the invitations back. What they have played still counts."""


class DisqualifyPlayer(Request, frozen=True, tag="disqualify_player"):
    """Organiser only. Takes a player out of a trial and its standings, before or after the close."""

    name: _Name
    disqualified: bool = True
    """False reinstates them, with all their results."""
    reason: Annotated[str, Meta(max_length=200)] = ""
    """For the audit list."""


class GrantTry(Request, frozen=True, tag="grant_try"):
    """Organiser only. Lets a player take their latest try at a deal again. The better of the two counts."""

    name: _Name | None = None
    """Nil grants it for every try that an outage of the server has spoilt so far."""
    index: _Count | None = None
    """Which deal. Nil is the one that they played last."""


class GoOnline(Request, frozen=True, tag="online"):
    """Shows you as online, and asks for `invitations`, for as long as this connection lasts."""


class Prefer(Request, frozen=True, tag="prefer"):
    """Changes your Preferences. What is nil stays as it is."""

    invitations: InvitationsFrom | None = None
    visible: bool | None = None


class InviteRacer(Request, frozen=True, tag="invite_racer"):
    """Invites a player who is online to take a seat in this room. You must be its host or a racer."""

    name: _Name


class AnswerInvitation(Request, frozen=True, tag="answer_invitation"):
    """Tells whoever invited you. After accepting, `join` the room. It fails if you no longer could."""

    code: Annotated[str, Meta(max_length=100)]
    accept: bool = True


__all__ = [name for name, value in list(globals().items()) if getattr(value, "__module__", "") == __name__]
