"""The offline features: building, OCR, and building at scale."""

import lzma
import sys
from collections.abc import Iterator
from functools import partial
from operator import attrgetter
from pathlib import Path

from benchmarks.speed import readers
from benchmarks.speed.browser import new_tab, server, serving
from benchmarks.speed.clock import AZMINA, Cost, Row, cost, seconds
from benchmarks.speed.synthetic import synthesise
from pipeline.library import Library
from pipeline.scratch import scratch

SMALL = "four-journals"
_JOURNALS = ("al-ustadh", "al-haqaiq", "al-zuhur", "lughat-al-arab")
_PYTHON_BUILD = """import azmina, pathlib, sys
azmina.build(azmina.Library(sys.argv[1]), "python", [pathlib.Path(sys.argv[2])], replacing=True)"""
_DEMO = """import azmina.samples, sys
azmina.samples.build_samples(azmina.Library(sys.argv[1]))"""


def _build(library: Library, name: str, *arguments: object) -> list[object]:
    where = f"--archive={name}", f"--library={library.folder}"
    return [*AZMINA, "build", *arguments, *where, "--replace"]


def builds(shared: Path, library: Library) -> Iterator[Row]:
    yield "Build", "Wall s", "CPU s", "Share of the paper's CPU", "Times one core's speed"
    small, large = (shared.resolve() / f"data/corpora/al-{n}.jsonl.xz" for n in ("zuhur", "manar"))

    def papers(corpus: Path) -> Cost:
        with scratch() as out:
            return cost(
                [sys.executable, shared / "yardstick/paper.py", corpus, "--tsne", "--out", out]
            )

    def on_cores(name: str, source: Path) -> dict[str, Cost]:
        """In turn, three times. The middle run of each counts."""
        command, ways = _build(library, name, source), {"one core": 1, "two cores": 2}
        runs = [{way: cost(command, cores=n) for way, n in ways.items()} for _ in range(3)]
        return {way: sorted((run[way] for run in runs), key=attrgetter("wall"))[1] for way in ways}

    def rows(name: str, costs: dict[str, Cost], paper: Cost | None = None) -> Iterator[Row]:
        if paper:
            yield f"{name}: `paper.py --tsne`", paper.wall, paper.cpu, None, None
        for way, own in costs.items():
            share = paper and f"{own.cpu / paper.cpu:.2f}"
            yield (
                f"{name}: {way}",
                own.wall,
                own.cpu,
                share,
                f"{costs['one core'].wall / own.wall:.2f}",
            )

    python = cost([sys.executable, "-c", _PYTHON_BUILD, library.folder, small])
    yield from rows(
        "al-Zuhur", on_cores("al-zuhur", small) | {"from Python": python}, papers(small)
    )
    yield "al-Zuhur: previewed and built in a browser", _in_a_browser(small), None, None, None
    with scratch() as pages:
        for at, article in enumerate(readers.articles_of(small)):
            (pages / f"{1910 + at % 20}_p{at}.xml").write_text(
                str(*readers.alto([article]).values()), "utf-8"
            )
        yield from rows("al-Zuhur as ALTO", on_cores("alto", pages))
    with scratch() as folder:
        demo = cost([sys.executable, "-c", _DEMO, folder])
    yield "The demo's three archives", demo.wall, demo.cpu, None, None
    manar = on_cores("al-manar", large)
    # No build can gain more from a second core than two builds that share nothing do.
    pair = cost(*(_build(library, name, large) for name in ("al-manar", "twin")), cores=1)
    yield from rows("al-Manar", manar, papers(large))
    most = f"{2 * manar['one core'].wall / pair.wall:.2f}"
    yield "al-Manar twice at once, a core each", pair.wall, pair.cpu, None, most


def _in_a_browser(source: Path) -> float:
    with (
        scratch() as folder,
        server(serving(Library(folder))) as (address, _),
        new_tab(address) as tab,
    ):
        tab.goto("/archives?add=1")
        tab.fill("[name=path]", str(source))

        def add() -> None:
            tab.press("[name=path]", "Enter")
            tab.click("button[name=build]")
            tab.wait_for_selector(".job a.primary")

        return seconds(add)


def ocr(shared: Path) -> Iterator[Row]:
    yield "OCR, start-up included", "Wall s", "CPU s", "Tesseract's CPU s", "Times"
    periodicals = shared / "data/ocr/periodicals"
    unseen = sorted([*periodicals.glob("haqaiq*.tif"), *periodicals.glob("ustadh*.jpg")])
    inputs = {
        "One periodical page": unseen[:1],
        f"{len(unseen)} periodical pages": unseen,
        "A broadsheet page": sorted(shared.glob("data/ocr/pages/*.tif")),
    }
    for name, scans in inputs.items():
        with scratch() as out:
            ours = cost([*AZMINA, "ocr", *scans, "--out", out / "ours"])
            plain = ["env", "OMP_THREAD_LIMIT=1", "tesseract"]
            theirs = sum(
                cost([*plain, scan, out / "page", "-l", "ara", "alto"]).cpu for scan in scans
            )
        yield name, ours.wall, ours.cpu, theirs, theirs / ours.cpu


def scale(shared: Path, library: Library) -> Iterator[Row]:
    yield (
        *("Archive", "Words", "Distinct", "Vocabulary", "Wall s", "CPU s"),
        *("Peak GB", "without mapped files", "Disk GB"),
    )
    corpora = shared / "data/corpora"
    arabic = sorted(path for path in corpora.glob("*.xz") if "-en." not in path.name)
    makers = {
        SMALL: partial(_join, [corpora / f"{name}.jsonl.xz" for name in _JOURNALS]),
        "synthetic-10": partial(synthesise, arabic, 10),
        "synthetic-100": partial(synthesise, arabic, 100),
    }
    for name, make in makers.items():
        if not (source := library.folder.with_name(f"{name}.jsonl")).exists():
            make(source)
        spent, archive = cost(_build(library, name, source), memory=True), library.open(name)
        corpus, disk = archive.text.corpus, sum(archive.manifest.files.values()) / 1e9
        sizes = corpus.size, len(corpus.numbers), archive.manifest.words
        gigabytes = (f"{size:.2f}" for size in (spent.memory, spent.own_memory, disk))
        yield name, *sizes, spent.wall, spent.cpu, *gigabytes


def _join(corpora: list[Path], path: Path) -> None:
    path.write_bytes(b"".join(lzma.decompress(corpus.read_bytes()) for corpus in corpora))
