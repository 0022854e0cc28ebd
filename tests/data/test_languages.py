"""A reading is shared between visitors, so it holds no finished prose."""

from gettext import NullTranslations

import pandas as pd
import pytest

from core.analyses.sheet import reading as view
from core.data import examples
from core.data.options import AmbiguityError
from core.data.read import read
from core.text import language, messages

MESSY = b"Plots\n\nx;y;empty;void\n1;2,5;;\n\n2;oops;;\n\n3;4,5;;\n4;bad;;\n5;6,5;;\n6;7,5;;\n"


@pytest.fixture
def bracketed(monkeypatch):
    """Italian, with each message in brackets."""

    class Brackets(NullTranslations):
        def gettext(self, message):
            return f"[{message}]"

        def ngettext(self, singular, plural, n):
            return f"[{singular if n == 1 else plural}]"

    monkeypatch.setattr(messages, "catalogue", lambda code: Brackets() if code == "it" else NullTranslations())
    return lambda: language.speaking("it")


def test_choices_are_worded_when_they_are_shown(bracketed):
    reading = read(MESSY, "a.csv")
    assert "Empty lines are skipped: lines 5 and 7." in [choice.sentence for choice in reading.choices]
    with bracketed():
        said = [choice.sentence for choice in reading.choices]
        again = read(MESSY, "a.csv")
    assert all(text[0] + text[-1] == "[]" for text in said)
    assert "[Empty lines are skipped: lines 5 e 7.]" in said
    assert '[Columns with no values are left out: "empty" e "void".]' in said
    assert again.choices == reading.choices
    pd.testing.assert_frame_equal(again.table, reading.table)


def test_only_the_library_names_the_option(bracketed):
    with pytest.raises(AmbiguityError, match="Set the option date_order") as asked:
        read(b"day,y\n01/02/2020,1\n03/04/2020,2\n", "a.csv")
    with bracketed():
        question = asked.value.question.sentence
    assert question == '[In "day", "01/02/2020" could have the day or the month first.] [Choose the order.]'


def test_examples_are_described_in_the_language(bracketed):
    english = examples.describe("cheddar")
    with bracketed():
        other = examples.catalogue()["cheddar"]
    assert (other.title, other.credit, other.formula) == (f"[{english.title}]", f"[{english.credit}]", english.formula)


def test_the_preview_keeps_names_and_takes_the_decimal_mark(bracketed):
    with bracketed():
        (table,) = view.preview(pd.DataFrame({"Row": [1.5], "Text": [2020]}, [1]))
    assert [table.heading(column) for column in table.frame] == ["Row", "Text"]
    assert table.frame.to_numpy().tolist() == [["[Numbers]", "[Numbers]"], ["1,5", "2020"]]


@pytest.mark.parametrize(
    "names",
    [
        "Jan Feb Mar Apr May June July Aug Sept Oct Nov December",
        "gen feb mar apr mag giu lug ago set ott nov dicembre",
        "ene feb mar abr may jun jul ago sep oct nov diciembre",
        "jan fev março abr mai jun jul ago set out nov dezembro",
        "janv févr mars avr mai juin juil août sept oct nov décembre",
        "Jan Feb Mrz Apr Mai Jun Jul Aug Sep Okt Nov Dezember",
        "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia",
        "styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień",
        "siječnja veljače ožujka travnja svibnja lipnja srpnja kolovoza rujna listopada studenog prosinca",
        "siječanj veljača ožujak travanj svibanj lipanj srpanj kolovoz rujan listopad studeni prosinac",
    ],
)
def test_month_names(names):
    text = "day;y\n" + "".join(f"3 {name} 2020;{i}\n" for i, name in enumerate(names.split()))
    assert read(text.encode(), "a.csv").table["day"].dt.month.tolist() == list(range(1, 13))
