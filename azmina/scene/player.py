"""What `assets/player.js` needs to play scenes, on a page or in an exported file."""

import json

from azmina.scene.figure import figure
from azmina.scene.shapes import THEMES, Scene
from pipeline.messages import say

_CONTROLS = (
    "scene.play",
    "scene.pause",
    "scene.previous",
    "scene.next",
    "scene.period",
    "scene.speed",
)


def film(scenes: dict[str, Scene], language: str, theme: str = "light") -> str:
    """Several scenes, by title, play in step."""
    played = {
        "titles": list(scenes),
        "figures": [figure(scene, theme) for scene in scenes.values()],
        "words": {key.removeprefix("scene."): say(key, language) for key in _CONTROLS},
    }
    return json.dumps(played, ensure_ascii=False, separators=(",", ":"))


def theme_css() -> str:
    """The scene's colours as CSS variables, so that pages and pictures share them."""
    selectors = {"light": ":root", "dark": ':root[data-theme="dark"]'}
    return "".join(
        f"{selectors[theme]}{{{''.join(f'--{name}:{value};' for name, value in colours.items())}}}"
        for theme, colours in THEMES.items()
    )
