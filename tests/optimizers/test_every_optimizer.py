"""What must hold for every optimizer, whatever its idea."""

import copy
import pickle

import numpy as np
import pytest

import swarmlearn as sl

KINDS = [
    kind for kind in vars(sl).values() if isinstance(kind, type) and sl.Optimizer in kind.__bases__
]
VARIANTS = [
    sl.PSO(neighbourhood="ring", random_per="particle", final_inertia=0.4, speed_limit=0.2),
    sl.ES(selection="comma", steps="uniform"),
    sl.GA(selection=sl.RankRoulette(), mutation=sl.UniformMutation()),
    sl.DE(strategy="best/1", scale=0.8),
    sl.CMAES(diagonal=True),
    sl.CMAES(restarts=False),
]
BOX = [(-5, 5)] * 3


@pytest.fixture(params=[kind() for kind in KINDS] + VARIANTS, ids=lambda method: repr(method)[:32])
def optimizer(request):
    with np.errstate(divide="raise", over="raise", invalid="raise"):
        yield request.param


def bowl(x):
    return float(((x - 1) ** 2).sum())


class Recorder:
    def __init__(self, function=bowl):
        self.function, self.candidates, self.scores = function, [], []

    def __call__(self, x):
        self.candidates.append(x.copy())
        self.scores.append(self.function(x))
        return self.scores[-1]


def assert_same(one, other):
    np.testing.assert_array_equal(one.history, other.history)
    np.testing.assert_array_equal(one.best, other.best)
    np.testing.assert_array_equal(one.optimizer.last_candidates, other.optimizer.last_candidates)


def test_the_suite_finds_the_optimizers():
    assert {sl.PSO, sl.CMAES, sl.RandomSearch} < set(KINDS)


def test_the_result_is_what_the_objective_saw(optimizer):
    seen = Recorder()
    result = optimizer.minimize(seen, BOX, evaluations=400, seed=0)
    np.testing.assert_array_equal(result.history, np.minimum.accumulate(seen.scores))
    assert bowl(result.best) == result.best_score == min(seen.scores)


def test_scores_come_back_in_the_users_sign(optimizer):
    def watch(search):
        assert search.best_score == search.history[-1] == min(seen.scores)
        assert list(search.last_scores) == [x[0] ** 2 - 3 for x in search.last_candidates]

    seen = Recorder(lambda x: x[0] ** 2 - 3)
    low = optimizer.minimize(seen, [(-2, 2)], evaluations=600, seed=0, callback=watch)
    high = optimizer.maximize(lambda x: 3 - x**2, [(-2, 2)], evaluations=600, seed=0)
    assert high.best_score == pytest.approx(3, abs=1e-3)
    np.testing.assert_array_equal(high.history, -low.history)


def test_writing_into_candidates_harms_nothing(optimizer):
    kept = []

    def vandal(x):
        score = bowl(x)
        kept.append(x)
        for earlier in kept[-60:]:
            earlier[:] = 99
        return score

    def scribble(search):
        for array in (search.best, search.last_candidates, search.last_scores, search.history):
            array[:] = 99

    harmed = optimizer.minimize(vandal, BOX, evaluations=250, seed=0, callback=scribble)
    assert_same(harmed, optimizer.minimize(bowl, BOX, evaluations=250, seed=0))


def test_kept_candidates_and_told_scores_never_change(optimizer):
    search, kept = optimizer.start(BOX, evaluations=250, seed=0), []
    while not search.done:
        candidates = search.ask()
        search.tell(scores := candidates.sum(axis=1))
        kept += [(candidates, candidates.copy()), (scores, scores.copy())]
    assert all(np.array_equal(*pair) for pair in kept)


@pytest.mark.parametrize("evaluations", [1, 10, 103])
def test_the_budget_is_exact(optimizer, evaluations):
    seen = Recorder()
    result = optimizer.replace(population_size=10).minimize(seen, BOX, evaluations=evaluations)
    assert len(seen.scores) == result.evaluations == len(result.history) == evaluations
    assert result.stop_reason == "budget"


@pytest.mark.parametrize("failure", [np.nan, np.inf, 1.7e308])
def test_half_the_box_may_fail(optimizer, failure):
    seen = Recorder(lambda x: failure if x[0] < 0 else bowl(x))
    result = optimizer.minimize(seen, BOX, evaluations=1500, seed=0)
    assert result.best_score == np.nanmin(seen.scores) < 1
    assert result.nan_count == np.isnan(seen.scores).sum()


@pytest.mark.parametrize("failure", [np.nan, np.inf])
def test_a_failed_start_poisons_nothing(optimizer, failure):
    seen = Recorder(lambda x: failure if len(seen.scores) < 120 else 1000 + bowl(x))
    result = optimizer.minimize(seen, BOX, evaluations=2000, seed=0)
    assert result.best_score < (1001 if isinstance(optimizer, sl.RandomSearch) else 1000.05)


def test_nan_everywhere_is_an_error(optimizer):
    with pytest.raises(ValueError, match="All 120 scores were NaN"):
        optimizer.maximize(lambda x: np.nan, BOX, evaluations=120)


def test_an_infinitely_good_score_wins(optimizer):
    result = optimizer.maximize(
        lambda x: np.inf if x[0] > 3 else x[0], BOX, evaluations=500, seed=0
    )
    assert (result.best_score, result.evaluations) == (np.inf, 500)


def test_flat_scores_run_to_the_end(optimizer):
    result = optimizer.maximize(lambda x: -7, BOX, evaluations=1500, seed=0)
    assert (result.best_score, result.evaluations) == (-7, 1500)


def test_no_candidate_leaves_the_bounds(optimizer):
    bounds = np.array([(-3, 0), (2, 2), (10, 500)])  # integers, and one coordinate fixed
    seen = Recorder(lambda x: x[0] - x[2] / 100)
    result = optimizer.maximize(seen, bounds, evaluations=1500, seed=0)
    candidates = np.array(seen.candidates)
    assert ((bounds[:, 0] <= candidates) & (candidates <= bounds[:, 1])).all()
    assert result.best_score > -0.4
    assert (candidates % 1 != 0).any()


def test_a_box_of_one_point(optimizer):
    assert optimizer.minimize(bowl, [(3, 3)], evaluations=300, seed=0).best_score == 4


def test_defaults_scale_with_the_box(optimizer):
    stretch = np.array([2.0**-30, 1, 2.0**40])  # powers of two round alike
    wide = stretch[:, None] * BOX
    stretched = optimizer.minimize(lambda x: bowl(x / stretch), wide, evaluations=400, seed=0)
    plain = optimizer.minimize(bowl, BOX, evaluations=400, seed=0)
    np.testing.assert_array_equal(stretched.history, plain.history)


@pytest.mark.parametrize("size", [1, 2, 3, 7])
@pytest.mark.parametrize("dimension", [1, 7])
def test_a_small_population_works_or_names_its_minimum(optimizer, size, dimension):
    try:
        small = optimizer.replace(population_size=size)
    except ValueError as error:
        assert size < 7
        assert "population_size must be at least" in str(error)
        return
    seen = Recorder()
    small.minimize(seen, [(-5, 5)] * dimension, evaluations=120, seed=0)
    assert np.shape(seen.candidates) == (120, dimension)  # never a batch, even if it is square


def test_an_oversize_population_is_refused(optimizer):
    with pytest.raises(ValueError, match=r"GiB.*population_size"):
        optimizer.replace(population_size=10**10).minimize(bowl, BOX, evaluations=10)


def test_a_seed_repeats_the_run_and_global_state_is_left_alone(optimizer):
    before, untouched = pickle.dumps(np.random.get_state()), copy.deepcopy(vars(optimizer))  # noqa: NPY002
    first, again, other, unseeded = (
        optimizer.minimize(bowl, BOX, evaluations=200, seed=seed) for seed in (0, 0, 1, None)
    )
    assert_same(first, again)
    assert not np.array_equal(first.best, other.best)
    assert_same(unseeded, optimizer.minimize(bowl, BOX, evaluations=200, seed=unseeded.seed))
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002
    assert vars(optimizer) == untouched


def test_every_way_of_scoring_agrees(optimizer):
    task, options = sl.functions.Rastrigin(3), {"evaluations": 107, "seed": 0}
    expected = optimizer.minimize(task, **options)
    assert_same(expected, optimizer.minimize(task.__call__, task.bounds, **options))
    assert_same(expected, optimizer.minimize(task.scores, task.bounds, batched=True, **options))
    assert_same(expected, optimizer.minimize(task, workers=2, **options))


def test_pickling_at_every_step_changes_nothing(optimizer):
    search = optimizer.start(BOX, evaluations=207, seed=0, minimize=True)
    while not search.done:
        asked = search.ask()
        search = pickle.loads(pickle.dumps(search))
        np.testing.assert_array_equal(search.ask(), asked)
        search.tell([bowl(x) for x in asked])
        search = pickle.loads(pickle.dumps(search))
    assert_same(search.result(), optimizer.minimize(bowl, BOX, evaluations=207, seed=0))


def test_a_stopped_run_continues_as_if_unbroken(optimizer):
    def interrupted(x):
        if len(seen.scores) == 170:
            raise KeyboardInterrupt
        return seen(x)

    seen = Recorder()
    paused = optimizer.minimize(
        seen, BOX, evaluations=300, seed=0, callback=lambda search: search.generation == 2
    )
    assert (paused.stop_reason, paused.generations) == ("callback", 2)
    with pytest.raises(KeyboardInterrupt) as caught:
        paused.optimizer.run(interrupted)
    assert 100 < caught.value.result.evaluations <= 170
    finished = caught.value.result.optimizer.run(bowl)
    assert_same(finished, optimizer.minimize(bowl, BOX, evaluations=300, seed=0))


def test_a_guess_is_scored_first(optimizer):
    result = optimizer.minimize(bowl, BOX, evaluations=200, seed=0, guess=[1, 1, 1])
    assert (result.history == 0).all()


def test_target_and_patience(optimizer):
    reached = optimizer.minimize(bowl, BOX, evaluations=10_000, seed=0, target=0.5)
    last_generation = len(reached.optimizer.last_scores)
    assert reached.stop_reason == "target"
    assert reached.best_score <= 0.5 < reached.history[:-last_generation].min(initial=np.inf)
    bored = optimizer.minimize(lambda x: 1.0, BOX, evaluations=10_000, seed=0, patience=3)
    assert (bored.stop_reason, bored.generations) == ("patience", 4)


def test_a_shifted_optimum_is_found(optimizer):
    function = sl.functions.Sphere(3, shift_seed=4)
    result = optimizer.minimize(function, evaluations=6000, seed=0)
    tolerance = 0.5 if isinstance(optimizer, sl.RandomSearch) else 0.02
    np.testing.assert_allclose(result.best, function.optimum, atol=tolerance)
