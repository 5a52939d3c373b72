"""The QR codes that the browser draws on claim slips, against those of the server's encoder."""

import json
import subprocess

import segno

from tests.support.programs import require
from tests.web.npm import TOOLING

_SCRIPT = """import { qrModules } from "./freecell_client/web/state/qr.js";
console.log(JSON.stringify(process.argv.slice(1).map(qrModules)));"""
_CAPACITIES = (32, 53, 78, 106, 134)


def test_the_longest_link_of_each_size_is_drawn_as_segno_draws_it_and_a_longer_one_is_not_drawn():
    link = "https://race.example.org/t/K7QX4M#claim=" + "0123456789abcdef" * 6
    texts = [link[:length] for length in _CAPACITIES]
    command = [require("node"), "--input-type=module", "--eval", _SCRIPT, *texts, link]
    drawn = json.loads(subprocess.run(command, cwd=TOOLING, capture_output=True, check=True).stdout)
    wanted = [segno.make_qr(text, error="L", mask=0, mode="byte", boost_error=False) for text in texts]
    assert drawn == [*([[bool(dark) for dark in row] for row in code.matrix] for code in wanted), None]
