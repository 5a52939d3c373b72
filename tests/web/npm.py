"""The npm packages that the tests use."""

import os
from pathlib import Path

import pytest

TOOLING = Path(__file__).parents[2] / "client_demo"


def package(name: str) -> Path:
    """An installed package's folder. Without it the test is skipped, or under CI=true fails."""
    if not (folder := TOOLING / "node_modules" / name).is_dir():
        stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        stop(f"{name} is not installed. Run `npm ci` in client_demo, or use `make test`")
    return folder
