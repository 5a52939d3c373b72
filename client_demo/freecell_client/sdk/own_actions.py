"""A racer's own actions: made at once, sent without waiting, and squared with the server afterwards."""

from freecell_protocol.engine import Action, Game
from freecell_protocol.to_server import Act


class OwnActions:
    """It keeps every action of the race, so that it can also mend a tail that the server's store lost."""

    def __init__(self, opening: Game) -> None:
        self.actions: list[Action] = []
        self.confirmed = 0
        self._games = [opening]
        self._sent = 0
        self._epoch: int | None = None

    @property
    def game(self) -> Game:
        return self._games[-1]

    def play(self, action: Action) -> None:
        """Raises IllegalMove."""
        self._games.append(self.game.play(action))
        self.actions.append(action)

    def take_unsent(self) -> list[Act]:
        if self._epoch is None:
            return []
        first, self._sent = self._sent, len(self.actions)
        return [Act(self._epoch, n + 1, self.actions[n]) for n in range(first, self._sent)]

    def disconnect(self) -> None:
        self._epoch = None

    def resume(self, epoch: int, stored: list[Action]) -> None:
        """Go on from the server's actions: with ours if they continue them, or else without."""
        if self.actions[: len(stored)] != stored:
            self.cut(0)
            for action in stored:
                self.play(action)
        self._epoch = epoch
        self._sent = self.confirmed = len(stored)

    def confirm(self, n: int) -> None:
        self.confirmed = max(self.confirmed, min(n, self._sent))

    def refuse(self, n: int, epoch: int) -> None:
        self.cut(n - 1)
        self._epoch = epoch

    def cut(self, kept: int) -> None:
        """Go back to the game after `kept` actions."""
        del self.actions[kept:], self._games[kept + 1 :]
        self._sent, self.confirmed = min(self._sent, kept), min(self.confirmed, kept)
