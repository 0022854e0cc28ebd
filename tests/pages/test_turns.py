from threading import Event, Thread

import pytest

from pages.shell.turns import Turns


def second_run(turns):
    started = Event()

    def run():
        with turns.take():
            started.set()

    Thread(target=run, daemon=True).start()
    return started


def test_a_run_waits_for_the_last_to_end_however_that_ends():
    turns = Turns(seconds=600)
    with pytest.raises(ZeroDivisionError), turns.take():
        started = second_run(turns)
        assert not started.wait(0.05)
        raise ZeroDivisionError
    assert started.wait(60)


def test_long_work_holds_nobody_up():
    turns = Turns(seconds=0.01)
    with turns.take():
        assert second_run(turns).wait(60)


def test_a_turn_is_taken_until_its_run_ends_or_its_time_is_up():
    for seconds, taken in (600, True), (0, False):
        turns = Turns(seconds)
        with turns.take():
            assert turns.is_taken() == taken
        assert not turns.is_taken()
