from core.options import Record


class Options(Record):
    page = "page"


def stored(value):
    return Options((("page.x", value),))


def test_a_stored_value_that_fits_is_used():
    assert stored("b").one_of("x", "", {"a": "A", "b": "B"}).wording == "B"
    assert stored(("b", "gone", "a")).several("x", "", "abc").value == ("b", "a")
    assert stored(()).several("x", "", "abc", "a").value == ()
    assert stored(3).number("x", "", 1.0, 0.0, 5.0).value == 3.0
    assert stored(False).flag("x", "", True).value is False
    assert stored("b").text("x", "").is_set and not stored("b").text("y", "").is_set


def test_one_that_does_not_gives_way_to_the_default():
    assert stored("gone").one_of("x", "", "abc", "b").value == "b"
    assert stored("gone").one_of("x", "", "abc", "gone too").value == "a"
    assert stored(("gone",)).several("x", "", "abc", "cb", most=1).value == ("c",)
    assert [stored(value).number("x", "", 1, 0, 5).value for value in (6, "2", float("nan"))] == [1, 1, 1]
    assert stored(3).text("x", "", "usual").value == "usual"
