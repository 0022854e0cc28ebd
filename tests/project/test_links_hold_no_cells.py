import pytest

from core.data.options import ReadOptions
from core.project import correcting
from core.project.dataset import example_dataset, file_dataset
from core.project.stored import link, tab
from core.project.workspace import Workspace


@pytest.mark.parametrize("own", [True, False])
def test_neither_the_address_nor_the_remembered_analyses_hold_a_corrected_cell(own):
    content = b"taste,x\n1,1\n3,2\n2,3\n6,9\n"
    workspace = Workspace(example_dataset("cheddar"))
    if own:
        workspace = Workspace(file_dataset("f.csv", content, ReadOptions()))
    workspace.prepare(correcting.with_cells, workspace.dataset, {"taste": {2: 21.5}})
    keeper = tab.Keeper()
    keeper.recall(workspace.contents, [])
    kept = keeper.to_keep(workspace)
    assert kept["address"] == tab.OWN_FILE
    remembered = [link.from_token(token) for tokens in kept["remember"].values() for token in tokens]
    assert [step.cells for project in remembered for step in project.steps] == ([()] if own else [])
