"""What Predict says of a yes/no response: a probability, and the logistic model's where that is impossible."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ....columns import Array
from ....display import wording
from ....display.blocks import Block, Note, Table
from ....display.names import event_of
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....model.yes_no import impossible
from ....text import numbers, sentences, tr
from ...fit.views.model_fit import interval_headings
from ...fit.views.sentences import modelled
from ...robustness.logistic import probabilities


def logistic_beside(fit: Fit, new: pd.DataFrame) -> tuple[Array, str | None]:
    """The logistic model's probabilities, or blanks and the reason."""
    try:
        return probabilities(fit, new), None
    except HatmatrixError as error:
        return np.full(len(new), np.nan), str(error)


def in_words(fit: Fit, new: pd.DataFrame, row: pd.Series) -> str:
    value = numbers.exact_percent(row["fit"], 4 if abs(abs(row["fit"] - 0.5) - 0.5) < 0.001 else 1)  # not "100%"
    if impossible(row["fit"]):
        (logistic,), reason = logistic_beside(fit, new)
        return sentences(
            tr(
                "The linear model gives {value} for {outcome}, which no probability can be.",
                value=value,
                outcome=event_of(fit),
            ),
            reason or tr("The logistic model gives {value}.", value=numbers.percent(logistic)),
        )
    low, high = (numbers.exact_percent(end, 1) for end in np.clip(row[["lwr", "upr"]].to_numpy(float), 0, 1))
    interval = tr("The {level} interval runs from {low} to {high}.", level=wording.level(fit), low=low, high=high)
    return sentences(
        tr("The predicted probability that {outcome} is {value}.", outcome=event_of(fit), value=value),
        None if np.isnan(row["lwr"]) else interval,
    )


def intervals(fit: Fit, new: pd.DataFrame, row: pd.Series) -> Iterator[Block]:
    rows = {tr("Linear model"): row[["fit", "lwr", "upr"]].tolist()}
    if impossible(row["fit"]) and not np.isnan(logistic := logistic_beside(fit, new)[0][0]):
        rows[tr("Logistic model")] = [logistic, np.nan, np.nan]
    frame = pd.DataFrame(list(rows.values()), list(rows), ["estimate", "lower", "upper"])
    headings = interval_headings(fit) | {"estimate": tr("Predicted")}
    yield Table(frame, modelled(fit), dict.fromkeys(frame, ".3f"), headings=headings)
    if not impossible(row["fit"]) and impossible(frame.iloc[0]).any():
        yield Note(tr("The interval above is cut off at 0% and 100%."))
