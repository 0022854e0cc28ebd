"""The reader's language. Visitors share the process, so it belongs to the running context, and is never a global."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import ParamSpec, TypeVar

from babel import Locale

CATALOGUES = Path(__file__).parent / "catalogues"
ENGLISH = "en"
LANGUAGES = (ENGLISH, *sorted(path.stem for path in CATALOGUES.glob("*.po")))

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_language = ContextVar("language", default=ENGLISH)


def current() -> str:
    return _language.get()


def locale() -> Locale:
    return _locale(current())


@cache
def _locale(language: str) -> Locale:
    return Locale.parse("en_GB" if language == ENGLISH else language)  # the project's English is British


def names() -> dict[str, str]:
    """Each language's name for itself."""
    return {code: str(Locale(code).display_name).title() for code in LANGUAGES}


def offered(*tags: str | None) -> str:
    """The first of these tags, such as "it-CH", whose language has a catalogue."""
    codes = (tag.replace("_", "-").partition("-")[0].lower() for tag in tags if tag)
    return next((code for code in codes if code in LANGUAGES), ENGLISH)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def in_this_language(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a function that is called later, or in another thread."""
    return speaking(current())(function)
