from core.views import learn_matrices as views
from core.views.blocks import Heading
from pages.shell import controls
from pages.shell.draw import draw, show, show_alone
from pages.shell.frame import enter
from pages.shell.lesson import Lesson

enter()
lesson = Lesson("matrices", "fit")

with lesson.controls:
    step = lesson.switch("step", "Step", {name: str(k + 1) for k, name in enumerate(views.STEPS)})
    draw([Heading(views.STEPS[step])])
    scaling = "raw"
    if step in views.SCALED_STEPS:
        scaling = lesson.listed("scaling", "Columns", views.SCALINGS)
    elif step == "projection":
        y = tuple(controls.slider(f"matrices.y{k}", f"y{k}", -3.0, 3.0, v, step=0.1) for k, v in views.START.items())
    lesson.footer(random=False)
with lesson.picture:
    if step == "projection":
        show_alone(views.projection, y)
    else:
        show(views.step, step, scaling)
lesson.say(views.PROJECTION_INSTRUCTION if step == "projection" else views.INSTRUCTION, views.POINTS[step])
