"""The system programs that tests need, and the Debian or conda-forge packages that hold them.

`python -m tests.support.programs` prints the packages that are missing, for `make test` to install.
"""

import os
import shutil
from pathlib import Path
from typing import NoReturn

import pytest

DEBIAN_PACKAGES = {
    "chromium-headless-shell": "chromium-headless-shell",
    "caddy": "caddy",
    "systemd-analyze": "systemd",
    "firefox-esr": "firefox-esr",
    "haproxy": "haproxy",
    "openssl": "openssl",
    "node": "nodejs",
    "npm": "npm",
    "redis-server": "redis-server",
    "redis-cli": "redis-tools",
    "fc-solve": "freecell-solver-bin",
    "freecell-solver-range-parallel-solve": "freecell-solver-bin",
    "make-microsoft-freecell-board": "freecell-solver-bin",
}
FROM_CONDA_FORGE = ("docker-compose", "valkey-server")
TOOLS = Path(__file__).parents[2] / ".tools" / "bin"
"""Where `make tools` puts those."""


def require(name: str) -> str:
    """The path of one of these programs. Without it the test is skipped, or under CI=true fails."""
    if name in FROM_CONDA_FORGE:
        path = shutil.which(name, path=TOOLS)
        how = f"Run: micromamba create -p ./.tools -c conda-forge {' '.join(FROM_CONDA_FORGE)}"
    else:
        path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
        how = f"On Debian or Ubuntu: sudo apt-get install {DEBIAN_PACKAGES[name]}"
    return path or _lack(f"{name} is not installed. {how}")


def require_packages(folder: Path) -> Path:
    """A folder whose npm packages are installed, likewise."""
    if not (folder / "node_modules").is_dir():
        _lack(f"The npm packages of {folder} are not installed. Run `npm ci` there, or use `make test`")
    return folder


def _lack(reason: str) -> NoReturn:
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def missing_packages() -> list[str]:
    return sorted({package for name, package in DEBIAN_PACKAGES.items() if not shutil.which(name)})


if __name__ == "__main__":
    print(*missing_packages())
