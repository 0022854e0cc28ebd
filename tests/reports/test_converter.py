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
