import threading

import pytest

from core.reports.writers.converter import Converter

SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"><title>é\n</title></svg>'


def test_the_process_ends_when_idle_and_starts_again():
    convert = Converter(0.01)
    picture = convert("svg_to_png", SQUARE)
    convert._timer.join()
    assert picture.startswith(b"\x89PNG") and convert._process is None
    assert convert("svg_to_png", SQUARE) == picture


def test_it_outlasts_a_bad_picture_and_a_lost_process():
    convert = Converter(5)
    with pytest.raises(ValueError, match="Vega-Lite"):
        convert("vegalite_to_svg", "{}")
    convert._process.kill()
    convert._process.communicate()
    assert convert("svg_to_pdf", SQUARE).startswith(b"%PDF")


@pytest.mark.parametrize("idle_seconds", [0, 5])
def test_it_starts_ahead_of_need_only_where_it_may_stay(idle_seconds):
    convert, before = Converter(idle_seconds), set(threading.enumerate())
    convert.warm_up("svg_to_png", SQUARE)
    started = [each for each in set(threading.enumerate()) - before if not isinstance(each, threading.Timer)]
    for thread in started:
        thread.join()
    assert bool(started) == bool(convert._process) == bool(idle_seconds)


def test_a_process_that_dies_at_its_work_gives_an_error_and_is_replaced():
    convert = Converter(5)
    with pytest.raises(ValueError):
        convert("no_such_function", SQUARE)
    assert convert("svg_to_pdf", SQUARE).startswith(b"%PDF")


def test_a_small_host_keeps_the_process_for_one_job_and_no_longer():
    convert = Converter(0)

    @convert.in_use()
    def job():
        convert("svg_to_png", SQUARE)
        first = convert._process
        convert("svg_to_png", SQUARE)
        assert convert._process is first and first.poll() is None
        return first

    for _ in range(2):
        assert job().poll() is not None and convert._process is None
