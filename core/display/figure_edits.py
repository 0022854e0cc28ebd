"""What a user has set under Edit figure, and where the project keeps it."""

from dataclasses import dataclass, field
from hashlib import sha256

from ..options import Bounded, Option, Record
from ..text import tr

PREFIX = "figures."
LEAST_MM, MOST_MM = 40, 300
LONGEST_TITLE = 200


@dataclass(frozen=True)
class AxisEdits:
    title: str = ""
    low: float | None = None  # a date is in milliseconds since 1970
    high: float | None = None
    log: bool = False


@dataclass(frozen=True)
class Edits:
    title: str = ""
    x: AxisEdits = field(default_factory=AxisEdits)
    y: AxisEdits = field(default_factory=AxisEdits)
    grey: bool = False
    width: int = 0  # in mm; 0 leaves it to the figure
    height: int = 0


UNEDITED = Edits()


def stored_id(response: str, *subject: str) -> str:
    """Titles and limits are about what is drawn, so another response or variable makes another figure."""
    return sha256("\0".join([response, *subject]).encode(errors="replace")).hexdigest()[:10]


@dataclass(frozen=True)
class Options(Record):
    page = PREFIX.removesuffix(".")
    id: str

    def _key(self, name: str) -> str:
        return f"{PREFIX}{self.id}.{name}"

    @property
    def keys(self) -> list[str]:
        return [key for key, _ in self.settings if key.startswith(self._key(""))]

    def title(self, channel: str = "") -> Option[str]:
        label = {"": tr("Title"), "x": tr("Horizontal axis"), "y": tr("Vertical axis")}[channel]
        return self.text(f"{channel}title", label)

    def limits(self, channel: str) -> list[Option[float | None]]:
        # Translators: the two ends of a chart's axis.
        ends = {f"{channel}low": tr("From"), f"{channel}high": tr("To")}
        found = (self.number(name, label, float("inf")) for name, label in ends.items())
        return [Option(o.key, o.label, None if o.value == float("inf") else o.value, o.is_set) for o in found]

    def log(self, channel: str) -> Option[bool]:
        return self.flag(f"{channel}log", tr("Log scale"))

    @property
    def grey(self) -> Option[bool]:
        return self.flag("grey", tr("Greyscale"))

    @property
    def size(self) -> list[Bounded[int]]:
        sides = {"width": tr("Width, mm"), "height": tr("Height, mm")}
        return [self.number(name, label, 0, LEAST_MM, MOST_MM) for name, label in sides.items()]

    @property
    def edits(self) -> Edits:
        if not self.keys:
            return UNEDITED
        title, *titles = (self.title(channel).value.strip()[:LONGEST_TITLE] for channel in ("", "x", "y"))
        axes = []
        for channel, own in zip("xy", titles, strict=True):
            low, high = self.limits(channel)
            axes.append(AxisEdits(own, low.value, high.value, self.log(channel).value))
        width, height = self.size
        return Edits(title, axes[0], axes[1], self.grey.value, width.value, height.value)
