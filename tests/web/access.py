"""What axe finds wrong with a screen, and whether it fits, on a phone and on a laptop."""

from playwright.async_api import Page

from tests.web.browsing import LAPTOP, PHONE
from tests.web.npm import package

# Cards are drawings with no text, hidden from screen readers, and most of a page's elements.
_AXE = """async rules => {
    const options = { runOnly: rules ?? undefined, resultTypes: ["violations"], preload: false };
    const { violations } = await axe.run({ exclude: [".card"] }, options);
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map(node => `${id}: ${node.target} ${node.failureSummary}`));
}"""
_RULES_OF_LOOKS = ["color-contrast", "scrollable-region-focusable", "button-name", "link-name"]
"""What another theme or size can break once a screen has passed every rule."""
_OVERFLOW = "document.documentElement.scrollWidth - innerWidth"


async def problems_of(page: Page, screen: str) -> list[str]:
    """It leaves the page at a laptop's size, in the light theme."""
    if not await page.evaluate("'axe' in window"):
        await page.evaluate((package("axe-core") / "axe.min.js").read_text())
    problems = []
    for size, theme, rules in (PHONE, "dark", _RULES_OF_LOOKS), (LAPTOP, "light", None):
        await page.set_viewport_size(size)
        await page.emulate_media(color_scheme=theme)
        await page.locator(f"html[data-theme={theme}]").wait_for()
        problems += [f"{screen}, {theme}: {problem}" for problem in await page.evaluate(_AXE, rules)]
        if (overflow := await page.evaluate(_OVERFLOW)) > 0:
            problems.append(f"{screen}: {overflow} px too wide for {size}")
    return problems
