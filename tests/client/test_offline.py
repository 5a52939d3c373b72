import json
import os
import signal
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from freecell_client.cli import app
from tests.support.programs import require

COMMAND = [sys.executable, "-c", "from freecell_client.cli import main; main()"]


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def fc_solve(number, options):
    """Everything that fc-solve prints about a deal, its remarks on standard error included."""
    return subprocess.run(
        [require("fc-solve"), *options.split()],
        input=run("deal", number).stdout,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=True,
    ).stdout


def test_deal_prints_one_column_a_line():
    lines = run("deal", 1).stdout.splitlines()
    assert (len(lines), lines[0]) == (8, "JD KD 2S 4C 3S 6D 6S")
    assert records(run("deal", 1, "--json")) == [{"deal": 1, "columns": [line.split() for line in lines]}]


@pytest.mark.parametrize("number", [0, 2**33, "one"])
@pytest.mark.parametrize(
    ("command", "said"),
    [
        (["deal"], f" number from 1 to {2**33 - 1}\n"),
        (["solve", 1], f" number from 1 to {2**33 - 1}\n"),
        (["verify", "-", "--deal"], "'--deal'"),
    ],
)
def test_a_number_that_is_no_deal_is_refused(command, said, number):
    result = run(*command, number)
    assert (result.exit_code, result.stdout) == (2, "")
    assert said in result.stderr


@pytest.mark.parametrize("supermove", ["doubling", "linear"])
def test_what_solve_prints_passes_verify(supermove):
    solved = run("solve", 1, 7, 8589934591, "--supermove", supermove).stdout
    result = run("verify", "-", "--dialect", "fc-solve", "--supermove", supermove, "--json", stdin=solved)
    assert result.exit_code == 0
    assert records(result) == [
        {"deal": number, "outcome": "won", "at": None, "reason": None} for number in (1, 7, 8589934591)
    ]


def test_solve_gives_the_same_moves_as_json():
    moves = run("solve", 5).stdout.split()[1:]
    assert records(run("solve", 5, "--json")) == [{"deal": 5, "outcome": "solved", "moves": moves}]


def test_solve_says_when_it_has_no_win():
    assert records(run("solve", 781948, "--json")) == [{"deal": 781948, "outcome": "unsolvable", "moves": []}]
    assert run("solve", 1, "--budget", 5).stdout.startswith("#1 unknown: no win in 5 positions")


def test_verify_judges_every_game_and_exits_1_unless_all_are_won():
    text = run("solve", 3).stdout + "#1 Ann\n5a 5a\n#1\n5a\n"
    result = run("verify", "-", "--json", stdin=text)
    assert result.exit_code == 1
    assert [(record["outcome"], record["at"]) for record in records(result)] == [
        ("won", None),
        ("illegal", 2),
        ("unfinished", None),
    ]
    assert run("verify", "-", stdin=text).stdout.splitlines()[1:] == [
        "#1 Ann: illegal at move 2 (5a, fc-solve dialect): cell a already holds 6C",
        "#1: unfinished: the moves end with 0 of 52 cards home",
        "1 of 3 games won",
    ]


def test_verify_reads_a_file_as_windows_saves_it(tmp_path):
    moves = ", ".join(run("solve", 7).stdout.split()[1:]).upper()
    path = tmp_path / "my moves.txt"
    path.write_text(f"My solutions\n\n#7\n\n{moves}", encoding="utf-16", newline="\r\n")
    assert run("verify", path).exit_code == 0


@pytest.mark.parametrize(
    "options",
    ["-m -snx", "-m -sn", "-m", "-sam", "-sam -p -t", "-sam -snx", "-sam -p -t -sn", "-m -snx -i -s"],
)
def test_verify_reads_fc_solves_own_output(options):
    result = run("verify", "-", "--deal", 7, "--json", stdin=fc_solve(7, options))
    assert records(result) == [{"deal": 7, "outcome": "won", "at": None, "reason": None}]


@pytest.mark.parametrize(
    ("options", "deal", "status", "message"),
    [
        ("-m -snx", ["--deal", 8], 1, "illegal at move"),
        ("-m -snx -mi 5", ["--deal", 7], 1, "unfinished: there are no moves"),
        ("-sam -p -t", ["--deal", 8], 2, "the board is not deal 8; it is deal 7"),
        ("-sam", [], 0, "#7: won"),
        ("-m -snx", [], 2, "give --deal N"),
        ("-p -t", ["--deal", 7], 2, "run it again with -m -snx"),
    ],
)
def test_fc_solve_output_is_judged_or_explained(options, deal, status, message):
    result = run("verify", "-", *deal, stdin=fc_solve(7, options))
    assert result.exit_code == status
    assert message in result.output


def test_a_board_that_is_no_numbered_deal_is_played_as_it_is_written():
    def mirrored(text):
        return text.translate(str.maketrans("CS", "SC"))

    text = mirrored(run("deal", 7).stdout) + run("solve", 7).stdout.removeprefix("#7")
    assert records(run("verify", "-", "--json", stdin=text)) == [
        {"deal": None, "outcome": "won", "at": None, "reason": None}
    ]
    assert "not deal 7; it is no numbered deal" in run("verify", "-", "--deal", 7, stdin=text).stderr


@pytest.mark.parametrize("name", ["missing.txt", "empty.txt", "binary", "."])
def test_an_unreadable_file_is_one_line_and_exit_2(tmp_path, name):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "binary").write_bytes(bytes(range(256)))
    result = run("verify", tmp_path / name, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert str(tmp_path / name) in line


def test_escape_codes_do_not_reach_the_terminal():
    shown = run("verify", "-", stdin="#1 \x1b]0;x\x07\u202e\n\x9b2J\n").stdout
    assert shown.startswith(r"#1 \x1b]0;x\x07\u202e: illegal at move 1: '\x9b2J' is not a move")
    assert r"no\x1b[2Jfile" in run("verify", "no\x1b[2Jfile").stderr


def test_a_title_is_shown_on_a_terminal_that_lacks_its_letters():
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    result = subprocess.run(
        [*COMMAND, "verify", "-"], input="#1 Zoë\n".encode(), capture_output=True, env=ascii_only
    )
    assert (result.stdout.split(b":")[0], result.stderr) == (rb"#1 Zo\xeb", b"")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and pipes")
@pytest.mark.parametrize(("ending", "status"), [("closed pipe", 1), ("Ctrl-C", 130)])
def test_an_interrupted_command_ends_quietly(ending, status):
    with subprocess.Popen(
        [*COMMAND, "solve", *map(str, range(1, 3000))],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A shell starts background jobs with Ctrl-C ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline() == b"#1\n"
        if ending == "Ctrl-C":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", status)
