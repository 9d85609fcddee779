"""Find two bugs.

This is differential evolution without crossover. It should reach the bottom of a bowl to many
digits, and it does not. One bug is in how it varies, and one is in how it selects.
"""

import swarmlearn as sl


class BrokenDE(sl.Optimizer):
    scale: float = 0.7

    def setup(self, candidates, scores):
        self.members, self.scores = candidates, scores

    def propose(self):
        a, b, c = self.members[self.others(3)]  # three other members for each member
        return a + self.scale * (b + c)

    def update(self, candidates, scores):
        wins = scores >= self.scores.max()
        self.members[wins], self.scores[wins] = candidates[wins], scores[wins]


if __name__ == "__main__":
    bowl = sl.functions.Sphere(3, shift_seed=1)
    print(f"Lowest score: {BrokenDE().minimize(bowl, evaluations=3000, seed=0).best_score:.2g}")
