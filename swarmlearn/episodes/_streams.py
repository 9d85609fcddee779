"""One random stream for each episode, which restarts for every candidate."""

import ctypes

import numpy as np
from numpy.random import SFC64, Generator, SeedSequence

from .._arguments import check_size

_WORDS = 5  # SFC64 keeps four words of state, and one for half of an unused draw


def episode_rng(seed: int, episode: int, unseen: bool) -> Generator:
    """Return an episode's stream at its start. Unseen episodes never repeat those of training."""
    return Generator(SFC64(SeedSequence(seed, spawn_key=(1 + unseen, episode))))


def check_streams_fit(episodes: int) -> None:
    """Raise if the streams of so many episodes would take too much memory."""
    check_size("The episodes' streams", _WORDS * episodes, "Ask for fewer episodes.")


class Streams:
    """A generator, a writable view of its `state`, and that state at each episode's start.

    Copying a row of `starts` into `state` rewinds the generator, in compiled code too.
    """

    def __init__(self, seed: int, episodes: int, unseen: bool) -> None:
        self.rng = episode_rng(seed, 0, unseen)
        address = self.rng.bit_generator.ctypes.state_address
        self.state = np.ctypeslib.as_array((ctypes.c_uint64 * _WORDS).from_address(address))
        self.starts = np.zeros((episodes, _WORDS), np.uint64)
        for episode in range(episodes):
            state = episode_rng(seed, episode, unseen).bit_generator.state
            self.starts[episode, :-1] = state["state"]["state"]
