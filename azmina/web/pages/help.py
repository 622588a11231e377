"""How to read what the app shows, and what it cannot show."""

from dash import html

from azmina.web.page import Page
from azmina.web.parts import Part
from pipeline.messages import catalogue


def render(page: Page) -> Part:
    shown: list[Part] = [html.H1(page.say("web.page_help"))]
    for section in catalogue("help"):
        title, *paragraphs = page.say(f"help.{section}").strip().split("\n\n")
        shown += [html.H2(title), *map(html.P, paragraphs)]
    return html.Div(shown, className="prose")
