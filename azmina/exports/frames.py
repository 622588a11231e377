"""A story as files. The download menu and `azmina frames` both come here."""

import io
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

from azmina.exports.tables import as_csv, neighbour_rows
from azmina.questions.query import one_of, periods_between, within
from azmina.scene.story import Story
from azmina.view import Address
from pipeline.files import write_atomically
from pipeline.messages import AzminaError

PICTURES = ("png", "svg", "pdf")
KINDS = (*PICTURES, "zip", "gif", "mp4", "html", "csv", "txt", "json")
MOST_MEGAPIXELS = 60
_PANEL_WIDTH = 80  # millimetres; it gives lettering of 7 points


@dataclass(frozen=True)
class Format(Address):
    width: float = 170.0  # millimetres
    dpi: int = 300
    pixels: int = 960  # the width of a GIF or MP4
    picture: str = "png"  # the kind of the frames in a folder or zip
    only: str = ""  # a period: a picture shows it alone, in place of panels of all
    bare: bool = False  # no caption in the picture, for a journal that sets its own

    def __post_init__(self) -> None:
        within("width", self.width, 40, 1200)
        within("dpi", self.dpi, 30, 1200)
        within("pixels", self.pixels, 200, 1920)
        one_of("picture", self.picture, PICTURES)


def export(story: Story, kind: str, form: Format) -> bytes:
    one_of("kind", kind, KINDS)
    if kind == "csv":
        rows = neighbour_rows(story.found.word, story.found.periods, story.dress.glosses)
        return as_csv(rows, story.methods())
    if kind in ("txt", "json"):
        return _notes(story)[f"methods.{kind}"]
    if kind == "html":
        from azmina.exports.page import page

        return page(story).encode()
    if kind == "zip":
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as bundle:
            for name, content in frames(story, form).items():
                bundle.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return file.getvalue()
    return _still(story, kind, form) if kind in PICTURES else _film(story, kind, form)


def write(story: Story, out: Path, form: Format) -> None:
    """A file of the kind that its extension names, or else a folder of frames."""
    kind = out.suffix[1:].lower()
    if out.is_dir() or not kind[:1].isalpha():
        files = {out / name: content for name, content in frames(story, form).items()}
        # Frames of an earlier, longer animation would play on after the end of this one.
        for stale in {*out.glob(f"frame-[0-9][0-9][0-9].{form.picture}")} - files.keys():
            stale.unlink()
    elif kind in KINDS:
        files = {out: export(story, kind, form)}
    else:
        raise AzminaError("scene.bad_kind", name=out.name, kinds=" ".join(f".{k}" for k in KINDS))
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)


def frames(story: Story, form: Format) -> dict[str, bytes]:
    """A numbered picture for each period, with the table and the methods note."""
    from azmina.exports.drawing import Sheet, studio

    scene, files, note = story.scene(), {}, story.methods()
    with studio():
        sheet = Sheet(scene, _caption(story, form), 1, 1, form.width / 25.4, story.view.language)
        _check_size(sheet.height / sheet.width, form.picture, form)
        for number, frame in enumerate(scene.frames, 1):
            sheet.show([frame])
            files[f"frame-{number:03}.{form.picture}"] = sheet.save(form.picture, form.dpi, note)
    return files | _notes(story) | {"neighbours.csv": export(story, "csv", form)}


def _still(story: Story, kind: str, form: Format) -> bytes:
    from azmina.exports.drawing import Sheet, studio

    shown = list(range(len(story.found.periods)))
    if form.only:
        wanted = periods_between(story.query.archive, form.only, form.only)[0]
        one_of(
            "only",
            story.query.archive.periods[wanted].label,
            [p.period for p in story.found.periods],
        )
        shown = [at for at in shown if story.found.periods[at].index == wanted]
    columns = min(len(shown), max(1, int(form.width // _PANEL_WIDTH)))
    scene = story.scene("wide" if form.width / columns >= 2 * _PANEL_WIDTH else "panel")
    with studio():
        caption, language = _caption(story, form), story.view.language
        sheet = Sheet(scene, caption, len(shown), columns, form.width / 25.4, language)
        _check_size(sheet.height / sheet.width, kind, form)
        sheet.show([scene.frames[at] for at in shown])
        return sheet.save(kind, form.dpi, story.methods())


def _film(story: Story, kind: str, form: Format) -> bytes:
    from azmina.exports import motion
    from azmina.exports.drawing import Sheet, studio

    scene, encode = story.scene(), motion.gif if kind == "gif" else motion.mp4
    with studio():
        sheet = Sheet(scene, _caption(story, form), 1, 1, 10, story.view.language)
        return encode(scene, sheet, form.pixels, story.methods())


def _caption(story: Story, form: Format) -> str:
    return "" if form.bare else story.caption()


def _check_size(aspect: float, kind: str, form: Format) -> None:
    if kind == "png" and (form.width / 25.4 * form.dpi) ** 2 * aspect > MOST_MEGAPIXELS * 1e6:
        raise AzminaError("scene.too_large", limit=MOST_MEGAPIXELS)


def _notes(story: Story) -> dict[str, bytes]:
    record = json.dumps(story.record() | {"note": story.methods()}, ensure_ascii=False, indent=1)
    return {
        "methods.txt": (story.methods() + "\n").encode("utf-8-sig"),
        "methods.json": record.encode(),
    }
