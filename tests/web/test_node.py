"""The browser's rules, codec and state, run by Node's test runner from `node/`."""

import subprocess
from pathlib import Path

import pytest

from tests.support.programs import require
from tests.web.npm import package

SUITES = sorted((Path(__file__).parent / "node").glob("*.test.mjs"))


@pytest.mark.parametrize("suite", SUITES, ids=lambda suite: suite.name)
def test_node_suite(suite):
    if "msgpack" in suite.name:
        package("@msgpack/msgpack")
    done = subprocess.run([require("node"), "--test-reporter=tap", suite], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "\nok 1 " in done.stdout
