"""MushroomRL's tabular agents on Gymnasium's Cart-Pole."""

import gymnasium
import numpy as np
from mushroom_rl.algorithms import value
from mushroom_rl.core import Core, Environment, MDPInfo
from mushroom_rl.policy import Boltzmann, EpsGreedy
from mushroom_rl.utils import spaces
from mushroom_rl.utils.parameters import Parameter

LIMITS = (2.4, 2.0, 1.0, 3.5)
RULES = {
    ("QLearning", False): value.QLearning,
    ("QLearning", True): value.QLambda,
    ("SARSA", False): value.SARSA,
    ("SARSA", True): value.SARSALambda,
    ("ExpectedSARSA", False): value.ExpectedSARSA,
}


class BinnedCartPole(Environment):
    def __init__(self, bins, discount):
        self.env, self.bins, self.steps = gymnasium.make("CartPole-v1").unwrapped, bins, 0
        self.env.reset(seed=0)
        states = spaces.Discrete(int(np.prod(bins)))
        super().__init__(MDPInfo(states, spaces.Discrete(2), discount, horizon=200))

    def reset(self, state=None):
        return self.cell(self.env.reset()[0])

    def step(self, action):
        self.steps += 1
        observation, reward, fell, _, _ = self.env.step(int(action[0]))
        return self.cell(observation), -200.0 if fell else reward, fell, {}

    def cell(self, observation):
        row = 0
        for x, bins, limit in zip(observation.tolist(), self.bins, LIMITS, strict=True):
            row = row * bins + min(max(int((x / limit + 1) / 2 * bins), 0), bins - 1)
        return np.array([row])


def learn(rule, bins, steps, *, step_size=0.5, discount=0.9, trace_decay=0.0, softmax=False):
    """Learn for exactly so many steps."""
    task = BinnedCartPole(bins, discount)
    policy = Boltzmann(Parameter(1.0)) if softmax else EpsGreedy(Parameter(0.1))
    traces = {"lambda_coeff": trace_decay} if trace_decay else {}
    agent = RULES[rule, bool(traces)](task.info, policy, Parameter(step_size), **traces)
    Core(agent, task).learn(n_steps=steps, n_steps_per_fit=1, quiet=True)
