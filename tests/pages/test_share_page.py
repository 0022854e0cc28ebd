from urllib.parse import parse_qsl, urlsplit

import streamlit as st

from core.project.stored import link
from pages.shell.elements import keeper
from tests.pages.app import App


def test_the_link_opens_on_the_last_page_and_holds_the_project(monkeypatch):
    monkeypatch.setattr(type(st.context), "url", "https://class.example/share")
    app = App("stepwise", "cement").pick("stepwise.criterion", "bic").go("share")
    address = urlsplit(app.test.code[0].value)
    assert (address.netloc, address.path) == ("class.example", "/stepwise")
    assert link.from_query(dict(parse_qsl(address.query))) == app.workspace.project
    assert any('alt="QR code' in each.proto.body for each in app.test.main.get("html"))


def test_a_link_to_an_upload_is_made_only_on_request():
    app = App().upload("own.csv", "y,x\n1,2\n3,3\n4,7\n").go("share")
    assert not app.test.code
    assert "on example data" in app.pick("share.page", "The matrices").text
    assert app.test.code[0].value.endswith("/learn_matrices?example=body")
    assert "--host 0.0.0.0" in app.pick("share.make", True).text


def test_the_page_that_a_link_opens_on_follows_the_next_visit():
    app = App().go("share").pick("share.page", "Diagnostics")
    assert "/diagnostics?" in app.test.code[0].value
    assert "/nested?" in app.go("nested").go("share").test.code[0].value


def test_forgetting_empties_every_session_of_that_browser_and_no_other():
    apps = [App().upload("own.csv", "y,x\n1,2\n3,3\n4,7\n") for _ in range(3)]
    for app, browser in zip(apps, ("mine", "mine", "another"), strict=True):
        app.test.session_state["tab"].browser = browser
    apps[0].workspace.contents.clear()  # the button is there also while an analysis asks for its file
    apps[0].workspace.asking = apps[0].workspace.current
    apps[0].go("share").click("forget")
    keeper._heard(apps[0].test.session_state["tab"], {"forgot": {"browser": "mine"}})
    assert [len(app.workspace.contents) for app in apps] == [0, 0, 1]
    assert [len(app.workspace.labels()) for app in apps] == [0, 0, 1]
