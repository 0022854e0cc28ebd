import pytest

from core.data.options import ReadOptions
from core.project.dataset import example_dataset
from core.project.stored import link
from core.project.stored import tab as keeping
from core.project.stored.tab import Keeper
from core.project.workspace import Workspace

CONTENT = b"y,x\n1,2\n3,3\n4,7\n9,8\n"


def opened(name="own.csv", formula=None):
    workspace = Workspace(example_dataset("body"))
    workspace.offer(name, CONTENT, ReadOptions())
    if formula:
        workspace.change_model(formula=formula)
    return workspace


def kept_by_the_tab(workspace, **changes):
    data = Keeper().to_keep(workspace)
    files = {data["upload"]["digest"]: data["upload"]["file"]} if data["upload"] else {}
    return {"projects": data["projects"], "front": data["front"], "current": True, "files": files} | changes


def recalling(workspace, *earlier):
    keeper = Keeper()
    keeper.recall(workspace.contents, map(link.token, earlier))
    return keeper


def remembered(keeper, workspace):
    (tokens,) = keeper.to_keep(workspace)["remember"].values()
    return [link.from_token(each).model.formula for each in tokens]


def test_a_file_too_large_to_keep_is_asked_for_again(monkeypatch):
    monkeypatch.setattr(keeping, "MOST_KEPT_BYTES", 10)
    before, after = opened(formula="x ~ y"), Workspace(example_dataset("body"))
    Keeper().restore(after, kept_by_the_tab(before), None)
    assert after.wanted == before.project


def test_a_damaged_analysis_does_not_cost_the_others():
    before, after = opened(formula="x ~ y"), Workspace(example_dataset("body"))
    kept = kept_by_the_tab(before)
    Keeper().restore(after, kept | {"projects": ["cut", *kept["projects"]]}, None)
    assert (after.project, after.wanted, len(after.history)) == (before.project, None, 0)


def test_a_damaged_file_is_asked_for_again():
    before, after = opened(formula="x ~ y"), Workspace(example_dataset("body"))
    Keeper().restore(after, kept_by_the_tab(before, files=dict.fromkeys(before.contents, "cut")), None)
    assert after.wanted == before.project


def test_a_link_to_the_same_data_keeps_the_saved_models_and_can_be_undone():
    before, after = Workspace(example_dataset("body")), Workspace(example_dataset("body"))
    before.change_model(formula="weight ~ head")
    before.change(before.project.save_model())
    linked = after.project
    Keeper().restore(after, kept_by_the_tab(before, current=False), linked)
    assert (after.project.model, after.project.saved) == (linked.model, before.project.saved)
    after.undo()
    assert after.project == before.project


@pytest.mark.parametrize(("answer", "formula"), [("accept", "x ~ y"), ("decline", "y ~ x"), ("ignore", "y ~ 1")])
def test_an_earlier_analysis_is_remembered_until_it_is_answered_or_worked_over(answer, formula):
    today = opened("renamed.csv")
    keeper = recalling(today, opened(formula="x ~ y").project)
    assert remembered(keeper, today) == ["x ~ y"]
    if answer == "accept":
        keeper.accept(today, keeper.offer(today))
    elif answer == "decline":
        keeper.decline(keeper.offer(today))
    else:
        today.change_model(formula=formula)
    assert remembered(keeper, today) == [today.project.model.formula] == [formula]
    assert (keeper.offer(today) is not None) == (answer == "ignore")
    assert list(today.labels().values()) == ["renamed.csv"]


def test_nothing_is_offered_over_work_or_for_a_mere_look():
    worked, fresh = opened(formula="y ~ 1"), opened()
    assert recalling(worked, opened(formula="x ~ y").project).offer(worked) is None
    assert recalling(fresh, fresh.project.with_setting("fit.tab", "effects")).offer(fresh) is None


def test_nothing_is_overwritten_before_the_browser_has_said_what_it_remembers():
    assert not Keeper().to_keep(opened())["remember"]
