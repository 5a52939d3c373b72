"""What every act goes through: who may do it, its line in the log, and the work that follows.

An act and its line are one commit. What cannot be in that commit, such as the cancelling of a room, is a due
job, which makes things as the line says, done or undone.
"""

from msgspec.structs import replace

from freecell_protocol import to_server as msg
from freecell_protocol.community import Notice
from freecell_server.features.accounts.erasure import update_lists
from freecell_server.features.community.service import Community
from freecell_server.features.notices import service as notices
from freecell_server.features.players.service import Players
from freecell_server.features.players.stored import StoredPlayer, in_force
from freecell_server.node import Node
from freecell_server.runtime.due import Guard
from freecell_server.store import Commit, Schedule

from . import log, places, voiding
from .log import ActLog
from .reports import Reports
from .rules.acts import OPERATOR, Act, checked_reason, require_may_act_on

_JOB = "act"
_CUT_OFF_MS = 2000
_WITH_A_JOB = ("ban", "unlist", "call_off", "void_race", "void_player")


class Moderators:
    def __init__(self, node: Node, acts: ActLog, reports: Reports) -> None:
        self.node, self.log, self.reports = node, acts, reports
        self.players, self.community = node.get(Players), node.get(Community)
        node.runtime.due.handle(_JOB, lambda job: self._follow_up(job.partition(":")[0]))

    def begin(self, by: str, request: msg.ModeratorRequest) -> Act:
        return self.log.new(
            by, str(request.__struct_config__.tag), checked_reason(request.reason), request.report
        )

    async def record(
        self, act: Act, told: str | None = None, *, is_the_owners: bool = False, advice: str = ""
    ) -> Commit:
        """What logs an act, closes its report and gives its targets the sentence `told`. Raises Refusal."""
        community = await self.community.read()
        require_may_act_on(community.roles, act.by, act.shields)
        commit = Commit()
        self.update(commit, act)
        if act.report is not None:
            await self.reports.close(commit, act)
        is_the_owners = is_the_owners or any(map(community.moderates, act.shields))
        who = "The operator" if act.by == OPERATOR else "The owner" if is_the_owners else "A moderator"
        why = "" if act.by == OPERATOR else f" The reason: {act.reason}"
        notice = Notice(
            id=act.id, at=act.at, text=f"{who} {told}.{advice}{why}", path=places.path_of(act.place)
        )
        for player in act.targets if told else ():
            notices.add(commit, player, notice)
        return commit

    def update(self, commit: Commit, act: Act) -> None:
        """Add its line, and the jobs that follow from it."""
        log.write(commit, act)
        clock = self.node.runtime.clock
        if act.kind in _WITH_A_JOB:
            commit.writes.append(Schedule(_job(act), clock.now() + _CUT_OFF_MS))
        if act.kind == "ban" and act.until is not None:
            commit.writes.append(
                Schedule(f"{_JOB}:{act.id}:over", None if act.undone else act.until - clock.stepped)
            )

    async def finish(self, act_id: str) -> None:
        """Do an act's job at once. It stays due only for when this is cut off."""
        if (act := (await self.log.get(act_id))[0]).kind in _WITH_A_JOB:
            await self.node.runtime.due.do_now(_job(act))

    async def _follow_up(self, act_id: str) -> Guard:
        act, guard = None, Guard()
        while act != (latest := (await self.log.get(act_id))[0]):
            act = latest
            if act.kind == "ban" and act.player is not None:
                await self._follow_ban(act.player)
            elif act.kind in ("void_race", "void_player"):
                await voiding.carry_out(self.node, act)
            elif act.kind in ("unlist", "call_off") and act.place is not None:
                guard = await places.change(
                    self.node, *act.place, unlisted=not act.undone if act.kind == "unlist" else None
                )
        return guard

    async def _follow_ban(self, player: str) -> None:
        def is_over(stored: StoredPlayer) -> bool:
            return stored.ban is not None and not in_force(stored.ban, self.node.runtime.clock.wall())

        if is_over((await self.players.by_id(player)).stored):
            await self.players.change(player, lambda old: replace(old, ban=None) if is_over(old) else old)
        await update_lists(self.node, player)


def _job(act: Act) -> str:
    return f"{_JOB}:{act.id}:{'undone' if act.undone else 'done'}"
