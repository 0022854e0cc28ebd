from pages.shell import controls, state
from pages.shell.draw import show
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.lessons.options import CovarianceOptions
from core.lessons.views import covariance as views

heading(model_line=False)
options = CovarianceOptions(state.settings())
lesson = Lesson(options, "summary")

with lesson.controls:
    view = lesson.switch(options.view)
    source = lesson.source(options)
    cloud = source.name == "cloud"
    correlation = controls.slider(options.correlation, step=0.05) if cloud else 0.0
    seed = lesson.footer(random=cloud)
dragged = lesson.dragged(options.view.key)
with lesson.picture:
    if view == "rectangles":
        show(views.rectangles, source, correlation, seed)
    else:
        show(views.worksheet, source, correlation, seed, tuple(map(tuple, dragged["points"])) if dragged else ())
lesson.say(views.INSTRUCTIONS[view], views.point(source, view, bool(dragged)))
