"""The queue of reports. Complaints about one thing gather in one report, with its context at the time."""

import hashlib
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from freecell_protocol import to_server as msg
from freecell_protocol.community import Notice
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.moderation import Complaint, LineRef, OpenReport, ReportPage, Subject
from freecell_protocol.rooms import ChatLine, room_code
from freecell_server.features.chat import service as chat
from freecell_server.features.community.queues import FOR_MODERATORS, FOR_THE_OWNER, queues_of
from freecell_server.features.community.service import Community
from freecell_server.features.notices import service as notices
from freecell_server.features.players.service import Found, Players
from freecell_server.features.players.stored import ERASED
from freecell_server.features.results.batch import Batch
from freecell_server.features.results.entries import WHOLE_RACE, Outcome, outcome_key
from freecell_server.node import Node
from freecell_server.store import Commit, Delete, Expire, Put, Rank, Trim, Unrank

from . import places
from .rules.acts import Act, checked_reason, may_act_on

_KEPT_MS = 90 * 24 * 3600 * 1000
_MOST_OPEN, _MOST_COMPLAINTS, _MOST_FROM_A_PLAYER = 2000, 10, 10
_LINES_BEFORE, _LINES_AFTER = 6, 2


class Stored(msgspec.Struct, frozen=True):
    """Names are put in when it is shown."""

    about: Subject
    player: str | None
    code: str | None = None
    title: str = ""
    line: LineRef | None = None
    context: Sequence[ChatLine] = ()
    complaints: tuple[tuple[str, int, str], ...] = ()
    """Who, when and why."""
    queue: str = FOR_MODERATORS
    is_open: bool = True
    host: str | None = None
    """Of a room, who answers for it if the report names nobody."""
    racers: Sequence[str] = ()
    """Those in the room when it was made."""

    @property
    def id(self) -> str:
        subject = msgspec.msgpack.encode([self.about, self.player, self.code, self.line])
        return hashlib.sha256(subject).hexdigest()[:16]


_decode = msgspec.msgpack.Decoder(Stored).decode


async def find_line(node: Node, line: LineRef) -> tuple[LineRef, ChatLine, chat.Transcript]:
    """With its code as the server writes it. Raises Refusal."""
    line = replace(line, code=room_code(line.code) or "")
    transcript = await chat.read(node.runtime.store, node.get(Players), chat.chat_key(line.kind, line.code))
    for each in transcript.lines:
        if (each.n, each.at) == (line.n, line.at):
            return line, each, transcript
    raise Refusal(ErrorCode.NOT_FOUND, "that line is no longer in the chat")


class Reports:
    def __init__(self, node: Node) -> None:
        self._node, self._store = node, node.runtime.store
        self._players, self._community = node.get(Players), node.get(Community)

    async def file(self, by: str, request: msg.Report) -> None:
        reason, new, now = (
            checked_reason(request.reason),
            await self._subject(request),
            self._node.runtime.clock.wall(),
        )
        if new.player == by:
            raise Refusal(ErrorCode.NOT_ALLOWED, "you cannot report yourself")
        if (await self._community.read()).moderates(new.player or new.host):
            new = replace(new, queue=FOR_THE_OWNER)
        if await self._store.count(_own_key(by)) >= _MOST_FROM_A_PLAYER:
            raise Refusal(ErrorCode.LIMIT, f"you have {_MOST_FROM_A_PLAYER} reports waiting for a moderator")
        while True:
            old, version = await self._read(new.id)
            report = old if old and old.is_open else new
            if len(report.complaints) >= _MOST_COMPLAINTS or any(each[0] == by for each in report.complaints):
                return
            if report is new and await self._store.count(new.queue) >= _MOST_OPEN:
                raise Refusal(ErrorCode.LIMIT, "the moderators' queue is full; try again later")
            commit = Commit(versions={_key(new.id): version})
            _write(commit, replace(report, complaints=(*report.complaints, (by, now, reason))))
            if await self._node.runtime.writer.commit(commit):
                return

    async def _subject(self, request: msg.Report) -> Stored:
        if request.about == "player":
            found = await self._players.by_id(request.player or "")
            return Stored("player", found.id, title=found.stored.name)
        if request.about == "line":
            if request.line is None:
                raise Refusal(ErrorCode.MALFORMED, "say which `line` the report is about")
            line, said, transcript = await find_line(self._node, request.line)
            around = [each for each in transcript.lines if -_LINES_BEFORE <= each.n - said.n <= _LINES_AFTER]
            return Stored("line", said.player, line.code, said.name, line, _nameless(around))
        place = await places.find(self._node, request.about, request.code or "")
        if request.about != "room":
            return Stored(request.about, next(iter(place.owners), None), place.code, place.title)
        async with places.opened(self._node, "room", place.code) as room:
            racers = [racer.player for racer in room.state.racers.values()]
        if request.player not in (None, room.state.host, *racers):
            raise Refusal(ErrorCode.NOT_FOUND, "that player is not in that room")
        named = None if request.player is None else (await self._players.by_id(request.player)).id
        lines = (await chat.read(self._store, self._players, chat.chat_key("room", place.code))).lines
        return Stored(
            "room",
            named,
            place.code,
            context=_nameless(lines[-_LINES_BEFORE:]),
            host=room.state.host,
            racers=racers,
        )

    async def close(self, commit: Commit, act: Act) -> None:
        """Add what closes the act's report, and tells those who complained. Raises Refusal."""
        report, _ = await self._read(act.report or "")
        if report is None or report.queue not in await self._queues(act.by):
            raise Refusal(ErrorCode.NOT_FOUND, "there is no such report in your queue")
        if not report.is_open:
            if act.kind == "close_report":
                raise Refusal(ErrorCode.WRONG_PHASE, "that report has been closed already")
            return
        _write(commit, await self._without_the_erased(replace(report, is_open=False)))
        outcome = (
            f"and closed it. The reason: {act.reason}" if act.kind == "close_report" else "and acted on it."
        )
        for by, _, _ in report.complaints:
            text = f"A moderator has read your report {outcome}"
            notices.add(commit, by, Notice(id=f"report-{report.id}", at=act.at, text=text))

    async def reopen(self, commit: Commit, report_id: str) -> None:
        if (report := (await self._read(report_id))[0]) is not None:
            _write(commit, replace(report, is_open=True))

    async def page(self, reader: str, offset: int, limit: int) -> ReportPage:
        ids, total = list[str](), 0
        for queue in await self._queues(reader):
            page = await self._store.ranking(queue, offset=max(0, offset - total), limit=limit - len(ids))
            ids, total = ids + [each.member for each in page], total + await self._store.count(queue)
        reports = [_decode(each.value) for each in await self._store.get([*map(_key, ids)]) if each]
        named = {each for report in reports for each in _people(report)}
        players = {found.id: found for found in await self._players.all_by_id(sorted(named))}
        voidable = await self._voidable(reader, [each for each in reports if each.about == "room"])
        shown = [_shown(each, players, can_void=each.id in voidable) for each in reports]
        return ReportPage(total=total, reports=shown)

    async def _voidable(self, reader: str, reports: Sequence[Stored]) -> set[str]:
        """The ids of those whose race the reader may void. A race that is running or sealed has no result."""
        roles, ids = (await self._community.read()).roles, set[str]()
        outcomes = await Batch(self._store).get_all(
            [outcome_key(each.code or "") for each in reports], Outcome
        )
        for report, found in zip(reports, outcomes, strict=True):
            outcome = found or Outcome()
            racers = outcome.result.players if outcome.result else report.racers
            if WHOLE_RACE not in outcome.culprits and may_act_on(roles, reader, racers):
                ids.add(report.id)
        return ids

    async def forget(self, player: str) -> None:
        """Their name and their words. What was said of their races stays, so that those can be voided."""
        for each in await self._store.ranking(_about_key(player)):
            while True:
                report, version = await self._read(each.member)
                if report is None:
                    break
                commit = Commit(versions={_key(report.id): version})
                _write(commit, await self._without_the_erased(report))
                if await self._node.runtime.writer.commit(commit):
                    break
        await self._node.runtime.writer.commit(Commit([Delete(_about_key(player))]))

    async def _without_the_erased(self, report: Stored) -> Stored:
        """An open report keeps their lines, or deleting oneself would destroy the evidence."""
        erased = {each.id for each in await self._players.all_by_id(_people(report)) if each.stored.erased}
        context = [line for line in report.context if report.is_open or line.player not in erased]
        return replace(report, title="" if report.player in erased else report.title, context=context)

    async def _queues(self, reader: str) -> tuple[str, ...]:
        return queues_of((await self._community.read()).role(reader))

    async def _read(self, report: str) -> tuple[Stored | None, bytes | None]:
        [found] = await self._store.get([_key(report)])
        return (None, None) if found is None else (_decode(found.value), found.version)


def _write(commit: Commit, report: Stored) -> None:
    at, key = report.complaints[0][1], _key(report.id)
    commit.writes += [Put(key, msgspec.msgpack.encode(report)), Expire(key, _KEPT_MS)]
    for index in report.queue, *(_own_key(by) for by, _, _ in report.complaints):
        commit.writes += [Rank(index, report.id, at) if report.is_open else Unrank(index, report.id)]
        commit.writes += [Trim(index, at - _KEPT_MS), Expire(index, _KEPT_MS)]
    for player in dict.fromkeys(filter(None, [report.player, *(line.player for line in report.context)])):
        commit.writes += [Rank(_about_key(player), report.id, at), Expire(_about_key(player), _KEPT_MS)]


def _nameless(lines: Sequence[ChatLine]) -> list[ChatLine]:
    return [replace(line, name="") for line in lines if line.name != ERASED]


def _people(report: Stored) -> list[str]:
    speakers = (line.player for line in report.context)
    return [*filter(None, [report.player]), *speakers, *(by for by, _, _ in report.complaints)]


def _shown(report: Stored, players: dict[str, Found], *, can_void: bool) -> OpenReport:
    subject = players.get(report.player or "")
    return OpenReport(
        id=report.id,
        about=report.about,
        player=None if subject is None else subject.player,
        code=report.code,
        title=report.title,
        line=report.line,
        context=[
            replace(line, name=players[line.player].stored.name)
            for line in report.context
            if line.player in players
        ],
        complaints=[
            Complaint(by=players[by].player, at=at, reason=why)
            for by, at, why in report.complaints
            if by in players
        ],
        erased=subject is not None and subject.stored.erased,
        can_void=can_void,
    )


def _key(report: str) -> str:
    return f"report:{report}"


def _own_key(player: str) -> str:
    return f"reports:by:{player}"


def _about_key(player: str) -> str:
    return f"reports:about:{player}"
