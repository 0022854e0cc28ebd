"""What the browser keeps, for how long, and for whom."""

import random
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import Error, expect

from core.data.examples import catalogue
from core.project.stored import project_file
from tests.browser.driver import server
from tests.browser.test_main_job import NAMES, own_file
from tests.browser.test_sharing_in_browser import secret_file

HALVED = "y ~ I(hidden / 2)"
STORED = "JSON.stringify([{...sessionStorage}, {...localStorage}])"


@pytest.fixture
def secret(tmp_path):
    return secret_file(tmp_path / "a", 3.125)


@pytest.fixture
def host(url):
    """Another site. Its /framed page holds the app, and follows its address, as Community Cloud's does."""
    allowed = "allow-forms allow-modals allow-popups allow-same-origin allow-scripts allow-downloads"
    framed = f"""<body style="margin: 0"><iframe sandbox="{allowed}" style="width: 100vw; height: 99vh; border: 0">
        </iframe><script>
        document.querySelector("iframe").src = "{url}/fit" + location.search
        onmessage = ({{ data }}) => data.type === "SET_QUERY_PARAM" && history.replaceState(null, "", data.queryParams)
        </script>"""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write((framed if self.path.startswith("/framed") else "<h1>Elsewhere</h1>").encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://localhost:{site.server_port}"
        site.shutdown()


def another_tab(visitor):
    visitor.page = visitor.context.new_page()
    visitor.main, visitor.sidebar = map(visitor.page.get_by_test_id, ("stMain", "stSidebar"))
    return visitor


def also_allow(visitor, site):
    def note(request):
        visitor.foreign[:] = [each for each in visitor.foreign if not each.startswith(site)]

    visitor.page.on("request", note)
    return visitor.page


def until(page, condition):
    """Playwright's locators lose a page that comes back from the cache."""
    session = page.context.new_cdp_session(page)
    for _ in range(600):
        with suppress(Error):  # while it navigates
            if session.send("Runtime.evaluate", {"expression": condition})["result"].get("value"):
                return
        page.wait_for_timeout(100)
    pytest.fail(condition)


def test_two_visitors_keep_their_own_files_through_a_reload(visit, url, tmp_path):
    slopes = ("3.125", "7.375")
    visitors = [visit(url).open("fit").upload(secret_file(tmp_path / each, float(each))) for each in slopes]
    for visitor, own, other in zip(visitors, slopes, slopes[::-1], strict=True):
        visitor.sees(f"{own} hidden").type("formula", "y ~ hidden + 1")
        assert visitor.page.url == f"{url}/fit?data=own"
        visitor.page.reload()
        assert other not in visitor.sees(f"{own} hidden").settle().main.inner_text()
    # Not even the same file brings another visitor's analysis.
    assert "Continue" not in visitors[1].upload(tmp_path / "3.125" / "secret.csv").sees("3.125").main.inner_text()
    tab = another_tab(visitors[0]).open("fit?data=own").sees("open in another tab")
    assert "hidden" not in tab.main.inner_text()
    assert "another tab" not in another_tab(tab).open("learn_sampling?data=own").main.inner_text()


def test_a_restart_and_a_reload_keep_every_analysis_and_file(visit, tmp_path):
    with server() as address:
        visitor = visit(address).open("fit?example=cheddar").type("formula", "taste ~ sqrt(Lactic)")
        for k in range(1, 5):
            path = secret_file(tmp_path / str(k), k + 0.125)
            visitor.upload(path.rename(path.with_name(f"f{k}.csv"))).sees(f"{k}.125 hidden").type("formula", HALVED)
        first = visitor.page.evaluate("window.hatmatrixTab.session")
    with server(port=int(address.rsplit(":", 1)[1])):
        visitor.page.wait_for_function("first => window.hatmatrixTab.session !== first", arg=first)
        visitor.settle().sees("8.250").tab("In words").sees("8.25 higher").page.reload()
        visitor.sees("8.25 higher").settle().choose("data", "f1.csv").sees("2.250")
        visitor.choose("data", catalogue()["cheddar"].title).sees("sqrt(Lactic)")


def test_an_analysis_whose_file_does_not_fit_asks_for_it(visitor, tmp_path):
    visitor.open("fit")
    noise = random.Random(0)
    for name in ("old", "new"):  # each fills over half of the tab
        rows = "".join(f"{noise.random()},{k},{noise.randbytes(1100).hex()}\n" for k in range(1800))
        (tmp_path / f"{name}.csv").write_text(f"y,{name},note\n{rows}")
        visitor.upload(tmp_path / f"{name}.csv").sees("1,800 rows").type("formula", f"y ~ sqrt({name})")
    visitor.page.reload()
    visitor.sees("sqrt(new)").settle().choose("data", "old.csv, without its file").sees('needs the file "old.csv"')
    visitor.upload(tmp_path / "old.csv").sees("y ~ sqrt(old)")


def test_back_from_a_link_to_an_example_loses_nothing(visitor, secret):
    visitor.open("fit").upload(secret).type("formula", HALVED).sees("6.250")
    visitor.open("fit?example=cheddar").type("formula", "taste ~ sqrt(Lactic)").back()
    visitor.sees("6.250").settle().choose("data", catalogue()["cheddar"].title).sees("sqrt(Lactic)")


@pytest.mark.parametrize(("minutes", "cached"), [(29, True), (31, True), (31, False)])
def test_a_tab_gives_up_its_files_after_half_an_hour_away(visitor, secret, host, minutes, cached):
    visitor.open("fit").upload(secret).type("formula", HALVED).sees("6.250")
    page = also_allow(visitor, host)
    page.evaluate(
        """minutes => {
            addEventListener("pageshow", event => sessionStorage.cached = event.persisted)
            addEventListener("pagehide", () => sessionStorage["hatmatrix.seen"] -= minutes * 60_000)
        }""",
        minutes,
    )
    address = page.url
    page.goto(host)
    page.evaluate("history.back()") if cached else page.goto(address)
    shown = "6.250" if minutes < 30 else "needs the file"
    until(page, f"document.body.innerText.includes('{shown}') && (sessionStorage.cached === 'true') == {cached:d}")
    if minutes > 30:
        assert "hatmatrix.file" not in page.evaluate(STORED)
        assert "6.250" not in visitor.settle().main.inner_text()
        visitor.upload(secret).sees("6.250")


def test_the_same_file_offers_to_continue_until_everything_is_forgotten(visitor, secret):
    first = visitor.open("fit").upload(secret).type("formula", HALVED).sees("6.250").page
    assert "hatmatrix.file" not in first.evaluate("JSON.stringify({...localStorage})")
    another_tab(visitor).open("fit").upload(secret).sees("3.125 hidden", HALVED).page.reload()
    visitor.sees(HALVED).settle().click("Continue").sees("6.250")
    visitor.go("Share", "Link and project").click("Forget everything")
    with visitor.page.expect_event("load"):
        visitor.page.get_by_role("button", name="Forget it all").click()
    for page in (first, visitor.page):
        expect(page).to_have_url(re.compile("example=body"))
        assert not any(kept in page.evaluate(STORED) for kept in ("hatmatrix.file", "hatmatrix.analyses"))
    assert "Continue" not in visitor.open("fit").upload(secret).sees("y ~ hidden").main.inner_text()


def test_saving_is_one_click_from_any_page(visitor, secret):
    visitor.open("learn_sampling").upload(secret).type("formula", HALVED)
    with visitor.page.expect_download() as download:
        visitor.widget("save").get_by_role("button").locator("visible=true").click()
    dataset, project = project_file.load(download.value.path().read_bytes(), 2**20)
    assert download.value.suggested_filename == "secret.hatmatrix"
    assert (dataset.content, project.model.formula) == (secret.read_bytes(), HALVED)


def test_an_embedded_app_stays_embedded(visitor):
    visitor.open("fit?embed=true&embed_options=dark_theme&example=cheddar")
    assert visitor.page.url.endswith("fit?example=cheddar&embed=true&embed_options=dark_theme")


def test_the_main_job_and_a_reload_in_a_frame(visitor, host, tmp_path):
    path, rsquared = own_file(tmp_path)
    outer = also_allow(visitor, host)

    def enter():
        visitor.page = outer.locator("iframe").element_handle().content_frame()
        visitor.main, visitor.sidebar = map(visitor.page.get_by_test_id, ("stMain", "stSidebar"))
        visitor.page.locator(".hm-title").first.wait_for()
        return visitor.settle()

    outer.goto(f"{host}/framed")
    enter().sidebar.locator("input[type=file]").first.set_input_files(path)
    visitor.sees("60 rows").settle().type("formula", "mass ~ " + " + ".join(f"`{name}`" for name in NAMES))
    for title in ("Collinearity", "Stepwise AIC", "Nested tests"):
        visitor.go("Compare", title).sees(*NAMES)
    expect(outer).to_have_url(f"{host}/framed?data=own")
    outer.reload()
    enter().sees(f"{rsquared:.4f}")
