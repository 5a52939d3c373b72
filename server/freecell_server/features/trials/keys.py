"""What trials keep in the store besides their logs, and the due jobs that they schedule."""

CURRENT, PAST = "trials:current", "trials:past"
"""The listed trials, by when they close."""

FOLLOW_JOB = "trial-follow"
"""Carries a new closing time, the close or a cancellation to the tries that are running."""
RANK_JOB = "trial-rank"
"""Takes a player out of the standings, or puts them back."""
UNSEAL_JOB = "trial-unseal"


def listing(trial: str) -> str:
    return f"trial-listing:{trial}"


def entry(trial: str, player: str) -> str:
    return f"trial-entry:{trial}:{player}"


def standings(trial: str, index: int | None = None) -> str:
    """Players by their score in the trial, or on one of its deals."""
    return f"trial-standings:{trial}" if index is None else f"trial-standings:{trial}:{index}"


def running(trial: str) -> str:
    """Its members are `PLAYER ROOM`, each with a score of its own, so that a walk can go on from any."""
    return f"trial-running:{trial}"


def sealed(trial: str) -> str:
    """The rooms of tries that have ended and are yet to be unsealed, by when they ended."""
    return f"trial-sealed:{trial}"


def unsealing(trial: str) -> str:
    """A record that each step of the unsealing rewrites, so that the next fails if the store has lost it."""
    return f"trial-unsealing:{trial}"


def run(race: str) -> str:
    """A try's pace, until it is unsealed."""
    return f"trial-run:{race}"


def streak(player: str) -> str:
    return f"daily-streak:{player}"
