"""Ratings as people see them."""

from typing import Literal, TypeAlias

from msgspec import Struct

__all__ = ["Placing", "Rating", "RatingChange", "Ruling"]

Ruling: TypeAlias = Literal["corrected", "voided"]

FIRST_RATING = 1500
PROVISIONAL_RACES = 10
"""A rating is provisional until it rests on this many races."""


class Rating(Struct, frozen=True, kw_only=True):
    """How strong a player is thought to be."""

    rating: int
    """Everyone begins at 1500."""
    uncertainty: int
    """One standard deviation, in the same points."""
    races: int
    """The rated races that it rests on."""
    provisional: bool
    """Fewer than ten."""
    held_back: int = 0
    """Points that were won from new names, and that the leaderboard does not count yet."""


class Placing(Struct, frozen=True, kw_only=True):
    """Where a racer stands once the void results are taken out of their race."""

    seat: int
    place: int | None
    """Nil if their own result is void."""


class RatingChange(Struct, frozen=True, kw_only=True):
    """What one race did to one racer's rating."""

    seat: int
    before: int
    after: int
    provisional: bool
