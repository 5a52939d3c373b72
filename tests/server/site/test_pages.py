"""What a page makes the browser fetch, and what the browser may keep."""

import json
import re
import shutil
import struct
from graphlib import TopologicalSorter

import pytest

from freecell_server.features.site.files import WebFiles
from freecell_server.features.site.imports import EXPORT, IMPORT, needed_by, page_modules, static_imports
from tests.support.raw import http
from tests.support.web_sources import SOURCES, WEB


async def linked(server, path, kind):
    html = (await http(server.url, path))[2].decode()
    return re.findall(rf'<link rel="{kind}" href="([^"]+)"', html)


def test_imports_are_read_and_those_of_types_are_not():
    source = """
import { a } from "./a.js";
import {
  b,
  c as d,
} from "../b.js";
/** @import { H } from "./h.js" */
export const word = "./j.js";
"""
    imports = static_imports({"ui/x.js": source, "b.js": 'import { x } from "./ui/x.js";\n'})
    assert imports["ui/x.js"] == ["ui/a.js", "b.js"]
    assert needed_by(imports, "b.js") == ["b.js", "ui/x.js", "ui/a.js"]


def test_no_import_or_export_statement_is_missed():
    """As one with a comment on its line would be."""
    for name, source in SOURCES.items():
        missed = re.findall(r"(?:^|\*/ )(?:import|export) .*", EXPORT.sub("", IMPORT.sub("", source)), re.M)
        assert missed == [], name


def test_each_import_names_a_module_and_none_leads_round_in_a_circle():
    assert set(TopologicalSorter(static_imports(SOURCES)).static_order()) == set(SOURCES)


def test_each_module_that_is_loaded_by_name_is_there_and_each_route_names_a_function_of_its_module():
    named = re.findall(r'"((?:\w+/)+[\w-]+\.js)"', "".join(SOURCES.values()))
    assert set(named) <= set(SOURCES)
    routes = re.findall(r'page\("([^"]+)", "(\w+)"', SOURCES["app.js"])
    assert len(routes) == len(page_modules(SOURCES["app.js"])) == SOURCES["app.js"].count('\n    "/')
    for module, function in routes:
        assert re.search(rf"^export (async )?function {function}\(", SOURCES[module], re.M)


async def test_a_page_preloads_all_that_it_needs_and_no_other_page(server):
    for path, *modules in [
        ("/", "pages/home.js"),
        ("/r/K7QX4M/", "pages/room.js", "pages/room-stages.js", "alerts/room.js"),
        ("/t/new", "pages/new-tournament.js"),
        ("/t/X", "pages/tournament.js"),
        ("/rules/of/nothing",),
    ]:
        scripts = [(await http(server.url, href))[2] for href in await linked(server, path, "modulepreload")]
        sent = re.findall(r'^define\("([^"]+)"', b"".join(scripts).decode(), re.M)
        needed = set(needed_by(static_imports(SOURCES), "app.js", *modules)) - {"registry.js"}
        assert len(sent) == len(set(sent))
        assert needed <= set(sent)
        assert not [name for name in set(sent) - needed if name.startswith("pages/")]


@pytest.mark.parametrize(("path", "files", "kilobytes"), [("/", 3, 30), ("/r/K7QX4M", 12, 100)])
async def test_the_scripts_of_a_first_visit_are_few_and_small(server, path, files, kilobytes):
    hrefs = await linked(server, path, "modulepreload")
    sizes = [len((await http(server.url, href, Accept_Encoding="gzip"))[2]) for href in hrefs]
    assert len(sizes) <= files
    assert sum(sizes) <= kilobytes * 1000


async def test_every_stylesheet_comes_in_one_file_in_the_order_of_the_list(server):
    [href] = await linked(server, "/", "stylesheet")
    listed = re.findall(r'href="/static/(styles/[^"]+)"', (WEB / "index.html").read_text())
    assert sorted(listed) == sorted(f"styles/{path.name}" for path in (WEB / "styles").iterdir())
    assert (await http(server.url, href))[2] == b"\n".join((WEB / name).read_bytes() for name in listed)


async def test_files_are_compressed_and_kept_for_good_and_another_editions_are_marked(server):
    for href in *await linked(server, "/", "stylesheet"), (await linked(server, "/", "modulepreload"))[0]:
        headers = (await http(server.url, href, Accept_Encoding="gzip"))[1]
        assert (headers["Cache-Control"], headers["Content-Encoding"]) == (
            "max-age=31536000, immutable",
            "gzip",
        )
        assert (headers["Vary"], "Freecell-Other-Edition" in headers) == ("Accept-Encoding", False)
    headers = (await http(server.url, "/static/@older/app.js"))[1]
    assert (headers["Cache-Control"], "Freecell-Other-Edition" in headers) == ("no-cache", True)


def test_the_edition_changes_with_any_files_content_and_with_nothing_else(tmp_path):
    copy = shutil.copytree(WEB, tmp_path / "web")
    edition = WebFiles(WEB)._edition
    assert WebFiles(copy)._edition == edition
    (copy / "styles/base.css").write_text("")
    assert WebFiles(copy)._edition != edition


def test_a_checkout_with_windows_line_ends_gives_the_same_bundles(tmp_path):
    copy = shutil.copytree(WEB, tmp_path / "web")
    for path in copy.rglob("*.js"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert WebFiles(copy)._files["bundles/app.js"] == WebFiles(WEB)._files["bundles/app.js"]


async def test_the_manifest_has_a_lasting_address_and_icons_of_the_sizes_that_it_states(server):
    async def size(href):
        _, headers, png = await http(server.url, href)
        assert (headers["Content-Type"], len(png) < 10_000) == ("image/png", True)
        return "{}x{}".format(*struct.unpack(">II", png[16:24]))

    assert await linked(server, "/", "manifest") == ["/manifest.webmanifest"]
    assert "manifest-src 'self'" in (await http(server.url, "/"))[1]["Content-Security-Policy"]
    _, headers, body = await http(server.url, "/manifest.webmanifest")
    assert (headers["Content-Type"], headers["Cache-Control"]) == ("application/manifest+json", "no-cache")
    icons = json.loads(body)["icons"]
    assert [await size(icon["src"]) for icon in icons] == [icon["sizes"] for icon in icons]
    kinds = {(icon["sizes"], icon.get("purpose")) for icon in icons}
    assert kinds == {("192x192", None), ("512x512", None), ("512x512", "maskable")}
    assert await size(*await linked(server, "/", "apple-touch-icon")) == "180x180"
