from pages.shell import controls, state
from pages.shell.draw import show_alone
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.lessons.options import HoldingOptions
from core.lessons.views import holding as views

heading(model_line=False)
options = HoldingOptions(state.settings())
lesson = Lesson(options, "diagnostics")

with lesson.controls:
    step = lesson.listed(options.step)
    correlation = controls.slider(options.correlation, step=0.05)
    seed = lesson.footer()
with lesson.picture:
    show_alone(views.lurking, step, correlation, seed)
lesson.say(views.INSTRUCTION, views.POINTS[step])
