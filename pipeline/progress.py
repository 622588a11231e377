"""Progress on standard error: bars for a person, JSON lines for the page that started a build."""

import json
import os
import sys
from typing import Any

from tqdm import tqdm

from pipeline.messages import say


class _JsonLines(tqdm):  # type: ignore[misc]
    def display(self, *_: object, **__: object) -> None:
        rate = self.format_dict["rate"]
        remaining = (self.total - self.n) / rate if self.total and rate else None
        state = {"stage": self.desc, "done": self.n, "total": self.total, "remaining": remaining}
        print(json.dumps(state), file=sys.stderr, flush=True)


def progress(stage: str, total: float | None = None, unit: str = "") -> Any:
    """A tqdm bar, for use in `with`. `stage` is a catalogue key."""
    if os.environ.get("AZMINA_PROGRESS") == "json":
        return _JsonLines(desc=stage, total=total, mininterval=0.5, leave=False)
    return tqdm(
        desc=say(stage),
        total=total,
        unit=unit,
        unit_scale=total is None or total >= 10_000,
        mininterval=0.2 if sys.stderr.isatty() else 15,
        bar_format="{desc:<28}{percentage:3.0f}% |{bar:24}| {n_fmt}/{total_fmt}{unit}, "
        "{remaining} left"
        if total
        else "{desc:<28}{n_fmt}{unit}",
    )
