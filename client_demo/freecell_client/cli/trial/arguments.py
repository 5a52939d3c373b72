"""Reading what the trial commands are given: a code or a link, and the settings that two of them take."""

from typing import Annotated

import typer

from freecell_protocol.trials import TrialSettings

from ...entering import find_trial
from ...links import RoomLink, TrialLink, read_link
from ...sdk.client import Client
from ...sdk.trial import Trial
from ..online import run
from ..output import fail

USUAL = TrialSettings()

Code = Annotated[
    str, typer.Argument(metavar="CODE", help="The trial's code or link, or `daily` for today's daily deal.")
]
Deals = Annotated[int, typer.Option(metavar="N", help="How many deals.")]
Window = Annotated[
    str, typer.Option(metavar="LENGTH", help="From the opening to the close: 600, 90s, 5m, 1h or 3d.")
]


def trial_at(typed: str, url: str) -> tuple[Client, Trial]:
    """A reader with no name on the link's server, or else on `url`, and the trial there."""
    try:
        link = read_link(typed)
    except ValueError:
        link = None
    if isinstance(link, RoomLink) and link.url is None:
        link = TrialLink(link.code)
    if not isinstance(link, TrialLink):
        fail(
            "that is not a trial's code or link: a code is like K7QX4M, and a link ends in /trials/K7QX4M", 2
        )
    client = Client(link.url or url)
    return client, run(find_trial(client, link))
