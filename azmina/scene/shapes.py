"""What a scene is made of. Units are pixels of the canvas, from its top left corner."""

from dataclasses import dataclass, field

Point = tuple[float, float]

# Okabe and Ito's colours, which colour-blind readers can tell apart.
GROUPS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a800")
_GROUPS = {f"group{at}": colour for at, colour in enumerate(GROUPS)}
THEMES = {
    "light": _GROUPS
    | {"paper": "#ffffff", "ink": "#1d2430", "muted": "#5d6675", "faint": "#8b93a1"}
    | {"guide": "#dfe2e8", "word": "#0072b2", "new": "#c24e00"},
    "dark": _GROUPS
    | {"paper": "#171c24", "ink": "#eef1f5", "muted": "#a3acba", "faint": "#737d8c"}
    | {"guide": "#323a47", "word": "#56b4e9", "new": "#f2a93b"},
}


@dataclass(frozen=True)
class Canvas:
    width: int
    height: int
    font: float

    @property
    def narrow(self) -> bool:
        """Its corners are too small for the heading, which takes a strip above the map."""
        return self.width < 35 * self.font


CANVASES = {
    "wide": Canvas(940, 540, 18.5),
    "half": Canvas(640, 500, 16),
    "panel": Canvas(440, 465, 13.5),
    "phone": Canvas(360, 470, 12.5),
}


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    size: float  # its diameter
    colour: str  # a name in THEMES
    hollow: bool = False
    opacity: float = 1.0
    word: str = ""  # what a click on it means
    hover: str = ""


@dataclass(frozen=True)
class Text:
    x: float  # its centre
    y: float
    size: float
    colour: str
    text: str
    bold: bool = False
    opacity: float = 1.0
    word: str = ""


@dataclass(frozen=True)
class Frame:
    """Every frame has the same items in the same order, so each can glide to the next."""

    period: str
    dots: list[Dot]
    texts: list[Text]
    leaders: list[tuple[Point, Point]]


@dataclass(frozen=True)
class Line:
    points: list[Point]
    colour: str = "guide"
    width: float = 1.0


@dataclass(frozen=True)
class Key:
    text: str
    colour: str
    shape: str = ""  # hollow or ringed


@dataclass(frozen=True)
class Scene:
    canvas: Canvas
    frames: list[Frame]
    lines: list[Line] = field(default_factory=list)
    dust: list[Point] = field(default_factory=list)  # the atlas's other words
    legend: list[Key] = field(default_factory=list)
    window: tuple[float, float, float] | None = None  # the atlas's centre and zoom
