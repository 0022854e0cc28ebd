import numpy as np
import pandas as pd
import pytest

from core import limits
from core.data.options import ReadOptions
from core.data.prepare import Preparation, prepare
from core.data.steps import Correct, Missing
from core.errors import HatmatrixError
from core.project import computing, correcting, preparing
from core.project.dataset import file_dataset
from core.project.stored import link, project_file
from core.project.workspace import Workspace

FILE = b"y,x,g,day\n1,1,a,2024-01-13\n3,20,b,2024-01-14\n2,3,bb,2024-01-15\n6,9,a,2024-01-16\n4,4,b,2024-01-17\n"


@pytest.fixture
def workspace():
    return Workspace(file_dataset("f.csv", FILE, ReadOptions()))


def correct(workspace, **cells):
    workspace.prepare(correcting.with_cells, workspace.dataset, cells)
    return workspace.table.subject


def test_mended_values_reach_the_steps_that_were_made_earlier(workspace):
    workspace.prepare(computing.with_computed, workspace.prepared, "twice", "2 * x")
    workspace.prepare(correcting.with_missing, "x", (9.0,))
    table = correct(workspace, x={2: 2.5}, g={3: "b", 1: None}, day={1: "2020-02-29"})
    assert table["twice"].fillna(-1).tolist() == [2, 5, 6, -1, 8]
    assert table["g"].tolist()[1:] == ["b", "b", "a", "b"]
    assert pd.isna(table["g"][1])
    assert table["day"][1] == pd.Timestamp(2020, 2, 29)
    assert workspace.dataset.reading.table["x"][2] == 20
    assert "In x, row 2 (20 → 2.5) was corrected." in workspace.project.source.preparation.in_words()


def test_the_files_own_value_takes_a_correction_back(workspace):
    correct(workspace, x={2: 2.0})
    correct(workspace, x={2: 20.0})
    assert workspace.project.steps == ()


def test_a_correction_never_lands_on_a_changed_row(workspace):
    correct(workspace, x={2: 2.0})
    workspace.accept(file_dataset("f.csv", FILE.replace(b"3,20", b"3,7"), ReadOptions()), workspace.current)
    assert "Row 2 has changed" in str(workspace.prepared.broken[0])
    assert correct(workspace, x={1: 5.0})["x"].tolist()[:2] == [5, 7]


def test_other_cells_keep_every_digit():
    table = pd.DataFrame({"id": [2**60 + 1, 5], "x": np.float32([0.1, 99.9])})
    mended = prepare(table, Preparation((Correct("id", ((1, 5.0, 6.0),)), Missing("x", (99.9,)))))
    assert mended["id"].tolist() == [2**60 + 1, 6]
    assert mended["x"].isna().tolist() == [False, True]


def test_corrected_cells_travel_in_the_project_file_alone(workspace):
    correct(workspace, x={2: 2.0})
    project = workspace.project
    assert project_file.load(project_file.save(workspace.dataset, project), limits.UPLOAD_BYTES)[1] == project
    with pytest.raises(HatmatrixError, match="Share the project file"):
        link.query(project)
    workspace.follow(link.without_data(project))
    assert "only in the project file" in str(workspace.prepared.broken[0])


def test_labels_follow_a_new_name_and_travel_in_a_link(workspace):
    for field, text in ("label", "Dose"), ("unit", "mg"):
        workspace.prepare(correcting.with_label, workspace.dataset.reading.table, "x", field, text)
    workspace.prepare(preparing.with_name, "x", "dose")
    assert workspace.table.subject.attrs == {"labels": {"dose": "Dose"}, "units": {"dose": "mg"}}
    assert workspace.dataset.reading.table.attrs == {}
    assert link.from_token(link.token(workspace.project)) == workspace.project


def test_the_limits_are_stated(workspace, monkeypatch):
    monkeypatch.setattr(limits, "CORRECTED_CELLS", 2)
    monkeypatch.setattr(limits, "STEPS", 1)
    with pytest.raises(HatmatrixError, match="Up to 2 cells"):
        correct(workspace, x=dict.fromkeys((1, 2, 3), 0.0))
    with pytest.raises(HatmatrixError, match="up to 1 steps"):
        correct(workspace, x={1: 0.0}, y={1: 0.0})
    assert workspace.project.steps == ()
