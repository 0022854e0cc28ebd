import zipfile
from io import BytesIO
from urllib.parse import parse_qsl

import pandas as pd
import pytest

from core.data.options import ReadOptions
from core.errors import HatmatrixError
from core.project import correcting, course
from core.project.dataset import example_dataset, file_dataset
from core.project.lecture import MOST_SCREENS, Lecture, Screen
from core.project.showing import Showing, carry_over, screen_of, successor, take_up
from core.project.stored import lecture_file, lecture_json, lecture_tab, project_file
from core.project.workspace import Workspace

DOUBLE = b"x,y\n1,2\n2,5\n3,5\n4,8\n"  # slope 9 / 5
TRIPLE = b"x,y\n1,3\n2,7\n3,8\n4,12\n"  # slope 14 / 5


def fresh():
    return Workspace(example_dataset("body"))


def add(own, page="fit"):
    own.lectern.change(own.lectern.lecture.with_screens(screen_of(page, own.project)))
    return own.lectern.lecture.screens[-1]


def on_file(own, name="a.csv", content=DOUBLE, **options):
    own.offer(name, content, ReadOptions(**options))
    own.change_model(formula="y ~ x")
    return add(own)


def slopes(own):
    showing = Showing(own, own.lectern.lecture)
    for place in range(len(showing.lecture.screens)):
        showing.go(place)
        yield round(showing.workspace.fit.subject.params["x"], 9)


def reopened(own, most=2**20):
    other = fresh()
    lecture_file.load(lecture_file.save(own), most).open_in(other)
    return other


def test_edits_find_their_screen_wherever_it_is_and_undo_goes_back():
    own = fresh()
    a, b, c = (add(own, page) for page in ("fit", "predict", "nested"))
    lecture = own.lectern.lecture
    assert lecture.with_screens(a) == lecture
    assert lecture.moved(a, -1) == lecture.moved(c, 1) == lecture
    edited = lecture.noted(c, " Why? ").moved(c, -1).without(a).without(a)
    assert edited.screens == (Screen(c.page, c.project, "Why?"), b)
    own.lectern.change(edited)
    own.lectern.undo()
    assert own.lectern.lecture == lecture
    with pytest.raises(HatmatrixError, match="100 screens"):
        Lecture((a,) * (MOST_SCREENS + 1))


def test_a_screen_stays_live_and_changes_neither_the_lecture_nor_the_analysis():
    own = fresh()
    add(own), add(own, "predict")
    lecture = own.lectern.lecture
    own.change_model(formula="weight ~ hips")
    showing = Showing(own, lecture)
    showing.workspace.change_model(formula="weight ~ head")
    showing.go(7)
    assert (showing.place, showing.workspace.project) == (1, lecture.screens[1].project)
    showing.go(-1)
    assert showing.workspace.project.model.formula == "weight ~ head"
    assert (own.project.model.formula, own.lectern.lecture) == ("weight ~ hips", lecture)


def test_opening_a_screen_keeps_saved_models_and_the_report_and_can_be_undone():
    own = fresh()
    screen = add(own)
    own.change_model(formula="weight ~ hips")
    own.change(own.project.save_model("Mine").with_setting("report.title", "Thesis"))
    take_up(own, screen)
    assert own.project.model == screen.project.model
    assert (own.project.saved[0].name, own.project.setting("report.title")) == ("Mine", "Thesis")
    own.undo()
    assert own.project.model.formula == "weight ~ hips"


def test_opening_a_screen_sets_its_own_page_and_leaves_the_work_on_others():
    own = fresh()
    own.change(own.project.with_setting("fit.tab", "words").with_setting("figures.a.title", "Draft"))
    screen = add(own)
    later = {"figures.a.title": "Figure 1", "predict.x": 3, "fit.tab": "bootstrap", "fit.seed": 7}
    for key, value in later.items():
        own.change(own.project.with_setting(key, value))
    take_up(own, screen)
    assert dict(own.project.settings) == {"figures.a.title": "Figure 1", "predict.x": 3, "fit.tab": "words"}


def test_the_project_file_holds_every_data_set_once():
    own = fresh()
    on_file(own), add(own, "predict"), on_file(own, "b.csv", TRIPLE)
    content = lecture_file.save(own)
    assert len(zipfile.ZipFile(BytesIO(content)).namelist()) == 4
    assert project_file.load(content, 2**20)[1] == own.project
    other = reopened(own)
    assert other.lectern.lecture == own.lectern.lecture
    assert list(slopes(other)) == list(slopes(reopened(other))) == [1.8, 1.8, 2.8]


@pytest.mark.parametrize("front", ["sheet", "example"])
def test_two_sheets_of_a_workbook_travel_without_the_third(front):
    book, own = BytesIO(), fresh()
    with pd.ExcelWriter(book, engine="xlsxwriter") as writer:
        for name, content in ("A", DOUBLE), ("B", TRIPLE), ("Secret", DOUBLE):
            pd.read_csv(BytesIO(content)).to_excel(writer, sheet_name=name, index=False)
    for sheet in "AB":
        on_file(own, "book.xlsx", book.getvalue(), sheet=sheet)
    if front == "example":
        own.open_example("cement")
    other = reopened(own)
    assert list(slopes(other)) == list(slopes(reopened(other))) == [1.8, 2.8]
    assert sorted(pd.ExcelFile(BytesIO(each), "calamine").sheet_names for each in other.contents.values()) == [
        ["A"],
        ["B"],
    ]


def test_a_project_file_that_was_edited_or_is_too_large_is_refused():
    own = fresh()
    on_file(own), on_file(own, "b.csv", TRIPLE), on_file(own, "c.csv", DOUBLE + b"5,9\n")
    saved = zipfile.ZipFile(BytesIO(lecture_file.save(own)))
    for target in "files/", "lecture.json":
        with zipfile.ZipFile(edited := BytesIO(), "w") as archive:
            for name in saved.namelist():
                archive.writestr(name, saved.read(name)[: -1 if name.startswith(target) else None])
        with pytest.raises(HatmatrixError, match="has been edited"):
            lecture_file.load(edited.getvalue(), 2**20)
    with pytest.raises(HatmatrixError, match="too large"):
        reopened(own, most=30)


def test_a_screen_without_its_file_is_skipped_until_the_file_is_back():
    own = fresh()
    on_file(own)
    own.close(own.current.id)
    with pytest.raises(HatmatrixError, match="Upload its files"):
        Showing(own, own.lectern.lecture)
    on_file(own, "b.csv", TRIPLE)
    own = reopened(own)
    assert list(slopes(own)) == [2.8]
    own.offer("renamed.csv", DOUBLE, ReadOptions())
    assert list(slopes(own)) == [1.8, 2.8]


def test_a_replaced_file_is_used_only_on_request_and_only_if_every_screen_fits():
    own = fresh()
    old = on_file(own).project.source
    own.accept(file_dataset("other.csv", b"p,q\n1,2\n2,5\n3,5\n", ReadOptions()), own.current)
    with pytest.raises(HatmatrixError, match="Screen 1 does not fit"):
        carry_over(own, old, own.project.source)
    own.undo()
    assert successor(own, old) is None
    own.accept(file_dataset("corrected.csv", TRIPLE, ReadOptions()), own.current)
    assert list(slopes(own)) == [1.8]
    carry_over(own, old, successor(own, old).project.source)
    assert list(slopes(own)) == [2.8]


def test_a_link_carries_examples_and_lessons_but_nothing_of_a_file():
    own = fresh()
    own.offer("a.csv", DOUBLE, ReadOptions())
    add(own, "learn_wobble")
    lecture = own.lectern.lecture.with_screens(*(s for name in course.TITLES for s in course.lecture(name).screens))
    assert b"a.csv" not in lecture_json.encode(lecture)
    query = dict(parse_qsl(lecture_json.query(lecture)))
    assert lecture_json.from_query(query) == lecture
    with pytest.raises(HatmatrixError, match="cut short"):
        lecture_json.from_token(query["lecture"][:-9])
    add(own, "learn_matrices")
    with pytest.raises(HatmatrixError, match="uses your files"):
        lecture_json.query(own.lectern.lecture)


def test_a_link_refuses_a_lecture_with_corrected_cells_of_an_example():
    own = Workspace(example_dataset("cheddar"))
    own.prepare(correcting.with_cells, own.dataset, {"taste": {2: 21.0}})
    add(own, "fit")
    with pytest.raises(HatmatrixError, match="corrected cells"):
        lecture_json.query(own.lectern.lecture)


def test_a_tab_keeps_the_lecture_and_the_place_and_a_new_link_displaces_it_undoably():
    own, reloaded, linked = fresh(), fresh(), fresh()
    add(own)
    own.lectern.showing = Showing(own, course.lecture("slope"))
    own.lectern.showing.go(5)
    kept = lecture_tab.LectureKeeper().to_keep(own.lectern)
    lecture_tab.restore(reloaded, kept, reloaded=True)
    assert reloaded.lectern.lecture == own.lectern.lecture
    assert reloaded.lectern.showing.workspace.project.source.name == "sleep"
    linked.lectern.lecture = course.lecture("line")
    lecture_tab.restore(linked, kept, reloaded=False)
    assert (linked.lectern.lecture, linked.lectern.showing) == (course.lecture("line"), None)
    linked.lectern.undo()
    assert linked.lectern.lecture == own.lectern.lecture
    own.forget()
    assert (own.lectern.lecture, own.lectern.showing) == (Lecture(), None)
