"""The formula grammar: text in, a tree of `Expression` out. Nothing is ever evaluated as code."""

import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from .. import limits
from ..errors import HatmatrixError
from ..lazy import cached_property
from ..text import tr

_NAME = r"(?:[^\W\d]|\.(?!\d))[\w.]*"
_NUMBER = r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?"
_QUOTED = r"`(?:[^`\\]|\\.)*`"
_TEXT = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[“„][^“”]*[“”]"""
_PLAIN_NAME = re.compile(_NAME)
_WORD = re.compile(f"{_QUOTED}|{_TEXT}|%in%|{_NUMBER}|{_NAME}", re.DOTALL)
_IN_NAME, _TEXT_OR_SIGN = re.compile(r"[\w.`]"), re.compile(f"{_TEXT}|(?s:.)")
_NOT_A_COLUMN = re.compile(r"\s*(\(|=(?!=))")  # what follows the name of a function or of an argument
_CONSTANTS = ("TRUE", "FALSE", "NA", "Inf")  # not translated
_AFTER_COMMA = re.compile(r",[0-9]+")
_GRAMMAR = rf"""
    ?either: both (OR both)*
    ?both: negation (AND negation)*
    ?negation: comparison | "!" negation -> negated
    ?comparison: sum (COMPARE sum)?
    ?sum: product (ADD product)*
    ?product: member (MULTIPLY member)*
    ?member: crossing (IN crossing)?
    ?crossing: signed (COLON signed)*
    ?signed: power | ADD signed
    ?power: atom | atom ("^" | "**") signed
    ?atom: NUMBER -> number
         | NAME -> name
         | QUOTED -> quoted
         | TEXT -> text
         | NAME "(" argument ("," argument)* ")" -> call
         | "(" either ")" -> group
    ?argument: either | NAME "=" either -> keyword
    formula: [sum] "~" [sum]
    equations: equation ("," equation)*
    equation: sum ("=" sum)*

    ADD: "+" | "-" | "−"
    MULTIPLY: "*" | "/"
    COLON: ":"
    OR: "||" | "|"
    AND: "&&" | "&"
    COMPARE: "==" | "!=" | "<=" | ">=" | "<" | ">"
    IN: "%in%"
    TEXT: /{_TEXT}/s
    NUMBER: /{_NUMBER}/
    NAME: /{_NAME}/
    QUOTED: /{_QUOTED}/s
    %ignore /\s+/
"""  # not translated


@dataclass(frozen=True)
class Expression:
    """A node of the tree. Two are equal when they are spelled the same."""

    code: str  # as written in a formula
    label: str = field(compare=False)  # as shown: no backticks
    # name, number, text, constant, dot, call, keyword, group, signed, power, chain, not or relation
    kind: str = field(compare=False)
    head: str = field(default="", compare=False)  # the column, function, keyword or sign
    parts: tuple["Expression", ...] = field(default=(), compare=False)
    operators: tuple[str, ...] = field(default=(), compare=False)  # between the parts of a chain or a relation
    depth: int = field(default=0, compare=False)

    def __hash__(self) -> int:
        return hash(self.code)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        if self.kind == "name":
            return (self.head,)
        parts = (part for part in self.parts if part.kind != "keyword" or part.head != "raw")  # as in raw = T
        return tuple(dict.fromkeys(name for part in parts for name in part.columns))


def quote(column: str) -> str:
    """A column's name as a formula needs it."""
    if _PLAIN_NAME.fullmatch(column) and column not in (".", *_CONSTANTS):
        return column
    return "`" + re.sub(r"([`\\])", r"\\\1", column) + "`"


def with_backticks(text: str, names: Iterable[str]) -> str:
    """The text with backticks around those of these names, such as x:g[b], that stand in it bare and need them."""
    awkward = sorted((each for each in names if quote(each) != each and each not in _CONSTANTS), key=len, reverse=True)
    spellings = [each for each in (*map(quote, awkward), *awkward) if each in text]
    # No pattern is made of the names: `re` would keep it, and so a visitor's names, for as long as the server runs.
    pieces, at = list[str](), 0
    while spellings and (piece := _TEXT_OR_SIGN.match(text, at)):
        free = not at or not _IN_NAME.match(text, at - 1)
        starting = (each for each in spellings if free and text.startswith(each, at))
        found = next((each for each in starting if not _IN_NAME.match(text, at + len(each))), None)
        pieces.append(quote(found) if found and found in awkward else found or piece[0])
        at += len(found or piece[0])
    return "".join(pieces) + text[at:]


def columns_first(text: str, columns: Container[str]) -> str:
    """A column that is named like a constant, such as NA, is taken for the column."""
    alike = [each for each in _CONSTANTS if each in text and each in columns]
    return _WORD.sub(lambda word: quote(word[0]) if word[0] in alike else word[0], text) if alike else text


def relabelled(node: Expression, labels: Mapping[str, str]) -> str:
    """Its label, with other words for some columns."""
    if labels.keys().isdisjoint(node.columns):
        return node.label
    return _WORD.sub(lambda word: _unquoted(word[0]) if word[0][0] == "`" else word[0], renamed(node.code, labels))


def renamed(text: str, names: Mapping[str, str]) -> str:
    """The text as it was typed, with new names for some columns."""

    def respelled(word: re.Match[str]) -> str:
        old = _unquoted(word[0]) if word[0][0] == "`" else word[0]
        is_name = word[0][0] == "`" or (quote(old) == old and not _NOT_A_COLUMN.match(text, word.end()))
        return quote(names[old]) if is_name and names.get(old, old) != old else word[0]

    return _WORD.sub(respelled, text)


def quote_text(text: str) -> str:
    """A level as an expression needs it."""
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def _unquoted(text: str) -> str:
    return re.sub(rf"\\([{text[0]}\\])", r"\1", text[1:-1])


def name(column: str) -> Expression:
    return Expression(quote(column), column, "name", column)


def call(function: str, *arguments: Expression) -> Expression:
    return _node("call", function + "(" + ", ".join(["{}"] * len(arguments)) + ")", function, arguments)


def with_dot(node: Expression, value: Expression) -> Expression:
    """The expression with `value` in place of each dot."""
    if node.kind == "dot":
        return value
    code = value.code if value.kind in ("name", "call", "group") else f"({value.code})"
    # Names are matched whole, so that the dot in `a . b` or dan.sleep stays.
    return parse_expression(_WORD.sub(lambda word: code if word[0] == "." else word[0], node.code))


def _node(
    kind: str, template: str, head: str, parts: tuple[Expression, ...], operators: tuple[str, ...] = ()
) -> Expression:
    depth = 1 + max(part.depth for part in parts)
    if depth > limits.FORMULA_DEPTH:
        raise HatmatrixError(
            tr("The formula is nested over {most} levels deep. Simplify it.", most=limits.FORMULA_DEPTH)
        )
    code = template.format(*(part.code for part in parts))
    label = template.format(*(part.label for part in parts))
    return Expression(code, label, kind, head, parts, operators, depth)


@v_args(inline=True)
class _Build(Transformer[Token, object]):
    def number(self, text: Token) -> Expression:
        return Expression(str(text), str(text), "number", str(text))

    def name(self, text: Token) -> Expression:
        if text in _CONSTANTS:
            return Expression(str(text), str(text), "constant", str(text))
        return Expression(".", ".", "dot") if text == "." else name(str(text))

    def quoted(self, text: Token) -> Expression:
        return name(_unquoted(text))

    def text(self, token: Token) -> Expression:
        text = _unquoted(token)
        return Expression(quote_text(text), quote_text(text), "text", text)

    def negated(self, inner: Expression) -> Expression:
        return _node("not", "!{}", "", (inner,))

    def call(self, function: Token, *arguments: Expression) -> Expression:
        return call(str(function), *arguments)

    def keyword(self, word: Token, value: Expression) -> Expression:
        return _node("keyword", word + " = {}", str(word), (value,))

    def group(self, inner: Expression) -> Expression:
        return _node("group", "({})", "", (inner,))

    def signed(self, sign: Token, inner: Expression) -> Expression:
        return _node("signed", _ascii(sign) + "{}", _ascii(sign), (inner,))

    def power(self, base: Expression, exponent: Expression) -> Expression:
        return _node("power", "{}^{}", "", (base, exponent))

    def sum(self, *items: Expression | Token, kind: str = "chain") -> Expression:
        # Flat, so that a sum of a thousand terms is one level deep.
        operators = tuple(_ascii(item) for item in items if isinstance(item, Token))
        parts = tuple(item for item in items if isinstance(item, Expression))
        template = "{}" + "".join((sign if sign in ":/" else f" {sign} ") + "{}" for sign in operators)
        return _node(kind, template, "", parts, operators)

    product = crossing = sum

    def either(self, *items: Expression | Token) -> Expression:
        return self.sum(*items, kind="relation")

    both = comparison = member = either

    def formula(self, *items: object) -> tuple[object, ...]:
        return items

    equations = equation = formula


def _ascii(sign: str) -> str:
    return str(sign).replace("−", "-").replace("&&", "&").replace("||", "|")


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start=["formula", "equations", "either"], transformer=_Build())


def parse_formula(text: str) -> tuple[Expression | None, Expression | None]:
    """The two sides of `y ~ a + b`."""
    if "~" not in text:
        raise HatmatrixError(tr("A formula needs a ~ between the response and the predictors, as in y ~ a + b."))
    return _parse(text, "formula")  # type: ignore[return-value]


def parse_equations(text: str) -> tuple[tuple[Expression, ...], ...]:
    """The sides of each equation in `a = b, c = 0`."""
    for word in _WORD.finditer(text):
        if word[0][0].isdigit() and (rest := _AFTER_COMMA.match(text, word.end())):
            raise HatmatrixError(
                tr(
                    'The comma in "{text}" is ambiguous. Write numbers as 0.05 or 1000, '
                    "and put a space after a comma between restrictions.",
                    text=word[0] + rest[0],
                )
            )
    return _parse(text, "equations")  # type: ignore[return-value]


def parse_expression(text: str) -> Expression:
    return _parse(text, "either")  # type: ignore[return-value]


def _parse(text: str, start: str) -> object:
    if len(text) > limits.FORMULA_CHARACTERS:
        raise HatmatrixError(
            tr(
                'The formula is longer than {most} characters. A dot stands for all other columns, as in "y ~ .".',
                most=limits.FORMULA_CHARACTERS,
            )
        )
    try:
        return _parser().parse(text, start=start)
    except UnexpectedInput as error:
        raise HatmatrixError(_explain(text, error, start)) from None


def _explain(text: str, error: UnexpectedInput, start: str) -> str:
    if getattr(getattr(error, "token", None), "type", "") == "$END":
        end = text.strip()[-20:]
        if text.count("(") > text.count(")"):
            return tr('The text ends too soon, after "{text}". Add a closing bracket.', text=end)
        return tr('The text ends too soon, after "{text}". Add a name or a number.', text=end)
    at = error.pos_in_stream or 0
    if start == "formula" and text[at] in "<>!&|" and text.count("(", 0, at) == text.count(")", 0, at):
        return tr("Put a condition inside I(), as in I(age > 40).")
    if start == "either":
        found, place = text[at : at + 20], str(at + 1)
        if text[at] == "=" and text[at : at + 2] != "==":
            return tr("Compare with ==, as in x == 1.")
        if text[at] in "<>":
            return tr("Join two comparisons with &, as in x > 1 & x < 5.")
        return tr(
            '"{text}" is not expected at character {place}. Put quotes around text, and write decimals as 0.5.',
            text=found,
            place=place,
        )
    return tr(
        '"{text}" is not expected at character {place}. Join terms with +, and put '
        "backticks around a name that has spaces or signs in it, as in `price per kg`.",
        text=text[at : at + 20],
        place=str(at + 1),
    )
