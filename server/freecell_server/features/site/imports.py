"""What each of the browser client's modules imports and exports, and which module draws each page.

All are read from the source with patterns, which is enough because Prettier lays all of it out alike, and
ESLint allows only these forms.
"""

import posixpath
import re
from collections import deque
from collections.abc import Mapping

ENTRY = "app.js"

IMPORT = re.compile(r'^import (?P<names>\{[\w\s,$]+\}) from "(?P<path>\.[^"]+)";\n', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:const|class|(?:async )?function\*?) ([\w$]+))", re.MULTILINE)
_ROUTE = re.compile(r'^ +"(/[^"]*)": page\(([^)]+)\)', re.MULTILINE)
_MODULE = re.compile(r'"([\w/-]+\.js)"')


def static_imports(sources: Mapping[str, str]) -> dict[str, list[str]]:
    """By module, those that it names in `import` statements."""
    return {
        name: [posixpath.normpath(f"{name}/../{found['path']}") for found in IMPORT.finditer(source)]
        for name, source in sources.items()
    }


def loaded_by_name(sources: Mapping[str, str]) -> list[str]:
    """The modules whose whole path stands in some string, as in `loadModule("room/race.js")`."""
    return sorted(sources.keys() & _MODULE.findall("".join(sources.values())))


def needed_by(imports: Mapping[str, list[str]], *modules: str) -> list[str]:
    """These modules, and all that must be loaded before they can run. What the first needs comes first."""
    needed: dict[str, None] = {}
    for module in modules:
        waiting = deque([module])
        while waiting:
            if (name := waiting.popleft()) not in needed:
                needed[name] = None
                waiting += imports.get(name, ())
    return list(needed)


def page_modules(entry_source: str) -> dict[str, list[str]]:
    """By route, such as `/r/:code`, its page's module and any that the page goes on to load at once.

    The routes are in the order in which the router tries them.
    """
    return {route: _MODULE.findall(arguments) for route, arguments in _ROUTE.findall(entry_source)}
