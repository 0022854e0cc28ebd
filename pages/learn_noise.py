from pages.shell import controls, state
from pages.shell.draw import show_alone
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.lessons.options import NoiseOptions
from core.lessons.views import noise as views

heading(model_line=False)
options = NoiseOptions(state.settings())
lesson = Lesson(options, "stepwise")

with lesson.controls:
    candidates = controls.slider(options.candidates)
    rows = controls.slider(options.rows, step=5)
    criterion = controls.switch(options.criterion, width="stretch")
    seed = lesson.footer()
with lesson.picture:
    show_alone(views.search, rows, candidates, criterion, seed)
lesson.say(views.INSTRUCTION, views.POINT)
