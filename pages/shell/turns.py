"""Visitors' runs take turns. Side by side, threads spend much of the core on handing over Python's lock."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock

_TURN = 0.3  # seconds; a longer run goes on beside the next, so that nobody waits for another's long work


class Turns:
    def __init__(self, seconds: float = _TURN) -> None:
        self._seconds, self._queue = seconds, Lock()
        self._ended, self._due = Event(), 0.0

    def is_taken(self) -> bool:
        return not self._ended.is_set() and time.monotonic() < self._due

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._queue:
            self._ended.wait(self._due - time.monotonic())
            self._ended = ended = Event()
            self._due = time.monotonic() + self._seconds
        try:
            yield
        finally:
            ended.set()
