"""Push toward where the pole is about to be, so that the push eases off before it is upright."""

import swarmlearn as sl


class Catch(sl.Policy):
    parameter_count = 0

    def act(self, parameters, observation):
        _position, _speed, angle, spin = observation
        return int(angle + 0.3 * spin > 0)


if __name__ == "__main__":
    task = sl.PolicySearch(sl.CartPole(), Catch())
    print(f"Mean return: {task.evaluate(episodes=30).mean():.1f}")
