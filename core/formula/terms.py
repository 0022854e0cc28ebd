"""R's term algebra: from a parsed formula to its response, terms and intercept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from .. import limits
from ..errors import HatmatrixError, unknown, unknown_column
from ..lazy import cached_property
from ..text import later, tr
from . import syntax
from .functions import sources
from .syntax import Expression

_TOO_MANY = later(
    "The formula expands to over {most} terms. Use fewer predictors or interactions.", most=limits.MODEL_COLUMNS
)


@dataclass(frozen=True)
class Term:
    """A variable, or an interaction of several. Their order matters only to the label."""

    variables: tuple[Expression, ...] = field(compare=False)
    key: frozenset[str]

    @classmethod
    def of(cls, *variables: Expression) -> "Term":
        return cls(tuple(dict.fromkeys(variables)), frozenset(each.code for each in variables))

    @property
    def code(self) -> str:
        return ":".join(each.code for each in self.variables)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for each in self.variables for name in each.columns))

    def is_margin_of(self, other: "Term") -> bool:
        return self.key < other.key


@dataclass(frozen=True)
class Formula:
    response: Expression
    terms: tuple[Term, ...]
    intercept: bool = True

    def __str__(self) -> str:
        return f"{self.response.code} ~ {self.right_side}"

    @property
    def right_side(self) -> str:
        terms = [term.code for term in self.terms]
        return " + ".join(terms if self.intercept else ["0", *terms]) or "1"

    @cached_property
    def variables(self) -> tuple[Expression, ...]:
        return tuple(dict.fromkeys(each for term in self.terms for each in term.variables))

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        """The columns on the right side."""
        return tuple(dict.fromkeys(name for each in self.variables for name in each.columns))

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.response.columns + self.predictors))

    @cached_property
    def first_of(self) -> dict[tuple[str, ...], Expression]:
        """For some columns, the response or the first variable that is made of just those."""
        return {each.columns: each for each in reversed((self.response, *self.variables))}

    @cached_property
    def sources(self) -> tuple[Expression, ...]:
        """The columns, plain or derived, in which a row must have no gap."""
        return tuple(dict.fromkeys(each for variable in (self.response, *self.variables) for each in sources(variable)))

    @cached_property
    def labels(self) -> dict[Term, str]:
        """Terms as shown. Backticks stay only where two would otherwise look the same."""
        plain = {term: ":".join(each.label for each in term.variables) for term in self.terms}
        return plain if len(set(plain.values())) == len(plain) else {term: term.code for term in plain}

    @cached_property
    def joined_columns(self) -> tuple[tuple[str, ...], ...]:
        """The columns of each term that has several, as `a:b` and `I(a / b)` do."""
        return tuple(term.columns for term in self.terms if len(term.columns) > 1)

    @cached_property
    def interactions(self) -> tuple[Term, ...]:
        return tuple(term for term in self.terms if len(term.key) > 1)

    def above(self, term: Term) -> list[Term]:
        """The interactions that contain it."""
        return list(filter(term.is_margin_of, self.interactions))

    def term(self, label: str) -> Term:
        """The term with this label or spelling."""
        for term, shown in self.labels.items():
            if label in (shown, term.code):
                return term
        for term in self.terms:
            if sorted(label.split(":")) == sorted(each.label for each in term.variables):
                return term
        raise unknown(tr('There is no term "{name}".', name=label), label, self.labels.values())

    def with_terms(self, terms: Iterable[Term]) -> "Formula":
        """As in R, main effects come first, then two-way interactions, and so on."""
        return replace(self, terms=tuple(sorted(dict.fromkeys(terms), key=lambda term: len(term.key))))


def parse(text: str, columns: Sequence[str], previous: Formula | None = None) -> Formula:
    """A dot stands for every other column or, given a `previous` formula, for that side of it."""
    left, right = syntax.parse_formula(syntax.columns_first(text, columns))
    if previous:
        left = previous.response if left is None else syntax.with_dot(left, previous.response)
    if left is None or not left.columns:
        raise HatmatrixError(tr("The formula has no response. Name a column before the ~, as in y ~ a + b."))
    if right is None:
        raise HatmatrixError(tr("Nothing follows the ~. Name the predictors, or write 1 for the mean alone."))
    known = set(columns)
    for column in left.columns + right.columns:
        if column not in known:
            raise unknown_column(column, columns)
    if previous:
        algebra = _Algebra(list(previous.terms), previous.intercept)
    else:
        others = [name for name in columns if name not in left.columns] if "." in right.code else []
        algebra = _Algebra([Term.of(syntax.name(name)) for name in others])
    terms = sorted(algebra.expand(right), key=lambda term: len(term.key))
    if len(terms) > limits.MODEL_COLUMNS:
        raise HatmatrixError(str(_TOO_MANY))
    order = algebra.order
    if previous:  # R writes an updated formula out and reads it afresh
        order = {each: k for k, each in enumerate(Formula(left, tuple(terms)).variables)}
    terms = [Term.of(*sorted(term.variables, key=order.__getitem__)) for term in terms]
    if Term.of(left) in terms:
        raise HatmatrixError(
            tr("{name} is the response, so it cannot be a predictor too. Remove one.", name=left.label)
        )
    if not terms and not algebra.intercept:
        raise HatmatrixError(tr("The model has nothing to estimate. Add a predictor or keep the intercept."))
    return Formula(left, tuple(terms), algebra.intercept)


def _to_cross(node: Expression) -> int:
    """How many variables an expression adds rather than subtracts. A dot counts as several."""
    if node.kind in ("name", "call", "dot"):
        return 2 if node.kind == "dot" else 1
    signs = (node.head, *node.operators)
    return sum(_to_cross(part) for sign, part in zip(signs, node.parts, strict=False) if sign != "-")


@dataclass
class _Algebra:
    dot: list[Term]
    dot_intercept: bool = True
    intercept: bool = True
    order: dict[Expression, int] = field(default_factory=dict)  # variables, by first appearance
    made: int = 0  # terms, with repeats: a short formula can ask for millions

    def expand(self, node: Expression, adding: bool = True) -> list[Term]:
        match node.kind:
            case "dot":
                self.intercept &= self.dot_intercept
                return [self._term(*term.variables) for term in self.dot]
            case "number":
                if float(node.head) not in (0, 1):
                    raise HatmatrixError(
                        tr(
                            "The number {number} is not a term. Put arithmetic inside I(), as in I(2 * x), "
                            "and backticks around a column's name, as in `{number}`.",
                            number=node.head,
                        )
                    )
                self.intercept = (float(node.head) == 1) == adding
                return []
            case "group":
                return self.expand(node.parts[0], adding)
            case "signed":
                terms = self.expand(node.parts[0], adding == (node.head == "+"))
                return terms if node.head == "+" else []
            case "power":
                return self._power(node, adding)
            case "chain":
                return self._chain(node, adding)
            case "relation" | "not":
                return [self._term(syntax.call("I", node))]
        return [self._term(node)]

    def _term(self, *variables: Expression) -> Term:
        self.made += 1
        if self.made > 100 * limits.MODEL_COLUMNS:
            raise HatmatrixError(str(_TOO_MANY))
        for variable in variables:
            self.order.setdefault(variable, len(self.order))
        return Term.of(*variables)

    def _chain(self, node: Expression, adding: bool) -> list[Term]:
        terms = dict.fromkeys(self.expand(node.parts[0], adding))
        for operator, part in zip(node.operators, node.parts[1:], strict=True):
            right = self.expand(part, adding != (operator == "-"))
            if operator in "*:/" and not (terms and right):
                raise HatmatrixError(
                    tr('"{name}" crosses a term with nothing. Put arithmetic inside I().', name=node.label)
                )
            if operator == "-":
                for term in right:
                    terms.pop(term, None)
            elif operator == "+":
                terms.update(dict.fromkeys(right))
            elif operator == ":":
                terms = self._cross(terms, right)
            elif operator == "*":
                terms = terms | dict.fromkeys(right) | self._cross(terms, right)
            else:
                terms |= self._cross([Term.of(*(each for term in terms for each in term.variables))], right)
        return list(terms)

    def _power(self, node: Expression, adding: bool) -> list[Term]:
        base, exponent = node.parts
        if base.columns and _to_cross(base) < 2:  # x^2 and (x - 1)^2 can only mean squares
            return [self._term(syntax.call("I", node))]
        if exponent.kind != "number" or not float(exponent.head).is_integer() or float(exponent.head) < 1:
            raise HatmatrixError(tr('"{name}" needs a whole power. Put arithmetic inside I().', name=node.label))
        first = self.expand(base, adding)
        terms = dict.fromkeys(first)
        for _ in range(min(int(float(exponent.head)), len(first)) - 1):
            terms = self._cross(first, terms)
        return list(terms)

    def _cross(self, left: Iterable[Term], right: Iterable[Term]) -> dict[Term, None]:
        products: dict[Term, None] = {}
        for a in left:
            products.update((self._term(*a.variables, *b.variables), None) for b in right)
            if len(products) > limits.MODEL_COLUMNS:
                raise HatmatrixError(str(_TOO_MANY))
        return products
