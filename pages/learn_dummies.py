from pages.shell import old_controls as controls
from pages.shell import state
from pages.shell.draw import show
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.lessons.views import dummies as views

heading(model_line=False)
lesson = Lesson("dummies", "fit")

with lesson.controls:
    source = lesson.source(views.SOURCES)
    factors = state.workspace().fit(views.factors, source)
    factor = controls.select("dummies.factor", "Factor", list(factors)) if len(factors) > 1 else next(iter(factors), "")
    lines = controls.switch("dummies.lines", "Lines", views.LINES, "parallel", width="stretch")
    reference = ""
    if factor:
        reference = controls.select("dummies.reference", "Reference level", factors[factor], disabled=lines == "one")
    lesson.footer(random=False)
with lesson.picture:
    show(views.groups, source, factor, lines, reference)
lesson.say(views.INSTRUCTION, views.POINT)
