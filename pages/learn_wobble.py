from pages.shell import state
from pages.shell.draw import draw, show_alone
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.display.blocks import Note
from core.lessons.options import WobbleOptions
from core.lessons.views import wobble as views

heading(model_line=False)
options = WobbleOptions(state.settings())
lesson = Lesson(options, "collinearity")

with lesson.controls:
    correlation = lesson.correlation(options.correlation)
    seed = lesson.footer()
    draw([Note(str(views.KEY))])
with lesson.picture:
    show_alone(views.wobble, correlation, seed)
lesson.say(views.INSTRUCTION, views.POINT)
