"""The commands that need no server: deal, solve and verify."""

from typing import Annotated, Literal

import typer

from freecell_protocol import engine
from freecell_protocol.engine.notation import is_move_word
from freecell_protocol.files.decoding import UnreadableFile

from ..links import read_deal
from .arguments import read
from .online import AsJson
from .output import fail, print_json, printable
from .textfile import read_text

_NOT_WON, _UNREADABLE = 1, 2
_LONGEST_TITLE = 60

SupermoveOption = Annotated[engine.Supermove, typer.Option(help="The rule for how many cards move as a run.")]


def deal(
    typed: Annotated[str, typer.Argument(metavar="N", help="The deal.")],
    as_json: AsJson = False,
) -> None:
    """Print a deal: one column a line, buried card first, as fc-solve reads it."""
    number, _ = read(read_deal, typed)
    columns = [[engine.card_name(card) for card in column] for column in engine.deal(number).columns]
    if as_json:
        print_json({"deal": number, "columns": columns})
    else:
        print("\n".join(map(" ".join, columns)), flush=True)


def solve(
    typed: Annotated[list[str], typer.Argument(metavar="N...", help="The deals.")],
    supermove: SupermoveOption = "doubling",
    budget: Annotated[
        int, typer.Option(metavar="POSITIONS", min=1, help="Answer 'unknown' after this many positions.")
    ] = engine.DEFAULT_BUDGET,
    as_json: AsJson = False,
) -> None:
    """Solve deals, and print a moves file in the fc-solve dialect."""
    numbers = [read(read_deal, each)[0] for each in typed]
    rules = engine.Rules(supermove=supermove, autoplay=False)
    for number in numbers:
        board = engine.deal(number)
        solution = engine.solve(board, rules, budget=budget)
        if as_json:
            moves = engine.format_moves(solution.moves, board)
            print_json({"deal": number, "outcome": solution.outcome, "moves": moves})
            continue
        title = {
            "solved": "",
            "unsolvable": "unsolvable: no line of play wins this deal",
            "unknown": f"unknown: no win in {solution.positions} positions; try a larger --budget",
        }[solution.outcome]
        print(engine.format_game(number, solution.moves, title), end="", flush=True)


def verify(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A moves file, or - for standard input.")],
    dialect: Annotated[
        Literal["auto", "fc-solve", "catalogue"],
        typer.Option(help="fc-solve writes every move home; catalogue leaves out the safe ones."),
    ] = "auto",
    supermove: SupermoveOption = "doubling",
    number: Annotated[
        int | None,
        typer.Option(
            "--deal",
            metavar="N",
            min=1,
            max=engine.MAX_DEAL,
            help="The deal of moves that have no #N line above them, such as fc-solve's own output.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Replay the games in a moves file.

    Exits with 0 if all are won, 1 if not, and 2 if the file cannot be read.
    """
    try:
        games = engine.read_games(read_text(file), number)
    except (UnreadableFile, engine.MovesFileError) as error:
        fail(f"{'standard input' if file == '-' else file}: {error}", _UNREADABLE)
    won = 0
    for game in games:
        verdict = engine.judge(game, dialect=dialect, supermove=supermove)
        won += verdict.outcome == "won"
        if as_json:
            print_json(
                {
                    "deal": game.deal or None,
                    "outcome": verdict.outcome,
                    "at": verdict.at,
                    "reason": verdict.reason,
                }
            )
        else:
            print(printable(f"{_heading(game)}: {_describe(game, verdict)}"), flush=True)
    if len(games) > 1 and not as_json:
        print(f"{won} of {len(games)} games won", flush=True)
    if won < len(games):
        raise typer.Exit(_NOT_WON)


def _heading(game: engine.WrittenGame) -> str:
    title = " ".join(game.title.split())
    if len(title) > _LONGEST_TITLE:
        title = title[:_LONGEST_TITLE] + "..."
    return f"#{game.deal} {title}".rstrip() if game.deal else "An unnumbered board"


def _describe(game: engine.WrittenGame, verdict: engine.Judgement) -> str:
    if verdict.outcome == "unfinished":
        return f"unfinished: {verdict.reason}"
    if verdict.outcome == "illegal":
        word = game.words[verdict.played]
        which = f" ({word}, {verdict.dialect} dialect)" if is_move_word(word) else ""
        return f"illegal at move {verdict.at}{which}: {verdict.reason}"
    spare = len(game.words) - verdict.played
    ignored = f" ({spare} word{'s' if spare > 1 else ''} after the win ignored)" if spare else ""
    return f"won in {verdict.played} moves{ignored}"
