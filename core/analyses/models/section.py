"""The report's section on saved models, from the views and the options of the page."""

from collections.abc import Iterator

from ...display.blocks import Block
from ...errors import HatmatrixError
from ...model.fit import Fit
from ...text import later, tr
from ..brief import Brief, Section
from ..paper import part
from .views import side_by_side


def saved_models(fit: Fit, brief: Brief) -> Iterator[Block]:
    if not brief.saved:
        raise HatmatrixError(tr("No other model was saved to compare this one with."))
    yield from part(side_by_side(fit, brief.saved), tr("The models side by side"))


SECTION = Section("saved", later("Saved models"), saved_models, usual=lambda brief: bool(brief.saved))
