"""Find two bugs.

Even in a plain bowl, this swarm gets nowhere near the bottom. Its velocity rule is the library's,
so the fault is in its memory. Print `personal_best_scores` from a callback: how should each of
those numbers change over time?
"""

import swarmlearn as sl


class Forgetful(sl.PSO):
    def update(self, candidates, scores):
        self.positions = candidates
        improved = scores < self.personal_best_scores
        self.personal_bests[improved] = candidates[improved]
        self.personal_best_scores = scores


if __name__ == "__main__":
    bowl = sl.functions.Sphere(5, shift_seed=1)
    print(f"Lowest score: {Forgetful().minimize(bowl, evaluations=3000, seed=0).best_score:.2g}")
