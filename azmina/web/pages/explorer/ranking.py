"""The list beside the map: one period's neighbours, and what the filter hid."""

from dash import html

from azmina.questions.neighbours import PeriodNeighbours
from azmina.scene.neighbourhood import is_shaky
from azmina.scene.story import Story
from azmina.view import View
from azmina.web import parts
from azmina.web.page import Page
from azmina.web.parts import Part, data, setter, tag


def ranking(page: Page, story: Story, period: PeriodNeighbours) -> Part:
    """The player shows the one that belongs to the period on the map."""
    view, has_text = story.view, story.query.archive.has_text
    kept = {"from": view.start, "to": view.end, "k": view.k != View.k and view.k}

    def uses(word: str, count: int | None, near: str = "") -> Part:
        if not count or not has_text:
            return html.Span(count and f"{count:,}")
        label = parts.aria(label=page.say("web.read_uses", word=word, count=count))
        return setter(
            f"{count:,}", {"read": word, "near": near, "during": period.period}, "link", **label
        )

    rows = [
        tag(
            "Li",
            [
                parts.word_link(page, view.archive, n.word, **kept),
                tag("Span", f"{n.similarity:.2f}"),
                tag("Span", "" if n.stability is None else f"{n.stability:.0%}"),
                uses(n.word, n.count, view.word or ""),
            ],
            className=" ".join(["new"] * n.new + ["shaky"] * is_shaky(n)),
        )
        for n in period.neighbors
    ]
    columns = ("web.neighbour", "web.similarity", "web.stability", "web.uses")
    children = [html.H2(parts.period_text(period.period)), html.P(period.note(page.language))]
    if period.count and has_text:
        wanted = {"read": view.word, "during": period.period}
        children.insert(1, setter(page.say("web.read"), wanted, "link read"))
    if rows:
        children += [
            html.Div([html.Span(page.say(key)) for key in columns], className="columns"),
            html.Ol(rows),
        ]
    if period.hidden:
        why = "\n".join(
            f"\u2068{h.word}\u2069: {page.say(f'evidence.reason_{h.reason}', word=h.of)}"
            for h in period.hidden
        )
        summary = page.say("web.hidden", count=len(period.hidden))
        children.append(
            parts.fold(
                f"hidden-{period.index}",
                summary,
                html.P(why, className="lines"),
            )
        )
    return html.Section(children, className="ranking", **data(period=period.period))
