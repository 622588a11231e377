"""A view, answered: the neighbours, the evidence, the scene, and the words that go under it."""

from dataclasses import asdict, dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any

from azmina.glosses import glosses_of
from azmina.questions.evidence import Verdict, add_stability, verdict
from azmina.questions.neighbours import LAYOUTS, Neighbourhood, neighbours
from azmina.questions.query import Query, one_of, terms, within
from azmina.scene.atlas import atlas_scene
from azmina.scene.colouring import COLOURINGS, colouring
from azmina.scene.neighbourhood import Dress, neighbourhood_scene
from azmina.scene.shapes import CANVASES, Scene
from azmina.view import View
from pipeline.library import Library
from pipeline.messages import LANGUAGES, say

MOST_ADJUSTED = 50


@dataclass(frozen=True)
class Story:
    library: Library
    view: View
    query: Query
    found: Neighbourhood
    verdict: Verdict

    @classmethod
    def of(cls, library: Library, view: View) -> "Story":
        one_of("layout", view.layout, (*LAYOUTS, "atlas"))
        one_of("colour", view.colour, COLOURINGS)
        one_of("lang", view.language, LANGUAGES)
        within("hide + pin", len(view.hide + view.pin), 0, MOST_ADJUSTED)
        archive = library.open(view.archive)
        query = Query(archive, view.word or "", forms=view.forms, without=view.without)
        found = _neighbours(query, view)
        add_stability(query, found.periods)
        return cls(library, view, query, found, verdict(query, start=view.start, end=view.end))

    @cached_property
    def others(self) -> list[Query]:
        return [Query(self.query.archive, word) for word in terms(self.view.others)]

    @cached_property
    def words(self) -> list[str]:
        shown = (n.word for period in self.found.periods for n in period.neighbors)
        followed = [query.label for query in self.others] if self.view.layout == "atlas" else []
        return list(dict.fromkeys([self.found.word, *followed, *shown]))

    @cached_property
    def dress(self) -> Dress:
        colours, legend = colouring(self.query.archive, self.found, self.view)
        return Dress(glosses_of(self.library, self.words), colours, legend)

    def scene(self, canvas: str = "wide") -> Scene:
        if self.view.layout != "atlas":
            return neighbourhood_scene(self.found, self.view, CANVASES[canvas], self.dress)
        followed = [(query, _neighbours(query, self.view)) for query in self.others]
        followed.insert(0, (self.query, self.found))
        return atlas_scene(followed, self.view, CANVASES[canvas], self.dress)

    def caption(self) -> str:
        view, language = self.view, self.view.language
        named = {"word": self.found.word, "archive": view.archive, "k": view.k}
        parts = [say("scene.title", language, **named), say(f"scene.{view.layout}", language)]
        lists = {
            "scene.forms": [f.spelling for f in self.query.forms] if self.query.row is None else [],
            "scene.hidden": [
                word for word in view.hide if self.query.archive.row(word) is not None
            ],
            "scene.pinned": [word for word in view.pin if self.query.archive.row(word) is not None],
        }
        if len(self.query.forms) == 1 and not view.forms:
            del lists["scene.forms"]
        parts += [say(key, language, words="، ".join(w)) for key, w in lists.items() if w]
        warnings = self.query.archive.manifest.warnings
        parts += [say("scene.thin", language) for w in warnings if w.key == "build.thin"]
        parts += [w.text(language) for w in warnings if w.key == "build.separate"]
        return " ".join([*parts, self.verdict.text(language)])

    def record(self) -> dict[str, Any]:
        """The methods note as data."""
        manifest = self.query.archive.manifest
        return {
            "archive": self.view.archive,
            "checksum": manifest.checksum,
            "documents": manifest.documents,
            "vocabulary": manifest.words,
            "periods": [
                {"period": p.period, "tokens": manifest.tokens[p.index], "uses": p.count}
                for p in self.found.periods
            ],
            "forms": {form.spelling: form.count for form in self.query.forms},
            "settings": asdict(manifest.settings),
            "view": asdict(self.view),
            "address": self.view.search(),
            "verdict": asdict(self.verdict),
            "ocr": {"engines": manifest.engines, "confidence": manifest.confidence},
            "built_with": manifest.versions,
            "version": version("azmina"),
        }

    def methods(self) -> str:
        """The methods note as a paragraph to paste."""
        manifest, language = self.query.archive.manifest, self.view.language
        settings, has_text = manifest.settings, self.query.archive.has_text
        sizes = [
            say(
                "scene.size",
                language,
                period=p.period,
                uses=p.count,
                words=manifest.tokens[p.index],
            )
            if has_text
            else p.period
            for p in self.found.periods
        ]
        facts = vars(settings) | {
            "epochs": settings.epochs_for(sum(tokens or 0 for tokens in manifest.tokens)),
            "model": "skip-gram" if settings.skip_gram else "CBOW",
            "vocabulary": manifest.words,
        }
        parts = [self.caption()]
        if has_text:
            parts.append(say("scene.corpus", language, documents=manifest.documents))
        parts += [
            say("scene.periods", language, sizes=say("scene.semicolon", language).join(sizes)),
            say(f"scene.method_{settings.method}", language, **facts),
        ]
        if has_text:
            parts.append(say("scene.training", language, **facts))
        parts.append(say(f"scene.filter_{self.view.filter}", language))
        if manifest.engines:
            parts.append(say("scene.ocr", language, engines=", ".join(manifest.engines)))
        if manifest.confidence is not None:
            parts.append(say("scene.confidence", language, value=manifest.confidence))
        made = {"version": version("azmina"), "checksum": manifest.checksum[:16]}
        return " ".join([*parts, say("scene.made", language, **made)])


def _neighbours(query: Query, view: View) -> Neighbourhood:
    return neighbours(
        query,
        start=view.start,
        end=view.end,
        k=view.k,
        filter=view.filter,
        layout="tsne" if view.layout == "atlas" else view.layout,
        hide=view.hide,
        pin=view.pin,
    )
