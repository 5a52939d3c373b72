"""`freecell-race trial create`."""

import shlex
from datetime import datetime
from typing import Annotated

import typer

from freecell_protocol.links import trial_link
from freecell_protocol.trials import TrialSettings

from ...identity import DEVICE
from ...sdk.address import DEFAULT_URL
from ...sdk.client import Client
from ..arguments import Invitation, Name
from ..creating import Autoplay, SupermoveOption, Undo, Unlisted, organiser_name
from ..online import AsJson, Url, run
from ..output import print_error, print_json, printable
from ..times import any_seconds_in, moment
from .arguments import USUAL, Deals, Window


def create(
    title: Annotated[str, typer.Option(metavar="TEXT", help="What the trial is called.")] = USUAL.name,
    deals: Deals = USUAL.deals,
    tries: Annotated[int, typer.Option(metavar="N", help="Tries for each deal.")] = USUAL.tries,
    opens_at: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Open later, not at once: 19:30, '2031-05-04 19:30' or +10m."),
    ] = None,
    window: Window = str(USUAL.window),
    time_limit: Annotated[str, typer.Option(metavar="LENGTH", help="Time for each try.")] = str(
        USUAL.time_limit
    ),
    countdown: Annotated[str, typer.Option(metavar="LENGTH", help="Before each try.")] = str(USUAL.countdown),
    blind: Annotated[bool, typer.Option("--blind", help="No standings or pace until the close.")] = False,
    unlisted: Unlisted = False,
    invite_only: Annotated[
        bool, typer.Option("--invite-only", help="Only organisers and those who are invited can play.")
    ] = False,
    invite: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Invite this player; repeat it for more. Implies --invite-only."),
    ] = None,
    supermove: SupermoveOption = USUAL.supermove,
    autoplay: Autoplay = USUAL.autoplay,
    undo: Undo = USUAL.undo,
    url: Url = DEFAULT_URL,
    name: Name = None,
    invitation: Invitation = None,
    as_json: AsJson = False,
) -> None:
    """Create a time trial that you organise, and print its link."""
    settings = TrialSettings(
        name=title,
        public=not unlisted,
        open=not (invite_only or invite),
        blind=blind,
        deals=deals,
        tries=tries,
        opens_at=None if opens_at is None else moment(opens_at, datetime.now(), any_seconds_in),
        window=any_seconds_in(window),
        time_limit=any_seconds_in(time_limit),
        countdown=any_seconds_in(countdown),
        supermove=supermove,
        autoplay=autoplay,
        undo=undo,
    )
    run(_create(url, name, invitation, settings, invite or [], as_json))


async def _create(
    url: str,
    name: str | None,
    invitation: str | None,
    settings: TrialSettings,
    invited: list[str],
    as_json: bool,
) -> None:
    share_url = await Client(url).share_url()
    name = await organiser_name(url, name, invitation)
    created = await Client(url, name, invitation=invitation, device=DEVICE).create_trial(settings, invited)
    code, link = created.code, trial_link(share_url, created.code)
    if created.warning:
        print_error(created.warning)
    if as_json:
        print_json({"trial": code, "url": link, "organiser": name})
        return
    print(printable(f"Trial {code}, organised by {name}: {link}"), end="\n\n")
    print(printable(f"To play it: freecell-race play {trial_link(url, code)}"))
    print("To organise it in a browser, open your private link there. It is under `i` in:")
    print(printable(f"  freecell-race play --url {url} --name {shlex.quote(name)}"), flush=True)
