"""Let Ctrl-C land only where a search can be continued."""

import signal
import threading
from types import FrameType
from typing import Self


class Interrupts:
    """A context in which Ctrl-C waits while `held` is set. A second Ctrl-C never waits."""

    def __init__(self) -> None:
        self.held = self._waiting = self._installed = False

    def __enter__(self) -> Self:
        in_main_thread = threading.current_thread() is threading.main_thread()
        if in_main_thread and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            self._installed = True
            signal.signal(signal.SIGINT, self._handle)
        return self

    def __exit__(self, *_: object) -> None:
        if self._installed:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def release(self) -> None:
        """Stop holding, and raise a Ctrl-C that came meanwhile."""
        self.held = False
        if self._waiting:
            raise KeyboardInterrupt

    def _handle(self, number: int, frame: FrameType | None) -> None:
        if self._waiting or not self.held:
            raise KeyboardInterrupt
        self._waiting = True
