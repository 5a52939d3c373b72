"""A private certificate authority for one test."""

import subprocess
from pathlib import Path

from tests.support.programs import require


def make_certificates(folder: Path) -> Path:
    """Write authority.pem, and server.pem with a certificate for 127.0.0.1 and its key. Gives the folder."""
    folder.mkdir(exist_ok=True)
    new = [require("openssl"), "req", "-x509", "-nodes", "-days", "2"]
    new += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    authority = "-subj /CN=authority -keyout authority.key -out authority.pem -addext keyUsage=keyCertSign"
    server = (
        "-subj /CN=server -keyout server.key -out server.crt -CA authority.pem -CAkey authority.key "
        "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    )
    for options in (authority, server):
        subprocess.run([*new, *options.split()], cwd=folder, check=True, capture_output=True)
    (folder / "server.pem").write_text(
        "".join((folder / f"server.{end}").read_text() for end in ("crt", "key"))
    )
    return folder
