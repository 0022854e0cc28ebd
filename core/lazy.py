"""Attributes that are worked out on first use."""

import functools
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    cached_property = functools.cached_property
else:

    class cached_property(functools.cached_property):
        """Without Python 3.11's lock, which all instances share: one visitor's long sum would hold up the rest."""

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            # Should two threads race, both get the value that was stored first.
            return vars(instance).setdefault(self.attrname, self.func(instance))
