"""`freecell-race trial rehearse`."""

import math
from typing import Annotated

import msgspec
import typer

from freecell_protocol.links import trial_link
from freecell_protocol.trials import TrialInfo, TrialSettings

from ...bots import new_bots, time_needed
from ...rehearsal import call_off, persist
from ...sdk.address import DEFAULT_URL
from ...sdk.client import Client
from ...trial_rehearsal import USUAL_PACE, TrialRehearsal
from ..arguments import Invitation
from ..creating import Unlisted
from ..online import AsJson, Urls, run
from ..output import fail, print_error, print_json
from ..times import any_seconds_in
from .arguments import USUAL, Deals, Window
from .reading import print_standings, read_whole


def rehearse(
    url: Urls = None,
    players: Annotated[int, typer.Option(metavar="N", min=1, max=4096, help="How many bots.")] = 8,
    deals: Deals = USUAL.deals,
    window: Window = "60",
    pace: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            min=0,
            max=60,
            help=f"Time for each move; 0 is flat out. By default {USUAL_PACE}, or less to fit the window.",
        ),
    ] = None,
    unlisted: Unlisted = False,
    invitation: Invitation = None,
    as_json: AsJson = False,
) -> None:
    """Have bots play every deal of a new trial on a server, and wait for its close."""
    if pace is not None and math.isnan(pace):
        fail("--pace must be a number of seconds", 2)
    settings = TrialSettings(
        name="Rehearsal",
        public=not unlisted,
        deals=deals,
        window=any_seconds_in(window),
        time_limit=time_needed(pace or USUAL_PACE),
        countdown=0,
    )
    t = run(_rehearse(url or [DEFAULT_URL], settings, players, pace, invitation, as_json))
    if as_json:
        print_json(msgspec.to_builtins(t))
    else:
        print_standings(t)
    if t.phase == "cancelled":
        fail("the trial was cancelled")
    if unplayed := players * deals - sum(row.solved for row in t.standings):
        print_error(
            f"the trial closed with {unplayed} of {players * deals} tries unsolved; "
            "for more time, give a longer --window or a smaller --pace"
        )


async def _rehearse(
    urls: list[str],
    settings: TrialSettings,
    count: int,
    pace: float | None,
    invitation: str | None,
    as_json: bool,
) -> TrialInfo:
    *players, organiser = new_bots(urls, count + 1, invitation)
    created = await organiser.create_trial(settings)
    code = created.code
    if created.warning:
        print_error(created.warning)
    print_json({"trial": code})
    trial = Client(urls).trial(code)
    try:
        if not as_json:
            print(f"Watch it at {trial_link(organiser.url, code)}", flush=True)
        await TrialRehearsal(trial, players, pace).run()
    except BaseException:
        await call_off(organiser.trial(code))
        raise
    return await persist(lambda: read_whole(trial))
