"""A scene as a Plotly figure. Plain dictionaries are far quicker to build than graph objects."""

import html
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from azmina.scene.lettering import starts_right_to_left
from azmina.scene.shapes import THEMES, Frame, Point, Scene

FONT = "Plex, Amiri, sans-serif"


def figure(scene: Scene, theme: str = "light") -> dict[str, Any]:
    colours, canvas = THEMES[theme], scene.canvas
    quiet = {"type": "scatter", "hoverinfo": "skip"}
    dust = {"mode": "markers", "marker": {"size": 3, "color": _paint(colours["faint"], 0.3)}}
    background = [quiet | dust | _columns(scene.dust)] + [
        quiet | _columns(line.points) | _line(colours[line.colour], line.width)
        for line in scene.lines
    ]
    moving = [_traces(frame, colours) for frame in scene.frames]
    first = [{"type": "scatter"} | trace for trace in moving[0]]
    order = list(range(len(background), len(background) + len(first)))
    axis = {"visible": False, "fixedrange": True}
    return {
        "data": background + first,
        "frames": [
            {"name": frame.period, "data": traces, "traces": order}
            for frame, traces in zip(scene.frames, moving, strict=True)
        ],
        "layout": {
            "width": canvas.width,
            "height": canvas.height,
            "margin": dict.fromkeys("lrtb", 0),
            "xaxis": axis | {"range": [0, canvas.width]},
            "yaxis": axis | {"range": [canvas.height, 0]},
            "showlegend": False,
            "dragmode": False,
            "hovermode": "closest",
            "hoverdistance": int(canvas.font * 1.6),
            "font": {"family": FONT},
            "hoverlabel": {
                "bgcolor": colours["ink"],
                "bordercolor": colours["ink"],
                "font": {"family": FONT, "color": colours["paper"], "size": canvas.font * 0.8},
            },
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "meta": {"window": scene.window},
        },
    }


def _traces(frame: Frame, colours: dict[str, str]) -> list[dict[str, Any]]:
    dots, texts = frame.dots, frame.texts
    hovers = {dot.word: literal(dot.hover) for dot in dots if dot.opacity}
    ends = [end for line in frame.leaders for end in (*line, None)]
    return [
        _columns(ends) | _line(colours["faint"], 0.8) | {"hoverinfo": "skip"},
        _columns((dot.x, dot.y) for dot in dots)
        | _pointable([dot.word if dot.opacity else "" for dot in dots], hovers)
        | {
            "mode": "markers",
            "marker": {
                "size": [round(dot.size, 1) for dot in dots],
                "color": [_paint(colours[dot.colour], not dot.hollow) for dot in dots],
                "opacity": [dot.opacity for dot in dots],
                "line": {"color": [colours[dot.colour] for dot in dots], "width": 1.5},
            },
        },
        _columns((text.x, text.y) for text in texts)
        | _pointable([text.word if text.opacity else "" for text in texts], hovers)
        | {
            "mode": "text",
            "text": [literal(text.text) for text in texts],
            "textfont": {
                "size": [round(text.size, 1) for text in texts],
                "color": [_paint(colours[text.colour], text.opacity) for text in texts],
                "weight": [600 if text.bold else 400 for text in texts],
            },
        },
    ]


def _pointable(words: list[str], hovers: dict[str, str]) -> dict[str, Any]:
    return {
        "ids": [str(at) for at in range(len(words))],
        "customdata": words,
        "hovertext": [hovers.get(word, "") for word in words],
        "hoverinfo": ["text" if word in hovers else "none" for word in words],
    }


def _columns(points: Iterable[Point | None]) -> dict[str, Sequence[float | None]]:
    pairs = [(round(p[0], 1), round(p[1], 1)) if p else (None, None) for p in points]
    return {"x": [x for x, _ in pairs], "y": [y for _, y in pairs]}


def _line(colour: str, width: float) -> dict[str, Any]:
    return {"mode": "lines", "line": {"color": colour, "width": width, "simplify": False}}


@cache
def _paint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:g})"


def literal(text: str) -> str:
    """Plotly reads markup in text, and lays all text out from left to right."""
    escaped = html.escape(text, quote=False)
    return f"\u2067{escaped}\u2069" if starts_right_to_left(text) else escaped
