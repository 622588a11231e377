import numpy as np
import pytest

from pipeline.messages import AzminaError
from pipeline.ocr.arabic import adaptation
from pipeline.ocr.arabic.engine import Arabic
from pipeline.ocr.pages import Page
from pipeline.ocr.settings import OcrSettings
from tests.pipeline.ocr.printing import STORY, page, share_read

pytest.importorskip("onnx")
pytest.importorskip("torch")


@pytest.fixture
def pages(tmp_path):
    page().save(tmp_path / "a.png")
    return [Page(tmp_path / "a.png")]


def test_an_adapted_model_differs_reads_and_is_kept(tmp_path, pages, monkeypatch):
    from pipeline.ocr.arabic import network

    monkeypatch.setattr(adaptation, "FEWEST", 10)
    monkeypatch.setattr(adaptation, "STEPS", 2)
    monkeypatch.setattr(network, "POOL", 24)
    settings = adaptation.adapted(OcrSettings(), pages, tmp_path / "adapted.onnx")
    old, new = Arabic(OcrSettings().model_file), Arabic(settings.model_file)
    strips = [255 - np.asarray(page())[40:88]]
    assert 0 < np.abs(old.probabilities(strips)[0] - new.probabilities(strips)[0]).mean() < 0.001
    words = [word.text for block in new.read(page()) for line in block for word in line]
    assert share_read(words, STORY) > 0.85
    assert adaptation.adapted(OcrSettings(), [], tmp_path / "adapted.onnx") == settings


def test_too_little_text_is_refused(tmp_path, pages):
    with pytest.raises(AzminaError, match="needs 1,000 clearly read words"):
        adaptation.adapted(OcrSettings(), pages, tmp_path / "adapted.onnx")
