"""Time trials and the daily deal: secret deals that people play whenever they like, each try in a room."""

from freecell_server.features.rooms.parents import Parents
from freecell_server.node import Feature, Node

from . import daily, keys, previews, routes, socket
from .exclusion import Exclusion
from .pace import Pace
from .reader import TrialReader
from .referee import Referee
from .rules.attempts import PARENT
from .scorebook import Scorebook
from .service import Trials


def install(node: Node) -> None:
    trials, scorebook = node.add(Trials(node)), node.add(Scorebook(node))
    daily_deal = node.add(daily.DailyDeal(node, trials))
    node.add(Exclusion(node, trials, scorebook))
    node.get(Parents).by_kind[PARENT] = Referee(node, trials, scorebook)
    socket.register(node, trials, scorebook, Pace(node, scorebook))
    routes.register(node, trials, node.add(TrialReader(node, scorebook, daily_deal)), daily_deal)
    previews.register(node, trials, daily_deal)


_DAILY_KEYS = (
    f"{kind}:{daily.CODES}" for kind in ("trial", "trial-listing", keys.FOLLOW_JOB, keys.UNSEAL_JOB)
)
FEATURE = Feature(install, idle_keys=(daily.KEY, keys.CURRENT, *_DAILY_KEYS))
