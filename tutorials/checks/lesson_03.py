"""The checks of lesson 3."""

import numpy as np

import swarmlearn as sl

BOWL, PITS = sl.functions.Sphere(shift_seed=1), sl.functions.Rastrigin(shift_seed=1)


def first_difference(swarm, **settings):
    """Return the first generation in which a swarm parts from the library's, or None."""
    yours, ours = (
        kind(**settings).start(PITS, evaluations=600, seed=0, minimize=True)
        for kind in (swarm, sl.PSO)
    )
    while not ours.done:
        if not np.allclose(yours.ask(), ours.ask()):
            return ours.generation + 1
        for search in (yours, ours):
            search.tell(PITS.scores(search.ask()))
    return None


def check_1(answer):
    """The way from x to p is p - x. Multiply it by r1 and by self.cognitive. The pull toward the
    swarm's best takes r2 and self.social."""
    generation = first_difference(answer.MySwarm, inertia=0.6, cognitive=1.1, social=1.7)
    assert generation is None, f"Your particles leave the rule's path in generation {generation}."


def check_2(answer):
    """Inside an optimizer, is a better score higher or lower? And when a particle moves to a worse
    place, what should become of the score that it remembers?"""
    generation = first_difference(answer.Forgetful)
    assert generation is None, f"A wrong memory misleads the particles in generation {generation}."


def check_3(answer):
    """Call sl.PSO(population_size=particles).minimize once for each seed, and collect best_score.
    How many generations does each swarm get, and how many pits does its first one see?"""

    def scores(function, particles, seeds):
        swarm = sl.PSO(population_size=particles)
        return np.array(
            [swarm.minimize(function, evaluations=2000, seed=s).best_score for s in seeds]
        )

    for function, particles in [(BOWL, 8), (PITS, 40)]:
        found, wanted = (
            answer.final_scores(function, particles, [4, 7]),
            scores(function, particles, [4, 7]),
        )
        assert np.array_equal(found, wanted), f"Seeds 4 and 7 should give {wanted}, not {found}."
    lower = min((8, 40), key=lambda size: np.median(scores(BOWL, size, range(5))))
    surer = max((8, 40), key=lambda size: np.mean(scores(PITS, size, range(40)) < 0.5))
    assert answer.lower_in_the_bowl == lower, "The runs in the bowl go against your prediction."
    assert answer.finds_the_pit_more_often == surer, (
        "The runs in the pits go against your prediction."
    )
