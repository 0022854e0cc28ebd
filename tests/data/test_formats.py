"""Workbooks, and the files of SPSS, Stata, SAS, R and Parquet."""

import io
import zipfile
from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from core import limits
from core.data.options import ReadOptions
from core.data.read import read
from core.errors import HatmatrixError

FIXTURES = Path(__file__).parent / "fixtures"
NAN = np.nan
ROWS = [("yield", "town", "sown"), (4.5, "Forlì", date(2020, 4, 3)), (1.234, "Łódź", date(2021, 12, 31))]
TABLE = {"yield": [4.5, 1.234], "town": ["Forlì", "Łódź"], "sown": [pd.Timestamp(row[2]) for row in ROWS[1:]]}


def xlsx(sheets, corner=(0, 0), edit=lambda sheet: None):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "dd/mm/yyyy", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in enumerate(rows):
                sheet.write_row(corner[0] + i, corner[1], row)
            edit(sheet)
    return buffer.getvalue()


def ods(rows, repeat=1, across=1):
    def cell(value):
        kind = {float: "float", date: "date", str: "string"}[type(value)]
        stored = {"string": "", "date": f'office:date-value="{value}"'}.get(kind, f'office:value="{value}"')
        return (
            f'<table:table-cell table:number-columns-repeated="{across}" office:value-type="{kind}" {stored}>'
            f"<text:p>{value}</text:p></table:table-cell>"
        )

    line = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'.format
    body = "".join(line(repeat, "".join(map(cell, row))) for row in rows)
    body += line(1_000_000, '<table:table-cell table:number-columns-repeated="1024"/>')  # as LibreOffice ends
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            '<office:document-content><office:body><office:spreadsheet><table:table table:name="Plots">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return buffer.getvalue()


def written(write, table, path, **settings):
    write(table, path, **settings)
    return path.read_bytes()


def fixture(name, **options):
    return read((FIXTURES / name).read_bytes(), name, ReadOptions(**options))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("formats"), pd.DataFrame(ROWS[1:], columns=ROWS[0])
    return {
        "a.xlsx": xlsx({"Plots": ROWS}),
        "xlsx.csv": xlsx({"Plots": ROWS}),
        "a.ods": ods(ROWS),
        "a.xls": (FIXTURES / "plots.xls").read_bytes(),
        "text.xls": table.to_csv(sep="\t", index=False).encode(),
        "a.SAV": written(pyreadstat.write_sav, table, folder / "a.sav"),
        "a.zsav": written(pyreadstat.write_sav, table, folder / "a.zsav", compress=True),
        "a.dta": written(pyreadstat.write_dta, table, folder / "a.dta"),
        "a.xpt": written(pyreadstat.write_xport, table, folder / "a.xpt"),
        "a.sas7bdat": (FIXTURES / "plots.sas7bdat").read_bytes(),
        "a.parquet": table.to_parquet(),
    }


def test_every_format_gives_the_same_table(files):
    for name, content in files.items():
        reading = read(content, name)
        assert reading.table.to_dict("list") == TABLE, name
        assert list(reading.table.dtypes.astype(str)) == ["float64", "category", "datetime64[us]"], name
        assert reading.clean, name


def test_every_format_keeps_to_the_limits(files, monkeypatch):
    for limit, most in ("TABLE_COLUMNS", 2), ("TABLE_CELLS", 5):
        with monkeypatch.context() as patch:
            patch.setattr(limits, limit, most)
            for name, content in [*files.items(), ("a.rds", (FIXTURES / "plots.rds").read_bytes())]:
                with pytest.raises(HatmatrixError, match="limit"):
                    read(content, name)


def test_a_file_cut_short_is_refused(files):
    with pytest.raises(HatmatrixError, match="damaged"):
        read(files["a.xpt"][:-60], "a.xpt")
    for name, content in [*files.items(), ("a.rds", (FIXTURES / "plots.rds").read_bytes())]:
        if name != "text.xls":
            with pytest.raises(HatmatrixError, match="damaged"):
                read(content[: len(content) // 3], name)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xlsx", lambda: xlsx({"A": ROWS}, edit=lambda sheet: sheet.write("XFD1048576", 1)), "stray cells"),
        ("a.ods", lambda: ods([(1.5,)], repeat=1_000_000, across=1000), "limit"),
        ("a.rds", (FIXTURES / "huge.rds").read_bytes, "limit"),
        ("a.csv", lambda: b"a," * 9000 + b"a\n" + b"1\n" * 40_000, "limit"),
    ],
)
def test_a_small_file_with_a_huge_table_is_refused(name, content, cause):
    with pytest.raises(HatmatrixError, match=cause):
        read(content(), name)


def test_the_sheet_with_the_table_is_read_and_another_can_be_chosen():
    content = xlsx({"Notes": [("About this survey",)], "Plots": ROWS, "More": [("a", "b"), (1, 2)]}, corner=(2, 1))
    reading = read(content, "a.xlsx")
    assert reading.table.to_dict("list") == TABLE
    by_option = {choice.option: choice for choice in reading.choices}
    assert by_option["sheet"].alternatives == ("Notes", "Plots", "More")
    assert by_option["header_row"].value == 3
    assert list(read(content, "a.xlsx", ReadOptions(sheet="More")).table) == ["a", "b"]
    with pytest.raises(HatmatrixError, match='Did you mean "More"'):
        read(content, "a.xlsx", ReadOptions(sheet="more"))


def test_stored_numbers_are_not_reread_beside_typed_ones():
    rows = [("y", 2020), (1.234, 1), ("1.234,5", 2), ("2.500", 3), ("=1/0", 5)]
    content = xlsx({"A": rows}, edit=lambda sheet: sheet.write_formula("A5", "=1/0", None, "#DIV/0!"))
    table = read(content, "a.xlsx").table
    assert list(table) == ["y", "2020"]
    np.testing.assert_array_equal(table["y"], [1.234, 1234.5, 2500, NAN])


def test_a_typed_unit_among_stored_numbers_is_a_stray():
    table = read(xlsx({"A": [("y", "x"), (900, 1), (1200, 2), ("5 kg", 4), (700, 8)]}), "a.xlsx").table
    np.testing.assert_array_equal(table["y"], [900, 1200, NAN, 700])
    assert not table.attrs


def test_a_column_partly_shown_as_percentages_stays_on_one_scale():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["rate", 0.125, 0.07], book.add_format({"num_format": "0.0%"}))
        sheet.write("A4", 0.084)
    assert read(buffer.getvalue(), "a.xlsx").table["rate"].tolist() == [0.125, 0.07, 0.084]


def test_a_label_merged_down_fills_its_rows():
    rows = [("group", "y"), (None, 1), (None, 2), ("b", 5)]
    content = xlsx({"A": rows}, corner=(0, 1), edit=lambda sheet: sheet.merge_range("B2:B3", "a"))
    assert read(content, "a.xlsx").table["group"].tolist() == ["a", "a", "b"]


def test_labels_and_declared_gaps_of_spss(tmp_path):
    content = written(
        pyreadstat.write_sav,
        pd.DataFrame({"mood": [3.0, 1, 9, 2], "age": [30.0, 998, 41, 18]}),
        tmp_path / "a.sav",
        column_labels={"age": "Age in years"},
        variable_value_labels={
            "mood": {1: "sad", 2: "calm", 3: "glad", 9: "refused"},
            "age": {18: "or less"},
        },
        missing_ranges={"mood": [9], "age": [{"lo": 990, "hi": 999}]},
    )
    table = read(content, "a.sav").table
    assert list(table["mood"].cat.categories) == ["sad", "calm", "glad"]
    assert table["mood"].cat.codes.tolist() == [2, 0, -1, 1]
    np.testing.assert_array_equal(table["age"], [30, NAN, 41, 18])
    assert table.attrs["labels"] == {"age": "Age in years"}
    raw = read(content, "a.sav", ReadOptions(types=(("mood", "number"),), declared_missing=False)).table
    assert raw.to_dict("list") == {"mood": [3, 1, 9, 2], "age": [30, 998, 41, 18]}


def test_a_portable_spss_file(tmp_path):
    source = {"Y": [1.5, 2.0], "G": ["a", "b"]}
    content = written(pyreadstat.write_por, pd.DataFrame(source), tmp_path / "a.por")
    assert read(content, "a.por").table.to_dict("list") == source


def test_integers_with_gaps_and_labels_of_stata(tmp_path):
    table = pd.DataFrame({"n": pd.Series([4, "a", 6], dtype=object), "arm": [2, 1, 2]})
    settings = {"missing_user_values": {"n": ["a"]}, "variable_value_labels": {"arm": {1: "z", 2: "a"}}}
    found = read(written(pyreadstat.write_dta, table, tmp_path / "a.dta", **settings), "a.dta").table
    np.testing.assert_array_equal(found["n"], [4, NAN, 6])
    assert list(found["arm"].cat.categories) == ["z", "a"]


def test_an_r_data_frame():
    table = fixture("plots.rds").table
    wanted = {
        "yield": [4.5, NAN, 6.25, 7],
        "count": [1, 2, 3, 4],
        "dose": pd.Categorical(["low", "high", None, "low"], ["low", "high"]),
        "town": pd.Categorical(["Forlì", "Łódź", None, "NA"]),
        "sown": np.array(["2020-04-03", "NaT", "2021-12-31", "1969-07-20"], "M8[us]"),
        "seen": np.array(["2020-04-03T10:30", "2020-04-03T10:31", "NaT", "2020-04-03T11:30"], "M8[us]"),
        "watered": pd.Categorical(["TRUE", "FALSE", None, "TRUE"]),
        "mood": pd.Categorical(["glad", "sad", None, "glad"], ["sad", "glad"]),
    }
    pd.testing.assert_frame_equal(table, pd.DataFrame(wanted, index=pd.RangeIndex(1, 5)))
    assert table.attrs["labels"] == {"yield": "Yield per hectare"}


def test_an_r_workspace_offers_its_data_frames():
    assert fixture("workspace.rda").choices[0].alternatives == ("plots", "cars")
    reading = fixture("workspace.rda", sheet="cars")
    assert reading.table.to_dict("list") == {"row_name": ["Fiat", "Seat"], "speed": [4, 7]}
    assert any(choice.lossy and '"grid"' in choice.sentence for choice in reading.choices)
    with pytest.raises(HatmatrixError, match="no data frame"):
        fixture("vector.rds")


def test_the_types_of_parquet():
    source = {
        "price": [Decimal("1.25"), None],
        "n": pd.array([None, 2], "Int32"),
        "ok": [True, False],
        "size": pd.Categorical(["small", "big"], ["small", "big"]),
        "code": ["07", "01"],
        "at": pd.to_datetime(["2020-01-01 01:00+01:00"] * 2),
    }
    content = pd.DataFrame(source).to_parquet()
    table = read(content, "a.parquet").table
    np.testing.assert_array_equal(table[["price", "n"]], [[1.25, NAN], [NAN, 2]])
    assert table["ok"].tolist() == ["TRUE", "FALSE"]
    assert list(table["size"].cat.categories) == ["small", "big"]
    assert list(table["code"].cat.categories) == ["01", "07"]
    assert table["at"].tolist() == [pd.Timestamp(2020, 1, 1)] * 2
    assert read(content, "a.parquet", ReadOptions(types=(("code", "number"),))).table["code"].tolist() == [
        7,
        1,
    ]
