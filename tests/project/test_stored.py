"""Links and project files."""

import base64
import io
import random
import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from core import limits
from core.data.options import ReadOptions
from core.data.prepare import Preparation
from core.data.source import Source
from core.data.steps import Merge, Rename, Reorder, RowFilter
from core.errors import HatmatrixError
from core.lessons.views.data import YOURS
from core.model.spec import Inference, Model, SavedModel
from core.project.dataset import example_dataset, file_dataset
from core.project.project import Project
from core.project.stored import link, project_file, project_json
from core.project.stored import tab as keeping
from core.project.workspace import Workspace

FIXTURES = Path(__file__).parent / "fixtures"
TEXTS = ["x", "dan.sleep", "</script>", "=1+1", "\\input{x}", '"); system("x', "../../secret", "Plzeň €", "a&b=c #", ""]
CONTENT = b"y;x\n1,5;1\n2,5;2\n4,5;4\n4,0;5\n"


def any_project(rng, source):
    def text():
        return rng.choice(TEXTS)

    def some(make):
        return tuple(make() for _ in range(rng.randrange(3)))

    def scalar():
        return rng.choice(
            [text(), rng.randrange(-9, 10**9), rng.random() * 10 ** rng.randint(-20, 20), 2.0, True, None]
        )

    def model():
        return Model(
            text(), rng.choice([None, text()]), some(lambda: rng.randrange(10**6)), some(lambda: (text(), text()))
        )

    def inference():
        return rng.choice(
            [Inference("HC3", level=rng.random()), Inference("cluster", text()), Inference("HAC", lags=3)]
        )

    preparation = Preparation(
        some(lambda: RowFilter(text(), rng.choice([None, some(text)]), rng.choice([None, rng.random()]), "2020-01-02"))
        + some(lambda: Rename(text(), text()))
        + some(lambda: Merge(text(), text(), some(text)))
        + some(lambda: Reorder(text(), some(text)))
    )
    project = Project(replace(source, preparation=preparation), model(), inference())
    for key in some(text):
        project = project.with_setting(key, rng.choice([scalar(), some(scalar)]))
    return replace(project, saved=some(lambda: SavedModel(text() + str(rng.random()), model(), inference())))


def load(content):
    return project_file.load(content, limits.UPLOAD_BYTES)


def archive(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in members.items():
            zipped.writestr(name.replace("_", "."), content)
    return buffer.getvalue()


@pytest.fixture
def own():
    options = ReadOptions(decimal=",", header_row=1, types=(("x", "number"),), missing=(("-9", True),))
    return Workspace(file_dataset("private.csv", CONTENT, options))


def test_any_project_comes_back_from_a_link_and_a_file(own):
    rng = random.Random(0)
    for dataset in [own.dataset, example_dataset("cement")] * 60:
        project = any_project(rng, dataset.source)
        assert repr(link.from_query(dict(parse_qsl(link.query(project))))) == repr(project)
        opened, back = load(project_file.save(dataset, project))
        assert (repr(back), opened.content) == (repr(project), dataset.content)


def test_a_version_1_file_and_link_still_open():
    """Never regenerate these fixtures: they stand for what users have stored."""
    from_file = Workspace(*load((FIXTURES / "version_1.hatmatrix").read_bytes()))
    from_link = Workspace(example_dataset("body"))
    from_link.follow(link.from_query(dict(parse_qsl((FIXTURES / "version_1.link").read_text().strip()))))
    from_link.offer("renamed.csv", from_file.dataset.content, ReadOptions())
    for workspace in (from_file, from_link):
        fit, project = workspace.fit.subject, workspace.project
        # The fixture's rows lie on 1 + 2 size + 3 [town is not A], but for those filtered and excluded.
        assert fit.params.to_dict() == pytest.approx({"(Intercept)": 4, "size": 2, "town[A]": -3})
        assert (fit.nobs, fit.model.weights, project.inference) == (8, "w", Inference("HC3", level=0.9))
        assert (project.setting("fit.tab"), project.setting("selected")) == ("effects", (2, 3))
        assert [each.model.formula for each in project.saved] == ["y ~ size"]


def test_the_address_holds_nothing_of_an_upload(own):
    assert keeping.address(own.project) == "data=own"
    own.open_example("cheddar")
    assert keeping.address(own.project) == "example=cheddar"


def test_a_link_to_a_lesson_needs_no_file_unless_the_lesson_uses_it(own):
    project = (
        own.project.with_setting("sampling.seed", 7).with_setting("fit.effect", "x").with_setting("presenter", True)
    )
    shared = link.lesson_alone(project.with_setting("sampling.x", "private"), "learn_sampling")
    assert (shared.source.digest, shared.settings) == (None, (("sampling.seed", 7),))
    assert link.lesson_alone(project.with_setting("sampling.data", YOURS), "learn_sampling") is None
    assert link.lesson_alone(project, "fit") is None
    assert link.for_others(project).setting("presenter") is None


def test_a_link_waits_for_the_same_file(own):
    own.change_model(formula="x ~ y")
    visitor = Workspace(example_dataset("body"))
    visitor.follow(link.from_token(link.token(own.project)))
    visitor.offer("private.csv", CONTENT.replace(b"4,0", b"4,1"), ReadOptions())
    assert visitor.project.model.formula != "x ~ y"
    assert visitor.namesake.project == own.project
    visitor.offer("copy.csv", CONTENT, ReadOptions())
    assert (visitor.project, visitor.wanted) == (own.project, None)


def test_an_example_that_the_server_lacks_opens_from_its_project_file():
    project = Project(Source("rents"), Model("y ~ x"))
    workspace = Workspace(*load(archive(project_json=project_json.encode(project), data=CONTENT, name="rents.csv")))
    assert workspace.fit.subject.nobs == 4


def test_a_link_cannot_name_a_path():
    with pytest.raises(HatmatrixError, match="no example"):
        Workspace(example_dataset("body")).follow(Project(Source("../data/body"), Model("weight ~ 1")))


def test_what_is_cut_short_edited_too_large_or_newer_says_so(own):
    token, stored, saved = (
        link.token(own.project),
        project_json.encode(own.project),
        project_file.save(own.dataset, own.project),
    )
    newer = stored.replace(b'"version":2', b'"version":3')

    def packed(content):
        return base64.urlsafe_b64encode(zlib.compress(content)).decode()

    for opener, given, message in [
        (link.from_token, token[:-7], "cut short"),
        (link.from_token, token[:40] + token[40:].swapcase(), "edited"),
        (link.from_token, packed(newer), "newer version"),
        (link.from_token, packed(b" " * (project_json.MOST_BYTES + 9)), "too large"),
        (load, saved[:-30], "cut short"),
        (load, archive(project_json=stored, data=CONTENT + b"5,5;6\n"), "edited"),
        (load, archive(project_json=newer, data=CONTENT), "newer version"),
        (lambda content: project_file.load(content, 1000), archive(project_json=stored, data=b"0" * 2000), "too large"),
    ]:
        with pytest.raises(HatmatrixError, match=message):
            opener(given)


def test_damage_of_any_kind_is_a_message_or_harmless():
    rng, refused = random.Random(1), 0
    saved = (FIXTURES / "version_1.hatmatrix").read_bytes()
    with zipfile.ZipFile(io.BytesIO(saved)) as zipped:
        stored, data = zipped.read("project.json"), zipped.read("data")
    pieces = [b"null", b"[]", b"{}", b"-1", b"1e999", b'""', b"true", b'"x"', b"0", b"[[1]]", b"99999999999999999999"]
    values = [found.span() for found in re.finditer(rb'"[^"]*"|null|true|false|[\d.]+', stored)]
    for turn in range(400):
        start, end = rng.choice(values)
        at = rng.randrange(len(saved))
        edited = archive(project_json=stored[:start] + rng.choice(pieces) + stored[end:], data=data)
        try:
            workspace = Workspace(*load(edited if turn % 2 else saved[:at] + rng.randbytes(2) + saved[at + 2 :]))
            assert workspace.dataset.content == data
        except HatmatrixError:
            refused += 1
    assert refused > 200
