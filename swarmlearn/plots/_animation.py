"""An animation, kept as a GIF."""

import base64
import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arguments import check_size

Picture = NDArray[np.uint8]

COLOURS = 127  # and one more that is clear
SHORTEST_FRAME = 0.02  # seconds: browsers slow down a GIF that asks for less
LAST_FRAME = 1.0


@dataclass(frozen=True)
class Animation:
    """A finished animation. It plays as the last line of a notebook's cell, or can be saved.

    Attributes:
        gif: The bytes of the GIF file.
        description: What it shows, for those who cannot see it.

    >>> episode = sl.rollout(sl.Acrobot(max_steps=5), sl.MLP(hidden=4), np.ones(33))
    >>> sl.plots.animate(episode).gif[:6]
    b'GIF89a'
    """

    gif: bytes = field(repr=False)
    description: str

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the GIF to a file, and return its path."""
        path = Path(path)
        if path.suffix.lower() != ".gif":
            raise ValueError(f"path must end in .gif, not {str(path)!r}.")
        path.write_bytes(self.gif)
        return path

    def _repr_html_(self) -> str:
        import html

        source = "data:image/gif;base64," + base64.b64encode(self.gif).decode()
        return f'<img src="{source}" alt="{html.escape(self.description)}" style="max-width:100%">'


def filmed(pictures: Iterable[Picture], seconds: float, description: str) -> Animation:
    """Return RGBA pictures as an animation with one palette, each shown for so many seconds.

    Only the pixels that change are matched to the palette and stored, so it is quick and small.
    """
    from PIL import Image

    places, colours, kept = [], [], 0
    before: Any = None
    for picture in pictures:
        pixels = picture.view(np.uint32).flatten()
        changed = np.arange(len(pixels)) if before is None else np.flatnonzero(pixels != before)
        places.append(changed.astype(np.int32))
        colours.append(pixels[changed])
        before, shape, kept = pixels, picture.shape[:2], kept + len(changed)
        check_size("The animation", 2 * kept, "Ask for fewer frames.")
    palette, chosen = _palette(np.concatenate(colours))
    indexes = np.split(chosen, np.cumsum([len(changed) for changed in places[:-1]]))

    def frames() -> Iterator[Image.Image]:
        for changed, new in zip(places, indexes, strict=True):
            layer = np.full(shape, COLOURS, np.uint8)  # the rest is clear, and costs few bytes
            layer.put(changed, new)
            frame = Image.fromarray(layer)
            frame.putpalette(palette)
            yield frame

    # A GIF counts in hundredths of a second. Rounding the running total keeps the pace true.
    ends = np.round(100 * max(seconds, SHORTEST_FRAME) * np.arange(len(places)))
    durations = [*(10 * np.diff(ends)).tolist(), 1000 * max(seconds, LAST_FRAME)]
    file, rest = io.BytesIO(), frames()
    options: dict[str, Any] = {"duration": durations, "loop": 0, "optimize": False}
    options |= {"transparency": COLOURS, "disposal": 1}  # each frame lies over the last
    next(rest).save(file, "GIF", save_all=True, append_images=rest, palette=palette, **options)
    return Animation(file.getvalue(), description)


def _palette(pixels: NDArray[np.uint32]) -> tuple[bytes, Picture]:
    """Return a palette, and each pixel's place in it.

    Similar colours share a place, which shows the commonest of them, so flat areas stay exact.
    """
    from PIL import Image

    distinct, which, counts = np.unique(pixels, return_inverse=True, return_counts=True)
    rgb = distinct.view(np.uint8).reshape(-1, 4)[:, :3]
    places = np.asarray(Image.fromarray(rgb[None]).quantize(COLOURS, Image.Quantize.MAXCOVERAGE))[0]
    commonest_first = np.argsort(-counts, kind="stable")
    used, first = np.unique(places[commonest_first], return_index=True)
    palette = np.zeros((COLOURS + 1, 3), np.uint8)
    palette[used] = rgb[commonest_first[first]]
    return palette.tobytes(), places[which]
