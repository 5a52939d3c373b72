"""How a tournament's secret seed fixes its deals, so that anyone can check them once it is published."""

import hashlib
import itertools

from .engine.deals import draw_deal

__all__ = ["deal_for", "seed_hash"]


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def lot(seed: str, *words: object) -> int:
    """The SHA-256 of the seed and the words, joined by colons, as a number."""
    return int(seed_hash(":".join(map(str, (seed, *words)))), 16)


def deal_for(seed: str, race: str) -> int:
    """`lot(seed, race, 0)` modulo a million, plus one. If that cannot be won, 1 takes the place of 0."""
    tries = itertools.count()
    return draw_deal(lambda below: lot(seed, race, next(tries)) % below)
