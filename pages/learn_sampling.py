from pages.shell import old_controls as controls
from pages.shell.draw import show, show_alone
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.lessons.views import sampling as views

heading(model_line=False)
lesson = Lesson("sampling", "fit")

with lesson.controls:
    source = lesson.source(views.SOURCES)
    count = controls.switch("sampling.count", "Samples", views.COUNTS, 1000, width="stretch")
    n = controls.slider("sampling.n", "Rows in each", 2, 200, 20)
    flaw, hc3 = "rows", False
    if not source.yours:
        flaw = controls.select("sampling.flaw", "Assumptions", views.FLAWS, label_visibility="collapsed")
        hc3 = controls.toggle("sampling.hc3", "Robust errors (HC3)")
    seed = lesson.footer()
with lesson.picture:
    if source.yours:
        show(views.from_data, source.predictor, count, n, seed)
    else:
        show_alone(views.from_model, count, n, flaw, hc3, seed)
lesson.say(views.INSTRUCTION, views.POINTS[flaw])
