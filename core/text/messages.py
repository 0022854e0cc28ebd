"""Whole sentences with named places, looked up with gettext.

A place takes text as it is, a number in the reader's notation, and a list or tuple as "a, b and c". A whole number
that is a name, such as a line's or a year, is passed as text, so that it takes no thousands mark.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from itertools import islice
from numbers import Integral, Real

from babel.lists import format_list

from . import language
from .notation import fixed, whole


def tr(message: str, /, **places: object) -> str:
    return _filled(catalogue(language.current()).gettext(message), places)


def trn(singular: str, plural: str, n: int, /, **places: object) -> str:
    """The form that goes with `n`, which fills the place {n}."""
    # Croatian's 21 takes the singular, but a list of 21 things, with no count before it, is plural like any other.
    agreeing = int(n) if "{n}" in plural or n == 1 else 2
    return _filled(catalogue(language.current()).ngettext(singular, plural, agreeing), {"n": int(n), **places})


def trc(context: str, message: str, /, **places: object) -> str:
    """For a word that means two things in English, such as "Mean"."""
    return _filled(catalogue(language.current()).pgettext(context, message), places)


@dataclass(frozen=True)
class Message:
    """Text that outlives a run, as in a constant or a cached result. `str` gives it in the language of the moment."""

    source: str
    places: tuple[tuple[str, object], ...] = ()
    plural: tuple[str, int] | None = None
    context: str | None = None

    def __str__(self) -> str:
        places = dict(self.places)
        if self.context:
            return trc(self.context, self.source, **places)
        return trn(self.source, *self.plural, **places) if self.plural else tr(self.source, **places)


def later(message: str, /, **places: object) -> Message:
    return Message(message, tuple(places.items()))


def later_n(singular: str, plural: str, n: int, /, **places: object) -> Message:
    return Message(singular, tuple(places.items()), (plural, n))


def later_c(context: str, message: str, /, **places: object) -> Message:
    return Message(message, tuple(places.items()), context=context)


def sentences(*each: str | Message | None) -> str:
    """Whole sentences, one after another. Those that are empty are left out."""
    return " ".join(str(sentence) for sentence in each if sentence)


def listing(items: Iterable[object], most: int = 5, total: int | None = None) -> str:
    """'a, b and c', or 'a, b and 12 more'. Give `total` to keep a long iterable from being read."""
    words = [str(item) for item in (items if total is None else islice(items, most))]
    hidden = (len(words) if total is None else total) - most
    if hidden > 0:
        words = [*words[:most], trn("{n} more", "{n} more", hidden)]
    return format_list(words, locale=language.locale())


def alternatives(items: Iterable[object]) -> str:
    """'a, b or c'."""
    return format_list([str(item) for item in items], "or", language.locale())


@cache
def catalogue(code: str) -> NullTranslations:
    """Compiled on first use, so that installing needs no build step and a corrected file needs only a restart."""
    if code == language.ENGLISH or code not in language.LANGUAGES:
        return NullTranslations()
    from babel.messages import mofile, pofile

    compiled = BytesIO()
    with (language.CATALOGUES / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)


def _filled(message: str, places: dict[str, object]) -> str:
    return message.format_map({name: _written(value) for name, value in places.items()}) if places else message


def _written(value: object) -> str:
    match value:
        case Integral():
            return whole(int(value))
        case Real():
            return fixed(float(value), ",.10g")
        case list() | tuple():
            return listing(value)
    return str(value)
