import os

import pytest

from tests.browser.driver import CHROMIUM, Visitor, chromium, server


@pytest.fixture(scope="session", autouse=True)
def needs_chromium():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium on PATH.")


# Not for the session: Playwright holds this thread's event loop, which other tests need.
@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def url():
    with server() as address:
        yield address


@pytest.fixture
def visit(browser):
    """Makes visitors, and holds each to no request to another host and no error in a script."""
    visitors = []

    def make(address, **options):
        visitors.append(Visitor(browser, address, **options))
        return visitors[-1]

    yield make
    for each in visitors:
        each.context.close()
    assert not [problem for each in visitors for problem in each.foreign + each.errors]


@pytest.fixture
def visitor(visit, url):
    return visit(url)
