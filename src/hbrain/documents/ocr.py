"""Read the lines in a picture, with the `ocr` extra. Its models come in its wheel, so nothing is fetched or sent."""

import io
from functools import cache
from importlib.util import find_spec
from typing import Any

from hbrain.documents.layout import Line, Page
from hbrain.documents.scans import arranged
from hbrain.documents.watchdog import made_progress

INSTALL = 'install OCR with `pip install ".[ocr]"` in the hbrain checkout'
_LEGIBLE = 1_600
"""Smaller pictures are enlarged to this many pixels on their longer side."""


def available() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def open_picture(data: bytes) -> Any:
    from PIL import Image

    return Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "TIFF", "BMP", "WEBP"))


def recognise(picture: Any) -> Page:
    from PIL import Image, ImageOps

    upright = ImageOps.exif_transpose(picture).convert("RGBA")
    on_paper = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
    if max(on_paper.size) < _LEGIBLE:
        on_paper = ImageOps.scale(on_paper, min(3, _LEGIBLE / max(on_paper.size)))
    # The classifier that turns single lines over makes "005" of "500".
    result = _engine()(on_paper, use_cls=False)
    made_progress()
    boxes = []
    for text, corners in zip(result.txts or (), result.boxes if result.txts else (), strict=True):
        (left, top), (right, _), _, (_, bottom) = corners.tolist()
        boxes.append(Line(text, left, top, right, bottom - top))
    return Page(on_paper.height, list(arranged(boxes, on_paper.width)))


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR()
