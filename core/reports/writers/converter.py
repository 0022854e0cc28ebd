"""vl-convert, in a process of its own that ends when idle. Its JavaScript engine takes 150 MB, and never frees them.

This file is also that process's script. Requests and answers are pickled.
"""

import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any


class Converter:
    def __init__(self, idle_seconds: float) -> None:
        self._idle_seconds, self._lock = idle_seconds, threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._timer = threading.Timer(0, self._end_if_idle)

    def __call__(self, function: str, source: str, **options: Any) -> bytes:
        """`vl_convert.<function>(source, **options)`, with text as UTF-8. A failure is a ValueError."""
        with self._lock:
            self._timer.cancel()
            try:
                answer = self._ask([function, source, options])
            except BaseException:  # or the next request would get this one's answer
                self._end()
                raise
            self._timer = threading.Timer(self._idle_seconds, self._end_if_idle)
            self._timer.daemon = True
            self._timer.start()
        if isinstance(answer, str):
            raise ValueError(answer)
        return answer

    def _ask(self, request: object) -> bytes | str:
        """The result, or the reason why there is none."""
        if not self._process or self._process.poll() is not None:
            # -P keeps this folder's modules from hiding the standard library's.
            command = [sys.executable, "-P", __file__]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(pickle.dumps(request))
        self._process.stdin.flush()
        try:
            answer: bytes | str = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError) as error:  # the process has died
            raise ValueError(error) from None
        return answer

    def _end_if_idle(self) -> None:
        with self._lock:
            if threading.current_thread() is self._timer:
                self._end()

    def _end(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(BrokenPipeError), process:
                process.kill()


def _serve() -> None:
    import vl_convert

    while True:
        function, source, options = pickle.load(sys.stdin.buffer)
        try:
            result = getattr(vl_convert, function)(source, **options)
            answer = result.encode() if isinstance(result, str) else result
        except ValueError as error:
            answer = str(error)
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError, KeyboardInterrupt):  # Ctrl+C in the server's terminal reaches this process too
        _serve()
