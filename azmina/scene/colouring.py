"""Colouring a word's neighbours by cluster or by the user's categories."""

from azmina.questions.categories.examples import saved_examples
from azmina.questions.categories.sorter import sorter_of
from azmina.questions.clusters import senses
from azmina.questions.neighbours import Neighbourhood
from azmina.scene.shapes import GROUPS, Key
from azmina.view import View
from pipeline.library.archive import Archive
from pipeline.messages import say

COLOURINGS = ("new", "cluster", "category")
_MOST_SENSES = 5
Colours = dict[tuple[str, str], str]


def colouring(
    archive: Archive, found: Neighbourhood, view: View
) -> tuple[Colours | None, list[Key]]:
    """A colour for each period and word, and the legend; None where newcomers are coloured."""
    if view.colour == "new":
        return None, []
    if view.colour == "category" and saved_examples(archive).labelled:
        return _by_category(archive, found, view.language)
    colours, legend = _by_cluster(archive, found, view.language)
    if view.colour == "category":
        legend.append(Key(say("categories.clusters_instead", view.language), "paper"))
    return colours, legend


def _by_cluster(archive: Archive, found: Neighbourhood, language: str) -> tuple[Colours, list[Key]]:
    groups = senses(archive, found, _MOST_SENSES)
    legend = [Key(group.name, f"group{at}") for at, group in enumerate(groups)]
    if len(groups) == 1:
        legend = [Key(say("categories.one_group", language), "group0")]
    by_point = {point: f"group{at}" for at, group in enumerate(groups) for point in group.points}
    return {
        (p.period, n.word): by_point[n.point] for p in found.periods for n in p.neighbors
    }, legend


def _by_category(
    archive: Archive, found: Neighbourhood, language: str
) -> tuple[Colours, list[Key]]:
    sorter = sorter_of(archive, saved_examples(archive))
    shares = sorter.shares(found.periods)
    sizes = {name: sum(len(s.words[name]) for s in shares) for name in sorter.categories}
    palette = category_colours(sizes)
    colours = {
        (share.period, word): palette[name]
        for share in shares
        for name in palette
        for word in share.words[name]
    }
    legend = [Key(name, colour) for name, colour in palette.items()]
    if len(colours) < sum(share.neighbours for share in shares):
        crowded = len(palette) < sum(map(bool, sizes.values()))
        legend.append(
            Key(say("categories.other" if crowded else "categories.none", language), "faint")
        )
    return colours, legend


def category_colours(sizes: dict[str, int]) -> dict[str, str]:
    """For the largest that occur. The first seven keep their colours from word to word."""
    shown = sorted(filter(sizes.get, sizes), key=lambda name: -sizes[name])[: len(GROUPS)]
    own = {name: at for at, name in enumerate(list(sizes)[: len(GROUPS)]) if name in shown}
    spare = [at for at in range(len(GROUPS)) if at not in own.values()]
    return {
        name: f"group{own[name] if name in own else spare.pop()}" for name in sizes if name in shown
    }
