"""The report's section on robustness, from the views and the options of the page."""

from collections.abc import Iterator

from ...display.blocks import Block
from ...model.fit import Fit
from ...text import later
from ..brief import Brief, Section, on_request
from ..fit.views import resampled
from ..paper import part
from . import views as robustness
from .robustness import expected_seconds, refits


def survival(fit: Fit, brief: Brief) -> Iterator[Block]:
    name = brief.one_of("robustness.coefficient", resampled.coefficients(fit))
    yield from part(robustness.survival(fit, refits(fit), name), f"Each check of {name}")


SECTION = Section(
    "robustness",
    later("Robustness"),
    survival,
    usual=on_request,
    used=lambda fit, brief: brief.touched("robustness.coefficient"),
    seconds=lambda fit, brief: expected_seconds(fit),
)
