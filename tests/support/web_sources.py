"""The browser client's source, as it is before the server joins it."""

from pathlib import Path

import freecell_client

WEB = Path(freecell_client.__file__).parent / "web"
SOURCES = {path.relative_to(WEB).as_posix(): path.read_text() for path in WEB.rglob("*.js")}
