"""Teaches the network an archive's typeface, from the words that it reads there with confidence."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from random import Random

import numpy as np

from pipeline.files import write_atomically
from pipeline.messages import AzminaError
from pipeline.ocr.arabic.cuttings import Cutting, cut, reset
from pipeline.ocr.arabic.engine import Arabic
from pipeline.ocr.arabic.strips import ink_band
from pipeline.ocr.pages import Page, open_page
from pipeline.ocr.settings import OcrSettings
from pipeline.progress import progress

STEPS = 300
FEWEST, MOST = 1_000, 30_000  # words to learn from
_PAGES = 100


def adapted(settings: OcrSettings, pages: Sequence[Page], model: Path) -> OcrSettings:
    """Settings that read with `model`, which is trained first unless an earlier run left it."""
    if settings.chosen_engine != "azmina":
        raise AzminaError("ocr.cannot_adapt")
    if not model.exists():
        if not (find_spec("torch") and find_spec("onnx")):
            raise AzminaError("ocr.no_torch")
        from pipeline.ocr.arabic.network import from_onnx, to_onnx, train

        random = Random(1)
        cuttings = _confident(Arabic(settings.model_file), pages, random)
        if len(cuttings) < FEWEST:
            raise AzminaError("ocr.too_few_words", words=len(cuttings), fewest=FEWEST)
        band = float(np.median([np.ptp(ink_band(cutting.ink)) for cutting in cuttings[::10]]))
        heights = 0.9 * band, 1.3 * band
        network = from_onnx(settings.model_file)
        with progress("ocr.adapting", STEPS) as bar:
            for _ in train(network, lambda: reset(cuttings, heights, random), STEPS, 3e-4, random):
                bar.update()
        model.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(model, to_onnx(network))
    return replace(settings, model=model.resolve())


def _confident(engine: Arabic, pages: Sequence[Page], random: Random) -> list[Cutting]:
    sample = random.sample(pages, min(len(pages), _PAGES))
    cuttings = []
    with progress("ocr.sampling", len(sample)) as bar:
        for page in sample:
            try:
                blocks = engine.read_lines(open_page(page))
            except AzminaError:
                blocks = []  # the run that follows reports it
            found = [
                cutting
                for block in blocks
                for line in block
                for cutting, readings in cut(line, [f"{r.text} " for r in line.readings])
                if all(reading.confidence > 0.6 for reading in readings)
            ]
            cuttings += random.sample(found, min(len(found), MOST // len(sample)))
            bar.update()
    return cuttings
