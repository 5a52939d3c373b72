"""What each `freecell-server` would import or read as it starts. `forking.py` has this done once."""

import os
from unittest.mock import patch

import uvloop  # noqa: F401

import freecell_server.store.redis  # noqa: F401
from freecell_server.cli.options import read_options
from freecell_server.features.site.files import web_files

web_files()
with patch.dict(os.environ, clear=True):  # The first test to fork may have set a bad value.
    read_options([])
