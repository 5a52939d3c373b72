"""The HTML of a page: `index.html`, with the scripts that its route needs and the preview of its link."""

import re
from html import escape

from freecell_server.transport.previews import Preview

STYLES = "styles.css"
"""All the stylesheets that `index.html` lists, joined in that order."""

_STYLESHEET = re.compile(r' *<link rel="stylesheet" href="/static/([^"]+)" />\n')
_DESCRIPTION = re.compile(r'<meta\s+name="description"[^>]*>')
_PICTURE = "/static/icons/512.png"


def stylesheets(index: str) -> list[str]:
    return _STYLESHEET.findall(index)


def page_html(index: str, scripts: list[str], static: str) -> str:
    """Its files are under `static`. With the preloads, the browser asks for them all at once."""
    links = [f'<link rel="stylesheet" href="/static/{STYLES}" />']
    links += [f'<link rel="modulepreload" href="/static/{name}" />' for name in scripts]
    html = _STYLESHEET.sub("", index).replace("</head>", "\n".join([*links, "</head>"]))
    return html.replace('"/static/', f'"{static}/')


def with_preview(html: str, preview: Preview, site: str) -> str:
    tags = [
        ("name", "description", preview.description),
        ("name", "twitter:card", "summary"),
        ("property", "og:type", "website"),
        ("property", "og:site_name", "FreeCell Race"),
        ("property", "og:title", preview.title),
        ("property", "og:description", preview.description),
        ("property", "og:url", preview.url),
        ("property", "og:image", site + _PICTURE),
    ]
    lines = (f'<meta {kind}="{name}" content="{escape(text)}" />' for kind, name, text in tags)
    before, after = _DESCRIPTION.split(html, maxsplit=1)
    return before + "\n".join(lines) + after
