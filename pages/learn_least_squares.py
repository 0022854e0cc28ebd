from pages.shell import controls, state
from pages.shell.draw import show
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.lessons.options import LeastSquaresOptions
from core.lessons.views import least_squares as views

heading(model_line=False)
options = LeastSquaresOptions(state.settings())
lesson = Lesson(options, "fit")

with lesson.controls:
    view = lesson.switch(options.view)
    source = lesson.source(options)
    own = not source.yours
    correlation = controls.slider(options.correlation, step=0.05) if own else 0.0
    best = view == "line" and controls.toggle(options.best)
    seed = lesson.footer(random=own)
with lesson.picture:
    if view == "line":
        show(views.your_line, source, correlation, seed, best)
    else:
        show(views.parts, source, correlation, seed)
lesson.say(*views.WORDS[view])
