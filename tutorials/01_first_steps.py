r"""
1. First steps
==============

Can a machine learn a skill that nobody shows it? In this lesson you train a neural network to swing
a chain of two links upward, and watch it do so. Then you take those few lines apart, and meet the
words that the rest of the course uses. You need only Python and NumPy. The page runs in about 15
seconds.

Train a network, and watch it
-----------------------------

The machine is called the *Acrobot*. Like a gymnast on a bar, it hangs from a joint that turns
freely, and can bend only in the middle. Its one motor is too weak to lift it, so it has to build up
a swing. We want its tip as high as possible, for as long as possible.
"""

# sphinx_gallery_thumbnail_number = 1
import matplotlib.pyplot as plt
import numpy as np

import swarmlearn as sl

task = sl.PolicySearch(sl.Acrobot(), sl.MLP(hidden=8))
result = sl.PSO(population_size=50).maximize(task, evaluations=5000, seed=0)
print(f"Mean height of the tip: {result.best_score:.2f}")
before, after = task.rollout(np.ones(task.dimension)), task.rollout(result.best)
sl.plots.animate({"Untrained": before, "Trained": after})

# %%
# That is the whole program. Nobody told the network to rock back and forth. The computer tried
# thousands of networks, learned only how high each one got, and used that to choose what to try
# next.
#
# The animation plays in a notebook. In a script, add ``.save("acrobot.gif")`` to the last line and
# open that file.
#
# Three kinds of learning
# -----------------------
#
# Machine learning is usually divided by what the learner is told.
#
# - In *supervised learning*, it gets examples with the right answers: this picture shows a cat.
# - In *unsupervised learning*, it gets examples alone, and looks for structure: these pictures are
#   alike.
# - In *reinforcement learning*, it acts, and gets a number that says how well things are going. It
#   is never told what it should have done.
#
# Ours is the third kind, because we do not know the right push for each moment. We know only what
# we want. Two things make this hard. A push may pay off many swings later, so it is unclear which
# action deserves the credit. And the learner sees only what its own actions lead to, so it must try
# things that may turn out badly.
#
# The loop of agent and environment
# ---------------------------------
#
# The one who acts is the *agent*. All the rest, here the chain and gravity, is the *environment*.
# They take turns, and each turn is a *step*:
#
# 1. The environment is in some *state*, of which the agent gets an *observation*.
# 2. The agent chooses an *action*. Its rule for choosing is its *policy*.
# 3. The environment moves to the next state, and pays a *reward*.
#
# One go from start to finish is an *episode*, and the sum of its rewards is its *return*:
#
# .. math:: G = r_1 + r_2 + \dots + r_T
#
# Here is that loop in full. The Acrobot's action is the motor's torque, from -1 to 1. Its reward is
# the tip's height, from 0 (hanging) to 1 (upright), divided by the number of steps. So the return
# is the mean height.

acrobot, rng = sl.Acrobot(), np.random.default_rng(0)


def play(policy):
    state, total = acrobot.start(rng), 0.0
    for _ in range(acrobot.max_steps):
        action = np.clip(policy(acrobot.observe(state)), -1, 1)  # the motor's limit
        next_state = acrobot.step(state, action, rng)
        total += acrobot.reward(state, action, next_state, rng)
        state = next_state
    return total


print(f"Do nothing:      {play(lambda seen: 0.0):.3f}")
print(f"Always push:     {play(lambda seen: 1.0):.3f}")
print(f"Push at random:  {play(lambda seen: rng.uniform(-1, 1)):.3f}")
print(f"Trained network: {play(lambda seen: task.policy.act(result.best, seen)):.3f}")

# %%
# Force alone gets nowhere. What matters is timing, and for that a policy must use what it sees.
# ``task.rollout`` runs the same loop and records every step, so we can look at the timing.

panels = sl.plots.torque_and_height({"Untrained": before, "Trained": after})

# %%
# The untrained network, whose numbers are all 1, pushes one way and stays near the bottom. The
# trained one reverses its push in time with the swing, as a child on a swing does.
#
# Learning as a search
# --------------------
#
# A network is a formula with adjustable numbers, its *parameters* :math:`\theta`. Each choice of
# them is another policy, with another return. So learning is a search:
#
# .. math:: \theta^* = \operatorname*{arg\,max}_\theta \; G(\theta)
#
# ``sl.PolicySearch`` joins an environment and a policy into that function :math:`G`. Give it
# parameters, and it plays an episode and gives back the return. One such call is an *evaluation*.

print(f"The network has {task.dimension} parameters.")
print(f"All ones score {task(np.ones(task.dimension)):.3f}.")
print(f"The best found score {task(result.best):.3f}.")

# %%
# An *optimizer* chooses which parameters to try. ``sl.PSO`` keeps a swarm of candidates, and draws
# them toward the best that it has seen. It needs no gradient, and knows nothing of chains or
# networks.
#
# Did it learn, or was it lucky?
# ------------------------------
#
# Among thousands of networks, some will swing by chance. So the fair rival is blind guessing with
# the same number of evaluations. And since a search is random, one run says little. A *seed* fixes
# a run's random numbers, and a ``Study`` repeats each method with many seeds.

methods = {"Swarm": sl.PSO(population_size=50), "Guessing": sl.RandomSearch()}
runs = sl.Study(methods, seeds=11).maximize(task, evaluations=5000)
sl.plots.learning_curves(runs, ylabel="Best mean height so far")
for name, scores in runs.scores().items():
    print(f"{name}: median {np.median(scores):.3f}, from {scores.min():.3f} to {scores.max():.3f}")

# %%
# Guessing gets surprisingly far, which is why it is always worth running. But it soon levels off,
# while the swarm builds on what it has found. Neither comes near 1: these networks whirl the chain
# round, and do not hold it at the top.
#
# Where to go from here
# ---------------------
#
# The course has three parts, and you can take any of them next.
#
# - **Evolution** (lessons 2 to 7) judges a policy by whole episodes, as we did here. It opens up
#   the policy and the optimizers, and ends with one of your own.
# - **Temporal differences** (lessons 8 to 10) learn from every single step, by estimating how much
#   reward is still to come.
# - **Tuning** (lessons 11 and 12) chooses a learner's own settings, when each try is costly.
#
# The closing project builds on evolution, and does hold the Acrobot upright.
#
# Exercises
# ---------
#
# The exercises are files in the repository's ``tutorials/exercises``. Each says at its top what to
# do. Edit one, then run ``python tutorials/check.py 01_1`` (or ``01_2``, ``01_3``) for a verdict
# and a hint.
#
# - ``01_1_the_loop.py``: write the loop for an environment whose episodes can end early.
# - ``01_2_lazy_network.py``: find out why training makes this network worse.
# - ``01_3_on_the_moon.py``: predict what weaker gravity does, and then measure it.

plt.show()
