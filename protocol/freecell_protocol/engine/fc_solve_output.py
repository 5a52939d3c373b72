"""What the program fc-solve prints, reduced to its moves."""

import re

_BANNER = re.compile(r"\s*(?:-=){4,}")
_REMARK = re.compile(
    r"\s*(?:(?:-=){4,}|={4,}|This game is solve?able|I could not solve|Iterations count exceeded"
    r"|Total number of states checked|This scan generated)",
    re.IGNORECASE,
)
_FOUNDATIONS = re.compile(r"\bH-\w+\s+C-\w+\s+D-\w+\s+S-\w+", re.IGNORECASE)
_SHORT_MOVE = re.compile(r"\s*Move:(.*)", re.IGNORECASE)
_LONG_MOVE = re.compile(
    r"move (?:a card|([0-9]+) cards?) from (stack [0-7]|freecell [0-3])"
    r" to (stack [0-7]|freecell [0-3]|the foundations)"
)
_LONGEST_LINE = 400
_PLACES = {
    **{f"stack {i}": name for i, name in enumerate("12345678")},
    **{f"freecell {i}": name for i, name in enumerate("abcd")},
    "the foundations": "h",
}


def is_solver_output(lines: list[str]) -> bool:
    return any(_REMARK.match(line) or _written_move(line) for line in lines)


def shows_positions(lines: list[str]) -> bool:
    """Whether boards are printed, as they are unless fc-solve is given `-m`."""
    return any(map(_FOUNDATIONS.search, lines))


def is_search_trace(line: str) -> bool:
    """With `-i -s` it prints every position that it tries, with the columns in an order of its own."""
    return line.lstrip().lower().startswith("iteration:")


def move_lines(lines: list[str]) -> list[str]:
    """The lines that hold moves, in short notation. A stray line below the banner is kept."""
    banner = next((i for i, line in enumerate(lines) if _BANNER.match(line)), 0)
    lines = lines[banner:]
    # A card such as 4C looks like a move, so among boards only the labelled moves count.
    labelled_only = shows_positions(lines)
    kept = []
    for line in lines:
        if move := _written_move(line):
            kept.append(move)
        elif not labelled_only and not _REMARK.match(line):
            kept.append(line)
    return kept


def _written_move(line: str) -> str | None:
    if short := _SHORT_MOVE.match(line):
        return short[1]
    if long := _LONG_MOVE.fullmatch(" ".join(line[:_LONGEST_LINE].lower().split())):
        return _PLACES[long[2]] + _PLACES[long[3]] + (f"v{long[1]}" if long[1] else "")
    return None
