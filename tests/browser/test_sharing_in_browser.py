import re

from playwright.sync_api import expect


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
    expect(first.page.locator(".hm-title h1").first).to_have_text("Model fit")
    visit(url).open(second.page.url.removeprefix(f"{url}/")[:-9]).sees("cut short")


def test_presenter_mode_shows_as_on_after_every_change_of_page(visitor):
    visitor.open("fit").click("Present")
    for title in ("Collinearity", "Nested tests"):
        expect(visitor.go("Compare", title).widget("presenter").locator("input")).to_be_checked()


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
