"""Once a visitor's file and model are gone, no cache of the process holds their words."""

import gc
import re

import core as hm


def test_no_cache_keeps_a_missing_marker_or_a_column_s_name(tmp_path):
    word = "".join(reversed("lorpozzaxiv"))
    (path := tmp_path / "trial.csv").write_text(f"{word} dose,y\n1,2\n2,{word}s\n3,5\n4,9\n5,9\n")
    table = hm.read_table(path, missing=[f"{word}s"])
    assert hm.compute(table, f"2 * {word} dose").tolist() == [2, 4, 6, 8, 10]
    assert hm.lm("y ~ .", table).f_test(f"{word} dose = 0").df_denom == 2
    del table
    gc.collect()
    # The collector lists what a cache holds, but not the tuples of plain values that are its keys.
    held = gc.get_referents(*gc.get_objects())
    held += gc.get_referents(*(each for each in held if type(each) is tuple))
    texts = (each.pattern if type(each) is re.Pattern else each for each in held)
    assert not [each for each in texts if type(each) is str and word in each and each is not word]
