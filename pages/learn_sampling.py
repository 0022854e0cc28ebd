from pages.shell import controls, state
from pages.shell.draw import show, show_alone
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.lessons.options import SamplingOptions
from core.lessons.views import sampling as views

heading(model_line=False)
options = SamplingOptions(state.settings())
lesson = Lesson(options, "fit")

with lesson.controls:
    source = lesson.source(options)
    count = controls.switch(options.count, width="stretch")
    fitted = source.yours and not state.workspace().problem
    n = controls.slider(options.rows(state.workspace().fit.subject.nobs) if fitted else options.rows())
    flaw, hc3 = "rows", False
    if not source.yours:
        flaw = controls.select(options.flaw, label_visibility="collapsed")
        hc3 = controls.toggle(options.hc3)
    seed = lesson.footer()
with lesson.picture:
    if source.yours:
        show(views.from_data, source.predictor, count, n, seed)
    else:
        show_alone(views.from_model, count, n, flaw, hc3, seed)
lesson.say(views.INSTRUCTION, views.POINTS[flaw])
