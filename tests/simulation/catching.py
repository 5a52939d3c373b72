"""Finding a seed on which a checker catches its planted bug.

Any change to the code shifts the runs. `python -m tests.simulation.catching` then finds a seed for each bug
again, which spares its test the search.
"""

import gc
import json
import sys
from functools import partial
from pathlib import Path

import pytest

from tests.simulation.planted_bugs import PLANTED
from tests.simulation.run import simulate
from tests.simulation.scenarios import play

_LIKELY_SEEDS = Path(__file__).with_name("likely_seeds.json")
_MOST_SEEDS = 300


def catching_seed(plant, checker, kind, most=_MOST_SEEDS):
    """A seed on which the checker catches the bug, or None. The one that did so last time is tried first."""
    likely = json.loads(_LIKELY_SEEDS.read_text()).get(plant.__name__, 1)
    with pytest.MonkeyPatch.context() as patches:
        plant(patches.setattr)
        for seed in dict.fromkeys([likely, *range(1, most + 1)]):
            if checker in dict(simulate(seed, partial(play, kind=kind)).violations):
                return seed
    return None


def _find_likely_seeds():
    gc.freeze()
    found = {}
    for plant, checker, kind in PLANTED:
        seed = catching_seed(plant, checker, kind, 10 * _MOST_SEEDS)
        print(f"{plant.__name__}: {seed or 'never caught'}", flush=True)
        if seed is not None:
            found[plant.__name__] = seed
    _LIKELY_SEEDS.write_text(json.dumps(found, indent=2) + "\n")
    sys.exit(len(found) < len(PLANTED))


if __name__ == "__main__":
    _find_likely_seeds()
