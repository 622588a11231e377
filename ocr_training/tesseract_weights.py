"""Loads the weights of Tesseract's `ara.traineddata` (tessdata_fast) into our network."""

import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import torch

from pipeline.ocr.arabic.alphabet import ALPHABET
from pipeline.ocr.arabic.network import Network
from pipeline.ocr.arabic.strips import Array

# A matrix opens with its flags (8-bit weights, double scales) and two small 32-bit sizes.
_MATRIX = re.compile(rb"\x85(.\0\0\0)(.[\0\1]\0\0)", re.DOTALL)
_NEAREST = {"،": ",", "%": "/", "×": "*"} | dict.fromkeys("٢٣٤٥٦٧٨٩", "١")


def from_tesseract(traineddata: Path) -> Network:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["combine_tessdata", "-u", traineddata, f"{folder}/ara."],
            check=True,
            capture_output=True,
        )
        convolution, *gates, output = _matrices(Path(folder, "ara.lstm").read_bytes())
        rows = Path(folder, "ara.lstm-unicharset").read_text("utf-8").splitlines()[1:]

    known = {row.split()[0]: code for code, row in enumerate(rows)} | {" ": 0, "\0": 2}
    output = output[[known[_NEAREST.get(character, character)] for character in ALPHABET]]
    weights = {
        "convolution.weight": convolution[:, :9].reshape(16, 1, 3, 3).transpose(0, 1, 3, 2),
        "convolution.bias": convolution[:, 9],
        "output.weight": output[:, :-1],
        "output.bias": output[:, -1] - [2 * (character in _NEAREST) for character in ALPHABET],
    }
    for index, layer in enumerate(["down", "rightwards", "leftwards", "last"]):
        candidate, entry, forget, leave = gates[4 * index : 4 * index + 4]
        matrix, size = np.concatenate([entry, forget, candidate, leave]), len(entry)
        weights |= {
            f"{layer}.weight_ih_l0": matrix[:, : -size - 1],
            f"{layer}.weight_hh_l0": matrix[:, -size - 1 : -1],
            f"{layer}.bias_ih_l0": matrix[:, -1],
            f"{layer}.bias_hh_l0": np.zeros(len(matrix)),
        }
    network = Network()
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return network


def _matrices(content: bytes) -> list[Array]:
    matrices, position = [], 0
    while header := _MATRIX.search(content, position):
        rows, columns = (int.from_bytes(size, "little") for size in header.groups())
        values = np.frombuffer(content, np.int8, rows * columns, header.end() + 1)  # past a filler
        position = header.end() + values.size + 5  # and past the count of scales
        scales = np.frombuffer(content, "<f8", rows, position)
        matrices.append(values.reshape(rows, columns) * scales[:, None])
        position += scales.nbytes
    return matrices
