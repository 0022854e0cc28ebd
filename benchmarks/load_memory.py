"""One visitor on a small host opens the largest files that it allows, and clicks on everything.

A container limits the resident memory of all its processes together, so that is what is measured. A limit such as
RLIMIT_DATA would count addresses that are reserved and never used, and each process by itself.
"""

import io
import threading
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.visitor import Client
from benchmarks.visitor_host import host, print_table
from core.data.options import ReadOptions
from core.data.steps import Compute, Condition
from core.model.spec import Inference, Model
from core.project.dataset import file_dataset
from core.project.preparing import with_steps
from core.project.project import MOST_SAVED, Project
from core.project.stored import project_file
from pages.shell.navigation import LESSONS, TITLES

UPLOAD_MB, MOST_MB = 10, 690
ROWS, CELLS = 200_000, 4_000_000  # the limits at that setting
_PATIENCE = 10  # seconds, for work that asks first and may take minutes


def _digits(rows, columns):
    """Few values, so that many fit in a small file."""
    values = np.random.default_rng(0).integers(0, 8, (rows, columns))
    values[:, 0] += values[:, 1]
    return pd.DataFrame(values, columns=["y", *(f"x{place}" for place in range(1, columns))])


def _factor(rows, levels, seed=1):
    return "g" + pd.Series(np.random.default_rng(seed).integers(0, levels, rows)).astype(str)


def _csv(table):
    return table.to_csv(index=False).encode()


def _xlsx(table):
    out = io.BytesIO()
    table.to_excel(out, index=False, engine="xlsxwriter")
    return out.getvalue()


def _parquet(table):
    return table.to_parquet(compression="zstd")


def _hatmatrix(table):
    """With a filter, and as many computed columns and saved models as are allowed."""
    dataset = file_dataset("project.parquet", _parquet(table), ReadOptions())
    steps = [Compute(f"z{n}", f"x{n} * x{n + 1}") for n in range(1, 9)] + [Condition("", "x1 + x2 > 0")]
    project = with_steps(Project(dataset.source, Model("y ~ x1"), Inference("HC3")), tuple(steps))
    for last in range(2, 2 + MOST_SAVED):
        project = replace(project, model=Model(f"y ~ . - x{last}")).save_model()
    return project_file.save(dataset, project)


_WRITERS = {"csv": _csv, "xlsx": _xlsx, "parquet": _parquet, "hatmatrix": _hatmatrix}


def _long():
    return _digits(ROWS - 2, CELLS // ROWS), "csv", "y ~ ."


def _packed():
    return _digits(ROWS, CELLS // ROWS) / 7, "parquet", "y ~ ."


def _levels():
    return _digits(ROWS, 4).assign(g=_factor(ROWS, 900)), "csv", "y ~ ."


def _wide():
    return _digits(CELLS // 5000 - 2, 5000), "csv", "y ~ " + " + ".join(f"x{n}" for n in range(1, 31))


def _crossed():
    factors = {name: _factor(ROWS, levels, levels) for name, levels in {"a": 10, "b": 8, "c": 5}.items()}
    return _digits(ROWS, 3).assign(**factors), "csv", "y ~ a*b*c + x1*a"


def _text():
    """Each row has a name and a remark of its own, up to the limit on what a file unpacks to."""
    names = pd.Series(range(ROWS)).astype(str)
    table = _digits(ROWS, 4).assign(name="Person " + names, remark="No remark was made. " * 2 + names)
    return table, "parquet", "y ~ x1 + x2 + x3"


def _workbook():
    return _digits(26_000, 20), "xlsx", "y ~ ."


def _project():
    return _digits(ROWS, CELLS // ROWS) / 7, "hatmatrix", "y ~ . - x1 - x2 + poly(x1, 3) + ns(x2, 5)"


# The last takes the most to read, and comes while the one that leaves the most is still open.
SHAPES = {each.__name__[1:]: each for each in (_long, _packed, _levels, _crossed, _text, _workbook, _project, _wide)}


def memory(shapes, tour):
    """All on one server, so each step comes on top of what the earlier ones have left."""
    rows = []
    with host(env={"HATMATRIX_UPLOAD_MB": str(UPLOAD_MB)}) as server, _watching(server) as peak:
        tour(server.url)
        with closing(Client(server.url)) as client:
            for shape in shapes:
                steps = [(*peak(), step) for step in _everything(client, shape)]
                own, _, step = max(steps)
                rows.append([shape, f"{own:.0f}", step, f"{max(each[1] for each in steps):.0f}"])
    print_table(["File", f"Peak, MB (of {MOST_MB})", "At", "With the libraries' files, MB"], rows)
    if over := [row[0] for row in rows if int(row[1]) > MOST_MB]:
        raise SystemExit(f"Over {MOST_MB} MB: {', '.join(over)}")


@contextmanager
def _watching(server):
    """Gives the peak since it was last asked. It looks often, since a child process may come and go within a step."""
    peaks, done = [], threading.Event()

    def watch():
        while not done.wait(0.1):
            peaks.append(server.peak())

    def peak():
        return np.max([server.peak(), *(peaks.pop() for _ in range(len(peaks)))], axis=0)

    threading.Thread(target=watch).start()
    try:
        yield peak
    finally:
        done.set()


def _everything(client, shape):
    table, suffix, formula = SHAPES[shape]()
    name, content = f"{shape}.{suffix}", _WRITERS[suffix](table)
    new_rows = _csv(table[: len(table) // 5])[: UPLOAD_MB // 5 * 2**20].rpartition(b"\n")[0]
    client.go("fit")
    client.upload(name, content)
    if f"{shape}." not in str(client.states.values()):
        raise RuntimeError(f"The {shape} file did not open.")
    yield "upload"
    for earlier in (f"y ~ x1 + I(x2^{power})" for power in range(2, 5)):
        client.set("formula", earlier)
        client.go("diagnostics")
    client.set("formula", formula)
    if "I(x2^4)" in client.html:
        raise RuntimeError(f"The model of the {shape} file was refused.")
    yield "several models"
    for page in TITLES:
        client.go(page)
        if page in LESSONS and (key := f"{page.removeprefix('learn_')}.data") in client.widgets:
            client.set(key, ["Your data"])
        for tab in client.tabs or [""]:
            if tab:
                client.tab(tab)
            yield from (f"{page}: {step or tab}" for step in _on_tab(client, name, content, new_rows))


def _on_tab(client, name, content, new_rows):
    yield ""
    if any(key.startswith("predict.file") for key in client.widgets):
        client.upload(name, content, "predict.file")
        yield "too many new rows"
        client.upload("new.csv", new_rows, "predict.file")
        if "Predicted" not in client.html:
            raise RuntimeError(f"Nothing was predicted for {name}.")
        yield "new rows"
    for key in [key for key in client.widgets if key.startswith("report.with.")]:
        client.set(key, True)
        if "report.run" in client.widgets:  # it would take minutes, and its own page has begun that work
            client.set(key, False)
    for key in [key for key in client.widgets if key.endswith((".run", ".shrink"))]:
        with suppress(TimeoutError):
            client.press(key, _PATIENCE)
        yield key
    if client.open_tab == "Report" and "Word document" not in client.downloads:
        raise RuntimeError(f"No report is offered for {name}.")
    for label in [label for label in client.downloads if label != "Save"]:  # Share has that file too
        client.download(label)
        yield label
