"""Groups the files that are read together: a METS with its pages, a page's text with its image."""

import hashlib
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pipeline.files import checksum
from pipeline.messages import Message
from pipeline.sources.entries import Entry, split_suffix
from pipeline.sources.failures import reason
from pipeline.sources.formats import LAYOUTS, SCANS, format_of
from pipeline.sources.listing import place_of
from pipeline.text.documents import Skipped

_BY_KIND_OF_FILE = re.compile(
    r"(?:alto|xml|hocr|page|ocr|text|fulltext|im(?:age|g)|scan|tiff?|jpe?g|jp2|png|pdf|master)s?",
    re.I,
)
_DISTINCTIVE = re.compile(r"(?:\D*\d){6}")  # unlike p1 or 0001, such a name means one page


@dataclass(frozen=True, slots=True)
class Leaf:
    """One page of a METS issue."""

    number: str
    id: str
    text: Entry | None
    image: Entry | None


@dataclass(slots=True)
class Unit:
    entry: Entry
    format: str  # empty when the file cannot be read
    image: Entry | None = None
    frame: int = 0  # of the image
    owns_image: bool = False  # so its further pages are this unit's to read
    leaves: Sequence[Leaf] = ()
    done: dict[int, Entry] | None = None  # a scan's pages that `azmina ocr` has read, by frame
    notes: Sequence[Skipped] = ()

    def checksum(self) -> str:
        others = [file for leaf in self.leaves for file in (leaf.text, leaf.image)]
        others += [self.image if self.owns_image else None, *(self.done or {}).values()]
        sums = [entry.checksum() for entry in (self.entry, *others) if entry]
        return hashlib.sha256(" ".join(sums).encode()).hexdigest() if sums[1:] else sums[0]

    def note(self, file: str, why: Message) -> None:
        self.notes = [*self.notes, Skipped(file, 0, why)]


def group(entries: Sequence[Entry]) -> list[Unit]:
    units = {entry: _identified(entry) for entry in entries}
    by_place = defaultdict(list)
    for unit in units.values():
        by_place[unit.entry.place].append(unit)
    claimed = list(_page_furniture(units.values(), by_place))
    claimed += [
        entry
        for unit in units.values()
        if unit.format == "mets"
        for entry in _claim_pages(unit, by_place)
    ]
    for entry in claimed:
        units.pop(entry, None)
    for pair in (_pair_own_readings, _pair_with_images):
        for entry in list(pair(list(units.values()))):
            units.pop(entry, None)
    return list(units.values())


def _identified(entry: Entry) -> Unit:
    try:
        return Unit(entry, format_of(entry))
    except Exception as error:
        return Unit(entry, "", notes=[Skipped(entry.name, 0, reason(error))])


def _page_furniture(units: Iterable[Unit], by_place: dict[str, list[Unit]]) -> Iterator[Entry]:
    """A browser saves a page's logos and frames in NAME_files. They are no scans or articles."""
    for unit in units:
        name, is_inside, _ = unit.entry.place.partition("_files/")
        for page in by_place.get(name, ()) if is_inside else ():
            if page.format == "webpage":
                page.note(unit.entry.name, Message("sources.furniture", {"page": page.entry.name}))
                yield unit.entry


def _claim_pages(issue: Unit, by_place: dict[str, list[Unit]]) -> list[Entry]:
    from pipeline.sources.readers import markup, mets

    try:
        pages = list(mets.pages(markup.parse(issue.entry.read_bytes())))
    except Exception as error:
        issue.format = ""
        issue.note(issue.entry.name, reason(error))
        return []
    folder = posixpath.dirname(issue.entry.place)
    leaves, claimed = [], []
    for number, addresses in pages:
        found = [
            (name, unit)
            for name, address in addresses.items()
            for place in _places(folder, address)
            for unit in by_place.get(place, ())
            if unit.format in (*LAYOUTS, *SCANS)
        ]
        name, text = next(((n, u.entry) for n, u in found if u.format == "alto"), ("", None))
        # A page's image and text often share a stem, so look for the id of the XML file itself.
        name = next((n for n, a in addresses.items() if a.lower().endswith(".xml")), name)
        image = next((unit.entry for _, unit in found if unit.format == "image"), None)
        leaves.append(Leaf(number, name, text, image))
        if text or image:
            claimed += [unit.entry for _, unit in found]
        else:
            issue.note(issue.entry.name, Message("sources.page_missing", {"page": number}))
    if not pages:
        issue.note(issue.entry.name, Message("sources.mets_without_pages"))
    issue.leaves = leaves
    if any(leaf.text for leaf in leaves):  # the whole issue as a PDF would count its text twice
        for place in (issue.entry.place, re.sub(r"[-_.]mets$", "", issue.entry.place, flags=re.I)):
            for unit in by_place.get(place, ()):
                if unit.format == "pdf" and unit.entry not in claimed:
                    claimed.append(unit.entry)
                    issue.note(unit.entry.name, _same_as(issue))
    return claimed


def _places(folder: str, address: str) -> Iterator[str]:
    """Where an address may point among the sources. It is never opened or fetched."""
    parts = split_suffix(address.removeprefix("file://").replace("\\", "/"))[0].split("/")
    for tail in dict.fromkeys("/".join(ending) for ending in (parts, parts[-2:], parts[-1:])):
        yield posixpath.normpath(posixpath.join(folder, tail))


def _pair_own_readings(units: list[Unit]) -> Iterator[Entry]:
    """The ALTO that `azmina ocr` writes names its scan, and proves it with a checksum."""
    readings = [(unit, unit.entry.path) for unit in units if unit.format == "alto"]
    if not readings:
        return
    from pipeline.ocr.alto import origin_of

    scans = {u.entry.path.resolve(): u for u in units if u.format in SCANS and u.entry.path}
    checksum_of = lru_cache(maxsize=1)(checksum)
    for unit, path in readings:
        try:
            origin = origin_of(path) if path else None
            if not origin or not (image := Path(origin.image)).is_file():
                continue
            is_current = checksum_of(image) == origin.checksum
        except (OSError, ValueError, TypeError):
            continue
        if scan := scans.get(image):
            if is_current:
                scan.done = {**(scan.done or {}), origin.frame: unit.entry}
            else:
                scan.note(unit.entry.name, Message("sources.outdated", {"scan": scan.entry.name}))
            yield unit.entry
        elif is_current:
            unit.image = Entry(image.name, split_suffix(place_of(image))[0], image)
            unit.frame = origin.frame


def _pair_with_images(units: list[Unit]) -> Iterator[Entry]:
    """Gives each page's text its image, and yields the files that need no reading of their own."""
    texts = [unit for unit in units if unit.format in LAYOUTS and not unit.image]
    if not texts:
        return
    readings: dict[tuple[str, ...], list[Unit]] = defaultdict(list)
    images: dict[tuple[str, ...], list[Unit]] = defaultdict(list)
    for unit in sorted(texts, key=lambda unit: LAYOUTS.index(unit.format)):
        readings[_page(unit.entry)].append(unit)
    for unit in sorted(
        (u for u in units if u.format in SCANS and not u.done), key=lambda u: u.format
    ):
        page = _page(unit.entry)
        images[page].append(unit)
        if _DISTINCTIVE.match(page[-1]):
            images["*", page[-1]].append(unit)
    for page, (best, *others) in readings.items():
        for other in others:
            if other.format != best.format:
                best.note(other.entry.name, _same_as(best))
                yield other.entry
        beside = images.get(page, [])
        elsewhere = images.get(("*", page[-1]), [])
        scans = beside or (elsewhere if len(elsewhere) == 1 else [])
        if scans:
            best.image, best.owns_image = scans[0].entry, True
            yield scans[0].entry
        for copy in scans[1:]:
            best.note(copy.entry.name, _same_as(best))
            yield copy.entry


def _page(entry: Entry) -> tuple[str, ...]:
    """Equal for 1908/alto/p1.xml and 1908/images/p1.tif."""
    *folders, stem = entry.place.split("/")
    return (*(folder for folder in folders if not _BY_KIND_OF_FILE.fullmatch(folder)), stem)


def _same_as(unit: Unit) -> Message:
    return Message("sources.same_page", {"other": unit.entry.name})
