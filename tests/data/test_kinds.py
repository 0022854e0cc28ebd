"""Numbers, dates and labels in the cells."""

import unicodedata
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from core.data.options import AmbiguityError, ReadOptions
from core.data.read import read

NAN = np.nan


def reading_of(cells, beside="7", separator=";", **options):
    lines = [f'"{beside}"{separator}"{cell}"' for cell in cells]
    text = "\n".join([f"other{separator}v", *lines])
    return read(text.encode(), "a.csv", ReadOptions(**options))


def column(cells, *arguments, **options):
    return reading_of(cells, *arguments, **options).table["v"]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,5", "-,25", "+3", "1,5E-3"], [1.5, -0.25, 3, 0.0015]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1,234", "0,125"], [1.234, 0.125]),
        (["1.234", "2.500,75", "803"], [1234, 2500.75, 803]),
        (["1 234,5", "12\xa0000", "1\u202f000"], [1234.5, 12000, 1000]),
        (["1'234.50", "12,34,567"], [1234.5, 1234567]),
        (["-$799.79", "$5,923.12", "$-3", "($4.50)", "2"], [-799.79, 5923.12, -3, -4.5, 2]),
        (["12,50 €", "1.200,00 €"], [12.5, 1200]),
        (["12.5%", "3 %"], [12.5, 3]),
        (["−1.5", "2.5-", "(3)", "１２.５"], [-1.5, -2.5, -3, 12.5]),
        (["1 year", "2 years", "5 years"], [1, 2, 5]),
        (["1.5", "2,5"], [1.5, 2.5]),
        (["1", "NA", ".", "..", "n/a", "-", "#DIV/0!", "#¡VALOR!", "None", ":", "2"], [1, *[NAN] * 9, 2]),
    ],
)
def test_numbers_as_people_write_them(cells, numbers):
    np.testing.assert_array_equal(column(cells), numbers)


def test_numbers_are_correctly_rounded():
    rng = np.random.default_rng(1)
    cells = [f"{rng.integers(10**17)}.{rng.integers(10**17)}e{rng.integers(-40, 40)}" for _ in range(600)]
    cells[0] = cells[-1] = "9007199254740993.0000000001"  # just above a tie
    exact = [float(Fraction(cell)) for cell in cells]
    assert column(cells).tolist() == exact
    assert column([cell.replace(".", ",") for cell in cells]).tolist() == exact


@pytest.mark.parametrize(
    ("cells", "separator"),
    [(["1,234", "2,500"], ";"), (["1.234", "12"], "\t"), (["1,234"], ","), (["803", "2.500"], ",")],
)
def test_an_unsettled_mark_is_asked(cells, separator):
    with pytest.raises(AmbiguityError, match="option decimal") as caught:
        column(cells, separator=separator)
    answers = [column(cells, separator=separator, decimal=mark).sum() for mark in caught.value.values]
    assert min(answers) < 1000 < max(answers)


def test_the_rest_of_the_file_settles_the_mark():
    assert column(["1,234"], beside="0,5").tolist() == [1.234]
    assert column(["1,234"], beside="0.5").tolist() == [1234]
    assert column(["1.234", "2.500"], separator=",").tolist() == [1.234, 2.5]


def test_one_typed_comma_does_not_make_thousands_of_a_column():
    with pytest.raises(AmbiguityError):
        column(["4.543"] * 9 + ["4,5"], beside="0.5")
    assert column(["4.543"] * 9 + ["4,5"], decimal=".").max() == 4.543


@pytest.mark.parametrize("word", ["about 3", "inf", "1e999", "5 kg", "<LOD", "10²", "1-2"])
def test_a_word_among_numbers_is_a_gap_with_its_row(word):
    reading = reading_of(["1", "2", word, "4", "9"])
    np.testing.assert_array_equal(reading.table["v"], [1, 2, NAN, 4, 9])
    (choice,) = (choice for choice in reading.choices if choice.lossy)
    assert f'row 3 ("{word}")' in choice.sentence
    assert column(["1", "2", word], types=(("v", "text"),)).tolist() == ["1", "2", word]


def test_another_unit_is_not_the_same_number():
    table = reading_of(["5 kg", "500 g", "3kg", "4 kg"]).table
    np.testing.assert_array_equal(table["v"], [5, NAN, 3, 4])
    assert table.attrs["units"] == {"v": "kg"}


@pytest.mark.parametrize(
    "cells",
    [
        ["0", "1", "2", "3+", "3+", "1", "0"],
        ["1st", "2nd"],
        ["3a", "4a"],
        ["18-24", "25-34"],
        ["2010-11", "2011-12"],
        ["1.2.10", "1.3.11"],
        ["+", "-"],
        ["None", "Some"],
        ["NA", "IT", "ES"],
        ["AA", "Aa", "aa"],
        ["3 listopada 2020", "4 listopada 2020"],  # October in Zagreb, November in Warsaw
    ],
)
def test_levels_that_resemble_something_else(cells):
    assert column(cells).tolist() == cells


def test_markers_can_be_overruled():
    assert column(["NA", "north"]).isna().tolist() == [True, False]
    assert column(["NA", "north"], missing=(("NA", False),)).notna().all()
    assert column(["NA", "IT"], missing=(("NA", True),)).isna().tolist() == [True, False]
    assert not reading_of(["-999", "3"]).clean
    np.testing.assert_array_equal(column(["-999", "-999.0", "3"], missing=(("-999", True),)), [NAN, NAN, 3])
    assert column(["12.5%"], percent="fraction").tolist() == [0.125]


def test_codes_are_flagged_and_can_stay_text():
    for cells in ["00184", "20121"], ["12345678901234567891", "12345678901234567892"]:
        assert not reading_of(cells).clean
        assert column(cells * 200, types=(("v", "text"),)).tolist() == cells * 200


def test_spellings_of_one_label_are_merged():
    cells = [
        "Forlì",
        "Forlì",
        " Forlì ",
        unicodedata.normalize("NFD", "Forlì"),
        "FORLÌ",
        "San\xa0Leo",
        "San  Leo",
    ]
    assert column(cells).tolist() == ["Forlì"] * 5 + ["San Leo"] * 2
    assert list(column(cells, merge_labels=False).cat.categories) == ["FORLÌ", "Forlì", "San Leo"]


def test_text_is_a_factor_unless_nearly_all_distinct():
    assert list(column(["b", "Z", "a", "b"]).cat.categories) == ["Z", "a", "b"]
    assert column([f"name {i}" for i in range(30)]).dtype == "str"


@pytest.mark.parametrize(
    "cells",
    [
        ["2020-04-03", "2020-11-25"],
        ["2020/4/3", "2020/11/25"],
        ["03/04/2020", "25/11/2020"],
        ["4/3/2020", "11/25/2020"],
        ["3. 4. 2020.", "25. 11. 2020."],
        ["03/04/20", "25/11/20"],
        ["3-Apr-20", "25-Nov-20"],
        ["April 3, 2020", "Nov. 25, 2020"],
        ["3 aprile 2020", "25 novembre 2020"],
        ["3 de abril de 2020", "25 de noviembre de 2020"],
        ["3 kwietnia 2020 r.", "25 listopada 2020 r."],
        ["3. travnja 2020.", "25. studenoga 2020."],
    ],
)
def test_dates_as_people_write_them(cells):
    assert column(cells).tolist() == [pd.Timestamp(2020, 4, 3), pd.Timestamp(2020, 11, 25)]


@pytest.mark.parametrize(
    "cell",
    ["2020-04-13T00:30:00", "4/13/2020 12:30 AM", "2020-04-13 06:00:00.000+05:30", "2020-04-12T21:00-03:30"],
)
def test_times_of_day(cell):
    assert column([cell]).tolist() == [pd.Timestamp(2020, 4, 13, 0, 30)]


def test_the_order_of_a_date_is_settled_or_asked():
    april, march = [pd.Timestamp(2020, 4, 3)], [pd.Timestamp(2020, 3, 4)]
    with pytest.raises(AmbiguityError, match="option date_order") as caught:
        column(["03/04/2020"])
    assert caught.value.values == ("dmy", "mdy")
    assert column(["03/04/2020"], date_order="mdy").tolist() == march
    assert column(["03/04/2020"], beside="25/04/2020").tolist() == april
    assert column(["03/04/2020"], beside="04/25/2020").tolist() == march
    assert column(["03.04.2020"]).tolist() == april
    assert column(["20-04-03"], date_order="ymd").tolist() == april
    with pytest.raises(AmbiguityError, match="some dates"):
        column(["25/04/2020", "26/04/2020", "04/25/2020"])


def test_a_day_that_does_not_exist_is_a_gap():
    assert column(["2021-02-28", "2021-02-29", "2020-02-29"]).isna().tolist() == [False, True, False]


def test_numbers_can_be_read_as_dates():
    dates = column(["36526", "20000101"], types=(("v", "date"),))  # 36,526 days after 30 December 1899
    assert dates.tolist() == [pd.Timestamp(2000, 1, 1)] * 2


@pytest.mark.parametrize(
    ("cells", "option", "answers"),
    [
        (
            ["<0.5", "2", "3", ">9", "4"],
            "limits",
            {"half": [0.25, 2, 3, 9, 4], "limit": [0.5, 2, 3, 9, 4], "missing": [NAN, 2, 3, NAN, 4]},
        ),
        (["≤ 0,05", "2,5", "3"], "limits", {"half": [0.025, 2.5, 3]}),
        (["10%", "25%", "0.4"], "scales", {"convert": [10, 25, 40], "same": [10, 25, 0.4]}),
        (["0.1", "25%", "0.4"], "scales", {"convert": [10, 25, 40]}),
        (["1.2 M", "3 M", "500000"], "scales", {"convert": [1.2e6, 3e6, 5e5], "same": [1.2, 3, 5e5]}),
        (["900", "1,5 mln", "800"], "scales", {"convert": [900, 1.5e6, 800]}),
        (["1", "2", "5", "3", "4", "99"], "missing_codes", {True: [1, 2, 5, 3, 4, NAN], False: [1, 2, 5, 3, 4, 99]}),
        (["31", "-9", "45"], "missing_codes", {True: [31, NAN, 45]}),
    ],
)
def test_cells_with_several_meanings_are_asked_about(cells, option, answers):
    with pytest.raises(AmbiguityError, match=f'"v".*option {option}'):
        column(cells)
    for answer, numbers in answers.items():
        np.testing.assert_allclose(column(cells, **{option: answer}), numbers, rtol=1e-15)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["6.3 b", "5.1 ep", "4.0 p", ": c"], [6.3, 5.1, 4, NAN]),
        (["63 b", "51", "40"], [63, 51, 40]),
        (["500 k", "1.2 M", "2 M"], [5e5, 1.2e6, 2e6]),
        (["10%", "0", "20%"], [10, 0, 20]),
        (["31", "-999", "45", "-99"], [31, NAN, 45, NAN]),
        (["-5", "3", "12", "20", "-1", "-999.9"], [-5, 3, 12, 20, -1, NAN]),
        (["-99", "-40", "120", "300", "7", "15"], [-99, -40, 120, 300, 7, 15]),
        (["18", "45", "60", "33", "81", "99"], [18, 45, 60, 33, 81, 99]),
    ],
)
def test_flags_scales_and_codes_that_need_no_question(cells, numbers):
    np.testing.assert_array_equal(column(cells), numbers)


def test_classes_are_labels_and_not_numbers_in_a_unit():
    assert column(["1 A", "2 A", "1 B", "3 A"]).tolist() == ["1 A", "2 A", "1 B", "3 A"]
    assert column(["1 b", "2 b", "1 c", "3 b"]).tolist() == ["1 b", "2 b", "1 c", "3 b"]


def test_ticks_are_no_decimals_and_prove_no_mark():
    table = read(b'owns,seconds\n"1,3",2.315\n2,1.872\n"2,4",3.004\n', "a.csv").table
    assert table.to_dict("list") == {"owns": ["1,3", "2", "2,4"], "seconds": [2.315, 1.872, 3.004]}
    assert column(["1,3", "2", "1,2,4", "3"]).tolist() == ["1,3", "2", "1,2,4", "3"]
    with pytest.raises(AmbiguityError, match="option decimal"):
        column(["1,3", "2"], beside="2.315", separator="\t")
    assert column(["1,3", "2"], beside="0,5", separator=",").tolist() == [1.3, 2]


def test_a_year_of_two_digits_is_asked_where_programs_differ():
    with pytest.raises(AmbiguityError, match="option first_year"):
        column(["13/03/50", "14/03/01"])
    assert column(["13/03/50", "14/03/01"], first_year=1930).dt.year.tolist() == [1950, 2001]
    assert column(["13/03/75", "14/03/21"]).dt.year.tolist() == [1975, 2021]
