"""Messages from the server to a client."""

from typing import Annotated, Any

from msgspec import Struct, field

from .analysis import LeadChange, SeatSplits, Verdict
from .community import Notice
from .engine import Action, Move
from .online import RaceInvitation
from .open_enum import open_enum
from .ratings import Placing, RatingChange, Ruling
from .rooms import Boards, ChatLine, Listing, Offer, Player, Racer, RoomInfo, Unrated
from .tournaments import AuditEntry, Claim, DroppedEntrant, TournamentInfo
from .trials import PaceRun


class Message(Struct, frozen=True, tag_field="t"):
    pass


class Answer(Message, frozen=True):
    id: int
    """The request's `id`, or 0 if it had none."""


class Ok(Answer, frozen=True, tag="ok"):
    """The request was carried out and stored. What it changed may be sent before this or after it."""


class Error(Answer, frozen=True, tag="error"):
    """The request was refused. The connection stays open."""

    code: str
    """One of the error codes."""
    message: str
    """A sentence to show to a person."""


class Welcome(Answer, frozen=True, tag="welcome"):
    """Answers `hello`."""

    now: int
    """The server's clock."""
    player: Player | None = None
    token: str | None = None
    """Only when the server made one for a new player. Keep it: the server stores only its hash."""


class Pong(Answer, frozen=True, tag="pong"):
    """Answers `ping`. One with `id` 0 also comes every 2 seconds while another request waits."""

    now: int
    """The server's clock."""
    stalled: bool = False
    """The server cannot reach its store, so nothing is being acknowledged."""


class Created(Answer, frozen=True, tag="created"):
    """Answers a request that makes something, such as `create`, `attempt`, `rematch` or `run_again`."""

    code: str
    caster_key: str | None = None
    """For the creator of a room with `caster` set. It is given once."""
    warning: str | None = None
    """Something that the host should know, such as that the deal cannot be won."""
    ignored: list[str] = []
    """The first ten of the request's settings that this server does not know, such as a misspelt one."""


class Hint(Answer, frozen=True, tag="hint"):
    """Answers `hint`."""

    after: int
    """It is for your position after this many actions."""
    outcome: str
    """`solved`, `unsolvable` (proved, so undo) or `unknown`."""
    move: Move | None = None


class Pace(Answer, frozen=True, tag="pace"):
    """Answers `pace`."""

    runs: list[PaceRun]
    """At most five. A blind trial has none."""


class SignedIn(Answer, frozen=True, tag="signed_in"):
    """Answers `sign_in` and `pair`. Keep the token, and say `hello` with it on a new connection."""

    player: Player
    token: str


class Pairing(Answer, frozen=True, tag="pairing"):
    """Answers `pairing`. As a link it is `/pair#code=CODE`."""

    code: str
    """Whoever has it can become you, once."""
    expires_at: int
    qr: list[str] | None = None
    """If it was asked for, the rows of the link's QR code, in which 1 is dark and 0 is light."""


class Moderated(Answer, frozen=True, tag="moderated"):
    """Answers an act of a moderator or the owner."""

    act: str
    """Its id in the log, for `undo`."""
    code: str | None = None
    """For `recover` and `invite_newcomers`. It is given once."""


class Notices(Message, frozen=True, tag="notices"):
    """All your notices, oldest first, after `online` and whenever they may have changed."""

    notices: list[Notice]


class Rooms(Message, frozen=True, tag="rooms"):
    """The whole room list: open rooms, then races under way, newest first."""

    rooms: list[Listing]


class RoomsChanged(Message, frozen=True, tag="rooms_changed"):
    """What has changed in the room list, for a client that asked for `changes`."""

    rooms: list[Listing]
    """New rooms, and rooms that replace those of the same code."""
    gone: list[str]
    """The codes of rooms to forget."""


class Queue(Message, frozen=True, tag="queue"):
    """You are waiting for a quick race. It comes again when something in it changes."""

    since: int
    """When you began to wait."""
    waiting: int
    """How many are waiting whom you could be matched with in time, you included."""
    offer: Offer | None = None
    """Set after a few seconds. You stay in the queue until you disconnect."""


class Matched(Message, frozen=True, tag="matched"):
    """Your wait is over. Join this room and say that you are ready, within 20 seconds."""

    code: str


class Invitations(Message, frozen=True, tag="invitations"):
    """Your open invitations to race, after `online` and whenever they may have changed."""

    received: list[RaceInvitation]
    """Those that wait for your answer."""
    sent: list[RaceInvitation]


class SeatBoard(Struct, frozen=True):
    """One racer's cards."""

    seat: int
    piles: tuple[bytes, ...]
    """Sixteen piles by place, each a byte for a card, buried card first."""


class Snapshot(Message, frozen=True, tag="snapshot"):
    """All that you may see of the room. It replaces what you had, and can come at any time."""

    seq: int
    stamp: int
    room: RoomInfo
    racers: list[Racer]
    boards: Boards
    """How you see the boards of others. Your own is always live."""
    cards: list[SeatBoard]
    """The boards that you may see."""
    stream: int | None = None
    """Names the run of diffs that follows, for a resume."""
    opening: tuple[bytes, ...] | None = None
    """In a sealed room that has started, the piles as they were dealt, since its `deal` is nil."""


class Diff(Message, frozen=True):
    seq: int = field(name="q")
    """Grows with each change to the room. Changes that show nothing skip a number."""
    stamp: int = field(name="c")
    """When it happened, in milliseconds since the room's `created_at`."""


class Moved(Diff, frozen=True, tag="m", omit_defaults=True, gc=False):
    """A racer acted. Your own acknowledges your action number `n`."""

    seat: int = field(name="s")
    moves: int = field(name="n")
    """Their actions so far."""
    cards_home: int = field(name="h")
    steps: bytes = field(name="m", default=b"")
    """What moved, if you see that board live."""
    restart: bool = field(name="r", default=False)
    """The board went back to the deal, if you see it live."""
    home_ms: int | None = field(name="a", default=None)
    """Their `home_ms`, if `h` has changed to a number that they had before. A new best is timed by `c`."""


class RacerChanged(Diff, frozen=True, tag="racer"):
    """A racer arrived or changed."""

    racer: Racer
    ends_at: int | None
    """The room's `ends_at` from now on."""
    unrated: Annotated[str, open_enum(Unrated)] | None = None
    """The room's `unrated` from now on."""
    last_left: int | None = None
    """The room's `last_left` from now on."""


class RacerGone(Diff, frozen=True, tag="gone"):
    """A seat was freed before the start. If it was yours, you are now a spectator."""

    seat: int
    removed: bool
    """By the host, not by choice."""
    unrated: Annotated[str, open_enum(Unrated)] | None = None
    """The room's `unrated` from now on."""


class RoomChanged(Diff, frozen=True, tag="room"):
    """The countdown, the host, a deadline or the rematch changed. The start and the end send a snapshot."""

    room: RoomInfo


class Delayed(Message, frozen=True, tag="delayed", omit_defaults=True):
    """What moved on a board a while ago, when your `boards` is `delayed`."""

    seat: int = field(name="s")
    steps: bytes = field(name="m", default=b"")
    restart: bool = field(name="r", default=False)


class Seat(Message, frozen=True, tag="seat"):
    """You hold this seat. It follows the snapshot or the missed diffs of each `join`."""

    seat: int
    claim: int
    """For your next `join`."""
    epoch: int
    """For your actions from now on."""
    actions: list[Action]
    """Every action of yours that the server has, in order."""


class Ack(Message, frozen=True, tag="ack"):
    """Action `n` had been applied before, and was not applied again."""

    n: int


class Refused(Message, frozen=True, tag="refused"):
    """Your action `n` was refused, and all that you sent after it is dropped. Go back to action `n` - 1."""

    n: int
    epoch: int
    """For your actions from now on."""
    code: str
    message: str


class Presence(Message, frozen=True, tag="presence"):
    """Who is connected to the room."""

    online: list[str]
    """The player ids of the racers, and of the host, who are connected."""
    spectators: int


class Chat(Message, frozen=True, tag="chat"):
    """New lines, or the recent ones when you enter."""

    lines: list[ChatLine]
    hidden: list[tuple[int, int]] = []
    """The `n` and `at` of lines to take away, since a moderator hid them or you blocked their author."""


class Ratings(Message, frozen=True, tag="ratings"):
    """What a finished, rated race did to its racers' ratings. It follows the end by a moment.

    A race that is not rated has one only if a result in it is voided or restored.
    """

    changes: list[RatingChange]
    """Empty if the race is void."""
    ruling: Ruling | None = None
    """Set if an organiser or a moderator has corrected the result, or voided it."""
    after_voids: list[Placing] = []
    """Every racer's place, if anyone's result is void. Otherwise it is empty."""


class Analysis(Message, frozen=True, tag="analysis"):
    """What has changed in the analysis that you asked for. It lags as your boards do."""

    verdicts: list[Verdict]
    """The latest for these seats. One is out of date once its board has moved on."""
    splits: list[SeatSplits]
    """They replace those of the same seats."""
    lead_changes: list[LeadChange]
    """New ones, oldest first."""
    whole: bool = False
    """Forget what you had."""


class TournamentUpdate(Message, frozen=True, tag="tournament"):
    """A tournament, or what has changed in it."""

    tournament: TournamentInfo
    """Unless `whole`, it holds only the standings and matches that changed, and the new audit entries."""
    whole: bool
    order: list[int]
    """Every entrant, in the order of the standings. Forget any other."""
    gone: list[str]
    """Matches to forget."""


class Part(Message, frozen=True, tag="part"):
    """A piece of a long message to a `compact` follower. Join the pieces, and read them as one message."""

    data: bytes
    last: bool


class TournamentPatch(Message, frozen=True, omit_defaults=True, tag="tournament_patch"):
    """What has changed in a tournament that you follow with `compact`. What is empty is left out."""

    fields: dict[str, Any] = {}
    """Those of TournamentInfo that changed, apart from its three lists."""
    standings: list[dict[str, Any]] = []
    """Each has `entrant` and the fields that changed, which for a new entrant is all."""
    matches: list[dict[str, Any]] = []
    """Likewise, with `id`."""
    audit: list[AuditEntry] = []
    """New entries."""
    order: list[int] | None = None
    """As in `tournament`, if it changed."""
    gone: list[str] = []
    """Matches to forget."""


class RosterColumn(Struct, frozen=True):
    """A column of a roster that could be chosen."""

    title: str
    """What to give as `name_column` or `seed_column`."""
    examples: list[str]
    """Its first few cells."""


class Roster(Answer, frozen=True, tag="roster"):
    """Answers `read_roster`."""

    names: list[str]
    """In seed order."""
    columns: list[RosterColumn] = []
    """Those to choose from, if the roster is a table."""
    name_column: str | None = None
    """The title of the column that the names came from."""
    seed_column: str | None = None
    """Likewise for the seeds."""
    notes: list[str] = []
    """Sentences to show beside the names: a row that was left out, or an encoding that was assumed."""


class Claims(Answer, frozen=True, tag="claims"):
    """Answers `claims`."""

    claims: list[Claim]


class Dropped(Answer, frozen=True, tag="dropped"):
    """Answers `dropped`."""

    entrants: list[DroppedEntrant]


class Voids(Answer, frozen=True, tag="voids"):
    """Answers `amend` and `reinstate`."""

    matches: list[str]
    """The other matches that it voids, or would: their games and results are struck out, byes included."""
    reopens: bool = False
    """Whether it reopens a finished tournament, or would, which then has no champion until it ends again."""
    effects: list[str] = []
    """In a preview, sentences on what will change: the champion, places, points and next matches."""


__all__ = [name for name, value in list(globals().items()) if getattr(value, "__module__", "") == __name__]
