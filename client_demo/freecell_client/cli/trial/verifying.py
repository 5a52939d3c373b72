"""`freecell-race trial verify`."""

from freecell_protocol.draw import trial_deals

from ...sdk.address import DEFAULT_URL
from ...sdk.client import Client
from ...sdk.trial import Trial
from ...terminal.phrases import count
from ..draw_check import NotedHash, conclude, hash_problems
from ..online import AsJson, Url, run
from ..output import fail
from .arguments import Code, trial_at

_TRIES_CHECKED = 5
"""For each deal. They are the best ones, which another deal would have helped most."""


def verify(code: Code, noted: NotedHash = None, url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """Check the seed against its hash, and the deals and the best tries at each against the seed.

    Exits with 0 if all is as it should be, and with 1 if not.
    """
    client, trial = trial_at(code, url)
    t = run(trial.read(limit=1))
    if t.phase == "cancelled":
        fail("this trial was cancelled, so its seed is never published")
    if t.seed is None:
        fail(f"the seed is published when the trial has closed; note its hash, {t.seed_hash}")
    problems = hash_problems([t.seed], t.seed_hash, noted)
    due = trial_deals(t.seed, t.settings.deals)
    if t.deals != due:
        problems.append(f"the trial's deals are {t.deals}, but the seed gives {due}")
    played = run(_played(client, trial, len(due)))
    problems += [
        f"{race} had deal {deal or 'unknown'}, but the seed gives {due[index - 1]}"
        for index, race, deal in played
        if deal != due[index - 1]
    ]
    about = {"trial": t.trial, "seed": t.seed, "seed_hash": t.seed_hash, "deals": due, "races": len(played)}
    sound = (
        f"The seed matches its hash, and gives the trial's {count(len(due), 'deal')} "
        f"({count(len(played), 'race')} checked)."
    )
    conclude(about, problems, sound, as_json)


async def _played(client: Client, trial: Trial, deals: int) -> list[tuple[int, str, int | None]]:
    """The index, the race, and the deal that the race itself names, for some tries at each deal."""
    played = []
    for index in range(1, deals + 1):
        best = (await trial.read(index=index, limit=_TRIES_CHECKED)).standings
        for race in [result.race for row in best for result in row.results if result.index == index]:
            played.append((index, race, (await client.race(race)).deal))
    return played
