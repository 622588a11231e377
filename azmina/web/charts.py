"""Charts through time, as Plotly figures."""

from typing import Any

from azmina.questions.trends import Reading
from azmina.scene.figure import FONT, literal
from azmina.scene.shapes import GROUPS, THEMES
from azmina.web.page import Page


def figure(page: Page, traces: list[dict[str, Any]], title: str, **layout: Any) -> dict[str, Any]:
    """`title` is that of the upright axis. Time runs in the direction of reading."""
    colours, mirrored = THEMES[page.theme], page.language == "ar"
    axis = {
        "fixedrange": True,
        "automargin": True,
        "gridcolor": colours["guide"],
        "zeroline": False,
    }
    across = {"showgrid": False, "autorange": "reversed" if mirrored else True}
    start, end = ("right", "left") if mirrored else ("left", "right")
    above = {"y": 1, "yanchor": "bottom", "yref": "paper", "xref": "paper"}
    heading = {"text": literal(title), "showarrow": False, "x": int(mirrored), "xanchor": start}
    return {
        "data": traces,
        "layout": {
            "height": 260,
            "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
            "font": {"family": FONT, "color": colours["muted"], "size": 13},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "showlegend": len(traces) > 1,
            "annotations": [above | heading, *layout.pop("annotations", [])],
            "legend": above | {"orientation": "h", "x": int(not mirrored), "xanchor": end},
            "dragmode": False,
            "xaxis": axis | across | layout.pop("xaxis", {}),
            "yaxis": axis | {"side": start} | layout.pop("yaxis", {}),
        }
        | layout,
    }


def readings(
    page: Page, series: dict[str, list[Reading]], title: str, *, by_year: bool
) -> dict[str, Any]:
    """A line for each word with its intervals. A missing value leaves a gap."""
    traces = []
    for at, (word, points) in enumerate(series.items()):
        colour = GROUPS[at % len(GROUPS)]
        bars = {
            "type": "data",
            "array": [_gap(r.value, r.high) for r in points],
            "arrayminus": [_gap(r.low, r.value) for r in points],
        }
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": literal(word),
                "x": [int(r.when) if by_year else r.when for r in points],
                "y": [r.value for r in points],
                "line": {"color": colour, "width": 2},
                "marker": {"size": 5 if by_year else 8, "symbol": at},
                "error_y": bars | {"color": colour + "55", "width": 0, "thickness": 3},
            }
        )
    axes = {"xaxis": {"tickformat": "d"}, "yaxis": {"rangemode": "tozero"}}
    return figure(page, traces, title, **axes if by_year else {"xaxis": {"type": "category"}})


def _gap(low: float | None, high: float | None) -> float:
    return 0 if low is None or high is None else round(high - low, 4)
