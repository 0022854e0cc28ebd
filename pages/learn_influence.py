from pages.shell.draw import show
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.lessons.views import influence as views

heading(model_line=False)
lesson = Lesson("influence", "diagnostics")

with lesson.controls:
    source = lesson.source(views.SOURCES)
    place = lesson.listed("place", "Put the added point", views.PLACES, "influence")
    seed = lesson.footer(random=not source.yours)
with lesson.picture:
    show(views.your_point, source, place, seed)
lesson.say(views.INSTRUCTION, views.POINT)
