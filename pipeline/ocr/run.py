"""An OCR run: pages in, ALTO files out, resumable at any moment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from pipeline.files import checksum
from pipeline.messages import AzminaError, Message
from pipeline.ocr.alto import to_alto
from pipeline.ocr.engine import load_engine
from pipeline.ocr.folder import AltoFolder, Job
from pipeline.ocr.pages import Page, open_page
from pipeline.ocr.settings import OcrSettings
from pipeline.ocr.workers import on_cluster, on_cores
from pipeline.progress import progress


@dataclass(frozen=True, slots=True)
class Result:
    page: Page
    alto: Path | None
    failure: Message | None
    reused: bool = False  # an earlier run had read it


def recognise(pages: Sequence[Page], out: Path, settings: OcrSettings) -> Iterator[Result]:
    """A result for each page, in any order. Pages that `out` holds already are not read again."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        with FileLock(out / ".lock", timeout=0):
            yield from _recognise(pages, AltoFolder(out, _recipe(settings)), settings)
    except Timeout:
        raise AzminaError("ocr.busy", folder=str(out)) from None
    except OSError as error:
        raise AzminaError("ocr.cannot_write", folder=str(out), cause=str(error)) from error


def _recognise(
    pages: Sequence[Page], folder: AltoFolder, settings: OcrSettings
) -> Iterator[Result]:
    numbered = {page.file for page in pages if page.frame}
    settled: list[Result] = []

    def claim(page: Page) -> Job | Result:
        stem = page.file.stem + (f"_p{page.frame + 1:04}" if page.file in numbered else "")
        try:
            found = folder.claim(page, stem)
        except (OSError, UnicodeError) as error:
            values = {"file": page.file.name, "cause": str(error)}
            return Result(page, None, Message("ocr.unreadable", values))
        return found if isinstance(found, Job) else Result(page, found, None, reused=True)

    def jobs() -> Iterator[Job]:
        for found in map(claim, pages):
            if isinstance(found, Job):
                yield found
            else:
                settled.append(found)

    work = partial(read_page, settings)
    with progress("ocr.reading", len(pages)) as bar:
        for job, outcome in (
            on_cluster(work, jobs(), settings.scheduler)
            if settings.scheduler
            else on_cores(work, jobs(), settings.workers)
        ):
            if isinstance(outcome, bytes):
                folder.finish(job, outcome)
                yield Result(job.page, job.alto, None)
            else:
                folder.finish(job, None)
                crash = Message("ocr.crashed", {"file": job.page.file.name})
                yield Result(job.page, None, outcome or crash)
            bar.update(1 + len(settled))
            yield from settled
            settled.clear()
        bar.update(len(settled))
        yield from settled


def read_page(settings: OcrSettings, job: Job) -> bytes | Message:
    """What a worker does: one page's ALTO, or why there is none."""
    engine = load_engine(settings)  # a missing engine is no fault of the page, and ends the run
    name = job.page.file.name
    try:
        image = open_page(Page(Path(job.origin.image), job.page.frame))
        blocks = engine.read(image)
        if not blocks:
            return Message("ocr.blank", {"file": name})
        return to_alto(blocks, image.size, job.origin, engine)
    except AzminaError as error:
        return error.message
    except Exception as error:  # one strange page must not end a run of days
        return Message("ocr.failed", {"file": name, "cause": repr(error)})


def _recipe(settings: OcrSettings) -> str:
    if settings.chosen_engine == "azmina":
        return f"azmina {checksum(settings.model_file)[:12]}"
    return f"tesseract {settings.tesseract_language}"
