"""Reading a CSV file against pandas, and how it grows: python benchmarks/reading.py [ROWS]"""

import io
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from hatmatrix.core.data.read import read, read_table

COLUMNS = 20


def write(path, rows):
    rng = np.random.default_rng(0)
    pyarrow.csv.write_csv(pa.table({f"x{i}": rng.normal(size=rows).round(4) for i in range(COLUMNS)}), path)


def seconds(call):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_memory(path):
    """What reading adds to a new process that has read a small file."""
    read(b"y,x\n" + b"1.5,2\n" * 1000, "small.csv")
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    read_table(path)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before


def apart(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main(rows):
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        apart(write, small, rows // 10)
        apart(write, large, rows)
        memory = apart(peak_memory, large) / apart(peak_memory, small)
        content = large.read_bytes()
        upload = seconds(lambda: read(content, large.name)), seconds(lambda: pd.read_csv(io.BytesIO(content)))
        path = seconds(lambda: read_table(large)), seconds(lambda: pd.read_csv(large))
        growth = path[0] / seconds(lambda: read_table(small))
    print(f"{rows:,} rows by {COLUMNS}")
    for name, (ours, theirs) in ("an upload", upload), ("a path", path):
        print(f"{name}: {ours:.2f} s, {ours / theirs:.2f} times pandas.read_csv")
    print(f"ten times the rows: {growth:.1f} times the time, {memory:.1f} times the memory")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
