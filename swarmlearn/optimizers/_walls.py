"""Fold a Gaussian's samples into a box, so that it can learn as if there were no walls."""

import numpy as np

from ._objective import Population, Vector

_CUSHION = 0.02  # as a share of the box's width


class Walls:
    """The walls of a box, as cushioned mirrors."""

    def __init__(self, low: Vector, high: Vector) -> None:
        self._low, self._high = low, high
        cushion = _CUSHION * (high - low)
        # A fixed coordinate has no cushion to divide by.
        self._cushion = np.where(cushion > 0, cushion, 1)
        self._inner_low, self._inner_high = low + cushion, high - cushion

    def mirrored(self, points: Population) -> Population:
        """Return the points, with those beyond a wall reflected in it."""
        return 2 * np.minimum(np.maximum(points, self._low), self._high) - points

    def folded(self, points: Population) -> Population:
        """Return the points mirrored, and those within the cushion drawn toward the wall.

        A bare mirror makes an optimum on a wall into a sharp crease. The cushion rounds it into
        a bowl, which takes half as long to descend.
        """
        if not ((points < self._inner_low) | (points > self._inner_high)).any():
            return points
        points = self.mirrored(points)
        depths = points - np.minimum(np.maximum(points, self._inner_low), self._inner_high)
        shares = np.minimum(abs(depths) / self._cushion, 1)
        return points + depths * shares * (1 - shares)
