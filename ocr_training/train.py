"""One stage of training: `python -m ocr_training.train --help`."""

import time
from pathlib import Path
from random import Random
from statistics import fmean

import click
import cv2
import torch

from ocr_training.real import real_cuttings
from ocr_training.synthetic import Synthetic
from ocr_training.tesseract_weights import from_tesseract
from pipeline.ocr.arabic.cuttings import reset
from pipeline.ocr.arabic.engine import Arabic
from pipeline.ocr.arabic.network import from_onnx, to_onnx, train

_EXISTING = click.Path(exists=True, path_type=Path)


@click.command()
@click.option("--corpora", type=_EXISTING, required=True, help="Folder of .jsonl.xz corpora.")
@click.option("--start", type=_EXISTING, required=True, help="ara.traineddata, or an ONNX model.")
@click.option("--pages", type=_EXISTING, help="Folder of transcribed al-Muqtabas pages.")
@click.option("--steps", type=int, required=True)
@click.option("--rate", default=1.5e-3)
@click.option("--seed", default=1)
@click.option("--out", type=Path, required=True, help="The ONNX model to write.")
def main(
    corpora: Path, start: Path, pages: Path | None, steps: int, rate: float, seed: int, out: Path
) -> None:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    random = Random(seed)
    network = from_onnx(start) if start.suffix == ".onnx" else from_tesseract(start)
    synthetic = Synthetic(corpora, random)
    sources = [synthetic.newsprint] * 8 + [synthetic.letterpress] * 2
    if pages:  # the network that this stage starts from aligns them with their transcriptions
        real = real_cuttings(pages, Arabic(start))
        print(f"{len(real)} cuttings from real pages")
        sources += [lambda: reset(real, (27, 64), random)] * 2

    losses = []
    for loss in train(network, lambda: random.choice(sources)(), steps, rate, random):
        losses.append(loss)
        if len(losses) % 200 == 0 or len(losses) == steps:
            minutes = time.process_time() / 60
            print(f"step {len(losses)}: loss {fmean(losses[-200:]):.3f}, {minutes:.1f} CPU minutes")
            out.write_bytes(to_onnx(network))


if __name__ == "__main__":
    main()
