"""The usual mistakes, by name."""

from ...text import later

N_FOR_N_LESS_1 = later("You used n. Use n − 1.")
WRONG_DF = later("Those are the wrong degrees of freedom. Use n − k.")
Z_FOR_T = later("You used z. Use t, since σ is estimated.")
ONE_TAIL = later("You used one tail. Put half of the 5% in each.")
UPSIDE_DOWN = later("The ratio is upside down.")
REVERSED = later("You subtracted the wrong way round.")
NO_ROOT = later("Take the square root.")
NO_DF = later("Divide each sum of squares by its degrees of freedom.")
NO_INTERCEPT = later("Remember the intercept.")
