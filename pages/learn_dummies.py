from pages.shell import controls, state
from pages.shell.draw import show
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.display.names import choices_of
from core.lessons.options import DummiesOptions
from core.lessons.views import dummies as views

heading(model_line=False)
options = DummiesOptions(state.settings())
lesson = Lesson(options, "fit")

with lesson.controls:
    source = lesson.source(options)
    factors = state.workspace().fit(views.factors, source)
    offered = choices_of(state.workspace().fit.subject, factors) if source.yours else {each: each for each in factors}
    factor = controls.select(options.factor(offered)) if len(factors) > 1 else next(iter(factors), "")
    lines = controls.switch(options.lines, width="stretch")
    reference = ""
    if factor:
        reference = controls.select(options.reference(factors[factor]), disabled=lines == "one")
    lesson.footer(random=False)
with lesson.picture:
    show(views.groups, source, factor, lines, reference)
lesson.say(views.INSTRUCTION, views.POINT)
