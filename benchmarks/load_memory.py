"""One visitor on a small host opens the largest files that it allows, and clicks on everything."""

import resource
from contextlib import closing

import numpy as np
import pandas as pd

from benchmarks.load_crowd import RESULTS
from benchmarks.visitor import Client
from benchmarks.visitor_host import host, print_table

UPLOAD_MB, MOST_MB = 10, 690
ROWS, CELLS = 300_000, 6_000_000  # the limits at that setting


def _digits(rows, columns):
    """Few values, so that many fit in a small file."""
    values = np.random.default_rng(0).integers(0, 8, (rows, columns))
    values[:, 0] += values[:, 1]
    return pd.DataFrame(values, columns=["y", *(f"x{place}" for place in range(1, columns))])


def _long():
    return _digits(ROWS, 16).to_csv(index=False).encode(), "csv", "y ~ ."


def _packed():
    return (_digits(ROWS, CELLS // ROWS) / 7).to_parquet(), "parquet", "y ~ ."


def _levels():
    table = _digits(ROWS, 4).assign(g=np.random.default_rng(1).integers(0, 900, ROWS).astype(str))
    return table.assign(g="g" + table["g"]).to_csv(index=False).encode(), "csv", "y ~ ."


def _wide():
    return _digits(1000, 5000).to_csv(index=False).encode(), "csv", "y ~ " + " + ".join(f"x{n}" for n in range(1, 31))


SHAPES = {"long": _long, "packed": _packed, "levels": _levels, "wide": _wide}


def memory(shapes, tour):
    """All on one server, so each step comes on top of what the earlier ones have left."""
    with host(env={"HATMATRIX_UPLOAD_MB": str(UPLOAD_MB)}) as server:
        tour(server.url)
        # The cap counts addresses, so it allows for those that libraries have reserved and not used.
        cap = MOST_MB + server.megabytes("VmData") - server.megabytes("RssAnon")
        resource.prlimit(server.pid, resource.RLIMIT_DATA, (int(cap * 2**20),) * 2)
        rows = []
        with closing(Client(server.url)) as client:
            for shape in shapes:
                steps = [(*server.peak(), step) for step in _everything(client, shape)]
                own, _, step = max(steps)
                rows.append([shape, f"{own:.0f}", step, f"{max(each[1] for each in steps):.0f}"])
    print_table(["File", f"Peak, MB (of {MOST_MB})", "At", "With the libraries' files, MB"], rows)


def _everything(client, shape):
    content, suffix, formula = SHAPES[shape]()
    client.go("fit")
    client.upload(f"{shape}.{suffix}", content)
    if f"{shape}.{suffix}" not in str(client.states.values()):
        raise RuntimeError(f"The {shape} file did not open.")
    yield "upload"
    for earlier in (f"y ~ x1 + I(x2^{power})" for power in range(2, 6)):
        client.set("formula", earlier)
        client.go("diagnostics")
    client.set("formula", formula)
    yield "several models"
    for page in RESULTS:
        client.go(page)
        for tab in client.tabs or [""]:
            if tab:
                client.tab(tab)
            yield f"{page}: {tab}"
            for label in client.downloads.keys() - {"Save"} if page == "report" else ():
                client.download(label)
                yield f"{page}: {label}"
