"""vl-convert, in a process of its own that ends when idle. Its JavaScript engine never frees the 120 MB it takes.

This file is also that process's script. A request is a line of JSON, and so is an answer: the reason for a failure,
or the number of bytes that follow.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any


class Converter:
    def __init__(self, idle_seconds: float) -> None:
        """With no seconds to be idle, the process has ended by the time that its last user goes on."""
        self._idle_seconds, self._lock, self._users = idle_seconds, threading.Lock(), 0
        self._process: subprocess.Popen[bytes] | None = None
        self._timer = threading.Timer(0, self._end_if_idle)

    def __call__(self, function: str, source: str, **options: Any) -> bytes:
        """`vl_convert.<function>(source, **options)`, with text as UTF-8. A failure is a ValueError."""
        with self.in_use(), self._lock:
            try:
                answer = self._ask([function, source, options])
            except BaseException:  # or the next request would get this one's answer
                self._end()
                raise
        if isinstance(answer, str):
            raise ValueError(answer)
        return answer

    def warm_up(self, function: str, source: str) -> None:
        """Starts the process with this call in the background, unless it runs already or would end at once."""
        if self._idle_seconds and not (self._process or self._users):
            threading.Thread(target=self, args=(function, source), daemon=True).start()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Keeps the process, if one is started, between several calls."""
        with self._lock:
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._rest()

    def _rest(self) -> None:
        self._timer.cancel()
        if self._idle_seconds and self._process:
            self._timer = threading.Timer(self._idle_seconds, self._end_if_idle)
            self._timer.daemon = True
            self._timer.start()
        else:
            self._end()

    def _ask(self, request: object) -> bytes | str:
        """The result, or the reason why there is none."""
        if not self._process or self._process.poll() is not None:
            # -P keeps this folder's modules from hiding the standard library's.
            command = [sys.executable, "-P", __file__]
            env = os.environ | {"MALLOC_ARENA_MAX": "1"}  # or glibc keeps a pool for each of its threads
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        self._process.stdin.flush()
        answer: int | str = json.loads(self._process.stdout.readline())
        if isinstance(answer, str):
            return answer
        content = self._process.stdout.read(answer)
        if len(content) < answer:  # the process has died
            raise ValueError(len(content))
        return content

    def _end_if_idle(self) -> None:
        with self._lock:
            if threading.current_thread() is self._timer and not self._users:
                self._end()

    def _end(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(BrokenPipeError), process:
                process.kill()


def _serve() -> None:
    import vl_convert

    for line in sys.stdin.buffer:
        function, source, options = json.loads(line)
        try:
            result = getattr(vl_convert, function)(source, **options)
            content = result.encode() if isinstance(result, str) else result
            answer = b"%d\n%b" % (len(content), content)
        except ValueError as error:
            answer = json.dumps(str(error)).encode() + b"\n"
        sys.stdout.buffer.write(answer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):  # Ctrl+C in the server's terminal reaches this process too
        _serve()
