"""The learning loop. Compiled classes, plain classes and Gymnasium all run these lines."""

from typing import Any

from .._compiler import as_floats
from .step import UNCHOSEN, Run, Step
from .traces import clear


def learn_episode(
    agent: Any, environment: Any, menu: Any, run: Run, episode: int, steps: int
) -> tuple[float, int]:
    """Learn from one episode. Return its total reward and its length."""
    clear(run.traces)
    world, total, time = environment.start(run.rng), 0.0, 0
    state = agent.locate(as_floats(environment.observe(world)))
    action = agent.choose(run, state, episode)
    columns, chooses_first = len(menu), agent.chooses_first
    while True:
        if not 0 <= action < columns:
            raise ValueError("choose must return a column of the table: 0, 1, and so on.")
        world, reward, ended, cut = environment.transition(world, menu[action], run.rng)
        terminated, truncated = bool(ended), bool(cut or time + 1 == steps) and not ended
        next_state, next_action = agent.locate(as_floats(environment.observe(world))), UNCHOSEN
        if chooses_first and not terminated:
            next_action = agent.choose(run, next_state, episode)
        step = Step(
            state,
            action,
            float(reward),
            next_state,
            next_action,
            terminated,
            truncated,
            episode,
            time,
        )
        agent.update(run, step)
        total, time = total + reward, time + 1
        if terminated or truncated:
            return total, time
        state = next_state
        action = next_action if chooses_first else agent.choose(run, state, episode)


def learn_episodes(
    agent: Any,
    environment: Any,
    menu: Any,
    run: Run,
    returns: Any,
    lengths: Any,
    first: int,
    steps: int,
    allowance: int,
) -> int:
    """Fill `returns` and `lengths`, or stop after `allowance` steps. Return the episodes done."""
    for i in range(len(returns)):
        returns[i], lengths[i] = learn_episode(agent, environment, menu, run, first + i, steps)
        allowance -= lengths[i]
        if allowance <= 0:
            return i + 1
    return len(returns)
