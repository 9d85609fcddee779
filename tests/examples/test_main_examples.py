"""The three main examples run as a user would run them."""

import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

import swarmlearn as sl

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(name, options, folder):
    command = [sys.executable, EXAMPLES / f"{name}.py", *options.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")


def frame_counts(folder):
    counts = {}
    for path in [*folder.glob("*.png"), *folder.glob("*.gif")]:
        with Image.open(path) as image:
            counts[path.name] = image.n_frames
    return counts


def test_the_swing_up_prints_the_fitness_of_its_options(tmp_path):
    options = "--optimizer DE --hidden 3 --population 10 --evaluations 200 --seed 4"
    done = run("acrobot_swing_up", options, tmp_path)
    assert done.returncode == 0, done.stderr
    task = sl.PolicySearch(sl.Acrobot(), sl.MLP(hidden=3))
    expected = sl.DE(population_size=10).maximize(task, evaluations=200, seed=4).best_score
    assert re.search(r"after training: +(\S+)", done.stdout)[1] == f"{expected:.3f}"
    assert "200/200" in done.stderr
    files = {"learning_curve.png": 1, "torque_and_height.png": 1, "swing_up.gif": 201}
    assert frame_counts(tmp_path / "results" / "acrobot_swing_up") == files


def test_the_learner_prints_the_lengths_of_its_options(tmp_path):
    options = "--rule QLearning --step-size 0.3 --trace-decay 0.5 --episodes 9 --seed 2 --output é"
    done = run("cart_pole_learning", options, tmp_path)
    assert done.returncode == 0, done.stderr
    agent = sl.QLearning(step_size=0.3, trace_decay=0.5)
    expected = agent.learn(sl.CartPole(), episodes=9, seed=2).lengths.mean()
    assert f"while exploring: {expected:.1f}" in done.stdout
    assert "9/9" in done.stderr
    files = {"learning_curve.png", "position_and_angle.png", "balancing.gif"}
    assert frame_counts(tmp_path / "é").keys() == files


def test_the_tuner_saves_every_trial(tmp_path):
    done = run("cart_pole_tuning", "--trials 6 --episodes 20 --output .", tmp_path)
    assert done.returncode == 0, done.stderr
    trials = pd.read_csv(tmp_path / "trials.csv")
    assert len(trials) == 6
    assert f"Best single trial: {trials['score'].max():.1f}" in done.stdout
    assert frame_counts(tmp_path) == {"tuning_history.png": 1, "learning_curves.png": 1}


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("acrobot_swing_up", "--hidden 0", "hidden must be at least 1"),
        ("acrobot_swing_up", "--optimizer DE --population 2", "population_size must be at least"),
        ("acrobot_swing_up", "--output taken", "taken"),
        ("cart_pole_learning", "--epsilon 2", "epsilon must be from 0 to 1"),
        ("cart_pole_tuning", "--trials 0", "trials must be at least 1"),
    ],
)
def test_a_bad_option_gets_a_short_message_and_writes_nothing(name, options, message, tmp_path):
    (tmp_path / "taken").touch()
    done = run(name, options, tmp_path)
    assert done.returncode == 2
    assert message in done.stderr.splitlines()[-1]
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


@pytest.mark.parametrize("name", ["acrobot_swing_up", "cart_pole_learning", "cart_pole_tuning"])
def test_help_gives_the_output_folder(name, tmp_path):
    assert f"results/{name}" in run(name, "--help", tmp_path).stdout
