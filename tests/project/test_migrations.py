"""Stored projects keep their columns and rows, although the reader changes.

Release 0.1.0 wrote the fixtures. Never regenerate them: they stand for what users have stored.
"""

import json
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from core import limits
from core.data.options import ReadOptions, Settled
from core.data.read import read
from core.project.dataset import example_dataset, file_dataset
from core.project.stored import link, project_file, project_json
from core.project.workspace import Workspace

FIXTURES = Path(__file__).parent / "fixtures"


def reopened(workspace):
    return Workspace(*project_file.load(project_file.save(workspace.dataset, workspace.project), limits.UPLOAD_BYTES))


@pytest.mark.parametrize(
    ("name", "columns", "fitted"),
    [
        # Today it would raise four questions, and lose its last row, a mean that the project excludes.
        ("cells", ["Età", "y", "x", "conc", "age", "born", "cover", "class"], [1, 2, 4, 5, 6]),
        # Today it would be split at its tabs.
        ("tabs", ["freq", "n", "geo 2019"], [1, 2, 4, 5, 6, 7]),
    ],
)
def test_format_1_opens_with_the_same_columns_and_rows(name, columns, fitted):
    from_file = Workspace(*project_file.load((FIXTURES / f"version_1_{name}.hatmatrix").read_bytes(), 10**6))
    from_link = Workspace(example_dataset("body"))
    from_link.follow(link.from_query(dict(parse_qsl((FIXTURES / f"version_1_{name}.link").read_text().strip()))))
    from_link.offer("copy.csv", from_file.dataset.content, ReadOptions(language="pl"))
    for workspace in from_file, from_link, reopened(from_file), reopened(from_link):
        table, fit = workspace.dataset.reading.table, workspace.fit.subject
        assert (list(table), len(table), list(fit.resid.index)) == (columns, 7, fitted)
        assert list(fit.params) == pytest.approx([1, 2])  # the fitted rows lie on that line


def test_format_1_may_swap_names_and_loses_only_the_menu_of_the_share_page():
    stored = {
        "version": 1,
        "source": {"name": "cheddar", "preparation": {"renames": [["taste", "H2S"], ["H2S", "taste"]]}},
        "model": {"formula": "H2S ~ taste"},
        "settings": [["share.page", "diagnostics"], ["fit.tab", "Effects"]],
    }
    workspace = Workspace(example_dataset("cheddar"), project_json.decode(json.dumps(stored).encode(), "link"))
    assert workspace.table.subject["H2S"].tolist() == workspace.dataset.reading.table["taste"].tolist()
    assert (workspace.notes, workspace.project.settings) == ([], (("fit.tab", "effects"),))


def test_a_project_stores_how_its_file_was_read():
    dataset = file_dataset(
        "a.csv", "Prezzi\n\nEtà;y\n1;3\n2;4\n3;9\nTotale;16\n".encode("cp1252"), ReadOptions(language="it")
    )
    project = project_json.decode(project_json.encode(Workspace(dataset).project), "link")
    assert project.source.reading.settled == Settled("cp1252", ";", None, 3, 4, 6)


def test_what_was_settled_holds_where_the_reader_would_now_decide_otherwise():
    content = b"town,y\nBari,3\nPisa,4\nComo,9\nTotal,16\n"
    options = read(content, "a.csv").options
    earlier = replace(options, settled=replace(options.settled, last_row=5))
    assert len(read(content, "a.csv", earlier).table) == 4
    assert len(read(content, "a.csv", earlier.changed("decimal", ".")).table) == 4
    assert len(read(content, "a.csv", earlier.changed("header_row", 1)).table) == 3
