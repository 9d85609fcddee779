"""One progress bar for searches, learning and studies."""

import contextvars
import sys
import time
from typing import Any, Self

_DELAY = 1.0  # seconds before a bar that nobody asked for appears
_inside_a_run = contextvars.ContextVar("inside_a_run", default=False)


class ProgressBar:
    """A context that shows progress: always for True, and never for False.

    With None, a bar appears on a terminal or in a notebook once the run has taken a second,
    unless the run is part of another one.
    """

    def __init__(
        self, label: str, total: int, unit: str, show: bool | None, *, plain: bool = False
    ) -> None:
        self._label = f"{label} (plain Python)" if plain else label
        self._total, self._unit, self._show = total, unit, show
        self._bar: Any = None

    def __enter__(self) -> Self:
        watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._due = 0.0 if self._show else float("inf")
        if self._show is None and watched and not _inside_a_run.get():
            self._due = time.monotonic() + _DELAY
        self._token = _inside_a_run.set(True)
        self.update(0)
        return self

    def __exit__(self, *_: object) -> None:
        _inside_a_run.reset(self._token)
        if self._bar is not None:
            self._bar.close()

    def update(self, done: int, **figures: float) -> None:
        """Show that `done` units are finished, with some named figures beside the bar."""
        if self._bar is None:
            if time.monotonic() < self._due:
                return
            from tqdm import tqdm

            self._bar = tqdm(desc=self._label, total=self._total, initial=done, unit=self._unit)
        self._bar.set_postfix(figures, refresh=False)
        self._bar.update(done - self._bar.n)


def keep_work(error: BaseException, result: object, finished: str) -> None:
    """Attach the work finished so far to the error, or the Ctrl-C, that stopped a run."""
    vars(error)["result"] = result
    error.add_note(
        f"The {finished} finished so far are kept in this exception's .result"
        " (at a prompt or in a notebook: sys.last_value.result)."
    )
