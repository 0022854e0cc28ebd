import re

from playwright.sync_api import expect

from tests.browser.driver import server


def secret_file(folder, slope):
    """Rows on y = slope x, plus residuals that are orthogonal to x."""
    folder.mkdir()
    rows = "".join(f"{slope * x + e},{x}\n" for x, e in zip(range(11, 19), [1, -1, -1, 1] * 2, strict=True))
    (folder / "secret.csv").write_text(f"y,hidden\n{rows}")
    return folder / "secret.csv"


def test_the_address_gives_the_same_screen_to_anyone(visit, url):
    first = visit(url).open("fit?example=sleep").type("formula", "grumpiness ~ baby_sleep + day")
    first.go("Compare", "Stepwise AIC").click("BIC")
    second = visit(url).open(first.page.url.removeprefix(f"{url}/"))
    assert "BIC goes from" in second.main.inner_text()
    assert second.main.inner_text() == first.main.inner_text()
    first.page.go_back()
    expect(first.page.locator(".hm-title h1")).to_have_text("Model fit")
    visit(url).open(second.page.url.removeprefix(f"{url}/")[:-9]).sees("cut short")


def test_presenter_mode_shows_as_on_after_every_change_of_page(visitor):
    visitor.open("fit").click("Present")
    for title in ("Collinearity", "Nested tests"):
        expect(visitor.go("Compare", title).widget("presenter").locator("input")).to_be_checked()


def test_two_visitors_keep_their_own_files_through_a_reload(visit, url, tmp_path):
    slopes = ("3.125", "7.375")
    visitors = [visit(url).open("fit").upload(secret_file(tmp_path / each, float(each))) for each in slopes]
    for visitor, own, other in zip(visitors, slopes, slopes[::-1], strict=True):
        visitor.sees(f"{own} hidden")
        assert visitor.page.url == f"{url}/fit?data=own"
        visitor.page.reload()
        assert other not in visitor.sees(f"{own} hidden").settle().main.inner_text()
    # The same browser, another tab.
    tab = visitors[0].context.new_page()
    tab.goto(visitors[0].page.url)
    expect(tab.get_by_test_id("stMain")).to_contain_text("open in another tab")
    assert "hidden" not in tab.get_by_test_id("stMain").inner_text()


def test_a_tab_that_is_reopened_later_starts_empty(visitor, tmp_path):
    visitor.open("fit").upload(secret_file(tmp_path / "a", 3.125)).sees("3.125 hidden")
    visitor.page.goto("about:blank")
    visitor.page.clock.set_system_time(visitor.page.evaluate("Date.now() / 1000 + 600"))
    visitor.page.go_back()
    assert "hidden" not in visitor.sees("open in another tab").main.inner_text()


def test_a_restarted_server_gets_the_file_and_model_back(visit, tmp_path):
    with server() as address:
        visitor = visit(address).open("fit").upload(secret_file(tmp_path / "a", 3.125))
        visitor.type("formula", "y ~ I(hidden / 2)").sees("6.250")
    with server(port=int(address.rsplit(":", 1)[1])):
        visitor.page.wait_for_function(
            "first => window.hatmatrixTab.session !== first", arg=visitor.page.evaluate("window.hatmatrixTab.session")
        )
        visitor.settle().sees("6.250").tab("In words").sees("6.25 higher")


def test_a_link_to_an_upload_asks_for_the_file_and_a_project_file_holds_it(visit, url, tmp_path):
    path = secret_file(tmp_path / "a", 3.125)
    sender = visit(url).open("fit").upload(path).type("formula", "y ~ I(hidden / 2)")
    sender.go("Share", "Link and project").click("Link to my file").sees("--host 0.0.0.0")
    address = re.search(r"fit\?p=\S+", sender.main.locator("pre").inner_text())[0]
    with sender.page.expect_download() as download:
        sender.click("Download the project")
    download.value.save_as(tmp_path / "sent.hatmatrix")
    visit(url).open(address).sees('needs the file "secret.csv"').upload(path).sees("6.250")
    visit(url).open("fit").upload(tmp_path / "sent.hatmatrix").sees("6.250")
