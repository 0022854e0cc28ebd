"""Makes the manual's pictures: `uv run python -m docs.screenshots`."""

from pathlib import Path

from tests.browser.driver import Visitor, chromium, server

FOLDER = Path(__file__).parent / "images"


def _moderation(visitor):
    visitor.type("formula", "mood ~ stress * support + age").tab("Slopes")


# name: (address, theme, what to do there)
PICTURES = {
    "fit": ("fit", "light", lambda visitor: visitor),
    "scene": ("scatter", "dark", lambda visitor: visitor.tab("3D").page.locator(".hm-scene canvas").first.wait_for()),
    "diagnostics": ("diagnostics?example=prestige", "light", lambda visitor: visitor),
    "sheet": ("prepare?example=panel", "light", lambda visitor: visitor),
    "effects": ("effects?example=survey", "light", _moderation),
    "lesson": ("learn_least_squares", "light", lambda visitor: visitor.click("Present")),
}

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with server() as url, chromium() as browser:
        for name, (address, theme, act) in PICTURES.items():
            visitor = Visitor(browser, url, theme).open(address)
            act(visitor)
            visitor.page.mouse.move(0, 0)
            visitor.settle().page.wait_for_timeout(1500)
            visitor.page.screenshot(path=FOLDER / f"{name}.png")
