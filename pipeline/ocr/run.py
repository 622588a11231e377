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
from pipeline.ocr.queue import on_cluster, on_cores
from pipeline.ocr.settings import OcrSettings
from pipeline.progress import progress


@dataclass(frozen=True, slots=True)
class Result:
    page: Page
    alto: Path | None
    failure: Message | None
    reused: bool = False  # an earlier run had read it


def recognise(pages: Sequence[Page], out: Path, settings: OcrSettings) -> Iterator[Result]:
    """A result for each page, in any order. Pages that `out` holds already are not read again."""
    folder = AltoFolder(out, _recipe(settings), {page.file for page in pages if page.frame})
    try:
        out.mkdir(parents=True, exist_ok=True)
        with FileLock(out / ".lock", timeout=0):
            unread = []
            for index, page in enumerate(pages):
                try:
                    alto = folder.finished(page)
                except (OSError, UnicodeError) as error:
                    yield _unreadable(page, error)
                    continue
                if alto:
                    yield Result(page, alto, None, reused=True)
                else:
                    unread.append(index)
            if unread:
                yield from _read(map(pages.__getitem__, unread), len(unread), folder, settings)
    except Timeout:
        raise AzminaError("ocr.busy", folder=str(out)) from None
    except OSError as error:
        raise AzminaError("ocr.cannot_write", folder=str(out), cause=str(error)) from error


def _read(
    pages: Iterator[Page], count: int, folder: AltoFolder, settings: OcrSettings
) -> Iterator[Result]:
    missing = []

    def jobs() -> Iterator[Job]:
        for page in pages:
            try:
                yield folder.claim(page)
            except OSError as error:
                missing.append(_unreadable(page, error))

    work = partial(read_page, settings)
    with progress("ocr.reading", count) as bar:
        for job, outcome in (
            on_cluster(work, jobs(), settings.scheduler)
            if settings.scheduler
            else on_cores(work, jobs(), settings.workers)
        ):
            bar.update()
            if isinstance(outcome, bytes):
                folder.finish(job, outcome)
                yield Result(job.page, job.alto, None)
            else:
                folder.finish(job, None)
                crash = Message("ocr.crashed", {"file": job.page.file.name})
                yield Result(job.page, None, outcome or crash)
    yield from missing


def _unreadable(page: Page, error: Exception) -> Result:
    name = page.file.name.encode(errors="replace").decode()
    if isinstance(error, UnicodeError):
        return Result(page, None, Message("ocr.bad_name", {"file": name}))
    return Result(page, None, Message("ocr.unreadable", {"file": name, "cause": str(error)}))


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
