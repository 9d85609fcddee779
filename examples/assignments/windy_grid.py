"""The windy grid world with random gusts (Sutton and Barto, exercise 6.10)."""

import swarmlearn as sl


@sl.compiled
class WindyGrid(sl.GridWorld):
    """In some columns a wind pushes the walker up, by one square more or less at random."""

    wind: tuple[int, ...] = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)
    map = """
        ..........
        ..........
        ..........
        S......G..
        ..........
        ..........
        ..........
    """

    def step(self, state, action, rng):
        row, column = super().step(state, action, rng)
        if self.wind[state[1]]:
            row -= self.wind[state[1]] + rng.choice((-1, 0, 1))
        return max(row, 0), column


if __name__ == "__main__":
    lengths = sl.SARSA(step_size=0.3).learn(WindyGrid(), episodes=2000, seed=0).lengths
    print(
        f"Steps to the goal: {lengths[:20].mean():.0f} at first, then {lengths[-200:].mean():.0f}"
    )
