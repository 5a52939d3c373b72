"""The system programs that tests need, and the Debian packages that hold them.

`python -m tests.support.programs` prints the packages that are missing, for `make test` to install.
"""

import os
import shutil

import pytest

DEBIAN_PACKAGES = {
    "chromium": "chromium",
    "node": "nodejs",
    "npm": "npm",
    "redis-server": "redis-server",
    "redis-cli": "redis-tools",
    "fc-solve": "freecell-solver-bin",
    "make-microsoft-freecell-board": "freecell-solver-bin",
}


def require(name: str) -> str:
    """The path of a program in DEBIAN_PACKAGES. Without it the test is skipped, or under CI=true fails."""
    package = DEBIAN_PACKAGES[name]
    if path := shutil.which(name):
        return path
    reason = f"{name} is not installed. On Debian or Ubuntu: sudo apt-get install {package}"
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def missing_packages() -> list[str]:
    return sorted({package for name, package in DEBIAN_PACKAGES.items() if not shutil.which(name)})


if __name__ == "__main__":
    print(*missing_packages())
