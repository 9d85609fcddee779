"""The test functions, against SciPy and values worked out by hand."""

import math

import numpy as np
import pytest
from scipy.optimize import rosen

import swarmlearn as sl

KINDS = [getattr(sl.functions, name) for name in sl.functions.__all__ if name != "Function"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Sphere", 5.25),
        ("Ellipsoid", 0.25 + 1e3 + 4e6),
        ("Rosenbrock", rosen([0.5, -1, 2])),
        ("Rastrigin", 25.25),
        ("Ackley", 20 + math.e - 20 * math.exp(-0.2 * 1.75**0.5) - math.exp(1 / 3)),
        ("Griewank", 1.0013125 - math.cos(0.5) * math.cos(2**-0.5) * math.cos(2 / 3**0.5)),
    ],
)
def test_values(name, expected):
    assert getattr(sl.functions, name)(3)([0.5, -1, 2]) == pytest.approx(expected)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shift_seed", [None, 0])
@pytest.mark.parametrize("dimension", [2, 17, 300])
def test_the_optimum_is_lowest_and_batches_give_the_same_bits(kind, shift_seed, dimension):
    function = kind(dimension, shift_seed=shift_seed)
    low, high = function.bounds.T
    candidates = np.asfortranarray(np.random.default_rng(0).uniform(low, high, (37, dimension)))
    assert list(function.scores(candidates)) == [function(x) for x in candidates]
    assert function(function.optimum) == pytest.approx(function.best_score, abs=1e-20)
    assert (function.scores(candidates) > function.best_score).all()
    assert ((low < function.optimum) & (function.optimum < high)).all()


def test_a_shift_is_unrelated_to_an_optimizers_stream_of_the_same_seed():
    function = sl.functions.Sphere(500, shift_seed=3)
    first = sl.RandomSearch().start(function, evaluations=1, seed=3).ask()[0]
    assert abs(np.corrcoef(first, function.optimum)[0, 1]) < 0.2


def test_the_wrong_dimension_is_an_error():
    with pytest.raises(ValueError, match="rows of 2 coordinates"):
        sl.functions.Sphere()([1, 2, 3])
