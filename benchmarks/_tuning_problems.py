"""Three noisy problems with switches. Each is called as (settings, seed), and higher is better."""

import math

import numpy as np

import swarmlearn as sl

BRANIN_SPACE = {
    "shape": sl.Choice(["plain", "mirrored", "raised"]),
    "tilted": sl.Choice([False, True]),
    "bonus": sl.Choice([False, True]),
    "x": sl.Real(-5, 10, prior=2.5),
    "y": sl.Real(0, 15, prior=7.5),
    "amount": sl.Real(0, 1, prior=0.5, when={"bonus": True}),
}


def branin(settings, seed):
    """Branin's function, whose valleys move with the switches. The best mean score is 2.6."""
    x, y = settings["x"], settings["y"]
    if settings["shape"] == "mirrored":
        x = 5 - x
    height = (y - 5.1 * x**2 / (4 * math.pi**2) + 5 * x / math.pi - 6) ** 2
    height += 10 * (1 - 1 / (8 * math.pi)) * math.cos(x) + 10
    height += {"plain": 0, "mirrored": 2, "raised": 5}[settings["shape"]]
    height += 0.5 * y if settings["tilted"] else 0
    height += 12 * (settings["amount"] - 0.8) ** 2 - 3 if settings["bonus"] else 0
    return -height + np.random.default_rng(seed).normal()


DESCENT_SPACE = {
    "method": sl.Choice(["plain", "momentum", "rmsprop"]),
    "cooled": sl.Choice([False, True]),
    "clipped": sl.Choice([False, True]),
    "rate": sl.Real(1e-4, 1, log=True, prior=0.01),
    "batch": sl.Integer(1, 64, log=True, prior=8),
    "momentum": sl.Real(0, 0.99, prior=0.9, when={"method": "momentum"}),
    "clip": sl.Real(0.1, 10, log=True, prior=1, when={"clipped": True}),
}


def descent(settings, seed):
    """Stochastic gradient descent on 512 rows of an ill-conditioned regression: -log10 error."""
    rng = np.random.default_rng(seed)
    scales, truth = np.geomspace(0.3, 3, 10), np.ones(10)
    steps = 512 // settings["batch"]
    inputs = rng.normal(size=(steps, settings["batch"], 10)) * scales
    outputs = inputs @ truth + rng.normal(size=inputs.shape[:2])
    weights, velocity, power = np.zeros((3, 10))
    for step in range(steps):
        slope = (inputs[step] @ weights - outputs[step]) @ inputs[step] / settings["batch"]
        if settings["clipped"]:
            slope *= min(1, settings["clip"] / np.linalg.norm(slope))
        if settings["method"] == "rmsprop":
            power = 0.9 * power + 0.1 * slope**2
            slope /= np.sqrt(power) + 1e-8
        velocity = settings.get("momentum", 0) * velocity + slope
        rate = settings["rate"] * (1 - step / steps if settings["cooled"] else 1)
        weights = np.clip(weights - rate * velocity, -10, 10)
    return -math.log10((((weights - truth) * scales) ** 2).sum())


SWARM_SPACE = {
    "random_per": sl.Choice(["coordinate", "particle"]),
    "neighbourhood": sl.Choice(["global", "ring"]),
    "limited": sl.Choice([False, True]),
    "population_size": sl.Integer(5, 100, log=True, prior=30),
    "inertia": sl.Real(0, 1, prior=0.729),
    "cognitive": sl.Real(0, 3, prior=1.49),
    "social": sl.Real(0, 3, prior=1.49),
    "speed_limit": sl.Real(0.01, 1, log=True, prior=0.2, when={"limited": True}),
}


def swarm(settings, seed):
    """PSO on a shifted ellipsoid in 10 dimensions, for 1,000 evaluations: -log10 of its best."""
    scales, centre = np.geomspace(1, 100, 10), np.linspace(-3, 3, 10)
    pso = sl.PSO(**{name: value for name, value in settings.items() if name != "limited"})
    result = pso.minimize(
        lambda x: (x - centre) ** 2 @ scales,
        [(-5, 5)] * 10,
        evaluations=1000,
        batched=True,
        seed=seed,
    )
    return -math.log10(result.best_score)
