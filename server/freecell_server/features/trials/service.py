"""Creating trials."""

import secrets
from collections.abc import Sequence
from typing import TypeAlias

from msgspec.structs import replace

from freecell_protocol.trials import TrialSettings
from freecell_server.features.players.named_logs import NamedLog, NamedLogs, new_code
from freecell_server.node import Node
from freecell_server.store import Commit

from .machine import MACHINE, people
from .rules import creating, decide, state
from .rules import events as ev

TrialLog: TypeAlias = NamedLog[state.Trial, decide.Command, ev.Event]


def new_seed() -> str:
    return secrets.token_hex(16)


class Trials:
    def __init__(self, node: Node) -> None:
        self.logs = NamedLogs(node, "trial", MACHINE, people)
        self._clock = node.runtime.clock

    def creation(self, code: str, creator: str | None, settings: TrialSettings) -> ev.Created:
        return creating.created(code, creator, settings, new_seed(), self._clock.wall(), self._clock.stepped)

    def add(
        self,
        commit: Commit,
        settings: TrialSettings,
        organisers: Sequence[str],
        invited: Sequence[str],
        series: tuple[str, str] | None,
    ) -> str:
        """Add what creates one, and give its code. Raises Refusal."""
        creator, settings = organisers[0], creating.checked(settings, self._clock.wall())
        created = replace(self.creation(new_code(), creator, settings), series=series)
        invitation = ev.Invited(0, creator, tuple(invited), True)
        more = decide.decide(state.begin(created), invitation, created.at) if invited else []
        more += [ev.Appointed(created.at, creator, each, True) for each in organisers[1:]]
        self.logs.begin(commit, created.code, created, *more)
        return created.code
