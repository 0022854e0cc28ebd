"""Messages, numbers and lists in the reader's language."""

from .messages import Message as Message
from .messages import alternatives as alternatives
from .messages import later as later
from .messages import later_c as later_c
from .messages import later_n as later_n
from .messages import listing as listing
from .messages import sentences as sentences
from .messages import tr as tr
from .messages import trc as trc
from .messages import trn as trn
