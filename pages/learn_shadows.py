from pages.shell import controls, state
from pages.shell.draw import show_alone
from pages.shell.frame import heading
from pages.shell.lesson import Lesson

from core.lessons.options import ShadowsOptions
from core.lessons.views import shadows as views

heading(model_line=False)
options = ShadowsOptions(state.settings())
lesson = Lesson(options, "scatter")

with lesson.controls:
    others = options.model, options.correlation, options.noise, options.seed  # they leave the picture turned
    view = lesson.presets(options.view, [each.key for each in others], width="stretch")
    model = controls.switch(options.model, width="stretch")
    correlation = lesson.correlation(options.correlation)
    noise = controls.slider(options.noise, step=0.05)
    seed = lesson.footer()
with lesson.picture:
    show_alone(views.shadows, correlation, noise, model, view, seed)
lesson.say(views.INSTRUCTION, views.POINT)
