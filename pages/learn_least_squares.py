from pages.shell import old_controls as controls
from pages.shell.draw import show
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.lessons.views import least_squares as views

heading(model_line=False)
lesson = Lesson("least_squares", "fit")

with lesson.controls:
    view = lesson.switch("view", "Show", views.VIEWS)
    source = lesson.source(views.SOURCES)
    own = not source.yours
    correlation = controls.slider("least_squares.r", "Correlation", -1.0, 1.0, 0.8, step=0.05) if own else 0.0
    best = view == "line" and controls.toggle("least_squares.best", "Show the best line")
    seed = lesson.footer(random=own)
with lesson.picture:
    if view == "line":
        show(views.your_line, source, correlation, seed, best)
    else:
        show(views.parts, source, correlation, seed)
lesson.say(*views.WORDS[view])
