"""Animations beside matplotlib's own way to a GIF, and the time to draw and save each figure."""

import io
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation, PillowWriter
from matplotlib.figure import Figure
from PIL import Image

import swarmlearn as sl
from swarmlearn import plots

from ._timing import Row, medians

STEPS = 60


def rows() -> Iterator[Row]:
    plt.switch_backend("Agg")
    with tempfile.TemporaryDirectory() as folder:
        yield from _animations(Path(folder, "episode.gif"))
    yield from _stills()


def _animations(path: Path) -> Iterator[Row]:
    swing = sl.rollout(sl.Acrobot(max_steps=STEPS), sl.MLP(hidden=4), np.sin(np.arange(33)))
    balance = sl.rollout(sl.CartPole(max_steps=STEPS), sl.LinearPolicy(), [0] * 7 + [1, 1, 0])
    for episode in (swing, balance):
        ours = partial(_our_gif, episode, path)
        with Image.open(ours()) as gif:
            size, frames = gif.size, gif.n_frames
        ours, theirs = medians(ours, partial(_their_gif, episode, size, path), repeats=3)
        work = f"GIF of the {type(episode.environment).__name__}, {frames} frames"
        yield Row(work, ours, "FuncAnimation + PillowWriter", theirs, target=2)


def _our_gif(episode, path):
    return plots.animate(episode).save(path)


def _their_gif(episode, size, path):
    """The same drawing and caption at the same size, on axes that are cleared for each frame."""
    figure = Figure(np.divide(size, 100), dpi=100)
    ax, caption = figure.add_subplot(), figure.text(0.5, 0.03, "", ha="center")

    def draw(step):
        ax.clear()
        episode.environment.draw(tuple(episode.states[step]), ax)
        caption.set_text(f"Step {step} of {len(episode)}")

    FuncAnimation(figure, draw, len(episode.states)).save(path, PillowWriter(fps=10))


def _stills() -> Iterator[Row]:
    valley, world = sl.functions.Rosenbrock(), sl.GridWorld()
    runs = {
        kind.__name__: [kind().minimize(valley, evaluations=5000, seed=seed) for seed in range(11)]
        for kind in (sl.PSO, sl.ES, sl.GA, sl.DE)
    }
    long_runs = np.random.default_rng(0).normal(size=(30, 100_000)).cumsum(axis=1)
    swing = sl.rollout(sl.Acrobot(), sl.MLP(hidden=4), np.ones(33))
    learned = sl.QLearning().learn(world, episodes=500, seed=0)
    space = {"x": sl.Real(-2, 2)}
    tuned = sl.BayesianTuner().minimize(lambda s: np.sin(3 * s["x"]), space, trials=8, seed=0)
    figures = {
        "Learning curves, 44 runs of 5,000": partial(plots.learning_curves, runs, log="y"),
        "Learning curves, 30 runs of 100,000": partial(plots.learning_curves, long_runs, smooth=50),
        "Final scores, 44 runs": partial(plots.final_scores, runs),
        "Torque and height": partial(plots.torque_and_height, swing),
        "A population on its landscape": partial(plots.population, valley, runs["PSO"][0]),
        "Values and policy on the cliff": partial(plots.values_and_policy, world, learned),
        "A surrogate": partial(plots.surrogate, tuned),
        "Tuning history": partial(plots.tuning_history, tuned),
    }
    for name, draw in figures.items():
        yield Row(f"{name}, as PNG", *medians(partial(_save, draw), repeats=3))


def _save(draw):
    figure = np.ravel(draw())[0].figure
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)
