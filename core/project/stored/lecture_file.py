"""A project file with a lecture: beside the usual members it has `lecture.json`, and the files that this needs."""

import zipfile
from dataclasses import dataclass, field, replace
from io import BytesIO

from ..dataset import Dataset, digest
from ..lecture import Lecture
from ..project import Project
from ..showing import needed, table_of
from ..workspace import Workspace
from . import lecture_json, project_file, project_json

_LECTURE = "lecture.json"


@dataclass(frozen=True)
class Loaded:
    dataset: Dataset
    project: Project
    lecture: Lecture = field(default_factory=Lecture)
    contents: dict[str, bytes] = field(default_factory=dict)  # the lecture's other files, by digest

    def open_in(self, workspace: Workspace) -> None:
        """The lecture's files are listed as the visitor's own. Undo brings back a lecture that it displaces."""
        for screen in self.lecture.screens:
            source = screen.project.source
            if source.digest in self.contents and not workspace.holds(source):
                known = workspace.find(source)
                workspace.keep(known.project if known else screen.project, self.contents[source.digest])
        workspace.open(self.dataset, self.project)
        if self.lecture.screens:
            workspace.lectern.change(self.lecture)


def save(workspace: Workspace) -> bytes:
    """The open analysis, and the lecture if there is one."""
    buffer, front = BytesIO(project_file.save(workspace.dataset, workspace.project)), workspace.project.source
    if not workspace.lectern.lecture.screens:
        return buffer.getvalue()
    marks, screens = {table_of(front): front.digest}, []
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for screen in workspace.lectern.lecture.screens:
            source = screen.project.source
            if source.digest and workspace.holds(source):
                if table_of(source) not in marks:
                    # Each sheet travels alone, so a second one of a workbook becomes a file with its own digest.
                    mark = digest(repr(table_of(source)).encode()) if source.digest in marks.values() else source.digest
                    data = project_file.data_of(needed(workspace, source), mark)
                    marks[table_of(source)] = digest(data)
                    if digest(data) != source.digest or mark == source.digest:
                        archive.writestr(_member(digest(data)), data)
                source = replace(source, digest=marks[table_of(source)])
            screens.append(replace(screen, project=replace(screen.project, source=source)))
        archive.writestr(_LECTURE, lecture_json.encode(Lecture(tuple(screens))))
    return buffer.getvalue()


def load(content: bytes, most_bytes: int) -> Loaded:
    """`most_bytes` is for the open file, and again for all the others together."""
    dataset, project = project_file.load(content, most_bytes)
    with project_file.opened(content) as archive:
        names = archive.namelist()
        if _LECTURE not in names:
            return Loaded(dataset, project)
        lecture = lecture_json.decode(project_file.member(archive, _LECTURE, project_json.MOST_BYTES), "file")
        marks = [mark for mark in {str(each.digest) for each in lecture.files} if _member(mark) in names]
        if sum(archive.getinfo(_member(mark)).file_size for mark in marks) > most_bytes:
            raise project_file.too_large(most_bytes)
        contents = {mark: project_file.member(archive, _member(mark), most_bytes) for mark in marks}
    if any(digest(data) != mark for mark, data in contents.items()):
        raise project_json.damaged("file")
    return Loaded(dataset, project, lecture, contents)


def _member(mark: str) -> str:
    return f"files/{mark}"
