"""What a file declares: times, labelled codes, formulas and hidden cells. And what a project file keeps of it."""

import gzip
import io
import random
import zipfile
from datetime import date, time, timedelta

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from core import limits
from core.data.options import AmbiguityError, ReadOptions
from core.data.read import read
from core.project.dataset import file_dataset
from core.project.stored import project_file
from core.project.workspace import Workspace
from tests.data.test_formats import FIXTURES, NAN, ROWS, TABLE, fixture, ods, written, xlsx

FORMAT_1 = ReadOptions(rules=1)
WRITERS = {"sav": pyreadstat.write_sav, "dta": pyreadstat.write_dta, "xpt": pyreadstat.write_xport}
SPSS_DAY = (date(2020, 4, 1) - date(1582, 10, 14)).days * 86_400
DAY = (date(2020, 4, 1) - date(1960, 1, 1)).days


def statistical(folder, kind, values, options=ReadOptions(), **settings):  # noqa: B008
    content = written(WRITERS[kind], pd.DataFrame({"x": np.array(values, float)}), folder / f"a.{kind}", **settings)
    return read(content, f"a.{kind}", options)


def days(column):
    return [None if pd.isna(each) else str(each).removesuffix(" 00:00:00") for each in column]


@pytest.mark.parametrize(
    ("kind", "shown", "count", "wanted"),
    [
        *(("sav", shown, SPSS_DAY, "2020-04-01") for shown in ("MOYR8", "QYR8", "EDATE10", "DATETIME20")),
        ("dta", "%tdDD/NN/CCYY", DAY, "2020-04-01"),
        ("dta", "%tcDDmonCCYY_HH:MM", DAY * 86_400_000 + 3_600_000, "2020-04-01 01:00:00"),
        ("dta", "%tw", 60 * 52 + 2, "2020-01-15"),
        ("dta", "%tm", 60 * 12 + 3, "2020-04-01"),
        ("dta", "%tq", -3, "1959-04-01"),
        ("dta", "%th", 121, "2020-07-01"),
        *(("xpt", shown, DAY, "2020-04-01") for shown in ("MONYY7.", "WORDDATE18.", "YYQ6.")),
        ("xpt", "DTDATE9.", DAY * 86_400, "2020-04-01"),
    ],
)
def test_dates_in_any_format(tmp_path, kind, shown, count, wanted):
    column = statistical(tmp_path, kind, [count, NAN, 1e15, count], variable_format={"x": shown}).table["x"]
    assert days(column) == [wanted, None, None, wanted]


@pytest.mark.parametrize(
    ("kind", "shown", "hour"),
    [("sav", "TIME8", 3600), ("sav", "DTIME12", 3600), ("dta", "%tcHH:MM", 3.6e6), ("xpt", "HHMM5.", 3600)],
)
def test_durations_are_days(tmp_path, kind, shown, hour):
    table = statistical(tmp_path, kind, [6 * hour, 36 * hour], variable_format={"x": shown}).table
    assert table["x"].tolist() == pytest.approx([0.25, 1.5])


@pytest.mark.parametrize("shown", ["[h]:mm", "h:mm"])
def test_durations_in_a_sheet_are_days(shown):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        book.add_worksheet().write_column("A1", ["stay", 0.25, 1, 1.5, 0], book.add_format({"num_format": shown}))
    assert read(buffer.getvalue(), "a.xlsx").table["stay"].tolist() == [0.25, 1, 1.5, 0]


@pytest.mark.parametrize(
    ("values", "labels", "wanted"),
    [
        ([950, -9, 1010], {-9: "Refused"}, [950, NAN, 1010]),
        ([30, 99, 85], {99: "No answer"}, [30, NAN, 85]),
        ([1, 2, 5, 8], {1: "low", 5: "high", 8: "Non so"}, [1, 2, 5, NAN]),
        ([30, 999, 85], {999: "ei vastausta"}, [30, NAN, 85]),
        ([30, 99, 35], {99: "99 or more"}, [30, 99, 35]),
        ([-5, 0, 1, 5], {-5: "against", 5: "for"}, [-5, 0, 1, 5]),
        ([0, 3, 12], {0: "None"}, [0, 3, 12]),
    ],
)
def test_a_code_for_no_answer_is_a_gap(tmp_path, values, labels, wanted):
    for options, result in (ReadOptions(), wanted), (ReadOptions(declared_missing=False), values), (FORMAT_1, values):
        table = statistical(tmp_path, "sav", values, options, variable_value_labels={"x": labels}).table
        np.testing.assert_array_equal(table["x"], result)


def test_times_and_the_index_of_parquet():
    source = {
        "month": pd.PeriodIndex(["2020-04", None], freq="M"),
        "day": pd.to_datetime(["2020-01-02", "2020-07-02"]).tz_localize("Europe/Rome"),
        "stay": [timedelta(hours=36), None],
        "at": [time(6), None],
        "answer": ["N/A", None],
    }
    content = pd.DataFrame(source, index=pd.RangeIndex(2020, 2018, -1, name="year")).to_parquet()
    table = read(content, "a.parquet").table
    assert (days(table["month"]), days(table["day"])) == (["2020-04-01", None], ["2020-01-02", "2020-07-02"])
    np.testing.assert_array_equal(table[["stay", "at", "year"]], [[1.5, 0.25, 2020], [NAN, NAN, 2019]])
    assert days(table["answer"]) == ["N/A", None]
    assert list(read(content, "a.parquet", FORMAT_1).table) == list(source)


def test_a_data_frame_among_models_and_functions():
    table = fixture("session.rda").table
    assert table["year"].tolist() == [2020, 2019, 2018]
    assert days(table["answer"]) == ["N/A", "NULL", None]
    np.testing.assert_array_equal(table["stay"], [0.25, 1.5, NAN])
    assert days(table["named"]) == days(table["unnamed"]) == ["2020-01-02", "2020-07-02", "2020-12-31"]
    assert days(table["far"]) == ["1970-01-01", None, "1970-01-02"]
    assert "year" not in fixture("session.rda", rules=1).table


@pytest.mark.parametrize("typed", ["%d/%m/%Y", "%m/%d/%Y"])
def test_dates_that_a_spreadsheet_half_converted(typed):
    def sheet(dates):
        cells = [day.strftime(typed) if day.day > 12 else date(day.year, day.day, day.month) for day in dates]
        return xlsx({"A": [("day", "y"), *((cell, 1.5) for cell in cells)]})

    dates = [date(2021, 3, 1) + timedelta(5 * i) for i in range(12)]
    assert read(sheet(dates), "a.xlsx").table["day"].dt.date.tolist() == dates
    random.Random(0).shuffle(dates)
    with pytest.raises(AmbiguityError, match="swap_dates"):
        read(sheet(dates), "a.xlsx")
    assert read(sheet(dates), "a.xlsx", ReadOptions(swap_dates=True)).table["day"].dt.date.tolist() == dates
    for options in FORMAT_1, ReadOptions(swap_dates=False):
        assert date(2021, 6, 3) in read(sheet(dates), "a.xlsx", options).table["day"].dt.date.tolist()


@pytest.mark.parametrize("stored", [0, ""])
def test_formulas_that_were_never_calculated(stored):
    def formulas(*results):
        def edit(sheet):
            for i, result in enumerate(results, 1):
                sheet.write_formula(i, 1, f"=A{i + 1}^2", None, result)

        return xlsx({"A": [("x", "square"), (0,), (2,), (3, 9)]}, edit=edit)

    with pytest.raises(AmbiguityError, match='"square" were never calculated') as asked:
        read(formulas(stored, stored), "a.xlsx")
    answer = ReadOptions().changed("missing", True, asked.value.question.key)
    np.testing.assert_array_equal(read(formulas(stored, stored), "a.xlsx", answer).table["square"], [NAN, NAN, 9])
    assert len(read(formulas(stored, stored), "a.xlsx", FORMAT_1).table) == 3
    assert read(formulas(0, 4), "a.xlsx").table["square"].tolist() == [0, 4, 9]


def rezipped(content, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return buffer.getvalue()


def test_hidden_rows_and_columns_are_named():
    def hide(sheet):
        sheet.set_row(2, None, None, {"hidden": True})
        sheet.set_column("B:B", None, None, {"hidden": True})

    def collapse(text):
        columns = b'<table:table-column/><table:table-column table:visibility="collapse"/>'
        start, row, end = text.replace(b'"Plots">', b'"Plots">' + columns).rpartition(b'table:number-rows-repeated="1"')
        return start + b'table:visibility="filter" ' + row + end if row else text

    for content in xlsx({"A": ROWS}, edit=hide), rezipped(ods(ROWS), collapse):
        reading = read(content, "a.xlsx")
        rows, columns = (choice.sentence for choice in reading.choices if choice.lossy)
        assert (rows.endswith("line 3."), columns.endswith('"town".')) == (True, True)
        assert reading.table.to_dict("list") == TABLE


def test_a_zip_whose_two_records_of_a_part_differ():
    sound = xlsx({"A": ROWS})
    for member in zipfile.ZipFile(io.BytesIO(sound)).infolist():
        loose = bytearray(sound)
        loose[member.header_offset + 10] ^= 1  # its time
        assert read(bytes(loose), "a.xlsx").table.to_dict("list") == TABLE, member.filename


def test_a_far_stray_cell_keeps_its_place_in_its_name():
    content = xlsx({"A": ROWS}, edit=lambda sheet: sheet.write(2, 9998, 1))
    reading = read(content, "a.xlsx")
    assert list(reading.table) == [*TABLE, "column_9999"]
    assert len(reading.top[0]) == 5


def saved_and_opened(name, content, options=ReadOptions()):  # noqa: B008
    mine = Workspace(file_dataset(name, content, options))
    theirs = Workspace(*project_file.load(project_file.save(mine.dataset, mine.project), limits.UPLOAD_BYTES))
    pd.testing.assert_frame_equal(theirs.dataset.reading.table, mine.dataset.reading.table, check_exact=True)
    assert theirs.dataset.reading.table.attrs == mine.dataset.reading.table.attrs
    assert theirs.project == mine.project
    theirs.follow(mine.project)
    assert theirs.wanted is None
    return theirs.dataset.content


def test_a_project_file_holds_one_sheet():
    rng = random.Random(0)
    words = ["a<b&c", "two\r\nlines", "_x000D_", "bell\x07", "Łódź", True]
    rows = [(rng.random() / 3, None, None, rng.choice(words), date(2020, 1, i), rng.random()) for i in range(1, 29)]
    sheets = {"Pay": [("secret",)], "R&D": [("Title",), (), ("y", None, None, "word", "day"), *rows]}
    kept = saved_and_opened("a.xlsx", xlsx(sheets, corner=(1, 2)))
    with zipfile.ZipFile(io.BytesIO(kept)) as archive:
        assert not any(b"secret" in archive.read(name) or b"Pay" in archive.read(name) for name in archive.namelist())
    assert saved_and_opened("a.xlsx", kept) == kept
    saved_and_opened("a.xls", (FIXTURES / "plots.xls").read_bytes())
    saved_and_opened("a.ods", ods(ROWS), FORMAT_1)


def test_a_project_file_holds_one_data_frame():
    kept = gzip.decompress(saved_and_opened("a.rda", (FIXTURES / "session.rda").read_bytes()))
    assert not any(word in kept for word in (b"Rossi", b"salaries", b"glm"))
    saved_and_opened("a.rda", (FIXTURES / "session.rda").read_bytes(), FORMAT_1)
    saved_and_opened("a.rda", (FIXTURES / "workspace.rda").read_bytes(), ReadOptions(sheet="cars"))
    saved_and_opened("a.rds", (FIXTURES / "plots.rds").read_bytes())


def test_an_unlabelled_code_in_a_typed_file_is_a_gap(tmp_path):
    np.testing.assert_array_equal(statistical(tmp_path, "dta", [30, -999, 41]).table["x"], [30, NAN, 41])


def test_cells_shown_as_percentages_beside_others():
    def column(shown, others, options=ReadOptions()):  # noqa: B008
        buffer = io.BytesIO()
        with xlsxwriter.Workbook(buffer) as book:
            sheet = book.add_worksheet()
            sheet.write_column("A1", ["cover", *shown], book.add_format({"num_format": "0.0%"}))
            sheet.write_column(len(shown) + 1, 0, others)
        return read(buffer.getvalue(), "a.xlsx", options).table["cover"].tolist()

    assert column([0.07, 0.12345, 1.2], ["55%"]) == [7, 12.345, 120, 55]
    assert column([0.125], ["5,5 %", "10 %"]) == [12.5, 5.5, 10]
    with pytest.raises(AmbiguityError, match="cover"):
        column([0.4, 0.7, 0.1], [55, 80])
    assert column([0.4, 0.7, 0.1], [55, 80], ReadOptions(scales="same")) == [40, 70, 10, 55, 80]
    assert column([0.4, 0.7], [0.55]) == [0.4, 0.7, 0.55]


def test_a_questionnaire_says_its_missing_code_once_and_needs_no_look_at_each_rating(tmp_path):
    items = pd.DataFrame({f"q{k}": [1.0, 2, 3, 4, 5, 99] for k in range(1, 21)})
    labels, missing = dict.fromkeys(items, {1: "Never", 5: "Always"}), dict.fromkeys(items, [99])  # noqa: RUF024
    content = written(WRITERS["sav"], items, tmp_path / "a.sav", variable_value_labels=labels, missing_ranges=missing)
    reading = read(content, "a.sav")
    (said,) = [choice.sentence for choice in reading.choices if not choice.routine]
    assert said.startswith('The file declares "99" as missing in "q1", "q2", "q3" and 17 more.')
    assert (reading.table.sum() == 15).all()
