"""A table with all that makes an export hard."""

import numpy as np
import pandas as pd

from core.formula.syntax import quote

NAMES = ["</script>", "=1+1", "\\input{x}", '"); system("x', "dan.sleep", "a:b", "$x$", "![x](y)", 'a"b\\c', "image"]
NAMES += ["if", "constructor", "line\nbreak", "größe", "рост", "bell\x07", "50% & _x_ #1 ~^"]
LEVELS = ["=1+1", "'=1+1", "NA", " lead", "a\r\nb", '"); system("x', "</script>", "-", "é\u2028"]
FORMULA = "y ~ odd + " + " + ".join(map(quote, NAMES))


def table(n=90):
    rng = np.random.default_rng(5)
    data = pd.DataFrame({name: rng.normal(size=n) for name in [*NAMES, "z", "row", "fitted", "left_out"]})
    data["x"], data["w"] = rng.uniform(1, 9, n), rng.uniform(0.5, 3, n)
    data["g"] = rng.choice(["low", "NA", "très haut"], n)
    data["h"] = pd.Categorical(rng.choice(["u", "v"], n), ["v", "unused", "u"])
    data["odd"] = np.resize(LEVELS, n)
    data["cyl"], data["flag"] = rng.choice([-1, 0.5, 100000], n), rng.random(n) < 0.5
    data["lone"] = ["only", *rng.choice(["a", "b"], n - 1)]
    data["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 5, n), unit="D")
    data["time"] = pd.Timestamp("2024-03-01", tz="Europe/Rome") + pd.to_timedelta(rng.integers(0, 10**7, n), unit="ms")
    data["single"] = rng.normal(size=n).astype("float32")
    data["y"] = np.exp(0.2 * data["x"] + 0.5 * (data["g"] == "low") + rng.normal(size=n) / 3)
    data.index += 1
    data.loc[[5, 40], "x"], data.loc[7, "g"], data.loc[[9, 11], "w"] = np.nan, None, [0, np.nan]
    return data
