from pages.shell import controls, state
from pages.shell.draw import draw, show, show_alone
from pages.shell.frame import enter
from pages.shell.lesson import Lesson

from core.display.blocks import Heading
from core.lessons.options import STEPS, MatricesOptions
from core.lessons.views import matrices as views
from core.lessons.views import projection

enter()
options = MatricesOptions(state.settings())
lesson = Lesson(options, "fit")

with lesson.controls:
    step = lesson.switch(options.step)
    draw([Heading(str(STEPS[step]))])
    scaling = lesson.listed(options.scaling) if step in views.SCALED_STEPS else "raw"
    y = tuple(controls.slider(each, step=0.1) for each in options.responses) if step == "projection" else ()
    lesson.footer(random=False)
with lesson.picture:
    if step == "projection":
        show_alone(projection.projection, y)
    else:
        show(views.step, step, scaling)
lesson.say(projection.INSTRUCTION if step == "projection" else views.INSTRUCTION, views.POINTS[step])
