from pages.shell import old_controls as controls
from pages.shell.draw import show_alone
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.lessons.views import shadows as views

heading(model_line=False)
lesson = Lesson("shadows", "scatter")

with lesson.controls:
    view = controls.switch("shadows.view", "View", views.VIEWS, width="stretch")
    model = controls.switch("shadows.model", "Predictors in the plane", views.MODELS, width="stretch")
    correlation = lesson.correlation("Correlation of X1 and X2", views.CORRELATION)
    noise = controls.slider("shadows.noise", "Noise SD", 0.0, 1.0, views.NOISE, step=0.05)
    seed = lesson.footer()
with lesson.picture:
    show_alone(views.shadows, correlation, noise, model, view, seed)
lesson.say(views.INSTRUCTION, views.POINT)
