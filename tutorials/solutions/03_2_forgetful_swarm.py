"""Higher is better inside an optimizer, and a remembered score must stay with its place."""

import swarmlearn as sl


class Forgetful(sl.PSO):
    def update(self, candidates, scores):
        self.positions = candidates
        improved = scores > self.personal_best_scores
        self.personal_bests[improved] = candidates[improved]
        self.personal_best_scores[improved] = scores[improved]


if __name__ == "__main__":
    bowl = sl.functions.Sphere(5, shift_seed=1)
    print(f"Lowest score: {Forgetful().minimize(bowl, evaluations=3000, seed=0).best_score:.2g}")
