"""A visitor without a browser: it speaks Streamlit's websocket protocol, and notes what each run draws."""

import html
import json
import re
import socket
import time

import requests
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

TIMEOUT = 120
# For each kind of widget: where the server puts its value, and where a browser sends it back.
_VALUES = {
    "selectbox": ("raw_value", "string_value"),
    "multiselect": ("raw_values", "string_array_value"),
    "button_group": ("raw_values", "string_array_value"),
    "text_area": ("value", "string_value"),
    "text_input": ("value", "string_value"),  # the receipts of events.py too
    "checkbox": ("value", "bool_value"),
}


class Client:
    """One tab. Each action waits for the end of its run, and gives the seconds that it took."""

    def __init__(self, url, query=""):
        self.url, self.query, self.page, self.session, self.answers = url, query, "", "", []
        self.states, self.cached, self.recent, self.pages = {}, {}, {}, {}
        self.received = 0  # bytes
        address = url.replace("http", "ws", 1) + "/_stcore/stream"
        self.socket = connect(
            address,
            subprotocols=["streamlit"],
            max_size=None,
            proxy=None,
            ping_interval=None,
            open_timeout=TIMEOUT,
            legacy=True,
        )

    def close(self):
        self.socket.close()

    def go(self, page):
        self.page = page
        return self.run()

    def set(self, key, value):
        """Works the widget with this key."""
        identity, kind = self.widgets[key]
        self._hold(identity, _VALUES[kind][1], value)
        return self.run()

    def tab(self, label):
        self._hold(self.tab_bar, "string_value", label)
        return self.run()

    def press(self, key, patience=TIMEOUT):
        return self.run(WidgetState(id=self.widgets[key][0], trigger_value=True), patience=patience)

    def upload(self, name, content, key=""):
        """To the first uploader whose key starts so."""
        start = time.perf_counter()
        request = BackMsg(file_urls_request={"request_id": name, "file_names": [name], "session_id": self.session})
        self.socket.send(request.SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        with requests.Session() as web:
            web.trust_env = False
            headers = {"X-Xsrftoken": web.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]}
            sent = web.put(self.url + urls.upload_url, files={"file": (name, content)}, headers=headers)
            sent.raise_for_status()
        identity = next(
            own for at, (own, kind) in self.widgets.items() if kind == "file_uploader" and at.startswith(key)
        )
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        self.run(WidgetState(id=identity, file_uploader_state_value={"uploaded_file_info": [file]}))
        return time.perf_counter() - start

    def download(self, label):
        """Gives the file's size."""
        wanted = {"request_id": label, "session_id": self.session, "deferred_file": {"file_id": self.downloads[label]}}
        self.socket.send(BackMsg(backend_operation_request=wanted).SerializeToString())
        while not (message := self._receive()).HasField("backend_operation_response"):
            pass
        if (answer := message.backend_operation_response).error_msg:
            raise RuntimeError(f"{label} failed: {answer.error_msg}")
        with requests.Session() as web:
            web.trust_env = False
            return len(web.get(self.url + answer.deferred_file.url).content)

    def run(self, *events, patience=TIMEOUT):
        """A TimeoutError after `patience` seconds. The next action then stops this run."""
        self.cached, self.recent = self.recent, {}  # large messages of the last run need not be sent again
        state = {"query_string": self.query, "page_name": self.page, "page_script_hash": self.pages.get(self.page, "")}
        state |= {"widget_states": {"widgets": [*self.states.values(), *events]}, "cached_message_hashes": self.cached}
        start = time.perf_counter()
        self.socket.send(BackMsg(rerun_script=state).SerializeToString())
        # Clicks without a pause would each wait 40 ms for TCP's delayed acknowledgement; a person's do not.
        self.socket.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        begun = False  # before that come the last messages of a run that was left
        while True:
            message = self._receive(start + patience - time.perf_counter())
            kind = message.WhichOneof("type")
            if kind == "new_session":
                self.session = message.new_session.initialize.session_id
                self.widgets, self.tabs, self.tab_bar, self.html, self.errors = {}, [], None, "", []
                self.downloads, begun = {}, True
            elif not begun:
                continue
            elif kind == "navigation":
                self.pages = {each.url_pathname: each.page_script_hash for each in message.navigation.app_pages}
                self.page = {code: name for name, code in self.pages.items()}[message.navigation.page_script_hash]
            elif kind == "delta":
                self._note(message.delta)
            elif kind == "script_finished" and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                seconds = time.perf_counter() - start
                break
        shown = {self.tab_bar, *(identity for identity, _ in self.widgets.values())}
        self.states = {identity: state for identity, state in self.states.items() if identity in shown}
        if self.errors:
            raise RuntimeError(f"The page {self.page} failed: {self.errors}")
        # As a browser does, say that an upload has arrived, or it is sent with every run.
        answers, self.answers = self.answers, []
        if answers:
            self.run(*answers)
        return seconds

    @property
    def open_tab(self):
        return self.tabs[self._tab_place] if self.tabs else None

    def rows(self):
        """The cells of the page's tables, by the heading of their row."""
        found = re.findall(r'<th scope="row">(.*?)</th>(.*?)</tr>', self.html)
        return {html.unescape(name): re.findall(r"<td[^>]*>(.*?)</td>", cells) for name, cells in found}

    def _receive(self, seconds=TIMEOUT):
        content = self.socket.recv(seconds)
        self.received += len(content)
        message = ForwardMsg.FromString(content)
        if message.ref_hash:
            message = self.cached[message.ref_hash]
        if message.metadata.cacheable:
            self.recent[message.hash] = message
        return message

    def _hold(self, identity, field, value):
        value = {"data": list(value)} if field == "string_array_value" else value
        self.states[identity] = WidgetState(id=identity, **{field: value})

    def _note(self, delta):
        if delta.add_block.HasField("tab_container"):
            bar = delta.add_block.tab_container
            self.tab_bar, self._tab_place = bar.id, bar.default_tab_index
        elif delta.add_block.HasField("tab"):
            self.tabs.append(delta.add_block.tab.label)
        elif kind := delta.new_element.WhichOneof("type"):
            element = getattr(delta.new_element, kind)
            if kind == "html":
                self.html += element.body
            elif kind == "exception":
                self.errors.append(element.message)
            elif kind == "download_button":
                self.downloads |= {} if element.disabled else {element.label: element.deferred_file_id}
            elif identity := getattr(element, "id", ""):
                self.widgets[identity.split("-", 2)[-1]] = identity, kind
                if kind in _VALUES and element.set_value:
                    self._hold(identity, _VALUES[kind][1], getattr(element, _VALUES[kind][0]))
                elif identity.endswith("-keeper") and (upload := json.loads(element.json)[0].get("upload")):
                    self._answer(identity, "stored", upload["digest"])

    def _answer(self, identity, event, value):
        text = json.dumps([{"event": event, "value": value}])
        self.answers.append(WidgetState(id=_make_trigger_id(identity, "events"), json_trigger_value=text))
