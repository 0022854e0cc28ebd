from pages.shell import state
from pages.shell.draw import show
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.lessons.options import InfluenceOptions
from core.lessons.views import influence as views

heading(model_line=False)
options = InfluenceOptions(state.settings())
lesson = Lesson(options, "diagnostics")

with lesson.controls:
    source = lesson.source(options)
    place = lesson.listed(options.place, lesson.presets)
    seed = lesson.footer(random=not source.yours)
with lesson.picture:
    show(views.your_point, source, place, seed)
lesson.say(views.INSTRUCTION, views.POINT)
