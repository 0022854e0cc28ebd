from pages.shell import old_controls as controls
from pages.shell.draw import draw, show, show_alone
from pages.shell.frame import enter
from pages.shell.lesson import Lesson

from core.display.blocks import Heading
from core.lessons.views import matrices as views
from core.lessons.views import projection

enter()
lesson = Lesson("matrices", "fit")

with lesson.controls:
    step = lesson.switch("step", "Step", {name: str(k + 1) for k, name in enumerate(views.STEPS)})
    draw([Heading(views.STEPS[step])])
    scaling = lesson.listed("scaling", "Columns", views.SCALINGS) if step in views.SCALED_STEPS else "raw"
    starts = projection.START if step == "projection" else {}
    y = tuple(controls.slider(f"matrices.{name}", name, -2.0, 2.0, start, step=0.1) for name, start in starts.items())
    lesson.footer(random=False)
with lesson.picture:
    if step == "projection":
        show_alone(projection.projection, y)
    else:
        show(views.step, step, scaling)
lesson.say(projection.INSTRUCTION if step == "projection" else views.INSTRUCTION, views.POINTS[step])
