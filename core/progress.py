"""How long work says how far it has got."""

from collections.abc import Callable

Progress = Callable[[float], None]  # hears the share that is done, from 0 to 1
