"""Edit figure, judged by what is drawn."""

import io
import math
import re
import xml.etree.ElementTree as ET
from dataclasses import replace

import docx
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import core as hm
from core.analyses.brief import Brief
from core.analyses.effects.views import plot
from core.analyses.paper import part
from core.display import charts
from core.display.blocks import Figure
from core.display.editing import edited, options_of
from core.display.figure_edits import UNEDITED, AxisEdits, Edits
from core.display.layers import Layer, channel
from core.project.dataset import Memo
from core.reports import files, sections
from core.reports.document import document
from core.reports.writers import pictures
from core.text import language

FIT = hm.lm("body_mass_g ~ flipper_length_mm * species", hm.example("penguins"))
EFFECT = next(each for each in part(plot.effect(FIT, "flipper_length_mm", "species")) if isinstance(each, Figure))
COLUMN = Edits("Heavier penguins have longer flippers, in each of the three species", width=85, height=60)
SVG = "{http://www.w3.org/2000/svg}"


def dots(x, y, line=False):
    frame = pd.DataFrame({"row": range(len(x)), "x": x, "y": y})
    chart = charts.points(frame, "across", "up")
    if line:
        chart = [chart, Layer("line").mark("line").encode(charts.x("across"), charts.y("up"))]
    return charts.figure(chart, "", points=frame, line=frame.iloc[[0, -1]])


def drawn(figure, edits):
    return ET.fromstring(pictures.svg(replace(figure, edits=edits)))


def across(root):
    group = next(each for each in root.iter() if "mark-symbol role-mark" in each.get("class", ""))
    return np.array([float(re.search(r"\(([^,]+)", dot.get("transform"))[1]) for dot in group])


def test_85_by_60_mm_as_svg_has_that_size_and_text_of_8_points():
    root = drawn(EFFECT, COLUMN)
    assert (root.get("width"), root.get("height")) == ("85mm", "60mm")
    _, _, width, height = map(float, root.get("viewBox").split())
    assert width / height == pytest.approx(85 / 60, rel=0.01)
    points = [float(text.get("font-size")[:-2]) * 85 / width * 72 / 25.4 for text in root.iter(f"{SVG}text")]
    assert len(points) > 8 and min(points) >= 8


def test_85_by_60_mm_as_png_has_that_size_and_nothing_cut_off():
    image = Image.open(io.BytesIO(pictures.png(replace(EFFECT, edits=COLUMN))))
    assert image.info["dpi"] == pytest.approx((600, 600), abs=0.1)
    assert np.array(image.size) * 25.4 / 600 == pytest.approx([85, 60], abs=0.1)
    pixels = np.asarray(image.convert("L"))
    assert pixels.min() < 60 and min(pixels[[4, -4], 4:-4].min(), pixels[4:-4, [4, -4]].min()) == 255


def test_85_by_60_mm_as_pdf_has_that_size_and_its_text_in_a_font():
    content = pictures.pdf(replace(EFFECT, edits=COLUMN))
    box = np.array(re.search(rb"/MediaBox \[([^]]+)]", content)[1].split(), float)
    assert box * 25.4 / 72 == pytest.approx([0, 0, 85, 60], abs=0.01) and b"/FontFile" in content


def test_limits_are_the_ends_of_the_axis():
    figure = dots([2.0, 4.0, 10.0, 50.0], [1, 2, 3, 4])
    edits = Edits(x=AxisEdits(low=2, high=10))
    at = across(drawn(figure, edits))
    assert at[0] == 0 and at[1] / at[2] == pytest.approx(0.25)
    assert edited(figure, edits).remarks == ("1 dot is outside the limits.",)


def test_a_log_axis_spaces_powers_evenly_and_bends_a_straight_line():
    figure, edits = dots([1.0, 10, 100, 1000], [2.0, 20, 200, 2000], line=True), Edits(x=AxisEdits(log=True))
    steps = np.diff(across(drawn(figure, edits)))
    assert steps == pytest.approx(steps[0])
    line = edited(figure, edits).figure.data["line"]
    assert np.diff(np.log(line["x"])).max() < 0.11 and np.allclose(line["y"], 2 * line["x"])


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        (Edits(x=AxisEdits(log=True)), "cannot show zero"),
        (Edits(y=AxisEdits(low=0, log=True)), "cannot show zero"),
        (Edits(x=AxisEdits(low=5, high=5)), "start below its end"),
        (Edits(x=AxisEdits(low=11)), "hide all"),
        (Edits(x=AxisEdits(low=2, high=9)), "hide all"),
        (Edits(x=AxisEdits(low=5), y=AxisEdits(high=2.5)), "hide all"),
    ],
)
def test_what_cannot_be_drawn_is_left_out_with_the_reason(edits, reason):
    figure = dots([0.0, 1, 10], [1, 2, 3])
    found = edited(figure, edits)
    assert reason in found.objections[0] and found.figure.spec == figure.spec


def test_a_start_above_zero_is_the_way_out_for_a_log_axis():
    figure, edits = dots([-1.0, 1, 10], [1, 2, 3]), Edits(x=AxisEdits(low=0.1, high=10, log=True))
    at = across(drawn(figure, edits))
    assert at[0] < 0 and at[2] == pytest.approx(2 * at[1]) and not edited(figure, edits).objections


@pytest.mark.parametrize("text", ['<b>"a"</b> & \\', "constructor", "'+datum.x+'"])
def test_titles_stay_text(text):
    root = drawn(EFFECT, Edits(text, AxisEdits(text), AxisEdits(text)))
    assert ["".join(each.itertext()).strip() for each in root.iter(f"{SVG}text")].count(text) == 3


def test_every_figure_of_a_report_takes_every_edit():
    fit = hm.lm("taste ~ H2S + Lactic", hm.example("cheddar"))
    figures = document("", sections.written(Memo(fit), sections.named(None, Brief()), Brief())).figures
    assert len(figures) > 6
    for figure in figures:
        axis = AxisEdits("Mine", low=0.5, log=True)
        text = pictures.svg(replace(figure, edits=replace(COLUMN, x=axis, y=axis, grey=True)))
        colours = set(re.findall(r'(?:fill|stroke)="#(..)(..)(..)"', text))
        assert "Mine" in text and "NaN" not in text and all(r == g == b for r, g, b in colours), figure.description


def test_groups_in_greyscale_differ_by_their_dashes():
    assert len(set(re.findall('stroke-dasharray="[^"]+"', pictures.svg(replace(EFFECT, edits=Edits(grey=True)))))) == 3


def test_the_report_uses_the_title_and_the_size():
    memo = Memo(FIT)
    figure = document("", sections.written(memo, ["fit"], Brief())).figures[0]
    plain = next(each for each in sections.section(FIT, "fit", Brief()) if isinstance(each, Figure))
    options = options_of(plain, "body_mass_g", ())
    width, height = options.size
    brief = Brief(figures=((options.title().key, "Mine"), (width.key, 85), (height.key, 60)))
    file = docx.Document(io.BytesIO(files.WRITERS[".docx"](document("", sections.written(memo, ["fit"], brief)))))
    picture = file.inline_shapes[0]
    assert (picture.width.mm, picture.height.mm) == pytest.approx((85, 60), abs=0.1)
    assert "Figure 1. Mine" in [each.text for each in file.paragraphs] and "Mine" not in figure.description
    assert options_of(plain, "log(body_mass_g)", brief.figures).edits == UNEDITED


def test_a_figure_has_its_own_id_and_the_same_in_every_language():
    fit, keys = hm.lm("taste ~ H2S + Lactic", hm.example("cheddar")), ["scatter", "fit", "effects", "diagnostics"]
    subjects = []
    for code in "en", "pl":
        with language.speaking(code):
            subjects.append([each.subject for each in document("", sections.written(Memo(fit), keys, Brief())).figures])
    assert subjects[0] == subjects[1] and all(subjects[0]) and len(set(subjects[0])) == len(subjects[0])
    assert ("effect", "H2S") in subjects[0]


def test_limits_on_an_axis_of_dates():
    frame = pd.DataFrame({"row": [1, 2], "x": pd.to_datetime(["1970-01-03", "1970-01-06"]), "y": [1, 2]})
    figure = charts.figure(charts.points(frame, "", "", x=channel("x", "x:T", scale={"type": "utc"})), "", points=frame)
    at = across(drawn(figure, Edits(x=AxisEdits(low=86_400_000, high=5 * 86_400_000))))
    assert at[0] / at[1] == pytest.approx(0.25)


def test_stored_values_that_make_no_sense_are_ignored():
    key = options_of(EFFECT, "y", ()).grey.key.removesuffix("grey")
    odd = {"width": 10**6, "height": "tall", "xlow": math.nan, "title": 3, "ylog": "yes"}
    assert options_of(EFFECT, "y", tuple((key + name, value) for name, value in odd.items())).edits == UNEDITED
