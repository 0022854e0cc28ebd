"""The reader's two entry points, its options and its refusals."""

import dataclasses
import json
import random
import warnings
from contextlib import suppress
from pathlib import Path

import pytest

from core.data.options import ReadOptions
from core.data.read import ReadWarning, read, read_table
from core.errors import HatmatrixError

EXAMPLES = sorted((Path(__file__).parents[2] / "data").glob("*.csv"))
MESSY = (
    "Survey\n\ntown;y;share;day;n\n;kg;;;\nBari;1,5;12%;03/04/2020;1.200\nbari;2,5;3%;25/04/2020;..\n"
    "NA;x;4%;26/04/2020;900\nPisa;4;5%;27/04/2020;-999\nSource: us\n"
)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_examples_are_clean(path):
    reading = read(path.read_bytes(), path.name)
    lines = path.read_text("utf-8").splitlines()
    assert reading.clean
    assert list(reading.table) == lines[0].split(",")
    assert list(reading.table.index) == list(range(1, len(lines)))


def test_only_a_lost_or_changed_value_warns(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("Title\ny;x\n1,5;2\n2;NA\n3;7\n4;oops\n5;9\n")
    with pytest.warns(ReadWarning, match='row 4 \\("oops"\\).*option types') as caught:
        read_table(path)
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert read_table(path, missing=["oops", 9])["x"].count() == 2
        assert read_table(path, types={"x": "text"}, missing={"NA": False})["x"].count() == 5


def test_every_choice_can_be_made_again_or_overruled():
    first = read(MESSY.encode(), "a.csv")
    assert first.top[2] == ("town", "y", "share", "day", "n")
    for choice in first.choices:
        if choice.option:
            same = ReadOptions().changed(choice.option, choice.value, choice.key)
            assert read(MESSY.encode(), "a.csv", same).table.equals(first.table), choice
            assert not choice.alternatives or choice.value in choice.alternatives
        for value in choice.alternatives:
            try:
                other = read(MESSY.encode(), "a.csv", ReadOptions().changed(choice.option, value, choice.key))
            except HatmatrixError:
                assert choice.option in ("encoding", "separator", "types") and value != choice.value
            else:  # the text is ASCII, which most encodings read alike
                assert other.table.equals(first.table) == (value == choice.value or choice.option == "encoding")


def test_options_are_keys_and_json():
    options = ReadOptions().changed("sheet", "S").changed("types", "text", "a").changed("missing", True, "-9")
    assert options in {options}
    assert json.loads(json.dumps(dataclasses.asdict(options)))["types"] == [["a", "text"]]
    assert options.changed("types", None, "a").types == ()
    assert options.changed("sheet", "T").types == ()


@pytest.mark.parametrize(
    "options",
    [
        {"decimal": ";"},
        {"separator": "ab"},
        {"header_row": -1},
        {"types": {"y": "float"}},
        {"types": {"z": "text"}},
    ],
)
def test_a_bad_option_is_named(options, tmp_path):
    (tmp_path / "a.csv").write_text("y,x\n1,2\n")
    with pytest.raises(HatmatrixError):
        read_table(tmp_path / "a.csv", **options)


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.xlsx", "empty"),
        (b"\xef\xbb\xbf", "a.csv", "empty"),
        (b",,\n,,\n", "a.csv", "empty"),
        (b"y,x\n", "a.csv", "no rows"),
        (bytes(range(256)) * 9, "a.csv", "not look like text"),
        (b"<!DOCTYPE html><p>Sign in", "a.xls", "web page"),
        (b'{"y": [1]}', "a.json", "cannot be read"),
        (b"y,x\n1,2\n", "a.sav", "damaged"),
    ],
)
def test_a_file_without_a_table_is_explained(content, name, cause):
    with pytest.raises(HatmatrixError, match=cause):
        read(content, name)


def test_a_path_that_is_no_file(tmp_path):
    for path in tmp_path, tmp_path / "absent.csv":
        with pytest.raises(HatmatrixError, match="cannot be opened"):
            read_table(path)


def test_mangled_text_gives_a_table_or_a_message():
    rng, tables = random.Random(0), 0
    for _ in range(50):
        text = list(MESSY)
        for _ in range(rng.randint(1, 12)):
            at = rng.randrange(len(text) + 1)
            text[at : at + rng.choice([0, 1, 20])] = rng.choice([*'\n\r;,." \t-/%e0é\\', "NA", "\n\n"])
        with suppress(HatmatrixError):
            table = read("".join(text).encode(), "a.csv").table
            assert table.columns.is_unique
            assert all(table.columns)
            assert table.index[0] == 1
            tables += 1
    assert tables >= 10, "a reader that refuses everything must not pass"
