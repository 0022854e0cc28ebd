"""What earlier releases stored, brought to today's format. Each step changes the plain JSON of one version in place."""

from typing import Any

Stored = dict[str, Any]


def migrate(stored: Stored) -> Stored:
    for step in _STEPS[stored["version"] - 1 :]:
        step(stored)
    return stored


def _from_1(stored: Stored) -> None:
    source = stored["source"]
    if source.get("digest"):
        # It does not say how its file was read, and a link has no file to find that out from.
        source.setdefault("reading", {})["rules"] = 1


_STEPS = (_from_1,)
