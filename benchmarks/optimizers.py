"""Time a generation of each optimizer on a cheap batched function."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import swarmlearn as sl

from . import _peer_optimizers as peers
from ._timing import Row, medians

DIMENSIONS = (2, 30, 200, 1000)
POPULATION = 50
GENERATIONS = 30


def sphere(candidates):
    return np.einsum("ij,ij->i", candidates, candidates)


def evaluations_spent(run, dimension, budget):
    """Count what a run really scores, since a peer may overrun its budget or stop early."""
    counts = []
    run(lambda rows: counts.append(len(rows)) or sphere(rows), dimension, budget, 1)
    return sum(counts)


def contests():
    """Yield each optimizer, with the name, runner and target ratio of each of its peers."""

    def pymoo(name, **settings):
        return f"pymoo {name}", partial(peers.pymoo, name, **settings), 5

    size = {"population_size": POPULATION}
    pyswarms = "PySwarms", partial(peers.pyswarms_pso, population=POPULATION), 1
    yield "PSO", sl.PSO(**size), [pymoo("PSO", pop_size=POPULATION, adaptive=False), pyswarms]
    scipy = "SciPy", partial(peers.scipy_de, population=POPULATION), 2
    yield "DE", sl.DE(**size), [pymoo("DE", pop_size=POPULATION), scipy]
    yield "GA", sl.GA(**size, elite_share=0), [pymoo("GA", pop_size=POPULATION)]
    yield "ES", sl.ES(**size), [pymoo("ES", n_offsprings=POPULATION, pop_size=5)]
    random = pymoo("RandomSearch", n_points_per_iteration=POPULATION)
    yield "RandomSearch", sl.RandomSearch(**size), [random]
    unbounded = partial(peers.pycma, bounded=False)  # its quickest form
    yield "CMAES", sl.CMAES(), [pymoo("CMAES"), ("pycma", unbounded, 2)]
    diagonal = "pycma, diagonal", partial(unbounded, diagonal=True), 2
    yield "CMAES, diagonal", sl.CMAES(diagonal=True), [diagonal]
    for kind in (sl.ArtificialBeeColony, sl.AntColony, sl.CuckooSearch):
        yield kind.__name__, kind(**size), []


def measure(dimension: int) -> list[Row]:
    found = []
    for name, optimizer, rivals in contests():
        population = optimizer.population_size or 4 + int(3 * np.log(dimension))
        runners = [partial(peers.ours, optimizer), *(runner for _, runner, _ in rivals)]
        budget = population * GENERATIONS
        spent = np.array([evaluations_spent(run, dimension, budget) for run in runners])
        runs = [partial(run, sphere, dimension, budget, 1) for run in runners]
        ours, *theirs = (population / spent * medians(*runs, repeats=3)).tolist()
        work = f"{name}: a generation of {population} × {dimension:,}"
        beside = zip(rivals, theirs, strict=True)
        found += [Row(work, ours, peer, time, target) for (peer, _, target), time in beside]
        found += [] if rivals else [Row(work, ours)]
    return found


def rows() -> Iterator[Row]:
    with peers.side_process() as call:
        for dimension in DIMENSIONS:
            yield from call(measure, dimension)
    small = partial(peers.ours, sl.PSO(population_size=10), sphere, 33, 5000, 1)
    yield Row("PSO: a generation of 10 × 33, over a whole run", medians(small)[0] / 500)
