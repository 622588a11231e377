"""One HTML file that plays offline."""

import base64
from html import escape

from plotly.offline import get_plotlyjs

from azmina.exports.tables import neighbour_rows
from azmina.scene import lettering
from azmina.scene.player import film, theme_css
from azmina.scene.story import Story
from pipeline.files import bundled
from pipeline.messages import say


def page(story: Story) -> str:
    language, scene = story.view.language, story.scene()
    style = "".join(
        bundled(f"assets/{name}.css").read_text("utf-8") for name in ("style", "player")
    )
    for font in (lettering.REGULAR, lettering.BOLD, lettering.FALLBACK):
        encoded = base64.b64encode(bundled(f"assets/fonts/{font}").read_bytes()).decode()
        style = style.replace(f"fonts/{font}", f"data:font/ttf;base64,{encoded}")
    keys = "".join(
        f'<li><i class="{key.shape}" style="color:var(--{key.colour})"></i>'
        f"<bdi>{escape(key.text)}</bdi></li>"
        for key in scene.legend
    )
    rows = "".join(
        f"<tr>{''.join(f'<td>{_cell(cell)}</td>' for cell in row)}</tr>"
        for row in neighbour_rows(story.found.word, story.found.periods, story.dress.glosses)
    )
    return f"""<!doctype html>
<html lang="{language}" dir="{"rtl" if language == "ar" else "ltr"}">
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(story.found.word)}</title><style>{theme_css()}{style}</style>
<main class="prose wide"><figure class="card">
<div class="player" data-film="{escape(film({story.caption(): scene}, language))}"></div>
<ul class="legend">{keys}</ul></figure>
<p>{escape(story.methods())}</p>
<details><summary>{say("web.numbers", language)}</summary>
<div class="table" tabindex="0"><table>{rows}</table></div></details></main>
<script>{get_plotlyjs()}</script>
<script>{bundled("assets/player.js").read_text("utf-8")}
new Player(document.querySelector(".player"));</script></html>
"""


def _cell(value: object) -> str:
    return "" if value is None else f"<bdi>{escape(str(value))}</bdi>"
