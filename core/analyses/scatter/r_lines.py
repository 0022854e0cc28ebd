"""The Scatter and 3D screen in R."""

from collections.abc import Iterator

from ...formula import syntax
from ..brief import Brief
from ..r_code import Script, literal, tests
from . import small_models
from .options import Options, SceneOptions


def plots(r: Script, brief: Brief) -> Iterator[str]:
    fit, options = r.fit, Options(brief.settings, r.fit)
    if options.across:
        (x, y), layers = options.variables(options.x.value, options.y.value), options.layers
        colour = f", col = factor({r.column(layers.group)})" if layers.group else ""
        labels = f"xlab = {literal(x.label)}, ylab = {literal(y.label)}"
        yield f"with(d, plot({r.value(x)}, {r.value(y)}{colour}, {labels}))"
        yield f'(correlation <- with(d, cor({r.value(x)}, {r.value(y)}, use = "complete.obs")))  # unweighted'
        if layers.whole_model:
            yield "# The app's curve is the whole model's, whose lines are on the Effects page."
        separate = layers.separate and layers.group not in x.columns + y.columns
        line = small_models.line(fit, x, y, layers.degree or 1, layers.group if separate else None)
        yield f"line <- {r.lm(line)}"
        yield tests(r, line, "line")
        if layers.degree == 1 and len(line.terms) == 1:
            yield "abline(line)"
    if (options.matrix.is_set or options.tab.value == "matrix") and len(options.matrix.value) > 1:
        yield f"pairs(~ {' + '.join(f'I({r.value(each)})' for each in options.variables(*options.matrix.value))}, d)"
    if options.tab.value == "3d" and len((scene := SceneOptions(brief.settings, fit)).columns) > 1:
        plane = small_models.pair_model(fit, scene.x.value, scene.y.value)
        yield f"# The response on {' and '.join(r.value(syntax.name(each.value)) for each in (scene.x, scene.y))} alone"
        yield f"plane <- {r.lm(plane)}"
        yield tests(r, plane, "plane")
