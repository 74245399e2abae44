"""Library calls in a warm process, against the same work done by other libraries."""

import shutil
import statistics
import subprocess
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import permutation_test
from sklearn.datasets import load_iris
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.peers.tuned import correct_counts
from benchmarks.speed.tables import Shape, Tables, arrays, simulate
from benchmarks.speed.timing import ORIGINAL, ROOT, call_seconds, ratio, show
from synthtrial import OneVsOneSVM, compare, judge, sign_flip_test
from synthtrial.base.arrays import Bools, Floats, Ints
from synthtrial.base.blas import one_thread
from synthtrial.classifiers.svm.rbf import RbfSVM

FIT_SHAPES = {
    "tall": Shape(30_000, 10, 2, 3),
    "wide": Shape(300, 8000, 2, 3),
    "many classes": Shape(12_000, 20, 30, 4),
    "overlapping": Shape(4000, 30, 2, 1),
}


def fits(tables: Tables) -> Iterator[str]:
    peers = {"libsvm": SVC}
    if find_spec("sklearnex"):
        from sklearnex.svm import SVC as IntelSVC

        peers["intelex"] = IntelSVC
    problems = {name: simulate(shape, 1) for name, shape in FIT_SHAPES.items()}
    problems["images"] = pd.read_parquet(tables.path("mnist_5k"))
    ratios = []
    for name, table in problems.items():
        X, y = arrays(table)
        OneVsOneSVM().fit(X, y)
        ours = call_seconds(partial(OneVsOneSVM().fit, X, y))
        theirs = {
            peer: call_seconds(
                partial(make_pipeline(StandardScaler(), kind(kernel="linear")).fit, X, y)
            )
            for peer, kind in peers.items()
        }
        ratios.append(min(theirs.values()) / ours)
        others = "; ".join(f"{peer} {show(seconds)}" for peer, seconds in theirs.items())
        yield f"{name} {X.shape}: {show(ours)}; {others}; {ratios[-1]:.1f} times"
    yield f"median: {statistics.median(ratios):.1f} times"


def rbf_fits(tables: Tables) -> Iterator[str]:
    for name in ("ionosphere", "vehicle", "spambase", "dry_bean", "letter", "mnist_5k"):
        X, y = arrays(pd.read_parquet(tables.path(name)))
        X, held = StandardScaler().fit_transform(X), np.arange(len(y)) % 5 == 0

        def predicted(model: Any, X: Floats = X, y: Ints = y, held: Bools = held) -> Ints:
            return model.fit(X[~held], y[~held]).predict(X[held])

        with one_thread():
            ours, theirs = (partial(predicted, model) for model in (RbfSVM(), SVC(break_ties=True)))
            same = np.mean(ours() == theirs())
            times = ratio(name, call_seconds(ours), "SVC", call_seconds(theirs))
            yield f"{times}; {same:.1%} the same"


def five_judged(_: Tables) -> Iterator[str]:
    rows = simulate(Shape(625_000, 30, 2, 3), 0)
    train, *made = (rows[start : start + 100_000] for start in range(0, 600_000, 100_000))
    judge(train[:500], made[0][:500], rows[-500:])
    whole = call_seconds(partial(judge, train, dict(enumerate(made)), rows[600_000:]))
    arms = [train, *made, *(pd.concat([train, own]) for own in made)]
    ours = sum(call_seconds(partial(OneVsOneSVM().fit, *arrays(own)), 0.1) for own in arms)
    yield f"five tables: {show(whole)}; their 11 fits alone {show(ours)}; ratio {whole / ours:.1f}"


def compare_on_iris(_: Tables) -> Iterator[str]:
    X, y = load_iris(return_X_y=True)
    ours = partial(compare, X, y, **ORIGINAL)
    ours()
    loop = call_seconds(lambda: [correct_counts(X, y, seed) for seed in range(15)], 3)
    yield ratio("compare", call_seconds(ours, 3), "loop on SVC", loop)


def exact_tests(_: Tables) -> Iterator[str]:
    for trials in (15, 100, 1000):
        differences = np.random.default_rng(trials).integers(-10, 11, trials)
        ours = call_seconds(partial(sign_flip_test, differences), 0.5)
        if trials <= 20:  # SciPy's exact test lists all 2 ** trials patterns
            scipy = partial(permutation_test, (differences,), np.sum, permutation_type="samples")
            listed = call_seconds(partial(scipy, n_resamples=np.inf, vectorized=True))
            yield ratio(f"{trials} trials", ours, "SciPy", listed)
        if shutil.which("Rscript"):
            script = ROOT / "benchmarks/peers/exact.R"
            command = ["Rscript", script, *map(str, differences)]
            seconds, p = map(float, subprocess.check_output(command).split())
            both = f"p {sign_flip_test(differences).p_value:.6g} and {p:.6g}"
            yield f"{ratio(f'{trials} trials', ours, 'exactRankTests', seconds)}; {both}"
    differences = np.random.default_rng(0).integers(-50, 51, 10_000)
    yield f"10,000 trials up to 50: {show(call_seconds(partial(sign_flip_test, differences)))}"
