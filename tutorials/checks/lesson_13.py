"""The checks of the closing project."""

import numpy as np

import swarmlearn as sl


def check_1(answer):
    """Step from state - change too. The two starts are 2 * nudge apart, and the result fills a
    column of A, not a row."""
    for acrobot, state in [(sl.Acrobot(), (0, 0, 0, 0)), (sl.Acrobot(mass2=2), (1, -0.5, 0.3, 1))]:
        found = answer.slopes(acrobot, np.array(state, float))
        wanted = sl.linearise(acrobot, state).A
        assert np.allclose(found, wanted, atol=1e-4), (
            f"At {state}, A[0] should be {wanted[0].round(3)}, not {np.round(found[0], 3)}."
        )


def check_2(answer):
    """Compare the sign with the rule's. Then remember that the Acrobot keeps its angles between -π
    and π. What is x[0] when the chain is just past the top?"""
    acrobot, rng = sl.Acrobot(), np.random.default_rng(0)
    for angle in (np.pi - 0.005, 0.005 - np.pi):
        state = (angle, 0.0, 0.0, 0.0)
        for _ in range(50):
            state = acrobot.step(state, float(np.clip(answer.torque(state), -1, 1)), rng)
            assert acrobot.height(state) > 0.99, f"From the angle {angle:.3f}, the chain falls."


def check_3(answer):
    """Try the lean halfway between one that is saved and one that is lost, and keep the half that
    holds the edge. Repeat. For the prediction, recall that the chain is nearly linear up there."""
    leans = []
    for limit in (1.0, 2.0):
        acrobot = sl.Acrobot(max_torque=limit)
        lean = answer.largest_lean(acrobot)
        said = f"With {limit} N m you found {lean:.5f}, but"
        assert answer.is_saved(acrobot, 0.98 * lean), f"{said} a smaller lean is lost."
        assert not answer.is_saved(acrobot, 1.02 * lean), f"{said} a larger lean is saved."
        leans.append(lean)
    assert answer.factor == round(leans[1] / leans[0]), f"The runs do not bear out {answer.factor}."
