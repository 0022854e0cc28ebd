"""Times Hatmatrix and its peers on the same data, after checking that their answers agree."""

import gc
import json
import shutil
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

_BUDGET_SECONDS, _MOST_RUNS = 1.5, 25


@dataclass(frozen=True)
class R:
    """R code that sees the table as `d`. `setup` is not timed, and the value of `code` is the answer."""

    code: str
    setup: str = ""


@dataclass(frozen=True)
class Task:
    """Each callable takes the table and returns numbers; None as the tolerance skips their comparison."""

    name: str
    data: Callable[[], pd.DataFrame]
    ours: Callable[[pd.DataFrame], Any]
    peers: dict[str, Callable[[pd.DataFrame], Any] | R]
    tolerance: float | None = 1e-6


def table(rows: int, columns: int, correlation: float = 0.3, signal: float = 1.0, seed: int = 0) -> pd.DataFrame:
    """y and x1, x2, ...: equally correlated predictors, of which every other one matters."""
    rng = np.random.default_rng(seed)
    common = np.sqrt(correlation) * rng.normal(size=rows)
    data = {f"x{k + 1}": common + np.sqrt(1 - correlation) * rng.normal(size=rows) for k in range(columns)}
    return pd.DataFrame({"y": signal * sum(list(data.values())[::2]) + rng.normal(size=rows), **data})


def run(task: Task) -> None:
    data = task.data()
    seconds, answer = timed(lambda: task.ours(data))
    megabytes = peak_megabytes(lambda: task.ours(data))
    print(f"{task.name}: {1000 * seconds:,.1f} ms, {megabytes:,.1f} MB", flush=True)
    for name, peer in task.peers.items():
        try:
            theirs, memory, other = _in_r(peer, data) if isinstance(peer, R) else _in_python(peer, data)
        except ImportError as error:
            print(f"    {name}: skipped ({error})")
            continue
        ours, other = np.ravel(answer).astype(float), np.ravel(other).astype(float)
        same = task.tolerance is None or (
            ours.shape == other.shape and np.allclose(ours, other, task.tolerance, 1e-12, equal_nan=True)
        )
        ratios = f"{theirs / seconds:,.1f}x the time, {memory / max(megabytes, 0.1):,.1f}x the memory"
        print(f"    {name}: {ratios}{'' if same else '; ITS ANSWER DIFFERS'}", flush=True)


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """The best of several runs, and the result."""
    times: list[float] = []
    while len(times) < 2 or (sum(times) < _BUDGET_SECONDS and len(times) < _MOST_RUNS):
        gc.collect()
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return min(times), result


def peak_megabytes(call: Callable[[], Any]) -> float:
    """What Python and NumPy allocate beyond the data. Memory taken in Rust or C++ is not seen."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def _in_python(peer: Callable[[pd.DataFrame], Any], data: pd.DataFrame) -> tuple[float, float, Any]:
    seconds, answer = timed(lambda: peer(data))
    return seconds, peak_megabytes(lambda: peer(data)), answer


def _in_r(peer: R, data: pd.DataFrame) -> tuple[float, float, Any]:
    if shutil.which("Rscript") is None:
        raise ImportError("no Rscript on PATH")
    with tempfile.TemporaryDirectory() as folder:
        loads = []
        for place, (name, column) in enumerate(data.items()):
            text = column.dtype.kind not in "fiu"
            values = column.astype("category").cat.codes if text else column
            values.to_numpy(dtype=float).tofile(Path(folder) / str(place))
            read = f"readBin('{place}', 'double', {len(data)})"
            loads.append(f"`{name}` = {f'factor({read})' if text else read}")
        script = f"""
            d <- data.frame({", ".join(loads)}, check.names = FALSE)
            {peer.setup}
            before <- sum(gc(reset = TRUE)[, 2]); times <- c()
            while (sum(times) < {_BUDGET_SECONDS} && length(times) < {_MOST_RUNS}) {{
                start <- Sys.time(); answer <- {{ {peer.code} }}
                times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
                if (length(times) == 1) {{ used <- gc(); memory <- sum(used[, ncol(used)]) - before }}
            }}
            writeBin(as.numeric(answer), "answer")
            cat("\\n[", min(times), ",", memory, "]")
        """
        (Path(folder) / "run.R").write_text(script)
        done = subprocess.run(["Rscript", "run.R"], cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            raise ImportError(done.stderr.strip()[-200:])
        seconds, megabytes = json.loads(done.stdout.splitlines()[-1])
        return seconds, megabytes, np.fromfile(Path(folder) / "answer")
