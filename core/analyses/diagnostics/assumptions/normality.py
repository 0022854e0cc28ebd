"""The errors are normal."""

from ....display.blocks import Finding
from ....model.fit import Fit
from ....text import later, numbers, sentences, tr
from .. import checks
from ..views import residual_plots
from .record import Assumption, Judgement, Test, not_failed
from .transforms import transforms

_LARGE_SKEWNESS, _LARGE_KURTOSIS = 0.5, 1.0
_ROWS_FOR_LIMIT = 100  # from here on, the central limit theorem protects the tests


def _judge(fit: Fit) -> Judgement:
    shape = checks.shape(fit)
    name, (_, p) = ("shapiro", shape.shapiro)
    if fit.nobs > checks.MOST_FOR_SHAPIRO:
        name, (_, p) = ("jarque_bera", shape.jarque_bera)
    large = abs(shape.skewness) >= _LARGE_SKEWNESS or abs(shape.kurtosis) >= _LARGE_KURTOSIS
    return Judgement(name, p, shape.skewness, large)


def _verdict(fit: Fit, judgement: Judgement) -> Finding:
    if not judgement.failed:
        return not_failed(judgement)
    shape = checks.shape(fit)
    if shape.skewness >= _LARGE_SKEWNESS:
        text = tr("The residuals are skewed to the right.")
    elif shape.skewness <= -_LARGE_SKEWNESS:
        text = tr("The residuals are skewed to the left.")
    else:
        text = tr("The residuals have heavy tails.") if shape.kurtosis > 0 else tr("The residuals are not normal.")
    return Finding(text, "caution" if fit.nobs >= _ROWS_FOR_LIMIT else "bad")


def _size(fit: Fit, judgement: Judgement) -> str:
    eased = judgement.failed and fit.nobs >= _ROWS_FOR_LIMIT
    return sentences(
        tr("With this many rows, prediction intervals suffer more than tests.") if eased else None,
        tr(
            "Skewness is {skewness} and excess kurtosis {kurtosis}, against 0 for a normal.",
            skewness=numbers.fixed(judgement.size, ",.2f"),
            kurtosis=numbers.fixed(checks.shape(fit).kurtosis, ",.2f"),
        ),
    )


ASSUMPTION = Assumption(
    later("Normality"),
    later("normality"),
    _judge,
    _verdict,
    _size,
    lambda fit, judgement, height: residual_plots.qq(fit, height),
    lambda fit, judgement: transforms(fit),
    {
        "shapiro": Test(later("Shapiro-Wilk"), "W", later("any other shape")),
        "jarque_bera": Test(later("Jarque-Bera"), "χ²", later("skewness or kurtosis")),
    },
    needs_even_spread=True,
    yes_no=lambda fit: Finding(tr("This does not apply to a yes/no response.")),
)
