"""An announcement as a message that people read in Discord. Their text is escaped, and can ping nobody."""

import re
from urllib.parse import urlsplit

from freecell_protocol.events import Announcement

_PATH = re.compile(r"/api(/v\d+)?/webhooks/\d+/[\w-]+/?")
_LONGEST = 2000
_PLACES_SHOWN = 3
_NO_PREVIEWS = 4

_SAYS = {
    "tournament.created": "New tournament: {name}.{start}",
    "tournament.check_in": "Check-in is open for {name}.{start}",
    "tournament.started": "{name} has started.",
    "tournament.finished": "{name} has finished.",
    "tournament.corrected": "The result of {name} has been corrected.",
    "tournament.cancelled": "{name} was cancelled.",
    "trial.created": "New time trial: {name}.{start}",
    "trial.started": "{name} is open.{end}",
    "trial.closed": "{name} has closed.",
    "trial.cancelled": "{name} was cancelled.",
    "test": "This is a test. Listed events will be announced here.",
}


def is_discord(url: str) -> bool:
    """By its path, so that a proxy or a service that copies Discord's is one too."""
    return _PATH.fullmatch(urlsplit(url).path) is not None


def message(announcement: Announcement) -> dict[str, object]:
    return {
        "content": _text(announcement)[:_LONGEST],
        "allowed_mentions": {"parse": []},
        "flags": _NO_PREVIEWS,
    }


def _text(announcement: Announcement) -> str:
    event = announcement.data
    start = f" It starts {_when(event.starts_at)}." if event.starts_at and event.phase == "upcoming" else ""
    end = f" It closes {_when(event.ends_at)}." if event.ends_at else ""
    ends_groups = event.knockout is not None and announcement.type == "tournament.finished"
    says = "The groups of {name} have finished." if ends_groups else _SAYS[announcement.type]
    lines = [says.format(name=f"**{_escaped(event.name)}**", start=start, end=end)]
    lines += [f"{each.place}\\. {_escaped(each.player.name)}" for each in event.standings[:_PLACES_SHOWN]]
    return "\n".join([*lines, event.url])


def _when(ms: int) -> str:
    """Discord shows this in each reader's own zone."""
    return f"<t:{ms // 1000}:F>"


def _escaped(text: str) -> str:
    """A joiner that draws as nothing also breaks up mentions and links, wherever the text is passed on."""
    return re.sub(r"([@:.])(?=\S)", "\\1\u2060", re.sub(r"([\\*_~`|<>\[\]()#-])", r"\\\1", text))
