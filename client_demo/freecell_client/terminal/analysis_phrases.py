"""A race's analysis in words."""

from freecell_protocol.analysis import LosingMove, PlayerAnalysis, Split, Verdict

from ..sanitise import sanitise
from ..wording import clock


def outlook(verdict: Verdict | None) -> str:
    if verdict is None:
        return "No verdict yet"
    if verdict.outlook == "winnable":
        return f"Winnable, about {verdict.to_go} to go" if verdict.to_go else "Won"
    if verdict.outlook == "unknown":
        return "Unknown: too hard to tell"
    if verdict.lost_n is None:
        return "Dead end"
    return f"Dead end since move {verdict.lost_n}, {sanitise(verdict.lost_by or '')}".rstrip(", ")


def split_time(split: Split) -> str:
    return "-" if split.time_ms is None else clock(split.time_ms, tenths=False)


def finding(player: PlayerAnalysis, *, complete: bool) -> list[str]:
    """Sentences on where a game was lost. They claim only what has been proved."""
    if (lost := player.losing_move) is not None:
        sentences = [_losing_move(lost), _stay(lost)]
        if len(player.dead_ends) > 1:
            sentences.append(f"It was the longest of {len(player.dead_ends)} dead ends.")
        return sentences
    if not complete:
        return ["The solver is still at it."]
    outlooks = [verdict.outlook for verdict in player.verdicts]
    if outlooks[:1] == ["dead_end"]:
        return ["This deal cannot be won."]
    if outlooks == ["winnable"]:
        return ["No move was made."]
    if set(outlooks) == {"winnable"} and len(outlooks) > player.verdicts[-1].after:
        return ["No losing move: it could be won all along."]
    return ["No losing move was proved."]


def _losing_move(lost: LosingMove) -> str:
    return (
        f"Move {lost.n} at {clock(lost.time_ms, tenths=False)}, {sanitise(lost.words)}, made it unwinnable."
    )


def _stay(lost: LosingMove) -> str:
    until = "to the end" if lost.left_n is None else f"until move {lost.left_n}"
    return f"The dead end lasted {clock(lost.stayed_ms)}, {until}."
