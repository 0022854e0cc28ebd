"""The marks and conjunctions are those of the Unicode CLDR's charts."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from core.text import alternatives, language, later, later_n, listing, numbers, tr, trn
from core.text.language import speaking


@pytest.mark.parametrize(
    ("code", "number", "percent", "listed"),
    [
        ("en", "−12,345.68", "12.5%", "a, b and c"),
        ("it", "−12.345,68", "12,5%", "a, b e c"),
        ("es", "−12.345,68", "12,5\xa0%", "a, b y c"),
        ("pl", "−12\xa0345,68", "12,5%", "a, b i c"),
        ("hr", "−12.345,68", "12,5\xa0%", "a, b i c"),
    ],
)
def test_numbers_and_lists_follow_the_language(code, number, percent, listed):
    with speaking(code):
        assert (numbers.fixed(-12345.678, ",.2f"), numbers.percent(0.125), listing("abc")) == (number, percent, listed)


def test_zeros_are_cut_after_the_decimal_mark_alone():
    with speaking("it"):
        assert [numbers.short(value) for value in (1000, 1.5, 20.0)] == ["1.000", "1,5", "20"]
        assert numbers.observed([2020.0, 2020.5]) == ["2020", "2020,5"]
        assert numbers.p_phrase(1e-9) == "p < 0,001"


def test_a_place_takes_text_as_it_is():
    assert tr("{a} + {b}", a="{b}", b="%s") == "{b} + %s"
    assert listing(["{0}", "{1}", "{2}"]) == "{0}, {1} and {2}"
    assert alternatives(["{x}", "y"]) == "{x} or y"
    assert [trn("{n} cat", "{n} cats", n) for n in (1, 1000)] == ["1 cat", "1,000 cats"]


def test_a_kept_message_is_written_when_it_is_read():
    message, counted = later("{size}: {names}", size=1234.5, names=("a", "b")), later_n("{n} x", "{n} xs", 2000)
    with speaking("it"):
        assert (str(message), str(counted)) == ("1.234,5: a e b", "2.000 xs")
    assert str(message) == "1,234.5: a and b"


def test_a_language_stays_in_its_thread_unless_it_is_passed_on():
    with speaking("it"), ThreadPoolExecutor(1) as pool:
        assert pool.submit(language.current).result() == "en"
        assert pool.submit(language.in_this_language(language.current)).result() == "it"


def test_a_list_of_21_is_plural_in_croatian_though_the_count_21_is_singular():
    listed = "In {name}, row {rows} was corrected.", "In {name}, rows {rows} were corrected."
    with speaking("hr"):
        assert [trn("{n} row", "{n} rows", n) for n in (21, 22, 25)] == ["21 redak", "22 retka", "25 redaka"]
        one, two, many = (trn(*listed, n, name="x", rows="…") for n in (1, 2, 21))
    assert one != two == many
