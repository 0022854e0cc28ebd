"""The benchmark's table is evidence, so it must not flatter."""

from benchmarks.harness import FASTEST, SLOW, Python, Result, Task, run
from benchmarks.results import agrees, row
from benchmarks.tables import plain


def test_a_row_marks_the_fastest_peer_a_missed_target_and_a_wrong_answer():
    task = Task("sum", plain(10_000), Python(sum), {}, {FASTEST: 2, "slow": 10})
    peers = {"quick": Result([1.5], 4, 7.0), "slow": Result([30, 20], 8, 7.1), "other": Result(absent=SLOW)}
    cells = row(task, Result([1], 2, 7.0), peers).split(" | ")
    assert cells[4] == f"**quick 1.50x** (2.00x); slow 20.0x (4.0x) ANSWER DIFFERS; other: {SLOW}"
    assert cells[5] == "**MISSED: 2x the fastest**; 10x slow |"


def test_a_peer_that_fails_does_not_count_as_agreeing(monkeypatch):
    monkeypatch.setattr("benchmarks.harness._reset_peak", lambda: 0.0)
    task = Task("rows", plain(100), Python(len), {"right": Python(lambda _: 100), "broken": Python(float)})
    ours, peers = run(task)
    assert [agrees(task, ours, peer) for peer in peers.values()] == [True, False]
