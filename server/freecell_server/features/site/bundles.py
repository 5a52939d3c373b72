"""The browser client's modules, joined into a few files, since each request costs a slow connection dearly.

The first bundle holds what every page needs. Of the rest, each page has a bundle and so has each folder.
"""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping

from .imports import ENTRY, EXPORT, IMPORT, loaded_by_name, needed_by, static_imports

_REGISTRY = "registry.js"
"""The module that runs the others. It is sent as it is."""
_FIRST = f"bundles/{ENTRY}"
_COMMENT_LINES = re.compile(r"^ */\*\*(?:[^*]|\*(?!/))*\*/\n", re.MULTILINE)


class Bundles:
    def __init__(self, sources: Mapping[str, str]) -> None:
        self._sources = sources
        self._imports = static_imports(sources)
        first = needed_by(self._imports, ENTRY)
        self._file_of = {name: _FIRST if name in first else _later_bundle(name) for name in sources}
        self._file_of[_REGISTRY] = _REGISTRY

    def files_for(self, *modules: str) -> list[str]:
        """The files that hold these modules and all that they import. What the first needs comes first."""
        return list(dict.fromkeys(self._file_of[name] for name in needed_by(self._imports, *modules)))

    def texts(self) -> dict[str, str]:
        """Each bundle by its path."""
        parts = defaultdict[str, list[str]](list)
        for name, source in self._sources.items():
            if name != _REGISTRY:
                parts[self._file_of[name]].append(_definition(name, source, self._imports[name]))
        needs = {
            name: [file for file in self.files_for(name) if file not in (_FIRST, _REGISTRY)]
            for name in loaded_by_name(self._sources)
        }
        parts[_FIRST].append(f'start("{ENTRY}", {json.dumps(needs)});\n')
        return {
            path: f'import {{ define, start }} from "{"../" * path.count("/")}{_REGISTRY}";\n{"".join(texts)}'
            for path, texts in parts.items()
        }


def _later_bundle(module: str) -> str:
    folder = posixpath.dirname(module)
    return f"bundles/{module}" if folder == "pages" else f"bundles/{folder.replace('/', '-')}.js"


def _definition(name: str, source: str, imports: list[str]) -> str:
    """The module as a function, which takes its imports as arguments and returns its exports."""
    arguments = ", ".join(found["names"].replace(" as ", ": ") for found in IMPORT.finditer(source))
    body = _COMMENT_LINES.sub("", EXPORT.sub("", IMPORT.sub("", source)))
    exports = ", ".join(EXPORT.findall(source))
    return f'define("{name}", {json.dumps(imports)}, ({arguments}) => {{{body}return {{ {exports} }};\n}});\n'
