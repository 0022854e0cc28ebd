from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from core.lazy import cached_property


def test_instances_do_not_wait_for_each_other():
    both_inside = Barrier(2, timeout=30)

    class Slow:
        @cached_property
        def value(self):
            return [both_inside.wait()]

    pair = [Slow(), Slow()]
    with ThreadPoolExecutor(2) as pool:
        values = list(pool.map(lambda each: each.value, pair))
    assert sorted(values) == [[0], [1]]
    assert pair[0].value is values[0]
