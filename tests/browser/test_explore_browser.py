import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

PLOT = "document.querySelector('.hm-scene-plot')"
SCENE = f"{PLOT}._fullLayout.scene._scene"
NAME = "<b>a</b>&amp;%{x}"
# Where a row's dot is in the window, by the matrices that WebGL draws with.
LOCATE = f"""row => {{
    const scene = {SCENE}, trace = {PLOT}.data.find(each => each.customdata?.includes(row))
    const at = trace.customdata.indexOf(row), {{model, view, projection}} = scene.glplot.cameraParams
    const times = (v, m) => [0, 1, 2, 3].map(i => v.reduce((sum, each, j) => sum + each * m[4 * j + i], 0))
    const point = [..."xyz"].map((axis, k) => trace[axis][at] * scene.dataScale[k])
    const [x, y, , w] = [model, view, projection].reduce(times, [...point, 1])
    const box = scene.glplot.canvas.getBoundingClientRect()
    return [box.left + box.width * (1 + x / w) / 2, box.top + box.height * (1 - y / w) / 2]
}}"""


@pytest.fixture
def scatter(visitor, tmp_path):
    """Eight corners of a cube, and row 9 at its centre, inside any ellipsoid."""
    corners = [f"{4 * a + 2 * b + c},{a},{b},p{a}{b}{c}" for a in (0, 1) for b in (0, 1) for c in (0, 3)]
    (tmp_path / "cube.csv").write_text("\n".join([f"y,{NAME},b,who", *corners, "4.4,0.5,0.5,<i>middle</i>"]))
    return visitor.open("scatter").upload(tmp_path / "cube.csv")


def drawn(visitor, meshes):
    visitor.page.wait_for_function(f"{PLOT}?._fullData?.filter(t => t.type == 'mesh3d').length == {meshes}")
    return visitor.settle()


def eye(visitor):
    return visitor.page.evaluate(f"Object.values({SCENE}.getCamera().eye)")


def test_the_scene_turns_keeps_its_camera_and_names_and_selects_a_point(scatter):
    page = drawn(scatter.tab("3D"), 1).page
    start, (x, y) = eye(scatter), page.evaluate(LOCATE, 9)
    page.mouse.move(x, y)
    expect(page.locator(".hm-scene .hovertext")).to_contain_text("Row 9")
    page.mouse.down()
    page.mouse.move(x + 60, y + 10, steps=4)
    page.mouse.up()
    turned = eye(scatter.settle())
    assert not np.allclose(turned, start, atol=0.1)
    expect(scatter.widget("selection")).to_have_count(0)  # a drag from a point is no click

    drawn(scatter.click("Confidence surfaces").click("Data ellipsoid"), 4)
    np.testing.assert_allclose(eye(scatter), turned, atol=1e-3)
    drawn(scatter.tab("Scatter matrix").tab("3D"), 4)
    np.testing.assert_allclose(eye(scatter), turned, atol=1e-3)

    page.mouse.move(*page.evaluate(LOCATE, 9), steps=2)
    expect(page.locator(".hm-scene .hovertext")).to_contain_text("Row 9")
    shown = page.locator(".hm-scene .hovertext").text_content().replace("\u2060", "")
    assert "Row 9: <i>middle</i>" in shown and f"{NAME}: 0.5" in shown
    page.mouse.down()
    page.mouse.up()
    scatter.sees("Selected: <i>middle</i> (row 9)")
    page.wait_for_function(f"{PLOT}.data.at(-1).name == 'selected' && {PLOT}.data.at(-1).z[0] == 4.4")

    page.get_by_role("button", name="y × b", exact=True).click()
    expect(page.get_by_role("button", name="y × b", exact=True)).to_have_attribute("aria-pressed", "true")
    scatter.settle()
    # Rows 1 and 5 differ in the other predictor, which now points at the eye, and in y.
    assert page.evaluate(LOCATE, 1)[0] == pytest.approx(page.evaluate(LOCATE, 5)[0], abs=0.5)

    files = {}
    for label in ("↓ Mesh", "↓ Picture"):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        files[download.value.suggested_filename] = download.value.path().read_bytes()
    assert files["scene.ply"].startswith(b"ply")
    pixels = np.array(Image.open(io.BytesIO(files["scene.png"])).convert("RGB"), dtype=int)
    assert (pixels[..., 0] > pixels[..., 1] + 60).sum() > 100  # the orange plane and the lit point


def test_a_click_on_a_2d_point_selects_it(scatter):
    page = scatter.page
    dot = page.locator(".mark-symbol.role-mark path").nth(8)
    dot.hover(force=True)
    expect(page.locator("#vg-tooltip-element")).to_contain_text("<i>middle</i>")
    dot.click(force=True)
    scatter.sees("Selected: <i>middle</i> (row 9)")
    expect(page.locator(".mark-symbol.role-mark path[stroke='#d6407f']")).to_have_count(1)
    scatter.tab("Scatter matrix")
    expect(page.locator(".mark-symbol.role-mark path[stroke='#d6407f']")).to_have_count(3)


def test_a_day_lies_on_its_tick_in_any_time_zone(visitor, tmp_path):
    (tmp_path / "days.csv").write_text("day,y\n" + "\n".join(f"2024-03-0{day},{day % 3}" for day in range(2, 7)))
    page = visitor.open("scatter").upload(tmp_path / "days.csv").page
    marks = page.locator(".role-axis-label text", has_text="4 Mar"), page.locator(".mark-symbol.role-mark path").nth(2)
    tick, dot = (box["x"] + box["width"] / 2 for box in (each.bounding_box() for each in marks))
    assert dot == pytest.approx(tick, abs=2)
