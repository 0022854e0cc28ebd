from pages.shell import old_controls as controls
from pages.shell.draw import show
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.lessons.views import covariance as views

heading(model_line=False)
lesson = Lesson("covariance", "summary")

with lesson.controls:
    view = lesson.switch("view", "Show", views.VIEWS)
    source = lesson.source(views.SOURCES)
    cloud = source.name == "cloud"
    correlation = controls.slider("covariance.r", "Correlation", -1.0, 1.0, 0.6, step=0.05) if cloud else 0.0
    seed = lesson.footer(random=cloud)
with lesson.picture:
    show(views.rectangles if view == "rectangles" else views.worksheet, source, correlation, seed)
lesson.say(views.INSTRUCTIONS[view], views.point(source, view))
