"""The two-stage experiment: its protocol, its verdicts on made-up objectives, and its script."""

import runpy
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import swarmlearn as sl
from swarmlearn.experiments import CartPoleObjective, TwoStageExperiment
from swarmlearn.experiments.two_stage_variations import variations

EXAMPLES = Path(__file__).parents[2] / "examples"
STRUCTURE = {"rule", "traces", "exploration", "decays"}
SEEDS_SEEN = []


class PriorIsBest(CartPoleObjective):
    """Costs nothing, and only the prior's step size scores well."""

    bonus: float = 100

    def __call__(self, settings, seed):
        SEEDS_SEEN.append(seed)
        luck = np.random.default_rng([seed, int(1e6 * settings["epsilon"])]).random()
        return 50 + self.bonus * (settings["step_size"] == 0.5) + luck


class Quitter(sl.HyperTuner):
    def propose(self):
        return self.space.sample(self.rng) if len(self.records) < 2 else None


class Broken(sl.HyperTuner):
    def propose(self):
        raise ZeroDivisionError


def cheap(**changes):
    guess = sl.RandomTuner(confirm_leaders=False)
    settings = {"seeds": 6, "trials": 3, "fresh": 2, "process": guess, "structure_tuner": guess}
    return TwoStageExperiment(**settings | {"objective": PriorIsBest()} | changes)


@pytest.fixture(scope="module")
def outcome():
    return cheap().run({"Mine": Quitter()}, workers=1)


def test_the_defaults_are_the_published_protocol():
    paper = TwoStageExperiment(comparison="published")
    assert len(paper.methods()) * paper.seeds * paper.trials == 900
    assert paper.objective.episodes == 3000


def test_the_published_tuner_searches_ten_structures_and_then_twenty_settings():
    paper = TwoStageExperiment(objective=PriorIsBest(), seeds=1, fresh=None, comparison="published")
    records = paper.run(workers=1).results.results(method="Two-stage")[0].records
    assert [r["stage"] for r in records] == ["prior"] + 9 * ["structure"] + 20 * ["settings"]
    tried = [record["settings"] for record in records]
    structures = [tuple(settings[name] for name in STRUCTURE) for settings in tried]
    assert len(set(structures[:10])) == 10
    assert set(structures[10:]) < set(structures[:10])
    assert len(set(structures[10:])) == 1
    for settings in tried[:10]:
        assert all(settings[n] == paper.space.priors[n] for n in settings.keys() - STRUCTURE)


def test_who_starts_from_the_prior(outcome):
    def first(name):
        return outcome.results.results(method=name, seed=3)[0].records[0]["settings"]

    assert first("Two-stage")["discount"] == 0.9
    assert all(first(name) == first("Two-stage") for name in outcome.entrants["equal prior"])
    assert all(first(name)["discount"] != 0.9 for name in outcome.entrants["published"][1:])


def test_a_structure_can_be_part_of_the_prior():
    runs = cheap(structure_prior={"rule": "SARSA"}, trials=1).run(workers=1).results
    assert {r.records[0]["settings"]["rule"] for r in runs.results(method="Two-stage")} == {"SARSA"}


def test_shared_runs_are_done_once_and_fresh_seeds_are_new():
    SEEDS_SEEN.clear()
    cheap(seeds=1).run(workers=1)
    assert len(SEEDS_SEEN) == 6 * (3 + 2)
    assert len(set(SEEDS_SEEN)) == 3 + 2


def test_a_lead_that_comes_from_the_prior_holds_only_as_published(outcome):
    verdicts = [(claim.condition.split(";")[0], claim.holds) for claim in outcome.claims()]
    assert verdicts[:6] == 3 * [("published", True)] + 3 * [("equal prior", False)]
    assert [holds for _, holds in verdicts[6:]] == 3 * [None]  # not the paper's budget


def test_a_clear_loss_is_not_a_win():
    lost = cheap(objective=PriorIsBest(bonus=-40), comparison="published").run(workers=1)
    assert [claim.holds for claim in lost.claims()[:3]] == 3 * [False]


def test_too_few_runs_give_no_verdict():
    assert {claim.holds for claim in cheap(seeds=4).run(workers=1).claims()} == {None}


def test_the_published_level_is_judged_on_each_tuner():
    class Near145(CartPoleObjective):
        def __call__(self, settings, seed):
            return 145.0

    flat = cheap(objective=Near145(), comparison="published", trials=30, fresh=None).run(workers=1)
    assert [claim.holds for claim in flat.claims()[-3:]] == [False, True, False]


def test_the_evidence_is_computed_from_the_runs(outcome):
    ours, theirs = (
        [
            max(record["score"] for record in run.records)
            for run in outcome.results.results(method=m)
        ]
        for m in ("Two-stage", "Random search")
    )
    p = 2 * stats.mannwhitneyu(ours, theirs).pvalue
    wanted = f"{np.mean(ours):.1f} against {np.mean(theirs):.1f} for Random search (p = {p:.2g})"
    assert outcome.claims()[0].found.startswith(wanted)
    assert outcome.claims()[2].found.startswith("1.0 against")
    assert outcome.scores().loc["Two-stage", "best error"] == pytest.approx(stats.sem(ours))
    assert outcome.progress().loc[("Two-stage", "ours"), 3] == pytest.approx(np.mean(ours))
    assert outcome.progress().loc[("Two-stage", "paper"), 1] == 104
    assert outcome.progress().notna().loc["Mine"].all(axis=None)


def test_the_figure_has_the_paper_beside_our_runs(outcome):
    ax = outcome.draw_progress("published")
    lines = {line.get_label(): line.get_ydata() for line in ax.lines}
    plt.close(ax.figure)
    assert list(lines["Random search, paper"]) == [38, 109, 128, 136, 145]
    assert lines["Two-stage"] == pytest.approx(outcome.results.curves()["Two-stage"].mean(axis=0))


def test_a_broken_tuner_costs_no_verdict_or_table(outcome):
    with pytest.warns(RuntimeWarning, match="runs failed"):
        broken = cheap().run(Broken(), workers=1)
    assert broken.claims() == outcome.claims()
    runs = broken.tables()["runs"]
    assert (runs["step_size"].isna() == runs["method"].str.startswith("Broken")).all()


def test_each_variation_differs_from_all_the_others():
    experiments = [TwoStageExperiment(), *variations(TwoStageExperiment()).values()]
    assert all(experiments.count(each) == 1 for each in experiments)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: cheap(seeds=0), "seeds must be at least 1"),
        (lambda: cheap(comparison="fair"), "'equal prior'"),
        (lambda: cheap(structure_prior={"rule": "Dyna"}), "rule"),
        (lambda: cheap(structure_prior="SARSA"), "structure_prior must be a dict"),
        (lambda: cheap().run(sl.PSO()), "add must be an instance of HyperTuner"),
        (lambda: cheap().run(Quitter), "Call it"),
        (lambda: cheap().run({"Two-stage": Quitter()}), "Give yours another"),
        (lambda: cheap(comparison="published").run().comparison("equal prior"), "'published'"),
    ],
)
def test_bad_input_is_explained(attempt, message):
    with pytest.raises((TypeError, ValueError), match=message):
        attempt()


def script(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["reproduce_two_stage.py", *map(str, arguments)])
    monkeypatch.setattr(sys, "path", list(sys.path))
    runpy.run_path(str(EXAMPLES / "reproduce_two_stage.py"), run_name="__main__")


def test_the_script_enters_a_tuner_and_saves_its_report(monkeypatch, tmp_path, capsys):
    small = ["--seeds", 1, "--trials", 2, "--episodes", 5, "--fresh", 0, "--workers", 1]
    own = ["--add", f"{EXAMPLES / 'own_tuner.py'}:LocalTuner", "--comparison", "equal-prior"]
    script(monkeypatch, *small, *own, "--vary", "narrow-bins", "--output", tmp_path)
    assert "LocalTuner with prior" in capsys.readouterr().out
    assert len(pd.read_csv(tmp_path / "runs.csv")) == 5
    assert set(pd.read_csv(tmp_path / "claims.csv")["verdict"]) == {"not tested"}
    assert (tmp_path / "equal_prior_progress.png").stat().st_size > 1000


@pytest.mark.parametrize(
    "bad", [("--add", "nowhere.py:X"), ("--add", f"{EXAMPLES}/own_tuner.py:SPACE"), ("--fresh", -1)]
)
def test_the_script_refuses_bad_options_before_it_writes(monkeypatch, tmp_path, bad):
    with pytest.raises(SystemExit, match="2"):
        script(monkeypatch, *bad, "--output", tmp_path / "out")
    assert not (tmp_path / "out").exists()
