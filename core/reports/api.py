"""`report`: a fit's write-up, saved to a file."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from ..analyses.brief import Brief
from ..errors import HatmatrixError
from ..model.fit import Fit
from ..project.dataset import Memo
from ..text import alternatives


def report(
    fit: Fit,
    path: str | PathLike[str],
    sections: Iterable[str] | None = None,
    *,
    title: str = "",
    author: str = "",
    brief: Brief | None = None,
) -> Path:
    """Write up a fit as .html or .docx, or save the write-up's tables as .xlsx or .tex. Gives the path.

    `sections` are names such as "fit" and "diagnostics", or "all"; docs/reports.md lists them. A `brief` adds
    what a project knows: the data's file, the pages' settings and saved models.
    """
    # Altair loads with these, and most programs that fit a model never need it.
    from . import sections as view
    from .document import document
    from .files import WRITERS

    if not isinstance(fit, Fit) or not isinstance(path, str | PathLike):
        raise HatmatrixError('Give a fit and then a path, as in report(lm("y ~ x", data), "report.html").')
    target = Path(path).expanduser()
    if target.suffix.lower() not in WRITERS:
        raise HatmatrixError(f'"{target.name}" names no kind of report. End the name in {alternatives(WRITERS)}.')
    if not target.parent.is_dir():
        raise HatmatrixError(f'There is no folder "{target.parent}". Make it, or choose another path.')
    brief = brief or Brief()
    written = view.written(Memo(fit), view.named(sections, brief), brief)
    content = WRITERS[target.suffix.lower()](document(title or view.usual_title(fit), written, author))
    try:
        target.write_bytes(content)
    except OSError as error:
        raise HatmatrixError(f'"{target}" cannot be written: {error.strerror}.') from None
    return target
