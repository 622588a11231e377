"""The line recogniser in PyTorch, for training. Reading needs only its ONNX export."""

import io
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import nn

from pipeline.ocr.arabic.alphabet import ALPHABET, encode
from pipeline.ocr.arabic.strips import STRIDE, Sample, like_sized, to_batch

POOL = 720  # lines that are sorted into batches together


class Network(nn.Module):  # type: ignore[misc]
    """The shape of Tesseract's Arabic network, whose weights training starts from."""

    def __init__(self) -> None:
        super().__init__()
        self.convolution = nn.Conv2d(1, 16, 3, padding=1)
        self.down = nn.LSTM(16, 64)
        self.rightwards = nn.LSTM(64, 96)
        self.leftwards = nn.LSTM(96, 96)
        self.last = nn.LSTM(96, 192)
        self.output = nn.Linear(192, len(ALPHABET))

    def forward(self, strips: Any) -> Any:
        """(lines, 1, height, width) to log probabilities of (steps, lines, characters)."""
        features = nn.functional.max_pool2d(self.convolution(strips), STRIDE).tanh()
        lines, channels, height, steps = features.shape
        columns = features.permute(2, 3, 0, 1).reshape(height, steps * lines, channels)
        sequence = self.down(columns)[1][0].reshape(steps, lines, 64)
        sequence = self.rightwards(sequence)[0]
        sequence = self.leftwards(sequence.flip(0))[0].flip(0)
        return self.output(self.last(sequence)[0]).log_softmax(-1)


def train(
    network: Network, draw: Callable[[], Sample], steps: int, rate: float, random: Random
) -> Iterator[float]:
    """Yields the loss per character of each step. The rate warms up, holds, then falls to 0."""
    torch.set_flush_denormal(True)
    optimiser = torch.optim.AdamW(network.parameters(), rate, (0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 40, 1, 1.5 * (1 - step / steps))
    )
    for samples in islice(_batches(draw, random), steps):
        labels = [encode(text) for _, text in samples]
        output = network(torch.from_numpy(to_batch([strip for strip, _ in samples])))
        loss = nn.functional.ctc_loss(
            output,
            torch.tensor([code for label in labels for code in label], dtype=torch.long),
            [len(output)] * len(samples),
            [len(label) for label in labels],
            reduction="sum",
            zero_infinity=True,
        ) / max(sum(map(len, labels)), 1)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        yield float(loss.detach())


def _batches(draw: Callable[[], Sample], random: Random) -> Iterator[list[Sample]]:
    while True:
        samples = [draw() for _ in range(POOL)]
        groups = list(like_sized([strip for strip, _ in samples], 12))
        random.shuffle(groups)
        yield from ([samples[index] for index in group] for group in groups if len(group) > 3)


def to_onnx(network: Network) -> bytes:
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # only the older exporter leaves sizes free
        torch.onnx.export(
            network,
            (torch.ones(2, 1, 36, 90),),
            file,
            input_names=["strips"],
            output_names=["characters"],
            dynamic_axes={"strips": {0: "lines", 2: "height", 3: "width"}},
            opset_version=17,
            dynamo=False,
        )
    return file.getvalue()


def from_onnx(file: Path) -> Network:
    import onnx

    graph = onnx.load_model_from_string(file.read_bytes()).graph
    stored = {
        item.name: torch.tensor(onnx.numpy_helper.to_array(item)) for item in graph.initializer
    }
    weights = {
        name: stored[name] for name in ("convolution.weight", "convolution.bias", "output.bias")
    }
    for node in graph.node:
        layer = node.name.strip("/").split("/")[0]
        if node.op_type == "MatMul":
            weights["output.weight"] = stored[node.input[1]].T
        elif node.op_type == "LSTM":
            entering, recurrent, biases = (stored[name][0] for name in node.input[1:4])
            names = "weight_ih", "weight_hh", "bias_ih", "bias_hh"
            for name, gates in zip(names, (entering, recurrent, *biases.chunk(2)), strict=True):
                entry, leave, forget, candidate = gates.chunk(4)
                weights[f"{layer}.{name}_l0"] = torch.cat([entry, forget, candidate, leave])
    network = Network()
    network.load_state_dict(weights)
    return network
