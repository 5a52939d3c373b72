"""How a tournament's or a trial's secret seed fixes its deals, so that anyone can check them afterwards."""

import hashlib
import itertools

from .engine.deals import draw_deal

__all__ = ["deal_for", "seed_hash", "trial_deals"]


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def lot(seed: str, *words: object) -> int:
    """The SHA-256 of the seed and the words, joined by colons, as a number."""
    return int(seed_hash(":".join(map(str, (seed, *words)))), 16)


def deal_for(seed: str, race: str) -> int:
    """`lot(seed, race, 0)` modulo a million, plus one. If that cannot be won, 1 takes the place of 0."""
    tries = itertools.count()
    return draw_deal(lambda below: lot(seed, race, next(tries)) % below)


def trial_deals(seed: str, count: int) -> list[int]:
    """`deal_for(seed, "1")`, `deal_for(seed, "2")` and so on, leaving out any that has come up before."""
    deals: dict[int, None] = {}
    numbers = itertools.count(1)
    while len(deals) < count:
        deals[deal_for(seed, str(next(numbers)))] = None
    return list(deals)
