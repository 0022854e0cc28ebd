"""Each error is independent of the one before it."""

from collections.abc import Iterator

from ....display.blocks import Finding
from ....model.fit import Fit
from ....model.spec import Inference
from ....text import later, numbers, tr
from .. import serial
from ..views import residual_plots
from .record import Assumption, Judgement, Remedy, Test, not_failed

_LARGE_CORRELATION, _SERIOUS_CORRELATION = 0.1, 0.3


def _judge(fit: Fit) -> Judgement:
    p, r = serial.durbin_watson(fit)[1], serial.autocorrelation(fit)
    return Judgement("durbin_watson", 2 * min(p, 1 - p), r, abs(r) >= _LARGE_CORRELATION, two_sided=True)


def _verdict(fit: Fit, judgement: Judgement) -> Finding:
    if not judgement.failed:
        return not_failed(judgement)
    if fit.inference.cov_type == "HAC":
        return Finding(tr("Neighbouring rows are correlated, but Newey-West allows for it."))
    serious = abs(judgement.size) >= _SERIOUS_CORRELATION
    return Finding(tr("Neighbouring rows are correlated."), "bad" if serious else "caution")


def _size(fit: Fit, judgement: Judgement) -> str:
    return tr("Each residual has a correlation of {r} with the one before.", r=numbers.fixed(judgement.size, ".2f"))


def _remedies(fit: Fit, judgement: Judgement) -> Iterator[Remedy]:
    yield Remedy(tr("Use Newey-West errors"), fit.model, Inference("HAC", level=fit.inference.level))


ASSUMPTION = Assumption(
    later("Independence"),
    later("independence"),
    _judge,
    _verdict,
    _size,
    lambda fit, judgement, height: residual_plots.against_order(fit, height),
    _remedies,
    {
        "durbin_watson": Test(later("Durbin-Watson"), "d", later("positive serial correlation")),
        "breusch_godfrey": Test(later("Breusch-Godfrey"), "χ²", later("serial correlation at lag 1")),
    },
    needs_order=True,
)
