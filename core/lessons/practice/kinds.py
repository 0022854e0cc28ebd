"""The kinds of question, and a student's own set of them."""

import hashlib
from collections.abc import Callable, Iterable

import numpy as np

from ...model.fit import Fit
from ...model.remembered import remembered
from ...text import Message, later
from . import blanks, by_hand, comparing, inference, reading
from .question import PoorDraw, Question, Unsupported

KINDS: dict[str, tuple[Message, Callable[[Fit, np.random.Generator], Question]]] = {
    "line": (later("Covariance and the line"), by_hand.line),
    "summary": (later("Blanks in a summary"), blanks.summary),
    "anova": (later("Blanks in an ANOVA table"), blanks.anova),
    "interval": (later("Confidence interval"), inference.interval),
    "test": (later("A t test"), inference.t_test),
    "f": (later("F from two models"), comparing.f_test),
    "vif": (later("VIF from R²"), inference.vif),
    "step": (later("The next step by AIC"), comparing.step),
    "prediction": (later("Prediction"), by_hand.prediction),
    "dummy": (later("The coefficient of a dummy"), by_hand.dummy),
    "reading": (later("Reading a coefficient"), reading.coefficient),
    "assumption": (later("Reading a residual plot"), reading.assumption),
}
Variants = Iterable[tuple[str, dict[str, Question]]]  # each student's number, and their questions by kind
FIRST_STUDENT = "1"
_DRAWS = 60


def title(kind: str) -> str:
    return str(KINDS[kind][0])


def question(fit: Fit, kind: str, student: str) -> Question | None:
    """The same for the same student, whichever other kinds are set. None if the model cannot support it."""
    digest = hashlib.sha256(f"{kind}:{''.join(student.casefold().split())}".encode(errors="replace")).digest()
    rng = np.random.default_rng(int.from_bytes(digest, "big"))
    for _ in range(_DRAWS):
        try:
            return KINDS[kind][1](fit, rng)
        except PoorDraw:
            continue
        except Unsupported:
            break
    return None


def questions(fit: Fit, kinds: Iterable[str], student: str) -> dict[str, Question]:
    return {kind: made for kind in kinds if (made := question(fit, kind, student))}


@remembered
def supported(fit: Fit) -> tuple[str, ...]:
    return tuple(questions(fit, KINDS, FIRST_STUDENT))
