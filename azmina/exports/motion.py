"""A scene in motion: GIF and MP4."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from azmina.exports.drawing import Sheet
from azmina.scene.shapes import Frame, Scene
from azmina.scene.staging import Item
from pipeline.messages import AzminaError

TICK = 50  # milliseconds
HOLD, GLIDE = 36, 14  # ticks that a period stands, and that the words take to move


def between(first: Frame, second: Frame, progress: float) -> Frame:
    share = progress**2 * (3 - 2 * progress)

    def mix(a: Item, b: Item) -> Item:
        moved: dict[str, Any] = {
            name: getattr(a, name) * (1 - share) + getattr(b, name) * share
            for name in ("x", "y", "size", "opacity")
        }
        if not (a.opacity and b.opacity):  # leavers are gone before newcomers take their places
            moved["opacity"] = a.opacity * max(1 - 2 * share, 0) + b.opacity * max(2 * share - 1, 0)
        return replace(b if not a.opacity or (share > 0.5 and b.opacity) else a, **moved)

    lines = np.array(first.leaders) * (1 - share) + np.array(second.leaders) * share
    return Frame(
        first.period,
        list(map(mix, first.dots, second.dots)),
        list(map(mix, first.texts, second.texts)),
        lines.tolist(),
    )


def _pictures(scene: Scene, sheet: Sheet, pixels: int) -> Iterator[tuple[Image.Image, int]]:
    """Each picture, and the ticks that it lasts. What stands still is drawn only once."""
    sheet.figure.set_dpi(pixels / sheet.figure.get_figwidth())
    canvas: Any = FigureCanvasAgg(sheet.figure)
    canvas.draw()
    background = canvas.copy_from_bbox(sheet.figure.bbox)
    steps = [(scene.frames[0], HOLD)]
    for first, second in pairwise(scene.frames):
        steps += [(between(first, second, tick / GLIDE), 1) for tick in range(1, GLIDE)]
        steps.append((second, HOLD))
    for frame, ticks in steps:
        canvas.restore_region(background)
        for artist in sheet.show([frame]):
            sheet.figure.draw_artist(artist)
        yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"), ticks


def gif(scene: Scene, sheet: Sheet, pixels: int, note: str) -> bytes:
    pictures, durations = [], []
    for picture, ticks in _pictures(scene, sheet, pixels):
        pictures.append(picture.quantize(128, Image.Quantize.FASTOCTREE))
        durations.append(ticks * TICK)
    file, (first, *rest) = io.BytesIO(), pictures
    played = {"duration": durations, "loop": 0, "comment": note.encode(), "optimize": False}
    first.save(file, "GIF", save_all=True, append_images=rest, **played)
    return file.getvalue()


def mp4(scene: Scene, sheet: Sheet, pixels: int, note: str) -> bytes:
    try:
        import av
    except ImportError:
        raise AzminaError("scene.no_video") from None
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as video:
        video.metadata["comment"] = note
        stream = video.add_stream("libx264", 1000 // TICK, {"crf": "18", "preset": "veryfast"})
        for at, (picture, ticks) in enumerate(_pictures(scene, sheet, pixels)):
            width, height = picture.width // 2 * 2, picture.height // 2 * 2  # as H.264 needs
            if not at:
                stream.codec_context.width, stream.codec_context.height = width, height
            even = np.asarray(picture)[:height, :width]
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(even), format="rgb24")
            frame = frame.reformat(format="yuv420p")
            for _ in range(ticks):
                frame.pts = None
                video.mux(stream.encode(frame))
        video.mux(stream.encode())
    return file.getvalue()
