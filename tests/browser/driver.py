"""Starts the real server, and drives it in Chromium as a user would."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

# The headless shell has no interface of its own to load, which halves the cost of a first visit.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)
# Software WebGL for the 3D scene; the back-forward cache and the widths of text that users have.
_FLAGS = ("--disable-gpu", "--enable-unsafe-swiftshader", "--enable-bfcache", "--font-render-hinting=none")
COMMAND = str(Path(sys.executable).with_name("hatmatrix"))
TIMEOUT = int(os.environ.get("TIMEOUT", "60")) * 1000
# The page looks idle until the server says that a run has begun, and between two runs. So this follows the messages:
# a request is answered once a run has begun after it, and has ended without giving way to another.
WATCH = """() => {
    const RERUN = 11, BEGUN = 4, ENDED = 6, FOR_RERUN = 2  // as numbered in BackMsg.proto and ForwardMsg.proto
    const heard = ({ data }) => {
        let bytes = new Uint8Array(data)
        while (bytes[0] && bytes[0] >> 3 < BEGUN) bytes = bytes.subarray(2 + bytes[1])  // its hash and metadata
        if (bytes[0] >> 3 === BEGUN) window.awaited = ENDED
        if (bytes[0] >> 3 === ENDED && window.awaited === ENDED && bytes[1] !== FOR_RERUN) window.awaited = null
    }
    const send = WebSocket.prototype.send, closed = () => (window.awaited = null)
    WebSocket.prototype.send = function (message) {
        if (message[0] >> 3 === RERUN) Object.assign(window, { awaited: BEGUN, quiet: 0 })
        this.addEventListener("message", heard)
        this.addEventListener("close", closed)
        send.call(this, message)
    }
}"""
# Whatever moves is drawn anew in every frame, in software.
STILL = """() => {
    const still = new CSSStyleSheet()
    still.replaceSync("* { animation: none !important; transition: none !important; caret-animation: manual }")
    document.adoptedStyleSheets.push(still)
}"""
# Streamlit holds some edits back for 200 ms, and nothing shows it. This counts looks and not time, because a page that
# was kept waiting is looked at before its timers fire.
SETTLED = """() => {
    const busy = window.awaited || !document.querySelector('[data-test-script-state=notRunning] .hm-title')
        || document.querySelector('[data-stale=true], [data-testid=stSkeleton]')
        || !window.hatmatrixTab || window.hatmatrixTab.kept  // the tab has yet to hand over what it holds
    window.quiet = busy ? 0 : (window.quiet ?? 0) + 1
    return window.quiet > 5
}"""
LOOK_MS = 50


@contextmanager
def server(*arguments, command=(COMMAND, "--no-browser"), port_option="--port", port=0, env=None, cwd=None, path=""):
    """A fresh server on a free port; gives its address."""
    if not port:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    line = [*command, f"{port_option}={port}", *map(str, arguments)]
    process = subprocess.Popen(line, stdout=subprocess.DEVNULL, env=os.environ | (env or {}), cwd=cwd)
    url = f"http://localhost:{port}{path}"
    try:
        _wait_for(url, process)
        yield url
    finally:
        process.kill()
        process.wait()


def _wait_for(url, process):
    deadline = time.monotonic() + TIMEOUT / 1000
    while process.poll() is None and time.monotonic() < deadline:
        try:
            urllib.request.urlopen(f"{url}/_stcore/health").close()
            return
        except OSError:
            time.sleep(0.05)
    raise RuntimeError("The server did not start.")


@contextmanager
def chromium(*flags):
    expect.set_options(timeout=TIMEOUT)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM,
            args=[*_FLAGS, *flags],
            ignore_default_args=["--disable-back-forward-cache"],
        )


class Visitor:
    """One person's browser tab. It notes requests to other hosts, and errors in the page's scripts."""

    def __init__(self, browser, url, theme="light", size=(1280, 720)):
        self.url, self.foreign, self.errors, self._throttling = url, [], [], None
        window = {"width": size[0], "height": size[1]}
        # Far from UTC, so that a date that is moved by the time zone shows.
        self.context = browser.new_context(color_scheme=theme, viewport=window, timezone_id="America/Los_Angeles")
        self.context.set_default_timeout(TIMEOUT)
        self.context.add_init_script(f"({WATCH})(); ({STILL})()")
        self.page = self.context.new_page()
        self.page.on("request", self._note)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.main = self.page.get_by_test_id("stMain")
        self.sidebar = self.page.get_by_test_id("stSidebar")

    def _note(self, request):
        if not request.url.startswith((self.url, "data:", "blob:")):
            self.foreign.append(request.url)

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        self.page.locator(".hm-title").first.wait_for()
        return self.settle()

    def throttle(self, times):
        """Chromium slows a page by spinning, also while the page is idle, so this costs up to a core."""
        self._throttling = self._throttling or self.context.new_cdp_session(self.page)
        self._throttling.send("Emulation.setCPUThrottlingRate", {"rate": times})
        return self

    def back(self):
        """`go_back` waits for a load, which a page from the back-forward cache never makes."""
        with self.page.expect_event("framenavigated"):
            self.page.evaluate("setTimeout(() => history.back())")
        return self

    def settle(self):
        """Waits until the app has been idle for a moment, then fails on any exception that it shows."""
        self.page.evaluate("window.quiet = 0")
        self.page.wait_for_function(SETTLED, polling=LOOK_MS)
        shown = self.page.get_by_test_id("stException").all_inner_texts()
        assert not shown, shown
        return self

    def go(self, section, title):
        self.page.get_by_test_id("stTopNavSection").filter(has_text=section).first.click()
        self.page.get_by_test_id("stTopNavDropdownLink").filter(has_text=title).click()
        expect(self.page.locator(".hm-title h1").first).to_have_text(title)
        return self.settle()

    def tab(self, label):
        self.page.get_by_role("tab", name=label, exact=True).click()
        return self.settle()

    def click(self, label):
        """A button, a toggle or an option of a switch."""
        self.page.get_by_text(label, exact=True).locator("visible=true").last.click()
        return self.settle()

    def widget(self, key):
        return self.page.locator(f".st-key-{key.replace('.', '-')}")

    def choose(self, key, *options):
        """Picks in a drop-down or a multiselect."""
        for option in options:
            self.widget(key).locator("input").click()
            self.widget(key).locator("input").fill(option)
            self.page.get_by_role("option", name=option, exact=True).click()
            self.page.keyboard.press("Tab")
            self.settle()
        return self

    def type(self, key, text):
        box = self.widget(key).locator("input, textarea")
        box.fill(text)
        box.blur()
        return self.settle()

    def upload(self, path):
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            self.sidebar.locator("input[type=file]").first.set_input_files(path)
        return self.settle()

    def download(self, label):
        with self.page.expect_download() as started:
            self.main.get_by_role("button", name=label).click()
        return started.value

    def sees(self, *texts):
        for text in texts:
            expect(self.page.get_by_test_id("stAppViewContainer")).to_contain_text(text)
        return self
