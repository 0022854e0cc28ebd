"""Each catalogue has every message of the source and no other. `python -m core.text.extract` brings them in step."""

from functools import cache
from gettext import c2py
from string import Formatter

import pytest

from core.text import extract, language

template = cache(extract.template)
pytestmark = pytest.mark.parametrize("code", language.LANGUAGES[1:])


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def places(text):
    return {(name, spec, conversion) for _, name, spec, conversion in Formatter().parse(text) if name is not None}


def keys(catalogue):
    return {(each.context, *forms(each.id)) for each in catalogue if each.id}


def test_no_message_is_missing_or_stale(code):
    catalogue = extract.read(code)
    assert keys(catalogue) ^ keys(template()) == set()
    assert [each.id for each in catalogue if each.id and (each.fuzzy or not all(forms(each.string)))] == []


def test_a_translation_has_the_places_of_its_english(code):
    catalogue, wrong = extract.read(code), []
    # The form for 1 may spell the count out, unless it also serves 21, as Croatian's does.
    only_for_one = c2py(catalogue.plural_expr)(21) != 0
    for message in (each for each in catalogue if each.id):
        english, translations = [places(text) for text in forms(message.id)], forms(message.string)
        assert len(translations) == (catalogue.num_plurals if message.pluralizable else 1), message.id
        for form, text in enumerate(translations):
            if places(text) not in (english if form == 0 and only_for_one else english[-1:]):
                wrong.append(text)
    assert wrong == []
