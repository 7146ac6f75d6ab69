"""Runs RapidOCR, with the models that come in its package."""

import math
import threading
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import rapidocr
from PIL.Image import Image

from library.formats.ocr import MAX_SIDE, Box
from library.workers import core_count

_LOCK = threading.Lock()
_SURE = 0.9  # of a whole page
_LIKELY = 0.6  # of one line
_FEW_LINES = 3


class _Found(NamedTuple):
    text: str
    score: float
    corners: list[list[float]]  # clockwise from the top left

    @property
    def width(self) -> float:
        return math.dist(*self.corners[:2])

    @property
    def height(self) -> float:
        return math.dist(*self.corners[1:3])


def boxes_in(picture: Image) -> list[Box] | None:
    """The picture's lines, whichever way up it is. None if it has lines that are illegible."""
    picture.thumbnail((MAX_SIDE, MAX_SIDE))
    found = _find(picture)
    is_sideways = 2 * sum(line.height > 1.5 * line.width for line in found) > len(found)
    for angle in (90, 270) if is_sideways else (180,):
        if not found or (_confidence(found) >= _SURE and not is_sideways):
            break
        turned = _find(picture.rotate(angle, expand=True))
        found = turned if is_sideways else max(found, turned, key=_confidence)
        is_sideways = False
    if _confidence(found) < _SURE:
        return None if len(found) >= _FEW_LINES else []
    return _straightened([line for line in found if line.score >= _LIKELY])


def _confidence(found: list[_Found]) -> float:
    """Writing that the model does not know comes out as a few letters for a long line."""
    lengths = [line.width / max(line.height, 1) for line in found]
    scores = (
        line.score * min(2 * len(line.text.replace(" ", "")), n)
        for line, n in zip(found, lengths, strict=True)
    )
    return sum(scores) / (sum(lengths) or 1)


def _find(picture: Image) -> list[_Found]:
    with _LOCK:
        result = _engine()(picture)
    if not getattr(result, "txts", None):
        return []
    return list(map(_Found, result.txts, result.scores, result.boxes.tolist()))


def _straightened(found: list[_Found]) -> list[Box]:
    if not found:
        return []
    longest = sorted(found, key=lambda line: -line.width)[: len(found) // 3 + 1]
    tops = (line.corners[:2] for line in longest)
    tilt = median(math.atan2(b[1] - a[1], b[0] - a[0]) for a, b in tops)
    boxes = []
    for line in found:
        x, y = (sum(values) / 4 for values in zip(*line.corners, strict=True))
        x, y = x * math.cos(tilt) + y * math.sin(tilt), y * math.cos(tilt) - x * math.sin(tilt)
        boxes.append(Box(line.text.strip(), x - line.width / 2, x + line.width / 2, y, line.height))
    return boxes


@cache
def _engine() -> Any:
    # Named outright, because RapidOCR would download a model that it missed.
    models = Path(rapidocr.__file__).with_name("models")
    return rapidocr.RapidOCR(
        params={
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Det.limit_type": "max",
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "Rec.rec_batch_num": 1,
            "Global.use_cls": False,
            "Global.text_score": 0.0,
            "Global.log_level": "critical",
            "EngineConfig.onnxruntime.intra_op_num_threads": core_count(),
        }
    )
