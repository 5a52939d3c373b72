"""The built wheel holds everything, and works away from the checkout."""

import ast
import os
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib import metadata, util
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
PACKAGES = ["protocol/freecell_protocol", "server/freecell_server", "client_demo/freecell_client"]


def run(*command: str | Path, cwd: Path) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def source_files() -> dict[str, Path]:
    """By the name that each has in the wheel."""
    return {
        path.relative_to((ROOT / package).parent).as_posix(): path
        for package in PACKAGES
        for path in (ROOT / package).rglob("*")
        if path.is_file() and not {"__pycache__", "node_modules", ".DS_Store"} & set(path.parts)
    }


def normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def requirements(*extras: str) -> set[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = project["dependencies"] + [line for e in extras for line in project["optional-dependencies"][e]]
    return {normal(re.split(r"[^\w.-]", line)[0]) for line in lines}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Built from the source distribution, so it shows that both are complete."""
    folder = tmp_path_factory.mktemp("dist")
    isolation = ["--no-isolation"] if util.find_spec("hatchling") else []
    run(sys.executable, "-m", "build", *isolation, "--outdir", folder, ROOT, cwd=folder)
    [built] = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def installed(wheel: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The programs folder of a new environment, which has the wheel and borrows its dependencies."""
    home = tmp_path_factory.mktemp("environment")
    venv.create(home, symlinks=True)
    install = ["install", "--no-deps", "--no-index", "--no-compile", wheel]
    run(sys.executable, "-m", "pip", "--python", home / "bin/python", *install, cwd=home)
    # Python does not follow the .pth files of a folder added this way, so the checkout stays out of sight.
    [site] = home.glob("lib/python*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return home / "bin"


def test_wheel_holds_every_file_of_the_three_packages_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert names == set(source_files())
    assert {"freecell_server/store/commit.lua", "freecell_protocol/py.typed"} <= names


def test_installed_commands_work_outside_the_checkout(installed, tmp_path):
    where = "import freecell_protocol as p, freecell_server as s, freecell_client as c; "
    where += "print(p.__file__, s.__file__, c.__file__, sep='\\n')"
    for path in run(installed / "python", "-c", where, cwd=tmp_path).splitlines():
        assert Path(path).is_relative_to(installed.parent)

    columns = run(installed / "freecell-race", "deal", "1", cwd=tmp_path).splitlines()
    assert (len(columns), columns[0]) == (8, "JD KD 2S 4C 3S 6D 6S")
    usage = run(installed / "freecell-server", "--help", cwd=tmp_path)
    assert "--redis-url" in re.sub(r"\x1b\[[0-9;]*m", "", usage)


def test_source_imports_only_what_the_wheel_depends_on():
    imported = set()
    for path in source_files().values():
        if path.suffix == ".py":
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    imported |= {alias.name.split(".")[0] for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and node.level == 0:
                    imported.add(node.module.split(".")[0])
    outside = imported - sys.stdlib_module_names - {Path(package).name for package in PACKAGES}
    providers, declared = metadata.packages_distributions(), requirements()
    assert {name for name in outside if not declared & set(map(normal, providers.get(name, [name])))} == set()


def test_constraints_pin_every_requirement_by_name_and_version_only():
    lines = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("#")]
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+", line)] == []
    assert requirements("dev") - {normal(line.split("==")[0]) for line in lines} == set()


def test_each_dependency_has_a_lower_bound_and_a_pin_within_its_range():
    pins = dict(re.findall(r"(.+)==(.+)", (ROOT / "constraints.txt").read_text()))
    for line in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]:
        wanted = Requirement(line)
        assert ">=" in line
        assert pins[normal(wanted.name)] in wanted.specifier
