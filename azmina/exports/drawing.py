"""Drawing a scene with matplotlib, which shapes Arabic itself and needs no browser."""

import io
import re
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.patheffects import Normal

from azmina.scene import lettering
from azmina.scene.shapes import THEMES, Dot, Frame, Scene, Text
from azmina.scene.staging import RING
from pipeline.files import bundled

COLOURS = THEMES["light"]
_FAMILIES = ["Azmina", "Azmina second", "Azmina third"]
_LOCK = threading.RLock()  # matplotlib's fonts and settings are shared by all threads
_ISOLATE = re.compile("\u2068([^\u2068\u2069]*)\u2069")


@cache
def _register_fonts() -> None:
    names = (lettering.REGULAR, lettering.BOLD, lettering.FALLBACK)
    regular, bold, fallback = (str(bundled(f"assets/fonts/{name}")) for name in names)
    other = f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans.ttf"  # Greek and Cyrillic
    for family, files in zip(
        _FAMILIES, ((regular, bold), (fallback,) * 2, (other,) * 2), strict=True
    ):
        for file, weight in zip(files, (400, 600), strict=True):
            fontManager.ttflist.append(FontEntry(file, name=family, weight=weight, size="scalable"))


@contextmanager
def studio() -> Iterator[None]:
    """The bundled fonts and matplotlib's own defaults, so that every machine draws alike."""
    with _LOCK, matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        matplotlib.rcdefaults()
        matplotlib.rcParams["font.family"] = _FAMILIES
        matplotlib.rcParams.update(
            {"svg.hashsalt": "azmina", "pdf.fonttype": 42, "text.hinting": "none"}
        )
        _register_fonts()
        yield


class Sheet:
    """Panels of a scene in a grid, over its legend and caption. `inches` is the printed width."""

    def __init__(
        self, scene: Scene, caption: str, panels: int, columns: int, inches: float, language: str
    ) -> None:
        self._scene, self._columns, self._mirrored = scene, columns, language == "ar"
        canvas = scene.canvas
        self.width, top = canvas.width * columns, canvas.height * -(-panels // columns)
        self._points = inches * 72 / self.width
        dots, texts, self.height = self._footer(caption, top)
        self.figure = Figure((inches, inches * self.height / self.width), facecolor="white")
        for artist in self._draw(self._axes(0, 0, self.width, self.height), dots, texts):
            artist.set_path_effects([Normal()])  # as outlines: PDF text misplaces direction marks
        self._panels = [self._panel(at, framed=panels > 1) for at in range(panels)]
        self._drawn: list[Any] = []

    def _axes(self, left: float, top: float, width: float, height: float) -> Axes:
        across, up = width / self.width, height / self.height
        axes = self.figure.add_axes((left / self.width, 1 - top / self.height - up, across, up))
        axes.set(xlim=(0, width), ylim=(height, 0))
        axes.set_axis_off()
        return axes

    def _panel(self, at: int, *, framed: bool) -> Axes:
        scene, (row, column) = self._scene, divmod(at, self._columns)
        width, height = scene.canvas.width, scene.canvas.height
        column = self._columns - 1 - column if self._mirrored else column
        axes = self._axes(column * width, row * height, width, height)
        if scene.dust:
            size = (3 * self._points) ** 2
            across, down = zip(*scene.dust, strict=True)
            axes.scatter(across, down, size, COLOURS["faint"], alpha=0.3, lw=0)
        for line in scene.lines:
            self._lines(axes, [line.points], line.colour, line.width)
        if framed:
            corners = [(2, 2), (width - 2, 2), (width - 2, height - 2), (2, height - 2), (2, 2)]
            self._lines(axes, [corners], "faint", 0.6)
        return axes

    def _footer(self, caption: str, top: float) -> tuple[list[Dot], list[Text], float]:
        size = self._scene.canvas.font * 0.8
        margin, step = size, size * lettering.LINE_HEIGHT
        dots: list[Dot] = []
        texts: list[Text] = []

        def write(text: str, x: float, y: float, colour: str) -> None:
            text = "\u200f" + text if self._mirrored else "\u200e" + text
            middle = x + lettering.width(_unisolated(text)) * size / 2
            texts.append(
                Text(self.width - middle if self._mirrored else middle, y, size, colour, text)
            )

        x, y = margin, top + step * 0.7
        for key in self._scene.legend:
            across = (lettering.width(key.text) + 3) * size
            if x > margin and x + across > self.width:
                x, y = margin, y + step
            place = self.width - x - size / 2 if self._mirrored else x + size / 2
            dots.append(Dot(place, y, size * 0.6, key.colour, key.shape == "hollow"))
            if key.shape == "ringed":
                dots.append(Dot(place, y, size * 0.6 * RING, key.colour, True, 0.55))
            write(key.text, x + size * 1.5, y, "muted")
            x += across
        for line in lettering.wrapped(caption, self.width / size - 2.5) if caption else []:
            y += step
            write(line, margin, y + step * 0.2, "ink")
        return dots, texts, y + step * 1.1

    def show(self, frames: Sequence[Frame]) -> list[Any]:
        """Puts a frame in each panel, in place of what was there. Returns what it drew."""
        for artist in self._drawn:
            artist.remove()
        self._drawn = []
        for axes, frame in zip(self._panels, frames, strict=True):
            leaders = [line for line in frame.leaders if line[0] != line[1]]
            self._drawn.append(self._lines(axes, leaders, "faint", 0.8))
            self._drawn += self._draw(axes, frame.dots, frame.texts)
        return self._drawn

    def _lines(self, axes: Axes, lines: Sequence[Any], colour: str, width: float) -> Any:
        drawn = LineCollection(lines, colors=COLOURS[colour], linewidths=width * self._points)
        drawn.set_zorder(0.5)
        return axes.add_collection(drawn, autolim=False)

    def _draw(self, axes: Axes, dots: list[Dot], texts: list[Text]) -> list[Any]:
        dots = [dot for dot in dots if dot.opacity]
        drawn: list[Any] = [
            axes.scatter(
                [dot.x for dot in dots],
                [dot.y for dot in dots],
                [(dot.size * self._points) ** 2 for dot in dots],
                facecolors=[to_rgba(COLOURS[d.colour], d.opacity * (not d.hollow)) for d in dots],
                edgecolors=[to_rgba(COLOURS[dot.colour], dot.opacity) for dot in dots],
                linewidths=1.5 * self._points,
            )
        ]
        return drawn + [
            axes.text(
                text.x,
                text.y + lettering.BASELINE * text.size,
                _unisolated(text.text),
                fontsize=text.size * self._points,
                fontweight=600 if text.bold else 400,
                color=(COLOURS[text.colour], text.opacity),
                horizontalalignment="center",
                parse_math=False,
            )
            for text in texts
            if text.opacity
        ]

    def save(self, kind: str, dpi: float, note: str) -> bytes:
        """The note goes into the file's metadata. The same sheet always gives the same bytes."""
        metadata = {
            "png": {"Description": note},
            "svg": {"Description": note, "Date": None},
            "pdf": {"Subject": note, "CreationDate": None},
        }
        file = io.BytesIO()
        quick: dict[str, Any] = {"pil_kwargs": {"compress_level": 2}} if kind == "png" else {}
        self.figure.savefig(file, format=kind, dpi=dpi, metadata=metadata[kind], **quick)
        return file.getvalue()


def _unisolated(text: str) -> str:
    """Isolates leave gaps in matplotlib's PDFs; marks on either side order the text as well."""

    def marked(match: re.Match[str]) -> str:
        inner = match[1]
        return inner if lettering.starts_right_to_left(inner) else f"\u200e{inner}\u200e\u200f"

    return _ISOLATE.sub(marked, text).replace("\u2068", "").replace("\u2069", "")
