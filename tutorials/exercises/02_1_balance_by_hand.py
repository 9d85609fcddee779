"""Write a controller by hand.

On the Cart-Pole, action 0 pushes the cart left and 1 pushes it right. Each step earns 1, until the
pole tilts too far, the cart leaves the track, or 200 steps are over. Angles and speeds are positive
to the right.

`Catch` pushes toward the side to which the pole leans, and soon loses it. Watch it with
`sl.plots.animate(task.rollout()).save("pole.gif")`. Improve it to a mean return of at least 195.
"""

import swarmlearn as sl


class Catch(sl.Policy):
    parameter_count = 0

    def act(self, parameters, observation):
        _position, _speed, angle, _spin = observation
        return int(angle > 0)


if __name__ == "__main__":
    task = sl.PolicySearch(sl.CartPole(), Catch())
    print(f"Mean return: {task.evaluate(episodes=30).mean():.1f}")
