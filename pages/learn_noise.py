from pages.shell import old_controls as controls
from pages.shell.draw import show_alone
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.lessons.views import noise as views

heading(model_line=False)
lesson = Lesson("noise", "stepwise")

with lesson.controls:
    candidates = controls.slider("noise.candidates", "Candidate predictors", 1, 40, views.CANDIDATES)
    rows = controls.slider("noise.rows", "Rows", 10, 200, views.ROWS, step=5)
    criterion = controls.switch("noise.criterion", "Criterion", views.CRITERIA, width="stretch")
    seed = lesson.footer()
with lesson.picture:
    show_alone(views.search, rows, candidates, criterion, seed)
lesson.say(views.INSTRUCTION, views.POINT)
