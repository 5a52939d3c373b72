"""What the commands that check a tournament's or a trial's draw share."""

from collections.abc import Iterable, Mapping
from typing import Annotated

import typer

from freecell_protocol.draw import seed_hash

from .output import print_json, printable

NotedHash = Annotated[
    str | None, typer.Option("--hash", metavar="HEX", help="The seed's hash, as you noted it at the start.")
]


def hash_problems(seeds: Iterable[str], published: str, noted: str | None) -> list[str]:
    """A line for each of the two hashes that none of the seeds has."""
    hashes = {published, (noted or published).strip().lower()}
    return [f"the seed's hash is not {each}" for each in sorted(hashes - set(map(seed_hash, seeds)))]


def conclude(about: Mapping[str, object], problems: list[str], sound: str, as_json: bool) -> None:
    """Print the problems and exit with 1, or else print `sound`."""
    if as_json:
        print_json({**about, "ok": not problems, "problems": problems})
    else:
        print("\n".join(map(printable, problems)) or sound, flush=True)
    if problems:
        raise typer.Exit(1)
