"""The whole app under Streamlit's AppTest."""

import html
import re
from pathlib import Path

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest, local_script_runner

ROOT = Path(__file__).parents[2]

# AppTest would ask every millisecond whether the run has ended, and each time take the interpreter's lock from it.
_poll = local_script_runner.require_widgets_deltas
local_script_runner.require_widgets_deltas = lambda runner, limit: runner._script_thread.join(limit) or _poll(runner, 1)


class App:
    def __init__(self, page="fit", example=None, formula=None, query=None):
        self.arrive(query)
        if example:
            self.workspace.open_example(example)
        if formula:
            self.workspace.change_model(formula=formula)
        self.go(page)

    def arrive(self, query):
        self.test = AppTest.from_file(ROOT / "app.py", default_timeout=120)
        # Or it would search every installed package for components, which takes longer than the first run.
        self.test._bidi_component_manager = BidiComponentManager()
        self.test.query_params = query or {}
        self.run()

    @property
    def workspace(self):
        return self.test.session_state["workspace"]

    @property
    def text(self):
        """The words of all blocks on the page, with single spaces."""
        bodies = " ".join(element.proto.body for element in self.test.main.get("html"))
        bare = re.sub(r"<(style|script)>.*?</\1>|<[^>]+>", " ", bodies, flags=re.S)
        return " ".join(html.unescape(bare).split())

    @property
    def charts(self):
        return self.test.main.get("vega_lite_chart")

    @property
    def tabs(self):
        return [tab.label for tab in self.test.main.tabs]

    def run(self):
        self.test.run()
        assert not self.test.exception, (self.test.exception[0].message, self.test.exception[0].stack_trace)
        return self

    def go(self, page):
        self.test.switch_page(f"pages/{page}.py")
        return self.run()

    def pick(self, key, value):
        """Works a widget, as a user does."""
        self.test.get_by_key(key).set_value(value)
        return self.run()

    def click(self, key):
        self.test.button(key=key).click()
        return self.run()

    def screen(self):
        """What the browser holds now, for `send`."""
        return self.test._tree.get_widget_states()

    def send(self, screen, key, value=None):
        """Works a widget on a screen that may be out of date. Without a value, clicks a button."""
        (widget,) = (each for each in screen.widgets if each.id.endswith(f"-{key}"))
        if value is None:
            widget.trigger_value = True
        elif isinstance(value, list):
            widget.string_array_value.data[:] = value
        else:
            widget.string_value = value
        self.test._run(screen)
        assert not self.test.exception, self.test.exception[0].message
        if value is None:
            widget.trigger_value = False
        return self

    def set(self, key, value):
        """Puts a setting straight into the project, as a link does."""
        self.workspace.change(self.workspace.project.with_setting(key, value))
        return self.run()

    def open_tab(self, place):
        """As a browser does: by the wording at that place."""
        strip = next(node for node in self.test.main if node.type == "tab_container")
        screen = self.screen()
        screen.widgets.add(id=strip.proto.tab_container.id, string_value=self.tabs[place])
        self.test._run(screen)
        assert not self.test.exception, self.test.exception[0].message
        assert self.test.main.tabs[place].children, "The tab did not open."
        return self

    def open_more(self):
        self.test.session_state["open_sections"]["more"] = True
        return self.run()

    def paste(self, text):
        turn = self.test.session_state.get("pastes", 0)
        self.test.text_area(key=f"pasted{turn}").set_value(text)
        return self.click("open_pasted")

    def upload(self, name, content):
        self.test.get_by_key(f"upload{self.test.session_state.get('uploads', 0)}").upload(
            name, content.encode() if isinstance(content, str) else content
        )
        return self.run()
