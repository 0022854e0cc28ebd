"""`report`: a fit's write-up, saved to a file."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ..analyses.brief import Brief
from ..display import table_style
from ..errors import HatmatrixError, unknown_choice
from ..model.fit import Fit
from ..project.dataset import Memo
from ..text import alternatives, tr
from ..text.language import ENGLISH, LANGUAGES, speaking


def report(
    fit: Fit,
    path: str | PathLike[str],
    sections: Iterable[str] | None = None,
    *,
    title: str = "",
    author: str = "",
    language: str = ENGLISH,
    style: str | None = None,
    decimals: int | None = None,
    brief: Brief | None = None,
) -> Path:
    """Write up a fit as .html or .docx, or save the write-up's tables as .xlsx or .tex. Gives the path.

    `sections` are names such as "fit" and "diagnostics", or "all"; docs/reports.md lists them. A `brief` adds
    what a project knows: the data's file, the pages' settings and saved models. `language` is a code such as "en".
    The `style` of the tables is "plain", "apa" or "journal", and `decimals` fixes their decimals.

    >>> import tempfile
    >>> from .. import example, lm
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     report(lm("taste ~ H2S", example("cheddar")), f"{folder}/cheddar.tex", ["fit"]).name
    'cheddar.tex'
    """
    # Every view loads with these, and most programs that fit a model need none.
    from .document import document
    from .files import WRITERS
    from .sections import named, usual_title, written

    if not isinstance(fit, Fit) or not isinstance(path, str | PathLike):
        raise HatmatrixError(
            tr("Give a fit and then a path, as in {code}.", code='report(lm("y ~ x", data), "report.html")')
        )
    if language not in LANGUAGES:
        raise unknown_choice("language", language, LANGUAGES)
    target = Path(path).expanduser()
    if target.suffix.lower() not in WRITERS:
        raise HatmatrixError(
            tr(
                '"{name}" names no kind of report. End the name in {endings}.',
                name=target.name,
                endings=alternatives(WRITERS),
            )
        )
    if not target.parent.is_dir():
        raise HatmatrixError(
            tr('There is no folder "{folder}". Make it, or choose another path.', folder=target.parent)
        )
    brief = brief or Brief()
    options = table_style.Options(brief.settings)
    for name, option, value in ("style", options.kind, style), ("decimals", options.decimals, decimals):
        if value is not None:
            if value not in list(option.choices):
                raise unknown_choice(name, value, [str(each) for each in option.choices if each != -1])
            brief = replace(brief, settings=(*brief.settings, (option.key, value)))
    keys = named(sections, brief)
    with speaking(language):
        whole = document(title or usual_title(fit), written(Memo(fit), keys, brief), author)
        content = WRITERS[target.suffix.lower()](whole)
    try:
        target.write_bytes(content)
    except OSError as error:
        raise HatmatrixError(tr('"{path}" cannot be written: {reason}.', path=target, reason=error.strerror)) from None
    return target
