from pages.shell.draw import draw, show_alone
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.display.blocks import Note
from core.lessons.views import wobble as views

heading(model_line=False)
lesson = Lesson("wobble", "collinearity")

with lesson.controls:
    correlation = lesson.correlation("Correlation of x1 and x2", 0.2)
    seed = lesson.footer()
    draw([Note(views.KEY)])
with lesson.picture:
    show_alone(views.wobble, correlation, seed)
lesson.say(views.INSTRUCTION, views.POINT)
