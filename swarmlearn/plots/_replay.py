"""Play episodes back."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from .._arguments import Range, checked
from ..episodes import Episode
from ._animation import SHORTEST_FRAME, Animation, Picture, filmed
from ._stage import Stage, empty
from ._style import named
from ._traces import Episodes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Frames = Annotated[int, Range(2, 2000)]
Pace = Annotated[float, Range(0.01)]

SLOWEST_MOTION = 10  # steps a second: any slower, and motion no longer looks smooth
LONGEST_THINNED_FRAME = 0.2  # seconds


def animate(
    episodes: Episodes, *, steps_per_second: float | None = None, max_frames: int = 250
) -> Animation:
    """Play an episode, or several side by side. One that ends early stays at its last state.

    An environment is drawn by its ``draw(state, ax)``, and a Gymnasium one by its own renderer.

    Args:
        episodes: An episode, a list of them, or a mapping from their titles.
        steps_per_second: By default, real time by the ``time_step`` or Gymnasium's
            ``render_fps``; but at least 10 for smooth motion, 4 on a grid, and faster for an
            episode that would take over a minute.
        max_frames: A longer episode is thinned evenly to this many frames at most. Its first and
            last states are always shown, and each frame gives its step.

    >>> episode = sl.rollout(sl.Acrobot(max_steps=10), sl.MLP(hidden=4), np.ones(33))
    >>> sl.plots.animate({"Untrained": episode})
    Animation(description='Untrained: Acrobot, 10 steps in 11 frames')
    """
    titles, played = zip(*named("episodes", episodes, Episode), strict=True)
    pace = checked("steps_per_second", steps_per_second, Pace | None) or _natural_pace(played[0])
    length, max_frames = max(map(len, played)), checked("max_frames", max_frames, Frames)
    stride = max(
        math.ceil(length / (max_frames - 1)), math.ceil(min(SHORTEST_FRAME * pace, length))
    )
    seconds = stride / pace
    if steps_per_second is None and stride > 1:
        seconds = min(seconds, LONGEST_THINNED_FRAME)
    steps = [*range(0, length, stride), length]
    subject = type(played[0].environment).__name__
    description = f"{subject}, {length:,} steps in {len(steps):,} frames"
    if any(titles):
        description = f"{', '.join(titles)}: {description}"
    return filmed(_pictures(titles, played, steps), seconds, description)


class _Replay:
    """One episode, drawn at steps that never go back."""

    def __init__(self, episode: Episode) -> None:
        self.episode, self.environment = episode, episode.environment
        frames = getattr(self.environment, "frames", None)
        self._frames = frames(episode.actions, episode.new_rng()) if callable(frames) else None
        self._step, self._frame = -1, np.empty(0)

    def draw(self, step: int, ax: Axes) -> None:
        step = min(step, len(self.episode))
        empty(ax)
        if self._frames is None:
            self.environment.draw(tuple(self.episode.states[step].tolist()), ax)
        else:
            while self._step < step:
                self._step, self._frame = self._step + 1, next(self._frames)
            _show(self._frame, ax)
        for axis in (ax.xaxis, ax.yaxis):  # even an axis with nothing on it is slow to draw
            axis.set_visible(bool(len(axis.get_majorticklocs()) or axis.get_label_text()))

    def caption(self, step: int) -> str:
        return f"Step {min(step, len(self.episode)):,} of {len(self.episode):,}"

    def close(self) -> None:
        if self._frames is not None:
            self._frames.close()


def _pictures(titles: Any, episodes: Any, steps: list[int]) -> Iterator[Picture]:
    replays = [_Replay(episode) for episode in episodes]
    try:
        stage = Stage(titles, *_room_needed(replays))
        stage.fix_scenery(with_axes=False)
        for step in steps:
            for replay, ax in zip(replays, stage.axes, strict=True):
                replay.draw(step, ax)
            yield stage.picture(stage.axes, [replay.caption(step) for replay in replays])
    finally:
        for replay in replays:
            replay.close()


def _room_needed(replays: list[_Replay]) -> tuple[float, float]:
    """Draw each first state, and return the panels' shape and the margin that labels need."""
    from matplotlib.figure import Figure

    shapes, margin = [], 0.12
    for replay in replays:
        ax = Figure().add_subplot()
        replay.draw(0, ax)
        aspect = ax.get_aspect()
        shapes.append(0.62 if aspect == "auto" else aspect * ax.get_data_ratio())
        if ax.get_title() or (ax.axison and (ax.xaxis.get_visible() or ax.yaxis.get_visible())):
            margin = 0.65
    return max(shapes), margin


def _show(frame: Picture, ax: Axes) -> None:
    from PIL import Image

    image = Image.fromarray(np.asarray(frame, np.uint8))
    image.thumbnail((round(ax.bbox.width), 10_000))  # Pillow shrinks far faster than matplotlib
    ax.imshow(image, interpolation="nearest")
    ax.set(xticks=[], yticks=[])


def _natural_pace(episode: Episode) -> float:
    environment: Any = episode.environment
    if getattr(environment, "time_step", None):
        return float(max(1 / environment.time_step, SLOWEST_MOTION))
    metadata = getattr(getattr(environment, "env", None), "metadata", {})
    return float(metadata.get("render_fps") or (4 if episode.states.dtype.kind == "i" else 30))
